/* The calling-context tree, with recursion folded as record.h describes.
 *
 * The nodes lie side by side in one arena, and double as the hash table that finds a child: the
 * child for a function's nth site hangs in the nth slot counted from its parent's first, which is
 * mostly in the parent's own cache line. A node's slots may therefore serve the nodes before it. */
#ifndef VGPROF_TOOL_TREE_H
#define VGPROF_TOOL_TREE_H

#include "tool/calls/cpu.h"
#include "tool/calls/site.h"

/* A node's address, which fits 32 bits. */
typedef UInt NodeRef;

/* The kinds are RecordNodeKind and this: an edge for a jump that is no call. */
enum { NODE_STAY = RECORD_RECURSION + 1 };

typedef struct Node {
    NodeRef slots[4];
    NodeRef parent;
    UInt site;
    Addr target; /* where the call went; for a member, its group's opener */
    /* Lacks the clock's reading while the node is running, so that a block need only add to that.
     */
    ULong instructions;
    ULong calls;
    NodeRef next;    /* in the same slot */
    NodeRef context; /* the node that a call leads to: this one, unless it is only an edge */
    UInt function;   /* for a root, the thread */
    UInt depth : 29; /* how many different functions are on the stack */
    UInt kind : 3;
} Node;

static inline Node *node_at(NodeRef ref)
{
    return (Node *)(UWord)ref;
}

static inline NodeRef node_ref(const Node *node)
{
    return (NodeRef)(UWord)node;
}

/* Makes `node` the one that instructions are charged to. */
static inline void tree_move_to(Node *node)
{
    const ULong clock = cpu.clock & cpu.mask;
    cpu.node->instructions += clock;
    node->instructions -= clock;
    cpu.node = node;
}

/* A node outside the tree, to be in while no code runs. */
Node *tree_nowhere(void);

void tree_set_budget(SizeT bytes);

/* Whether the nodes have outgrown the budget. There is room for a good many more even then. */
Bool tree_is_full(void);

Node *tree_new_root(UInt thread);

/* Counts a call from the running context, and moves to the callee's. `site` may be NULL. */
void tree_enter(const Site *site, Addr target, UInt function);

/* Moves to the context for a frame that goes on from elsewhere, and so is no call. */
void tree_enter_uncounted(UInt function);

/* Teaches the fast path that this jump from the running context stays in it. */
void tree_stay(const Site *site, Addr target);

/* For the fast path: how far a site's slot is from the calling node, before any spreading. */
UInt tree_slot_offset(const Site *site);

/* Keeps the fast path from taking new code in a range for the code that was there. */
void tree_forget_targets(Addr start, SizeT size);

/* The contexts of one stack, as they are moved under another root. Begin with only `root` set. */
typedef struct {
    Node *root;
    const Node *last_original;
    Node *last_copy;
} Graft;

Node *tree_graft(Graft *graft, const Node *original);

/* A node's number in the segment that tree_record writes; 0 for NULL. */
UInt tree_number(const Node *node);
void tree_record(void);

/* Must call `visit` on each reference to a node that is still needed. It may change them. */
typedef void NodeVisitor(NodeRef *ref);
typedef void NodeHolders(NodeVisitor *visit);

/* Zeroes all counts, and drops the nodes that are neither held, nor above one that is. */
void tree_compact(NodeHolders *holders);

#endif
