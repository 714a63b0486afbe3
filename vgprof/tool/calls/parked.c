#include "tool/calls/parked.h"

#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/base/feature.h"
#include "tool/calls/displaced.h"
#include "tool/calls/segment.h"

typedef struct {
    UWord key; /* the stack pointer, inverted, since the set is only walked forwards */
    Stack *stack;
    Bool is_interrupted;
} Entry;

enum {
    /* How many stacks may lie inside a frame of the one that is looked for. */
    SEARCH_LIMIT = 16,
    /* No two stacks that are both in use have their stack pointers this close. */
    LEAST_DISTANCE = 128,
    ENTRIES_PER_POOL = 256,
};

static OSet *entries;
static Bool is_any_displaced; /* until then every stack is intact, and none need be read */

/* Begins a walk down the addresses. */
static Entry *first_at_or_below(Addr sp)
{
    if (!entries)
        entries =
            VG_(OSetGen_Create_With_Pool)(offsetof(Entry, key), NULL, VG_(malloc), "vgprof.parked",
                                          VG_(free), ENTRIES_PER_POOL, sizeof(Entry));
    const UWord key = ~sp;
    VG_(OSetGen_ResetIterAt)(entries, &key);
    return VG_(OSetGen_Next)(entries);
}

static Stack *take(Entry *entry)
{
    Stack *const stack = entry->stack;
    VG_(OSetGen_FreeNode)(entries, VG_(OSetGen_Remove)(entries, &entry->key));
    return stack;
}

static Entry *first_in(Addr start, SizeT size)
{
    Entry *const entry = first_at_or_below(start + VG_MIN(size - 1, ~start));
    return entry && ~entry->key >= start ? entry : NULL;
}

static void displace(Entry *entry)
{
    const Addr sp = ~entry->key;
    is_any_displaced = True;
    if (entry->is_interrupted)
        stack_free(take(entry));
    else
        displaced_add(take(entry), sp);
}

static void drop_range(Addr start, SizeT size)
{
    for (Entry *entry = NULL; (entry = first_in(start, size));)
        stack_free(take(entry));
}

void parked_add(Stack *stack, Addr sp, Bool is_interrupted)
{
    for (Entry *entry = NULL; (entry = first_in(sp, LEAST_DISTANCE));)
        displace(entry);
    if (!is_interrupted)
        stack_take_fingerprint(stack);
    Entry *const entry = VG_(OSetGen_AllocNode)(entries, sizeof *entry);
    *entry = (Entry){~sp, stack, is_interrupted};
    VG_(OSetGen_Insert)(entries, entry);
}

Stack *parked_take_interrupted(Addr sp)
{
    Entry *const entry = first_at_or_below(sp);
    return entry && ~entry->key == sp && entry->is_interrupted ? take(entry) : NULL;
}

/* One that is not intact is the last choice: a jump may land above frames that are long gone. */
Stack *parked_take(Addr sp, StackTest *fits, const void *context, Bool *was_interrupted)
{
    Entry *changed = NULL;
    Entry *entry = first_at_or_below(sp);
    for (UInt tries = 0; entry && tries < SEARCH_LIMIT; tries++) {
        if (fits(entry->stack, sp, context)) {
            *was_interrupted = entry->is_interrupted;
            if (entry->is_interrupted || !is_any_displaced || stack_is_intact(entry->stack))
                return take(entry);
            changed = changed ? changed : entry;
        }
        entry = VG_(OSetGen_Next)(entries);
    }
    Stack *const restored = displaced_take(sp, fits, context);
    return restored || !changed ? restored : take(changed);
}

void parked_displace_based_at(Addr sp)
{
    Entry *const entry = first_at_or_below(sp);
    if (entry && stack_base(entry->stack) == sp)
        displace(entry);
}

void parked_visit(ParkedVisitor *visit, void *context)
{
    for (const Entry *entry = first_at_or_below(~0UL); entry; entry = VG_(OSetGen_Next)(entries))
        visit(entry->stack, ~entry->key, entry->is_interrupted, context);
}

static void visit_nodes(NodeVisitor *visit)
{
    for (const Entry *entry = first_at_or_below(~0UL); entry; entry = VG_(OSetGen_Next)(entries))
        stack_visit_nodes(entry->stack, visit);
    displaced_visit_nodes(visit);
}

void parked_init(void)
{
    static const Feature feature = {.unmap = drop_range};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.visit_nodes = visit_nodes});
}
