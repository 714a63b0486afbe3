#include "tool/calls/parked.h"

#include <pub_tool_libcbase.h>

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/calls/displaced.h"
#include "tool/calls/parking_index.h"
#include "tool/calls/segment.h"

enum {
    /* How many stacks may lie inside a frame of the one that is looked for. */
    SEARCH_LIMIT = 16,
    /* No two stacks that are both in use have their stack pointers this close. */
    LEAST_DISTANCE = 128,
};

static Bool is_any_displaced; /* until then every stack is intact, and none need be read */

static const Parking *highest_in(Addr start, SizeT size)
{
    return size ? parking_index_highest(start, start + VG_MIN(size - 1, ~start)) : NULL;
}

static Stack *take(const Parking *parking)
{
    Stack *const stack = parking->stack;
    parking_index_remove(parking);
    return stack;
}

OUT_OF_LINE static void displace(const Parking *parking)
{
    const Addr sp = parking->sp;
    is_any_displaced = True;
    if (parking->is_interrupted)
        stack_free(take(parking));
    else
        displaced_add(take(parking), sp);
}

static void drop_range(Addr start, SizeT size)
{
    stack_forget_mappings();
    for (const Parking *parking = NULL; (parking = highest_in(start, size));)
        stack_free(take(parking));
}

void parked_add(Stack *stack, Addr sp, Bool is_interrupted)
{
    for (const Parking *parking = NULL; (parking = highest_in(sp, LEAST_DISTANCE));)
        displace(parking);
    if (!is_interrupted)
        stack_take_fingerprint(stack);
    parking_index_add((Parking){sp, stack, is_interrupted});
}

Stack *parked_take_interrupted(Addr sp)
{
    const Parking *const parking = parking_index_highest(sp, sp);
    return parking && parking->is_interrupted ? take(parking) : NULL;
}

/* One that is not intact is the last choice: a jump may land above frames that are long gone. */
Stack *parked_take(Addr sp, StackTest *fits, const void *context, Bool *was_interrupted)
{
    const Parking *changed = NULL;
    const Parking *parking = parking_index_reaching(sp, NULL);
    for (UInt tries = 0; parking && tries < SEARCH_LIMIT;
         tries++, parking = parking_index_reaching(sp, parking)) {
        if (!fits(parking->stack, sp, context))
            continue;
        *was_interrupted = parking->is_interrupted;
        if (parking->is_interrupted || !is_any_displaced || stack_is_intact(parking->stack))
            return take(parking);
        changed = changed ? changed : parking;
    }
    Stack *const restored = displaced_take(sp, fits, context);
    return restored || !changed ? restored : take(changed);
}

void parked_displace_based_at(Addr sp)
{
    const Parking *const parking = parking_index_reaching(sp, NULL);
    if (parking && stack_base(parking->stack) == sp)
        displace(parking);
}

void parked_visit(ParkedVisitor *visit, void *context)
{
    for (const Parking *parking = parking_index_highest(0, ~0UL); parking;
         parking = highest_in(0, parking->sp))
        visit(parking->stack, parking->sp, parking->is_interrupted, context);
}

static void visit_nodes(NodeVisitor *visit)
{
    for (const Parking *parking = parking_index_highest(0, ~0UL); parking;
         parking = highest_in(0, parking->sp))
        stack_visit_nodes(parking->stack, visit);
    displaced_visit_nodes(visit);
}

void parked_init(void)
{
    static const Feature feature = {.unmap = drop_range, .protect = stack_forget_mappings};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.visit_nodes = visit_nodes});
}
