#include "tool/calls/displaced.h"

#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/base/inlining.h"

/* Stacks that differ only in `serial` are in the same calls, so any of them will do. */
typedef struct {
    UWord depth; /* the stack pointer, inverted, since the set is only walked forwards */
    UWord fingerprint;
    UWord serial;
} Key;

typedef struct {
    Key key;
    Stack *stack;
} Entry;

enum { KEPT = 1 << 14, SEARCH_LIMIT = 64, ENTRIES_PER_POOL = 256 };

static OSet *entries;
static Key latest[KEPT]; /* by serial */
static UWord next_serial;

static Word compare(const void *key, const void *entry)
{
    const Key *const left = key;
    const Key *const right = entry;
    if (left->depth != right->depth)
        return left->depth < right->depth ? -1 : 1;
    if (left->fingerprint != right->fingerprint)
        return left->fingerprint < right->fingerprint ? -1 : 1;
    return (left->serial > right->serial) - (left->serial < right->serial);
}

static Entry *first_from(Key key)
{
    if (!entries)
        return NULL;
    VG_(OSetGen_ResetIterAt)(entries, &key);
    return VG_(OSetGen_Next)(entries);
}

static Stack *take(const Key *key)
{
    Entry *const entry = VG_(OSetGen_Remove)(entries, key);
    Stack *const stack = entry ? entry->stack : NULL;
    if (entry)
        VG_(OSetGen_FreeNode)(entries, entry);
    return stack;
}

void displaced_add(Stack *stack, Addr sp)
{
    if (!entries)
        entries = VG_(OSetGen_Create_With_Pool)(0, compare, VG_(malloc), "vgprof.displaced",
                                                VG_(free), ENTRIES_PER_POOL, sizeof(Entry));
    Key *const key = &latest[next_serial % KEPT];
    Stack *const oldest = take(key);
    if (oldest)
        stack_free(oldest);
    *key = (Key){~sp, stack_fingerprint(stack), next_serial++};
    Entry *const entry = VG_(OSetGen_AllocNode)(entries, sizeof *entry);
    *entry = (Entry){*key, stack};
    VG_(OSetGen_Insert)(entries, entry);
}

OUT_OF_LINE Stack *displaced_take(Addr sp, StackTest *fits, const void *context)
{
    const Entry *entry = first_from((Key){.depth = ~sp});
    for (UInt tries = 0; entry && tries < SEARCH_LIMIT; tries++) {
        const Key key = entry->key;
        if (fits(entry->stack, sp, context) && stack_is_intact(entry->stack))
            return take(&key);
        entry = first_from((Key){key.depth, key.fingerprint, next_serial});
    }
    return NULL;
}

void displaced_visit_nodes(NodeVisitor *visit)
{
    for (const Entry *entry = first_from((Key){0}); entry; entry = VG_(OSetGen_Next)(entries))
        stack_visit_nodes(entry->stack, visit);
}
