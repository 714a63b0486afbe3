#include "tool/calls/displaced.h"

#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/base/inlining.h"

typedef struct {
    UWord depth; /* the stack pointer, inverted, since the set is only walked forwards */
    UWord fingerprint;
} Key;

typedef struct Entry Entry;

/* The stacks with one key are in the same calls, so any of them will do. A scheduler that begins
 * anew at each switch, as Go's does, leaves thousands of those. */
typedef struct {
    Key key;
    Entry *oldest;
    Entry *newest;
} Group;

struct Entry {
    Stack *stack; /* NULL once it is taken */
    Group *group;
    Entry *newer; /* in the group */
};

enum { KEPT = 1 << 14, SEARCH_LIMIT = 64, PREFETCH_DISTANCE = 2, GROUPS_PER_POOL = 256 };

static OSet *groups;
static Entry latest[KEPT]; /* a ring */
static UWord added_count;

static Word compare(const void *key, const void *group)
{
    const Key *const left = key;
    const Key *const right = group;
    if (left->depth != right->depth)
        return left->depth < right->depth ? -1 : 1;
    return (left->fingerprint > right->fingerprint) - (left->fingerprint < right->fingerprint);
}

static Group *group_for(Key key)
{
    if (!groups)
        groups = VG_(OSetGen_Create_With_Pool)(0, compare, VG_(malloc), "vgprof.displaced",
                                               VG_(free), GROUPS_PER_POOL, sizeof(Group));
    Group *group = VG_(OSetGen_Lookup)(groups, &key);
    if (!group) {
        group = VG_(OSetGen_AllocNode)(groups, sizeof *group);
        *group = (Group){.key = key};
        VG_(OSetGen_Insert)(groups, group);
    }
    return group;
}

/* VG_(OSetGen_Next) gives the ones after it. */
static Group *first_from(Key key)
{
    if (!groups)
        return NULL;
    VG_(OSetGen_ResetIterAt)(groups, &key);
    return VG_(OSetGen_Next)(groups);
}

static Stack *take_oldest(Group *group)
{
    Entry *const entry = group->oldest;
    Stack *const stack = entry->stack;
    entry->stack = NULL;
    group->oldest = entry->newer;
    if (!group->oldest)
        VG_(OSetGen_FreeNode)(groups, VG_(OSetGen_Remove)(groups, &group->key));
    return stack;
}

void displaced_add(Stack *stack, Addr sp)
{
    Entry *const entry = &latest[added_count++ % KEPT];
    if (entry->stack)
        stack_free(take_oldest(entry->group));
    const Stack *const soon_oldest = latest[(added_count + PREFETCH_DISTANCE) % KEPT].stack;
    if (soon_oldest)
        stack_prefetch(soon_oldest);
    Group *const group = group_for((Key){~sp, stack_fingerprint(stack)});
    *entry = (Entry){stack, group, NULL};
    *(group->oldest ? &group->newest->newer : &group->oldest) = entry;
    group->newest = entry;
}

OUT_OF_LINE Stack *displaced_take(Addr sp, StackTest *fits, const void *context)
{
    Group *group = first_from((Key){.depth = ~sp});
    for (UInt tries = 0; group && tries < SEARCH_LIMIT; tries++, group = VG_(OSetGen_Next)(groups))
        if (fits(group->oldest->stack, sp, context) && stack_is_intact(group->oldest->stack))
            return take_oldest(group);
    return NULL;
}

void displaced_visit_nodes(NodeVisitor *visit)
{
    for (const Group *group = first_from((Key){0}); group; group = VG_(OSetGen_Next)(groups))
        for (const Entry *entry = group->oldest; entry; entry = entry->newer)
            stack_visit_nodes(entry->stack, visit);
}
