/* Finds a node's children.
 *
 * Translated code looks in one slot, at `parent->slots` plus the site's index, and checks that the
 * node there is the one it wants. So any slot may hold any node, and a wrong one costs only time.
 *
 * Each node has a few home slots, in the order of the nodes, and a function with many sites reaches
 * into those of the nodes after it. A child goes to its home slot, and the one that was there moves
 * to a hash table. A parent whose children keep losing their slots gets an array of its own. */
#ifndef VGPROF_TOOL_CALLS_CHILDREN_H
#define VGPROF_TOOL_CALLS_CHILDREN_H

#include "tool/calls/node.h"

/* A slot holds a node's distance in bytes from the first node, which is no one's child. */
typedef UInt Slot;

enum {
    CHILDREN_SITE_INDEXES = 4096,
    /* A site that may reach many functions adds a hash of the target to its index: the top bits of
     * the 32-bit product with this multiplier. Sixteen times it is 2^32 over the golden ratio
     * squared, which best spreads the neighbouring functions that compilers align to 16 bytes. */
    CHILDREN_SPREAD_BITS = 7,
    CHILDREN_SPREAD_MULTIPLIER = 0x061C8864,
    CHILDREN_HOME_SLOTS = 4,
};

static inline UInt children_spread(UWord target)
{
    return (UInt)target * CHILDREN_SPREAD_MULTIPLIER >> (32 - CHILDREN_SPREAD_BITS);
}

/* Marks a child's `target` once the code there is gone, so that translated code passes it over. */
#define CHILD_FORGOTTEN (1UL << 63)

/* A child is known by its parent, its site and its target. `index` must follow from the last two.
 */
typedef struct {
    Node *parent;
    UInt site;
    UInt index;
    Addr target;
} ChildKey;

void children_init(const Node *first_node, UInt node_limit);

/* Gives a new node its home slots. */
void children_begin(Node *node);

/* With a `function` of 0 it finds the child that translated code would have taken. Otherwise it
 * finds the one for that function, even if it is forgotten. NULL if there is none. */
Node *children_find(const ChildKey *key, UInt function);

/* Puts a child where translated code looks for it. `index_count` bounds the indexes of the parent's
 * sites so far. */
void children_promote(const ChildKey *key, Node *child, UInt index_count);

void children_add(const ChildKey *key, Node *child);

/* Members have no slots. Their `target` is the opener of their group. */
Node *children_find_member(const Node *opener, UInt function);
void children_add_member(Node *member);

/* Forgets everything, for nodes that are about to move. */
void children_clear(const Node *first_node);

/* Unmaps the home slots of nodes from `unused` on. */
void children_shrink(const Node *unused);

#endif
