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

static Stack *highest_in(Addr start, SizeT size)
{
    return size ? parking_index_highest(start, start + VG_MIN(size - 1, ~start)) : NULL;
}

static Stack *take(Stack *stack)
{
    parking_index_remove(stack);
    return stack;
}

OUT_OF_LINE static void displace(Stack *stack)
{
    is_any_displaced = True;
    if (parking_of(stack)->is_interrupted)
        stack_free(take(stack));
    else
        displaced_add(take(stack), parking_of(stack)->sp);
}

static void drop_range(Addr start, SizeT size)
{
    stack_forget_mappings();
    for (Stack *stack = NULL; (stack = highest_in(start, size));)
        stack_free(take(stack));
}

void parked_add(Stack *stack, Addr sp, Bool is_interrupted)
{
    for (Stack *other = NULL; UNLIKELY(other = highest_in(sp, LEAST_DISTANCE));)
        displace(other);
    if (!is_interrupted)
        stack_take_fingerprint(stack);
    parking_index_add(stack, sp, is_interrupted);
}

Stack *parked_take_interrupted(Addr sp)
{
    Stack *const stack = parking_index_highest(sp, sp);
    return stack && parking_of(stack)->is_interrupted ? take(stack) : NULL;
}

static Bool is_unchanged(Stack *stack)
{
    return !is_any_displaced || parking_of(stack)->is_interrupted || stack_is_intact(stack);
}

/* One that is not intact is the last choice: a jump may land above frames that are long gone. */
Stack *parked_take(Addr sp, StackTest *fits, const void *context, Bool *was_interrupted)
{
    Stack *changed = NULL;
    Stack *stack = parking_index_reaching(sp, NULL);
    for (UInt tries = 0; stack && tries < SEARCH_LIMIT;
         tries++, stack = parking_index_reaching(sp, stack)) {
        if (!fits(stack, sp, context))
            continue;
        *was_interrupted = parking_of(stack)->is_interrupted;
        if (is_unchanged(stack))
            return take(stack);
        changed = changed ? changed : stack;
    }
    Stack *const restored = displaced_take(sp, fits, context);
    return restored || !changed ? restored : take(changed);
}

void parked_displace_based_at(Addr sp)
{
    Stack *const stack = parking_index_reaching(sp, NULL);
    if (stack && stack_base(stack) == sp)
        displace(stack);
}

void parked_visit(ParkedVisitor *visit, void *context)
{
    for (Stack *stack = parking_index_highest(0, ~0UL); stack;
         stack = highest_in(0, parking_of(stack)->sp))
        visit(stack, parking_of(stack)->sp, parking_of(stack)->is_interrupted, context);
}

static void visit_nodes(NodeVisitor *visit)
{
    for (Stack *stack = parking_index_highest(0, ~0UL); stack;
         stack = highest_in(0, parking_of(stack)->sp))
        stack_visit_nodes(stack, visit);
    displaced_visit_nodes(visit);
}

void parked_init(void)
{
    static const Feature feature = {.unmap = drop_range, .protect = stack_forget_mappings};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.visit_nodes = visit_nodes});
}
