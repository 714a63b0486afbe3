/* The calling-context tree, with recursion folded as record.h describes.
 * The nodes lie side by side in one arena, each after its parent. */
#ifndef VGPROF_TOOL_TREE_H
#define VGPROF_TOOL_TREE_H

#include "tool/calls/clock.h"
#include "tool/calls/node.h"
#include "tool/calls/site.h"

/* Translated code moves this. Other code uses the two functions below. */
extern Node *tree_running_node;

/* The context that instructions are charged to. */
static inline Node *tree_running(void)
{
    return tree_running_node;
}

static inline void tree_move_to(Node *node)
{
    const ULong now = instruction_clock.now & instruction_clock.mask;
    tree_running_node->instructions += now;
    node->instructions -= now;
    tree_running_node = node;
}

void tree_init(void);

/* The arena's first node, which is outside the tree: the one to be in while no code runs. */
Node *tree_nowhere(void);

void tree_set_counting(Bool is_on);

void tree_set_budget(SizeT bytes);

/* For want of memory: makes the budget half of what the nodes take now, and after tree_compact
 * unmaps the memory that they have left. */
void tree_halve_budget(void);
void tree_shrink(void);

/* Whether the nodes have outgrown the budget. There is room for a good many more even then. */
Bool tree_is_full(void);

Node *tree_new_root(UInt thread);

/* Counts a call from the running context, and moves to the callee's. `site` may be NULL. */
void tree_enter(const Site *site, Addr target, UInt function);

/* Moves to the context for a frame that goes on from elsewhere, and so is no call. */
void tree_enter_uncounted(UInt function);

/* Notes that this jump from the running context stays in it. */
void tree_stay(const Site *site, Addr target);

/* The edge that translated code has missed in its slot, where it will find it next time; or NULL
 * if the running context has none for that site and target. */
const Node *tree_find_edge(const Site *site, Addr target);

/* An edge that leads to the running context and counts nothing. Valid until the next call. */
const Node *tree_idle_edge(void);

/* Keeps translated code from taking new code in a range for the code that was there. */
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

/* The number of the last node. The first is tree_nowhere(), and the others follow it in memory. */
UInt tree_count(void);

/* Must call `visit` on each reference to a node that is still needed. It may change them. */
typedef void NodeVisitor(NodeRef *ref);
typedef void NodeHolders(NodeVisitor *visit);

/* Zeroes all counts, and drops the nodes that are neither held, nor above one that is. Unless
 * `frees_memory`, their pages are kept for new ones. Reservations that are to move do so here. */
void tree_compact(NodeHolders *holders, Bool frees_memory);

/* Stops the program if tree_compact has left too little room. That makes a dump, so a dump must
 * not call this. */
void tree_require_room(void);

#endif
