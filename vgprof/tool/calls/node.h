/* One node of the calling-context tree. */
#ifndef VGPROF_TOOL_CALLS_NODE_H
#define VGPROF_TOOL_CALLS_NODE_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* A node's address, which fits 32 bits. */
typedef UInt NodeRef;

/* The kinds are RecordNodeKind and this: an edge for a jump that is no call. */
enum { NODE_STAY = RECORD_RECURSION + 1 };

typedef struct Node {
    /* Translated code compares these two as one word. */
    NodeRef parent;
    UInt site;
    /* Where the call went. With no site it is the function, and for a member its group's opener. */
    Addr target;
    /* Lacks the clock's reading while the node runs, so that a block need only add to the clock. */
    ULong instructions;
    ULong calls;
    NodeRef context; /* the node that a call leads to: this one, unless it is only an edge */
    UInt function;   /* for a root, the thread */
    UInt depth : 28; /* how many different functions are on the stack */
    UInt kind : 3;
    UInt has_own_counters : 1;
    /* Of a context: the addresses of what column.h and counter.h keep for it. */
    UInt costs;
    UInt counters;
    /* The rest belongs to children.c. */
    UInt slots;
    NodeRef next_in_bucket;
    UInt own_slot_count : 16;
    UInt misses : 15;
    UInt is_hashed : 1;
} Node;

static inline Node *node_at(NodeRef ref)
{
    return (Node *)(UWord)ref;
}

static inline NodeRef node_ref(const Node *node)
{
    return (NodeRef)(UWord)node;
}

#endif
