/* Coroutines that switch often mostly park at the same place each time, and are resumed in the same
 * way. So a stack that is resumed stays in the index, as *away*, and need not enter it again. And a
 * *shortcut* remembers which stack a resumption found, for as long as that one keeps its place.
 *
 * Neither changes an answer. A search that meets a stack that is away removes it. A stack that has
 * another just above it gets neither, since that one may be the nearer, or need to be displaced. */
#include "tool/calls/parked.h"

#include <pub_tool_libcbase.h>

#include "tool/base/feature.h"
#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/calls/displaced.h"
#include "tool/calls/parking_index.h"
#include "tool/calls/segment.h"

enum {
    /* How many stacks may lie inside a frame of the one that is looked for. */
    SEARCH_LIMIT = 16,
    /* No two stacks that are both in use have their stack pointers this close. */
    LEAST_DISTANCE = 128,
    SHORTCUT_BITS = 10,
};

typedef struct {
    Addr sp;
    Addr address;
    Stack *stack;  /* NULL if there is no shortcut */
    UInt function; /* of the context that went on at the address */
} Shortcut;

static Shortcut shortcuts[1 << SHORTCUT_BITS];

static Bool is_any_displaced; /* until then every stack is intact, and none need be read */

/* ---- The index, without the stacks that are away ---- */

static void forget_shortcut(Stack *stack)
{
    Shortcut *const shortcut = &shortcuts[parking_of(stack)->shortcut];
    if (shortcut->stack == stack)
        shortcut->stack = NULL;
}

static Stack *take(Stack *stack)
{
    forget_shortcut(stack);
    parking_of(stack)->is_away = False;
    parking_index_remove(stack);
    return stack;
}

static Stack *highest_in(Addr start, SizeT size)
{
    for (Stack *stack = NULL; size; take(stack)) {
        stack = parking_index_highest(start, start + VG_MIN(size - 1, ~start));
        if (!stack || !parking_of(stack)->is_away)
            return stack;
    }
    return NULL;
}

static Stack *highest_reaching(Addr sp, Stack *previous)
{
    for (Stack *stack = NULL;; take(stack)) {
        stack = parking_index_reaching(sp, previous);
        if (LIKELY(!stack || !parking_of(stack)->is_away))
            return stack;
    }
}

/* ---- Parking ---- */

OUT_OF_LINE static void displace(Stack *stack)
{
    is_any_displaced = True;
    if (parking_of(stack)->is_interrupted)
        stack_free(take(stack));
    else
        displaced_add(take(stack), parking_of(stack)->sp);
}

void parked_displace_based_at(Addr sp)
{
    Stack *const stack = highest_reaching(sp, NULL);
    if (stack && stack_base(stack) == sp)
        displace(stack);
}

OUT_OF_LINE FLATTENED static void give_place(Stack *stack, Addr sp, Bool is_interrupted)
{
    if (parking_of(stack)->is_away)
        take(stack);
    const Addr low = sp - VG_MIN(sp, LEAST_DISTANCE - 1);
    Addr end = sp + LEAST_DISTANCE;
    for (Stack *other = NULL; UNLIKELY(other = highest_in(low, end - low));) {
        end = parking_of(other)->sp;
        if (end >= sp) {
            displace(other);
        } else {
            parking_of(other)->is_crowded = True;
            forget_shortcut(other);
        }
    }
    parking_of(stack)->is_crowded = False;
    parking_index_add(stack, sp, is_interrupted);
}

void parked_add(Stack *stack, Addr sp, Bool is_interrupted)
{
    Parking *const parking = parking_of(stack);
    if (LIKELY(parking->is_away && parking->sp == sp && !is_interrupted))
        parking->is_away = False;
    else
        give_place(stack, sp, is_interrupted);
    if (!is_interrupted)
        stack_take_fingerprint(stack);
}

/* ---- Resuming ---- */

static Stack *let_go(Stack *stack)
{
    Parking *const parking = parking_of(stack);
    parking->is_away = !parking->is_crowded && !parking->is_interrupted;
    return parking->is_away ? stack : take(stack);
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
    Stack *stack = highest_reaching(sp, NULL);
    for (UInt tries = 0; stack && tries < SEARCH_LIMIT;
         tries++, stack = highest_reaching(sp, stack)) {
        if (!fits(stack, sp, context))
            continue;
        *was_interrupted = parking_of(stack)->is_interrupted;
        if (is_unchanged(stack))
            return let_go(stack);
        changed = changed ? changed : stack;
    }
    Stack *const restored = displaced_take(sp, fits, context);
    return restored || !changed ? restored : take(changed);
}

static Shortcut *shortcut_for(Addr sp)
{
    return &shortcuts[hash_word(sp) >> (64 - SHORTCUT_BITS)];
}

void parked_note_resumption(Addr sp, Addr address)
{
    Stack *const stack = stack_running();
    Parking *const parking = parking_of(stack);
    if (!parking->is_away || sp - parking->sp >= LEAST_DISTANCE)
        return;
    forget_shortcut(stack);
    *shortcut_for(sp) = (Shortcut){sp, address, stack, tree_running()->function};
    parking->shortcut = shortcut_for(sp) - shortcuts;
}

Stack *parked_take_as_before(Addr sp, Addr address)
{
    const Shortcut *const shortcut = shortcut_for(sp);
    Stack *const stack = shortcut->stack;
    if (UNLIKELY(shortcut->sp != sp || shortcut->address != address || !stack ||
                 parking_of(stack)->is_away))
        return NULL;
    const Node *const context = stack_context_at(stack, sp);
    if (UNLIKELY(!context || context->function != shortcut->function || !is_unchanged(stack)))
        return NULL;
    parking_of(stack)->is_away = True;
    return stack;
}

/* ---- Stacks that end, and all that are parked ---- */

void parked_free(Stack *stack)
{
    stack_free(parking_of(stack)->is_away ? take(stack) : stack);
}

static void drop_range(Addr start, SizeT size)
{
    stack_forget_mappings();
    for (Stack *stack = NULL; (stack = highest_in(start, size));)
        stack_free(take(stack));
}

void parked_visit(ParkedVisitor *visit, void *context)
{
    for (Stack *stack = highest_in(0, ~0UL); stack; stack = highest_in(0, parking_of(stack)->sp))
        visit(stack, parking_of(stack)->sp, parking_of(stack)->is_interrupted, context);
}

static void visit_nodes(NodeVisitor *visit)
{
    for (Stack *stack = highest_in(0, ~0UL); stack; stack = highest_in(0, parking_of(stack)->sp))
        stack_visit_nodes(stack, visit);
    displaced_visit_nodes(visit);
}

void parked_init(void)
{
    static const Feature feature = {.unmap = drop_range, .protect = stack_forget_mappings};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.visit_nodes = visit_nodes});
}
