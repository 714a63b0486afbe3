#include "tool/calls/parking_index.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/base/vector.h"

enum {
    RANGE_BITS = 9,
    NEAR_RANGES = 4,
    NEIGHBOUR_BITS = 7,
    SHALLOW = (NEAR_RANGES - 1) << RANGE_BITS,
    LEAST_BUCKETS = 64,
    BUCKETS_PER_STACK = 8,
    ENTRIES_PER_POOL = 256
};

typedef struct {
    UWord key; /* the stack pointer, inverted, since the set is only walked forwards */
    Stack *stack;
} OrderedEntry;

static Vector buckets; /* Stack * */
static UInt stack_count;

/* A stack is shallow if its frames reach no further up than SHALLOW. Those have a set of their own,
 * since a search from far above must not spend its limited tries on them. */
static OSet *ordered[2]; /* OrderedEntry, by whether the stack is shallow */

/* The stacks that those sets lack. A search that needs no shallow ones moves them from the first
 * list to the second. */
static Stack *newly_parked;
static Stack *shallow;

/* ---- Lists ---- */

static ParkingLink *link_of(Stack *stack, ParkingList list)
{
    return &parking_of(stack)->links[list];
}

static void insert(Stack **head, Stack *stack, ParkingList list)
{
    Stack *const next = *head;
    *link_of(stack, list) = (ParkingLink){next, head};
    if (next)
        link_of(next, list)->referrer = &link_of(stack, list)->next;
    *head = stack;
}

static void take_out(Stack *stack, ParkingList list)
{
    const ParkingLink link = *link_of(stack, list);
    *link.referrer = link.next;
    if (link.next)
        link_of(link.next, list)->referrer = link.referrer;
}

/* ---- The hash table ---- */

/* Neighbouring ranges have neighbouring buckets, which spares the processor's cache, and stacks
 * that are packed side by side never share one. */
static Stack **bucket_for(UWord range)
{
    const UWord index = range + (hash_word(range >> NEIGHBOUR_BITS) >> 32);
    return VECTOR_AT(&buckets, Stack *, index & (buckets.count - 1));
}

static void link_into_bucket(Stack *stack)
{
    insert(bucket_for(parking_of(stack)->sp >> RANGE_BITS), stack, PARKING_BUCKET);
}

OUT_OF_LINE static void grow_buckets(void)
{
    const Vector old = buckets;
    buckets = (Vector){0};
    VECTOR_REACH(&buckets, Stack *, VG_MAX(4 * old.count, LEAST_BUCKETS) - 1);
    for (UInt i = 0; i < old.count; i++)
        for (Stack *stack = *VECTOR_AT(&old, Stack *, i), *next = NULL; stack; stack = next) {
            next = link_of(stack, PARKING_BUCKET)->next;
            link_into_bucket(stack);
        }
    VG_(free)(old.items);
}

void parking_index_add(Stack *stack, Addr sp, Bool is_interrupted)
{
    if (UNLIKELY(BUCKETS_PER_STACK * stack_count++ >= buckets.count))
        grow_buckets();
    parking_of(stack)->sp = sp;
    parking_of(stack)->is_interrupted = is_interrupted;
    link_into_bucket(stack);
    insert(&newly_parked, stack, PARKING_UNORDERED);
}

static Bool is_shallow(Stack *stack)
{
    return stack_base(stack) - parking_of(stack)->sp <= SHALLOW;
}

OUT_OF_LINE static void remove_from_order(Stack *stack)
{
    OSet *const set = ordered[is_shallow(stack)];
    VG_(OSetGen_FreeNode)(set, VG_(OSetGen_Remove)(set, &(UWord){~parking_of(stack)->sp}));
}

void parking_index_remove(Stack *stack)
{
    take_out(stack, PARKING_BUCKET);
    if (LIKELY(link_of(stack, PARKING_UNORDERED)->referrer))
        take_out(stack, PARKING_UNORDERED);
    else
        remove_from_order(stack);
    stack_count--;
}

/* ---- Searching ---- */

static Stack *highest_in_range(UWord range, Addr low, Addr high)
{
    Stack *best = NULL;
    for (Stack *stack = *bucket_for(range); stack; stack = link_of(stack, PARKING_BUCKET)->next) {
        const Addr sp = parking_of(stack)->sp;
        if (sp >> RANGE_BITS == range && sp >= low && sp <= high &&
            (!best || sp > parking_of(best)->sp))
            best = stack;
    }
    return best;
}

static void add_to_order(Stack *stack)
{
    OSet **const set = &ordered[is_shallow(stack)];
    if (!*set)
        *set = VG_(OSetGen_Create_With_Pool)(offsetof(OrderedEntry, key), NULL, VG_(malloc),
                                             "vgprof.parked", VG_(free), ENTRIES_PER_POOL,
                                             sizeof(OrderedEntry));
    OrderedEntry *const entry = VG_(OSetGen_AllocNode)(*set, sizeof *entry);
    *entry = (OrderedEntry){~parking_of(stack)->sp, stack};
    VG_(OSetGen_Insert)(*set, entry);
    link_of(stack, PARKING_UNORDERED)->referrer = NULL;
}

static void order(Stack *const *list, Bool wants_shallow_ones)
{
    for (Stack *stack = NULL; (stack = *list);) {
        take_out(stack, PARKING_UNORDERED);
        if (wants_shallow_ones || !is_shallow(stack))
            add_to_order(stack);
        else
            insert(&shallow, stack, PARKING_UNORDERED);
    }
}

static Stack *highest_in_set(OSet *set, Addr low, Addr high)
{
    if (!set)
        return NULL;
    VG_(OSetGen_ResetIterAt)(set, &(UWord){~high});
    const OrderedEntry *const found = VG_(OSetGen_Next)(set);
    return found && ~found->key >= low ? found->stack : NULL;
}

OUT_OF_LINE static Stack *highest_in_order(Addr low, Addr high, Bool wants_shallow_ones)
{
    order(&newly_parked, wants_shallow_ones);
    Stack *const deep = highest_in_set(ordered[False], low, high);
    if (!wants_shallow_ones)
        return deep;
    order(&shallow, True);
    Stack *const higher = highest_in_set(ordered[True], deep ? parking_of(deep)->sp : low, high);
    return higher ? higher : deep;
}

static Stack *find(Addr low, Addr high, Bool wants_far_shallow_ones)
{
    if (!stack_count)
        return NULL;
    UWord range = high >> RANGE_BITS;
    for (UInt i = 0; i < NEAR_RANGES; i++, range--) {
        Stack *const found = highest_in_range(range, low, high);
        if (found || range == low >> RANGE_BITS)
            return found;
    }
    return highest_in_order(low, high, wants_far_shallow_ones);
}

Stack *parking_index_highest(Addr low, Addr high)
{
    return find(low, high, True);
}

Stack *parking_index_reaching(Addr sp, Stack *previous)
{
    if (!previous)
        return find(0, sp, False);
    const Addr above = parking_of(previous)->sp;
    if (!above)
        return NULL;
    return sp - above < SHALLOW ? find(0, above - 1, False) : highest_in_order(0, above - 1, False);
}
