#include "tool/control/trace.h"

#include <pub_tool_mallocfree.h>

#include "record/trace_limit.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/calls/thread.h"
#include "tool/control/pattern.h"
#include "tool/core/memory.h"

typedef struct {
    UInt function;
    UInt frame;
} Step;

typedef struct Trail {
    Vector steps; /* Step */
    /* Its depth says how many of the steps have been written. Void unless `period` is current. */
    TraceNesting nesting;
    UInt period;
    UInt number;
    UInt thread; /* that it last ran on */
    struct Trail *next_spare;
} Trail;

enum { BLOCK_SIZE = 1 << 16 };

Bool trace_is_on;
Bool trace_follows_calls;

static TraceLimiter limiter;
/* No event is ever dropped or taken back, so none need wait in the limiter. */
static Bool is_direct;
static UInt period;
static Trail *spare_trails;
static UInt trail_count;

/* What the events so far have said: whose they are, and whether its instructions count. */
static Trail *selected;
static Bool is_paused;

/* ---- Blocks ---- */

static uint8_t block[BLOCK_SIZE + TRACE_LONGEST_EVENT];
static TracePacker packer = {.at = block};
static Bool has_heap_events;

static void begin_block(void)
{
    packer = (TracePacker){.at = block};
    has_heap_events = False;
}

static void record_block(void)
{
    if (packer.at > block)
        recorder_begin_chunk(has_heap_events ? RECORD_TRACE_MIXED : RECORD_TRACE_CALLS, block,
                             packer.at - block);
    begin_block();
}

static void pack_events(const TraceEvent *events, uint32_t count, void *context)
{
    (void)context;
    for (const TraceEvent *const end = events + count; events < end;) {
        TracePacker local = packer; /* which the compiler can keep in registers */
        Bool sees_heap = False;
        for (; events < end && local.at < block + BLOCK_SIZE; events++) {
            sees_heap |= trace_is_heap_event(events);
            if (events->kind != TRACE_NOTHING)
                trace_pack(&local, events);
        }
        packer = local;
        has_heap_events |= sees_heap;
        if (packer.at >= block + BLOCK_SIZE)
            record_block();
    }
}

static inline void pack_directly(const TraceEvent *event)
{
    trace_pack(&packer, event);
    if (UNLIKELY(packer.at >= block + BLOCK_SIZE))
        record_block();
}

static inline void add_event(const Trail *trail, TraceEvent event)
{
    event.time = cpu.clock;
    if (is_direct) {
        has_heap_events |= trace_is_heap_event(&event);
        pack_directly(&event);
    } else {
        trace_limiter_add(&limiter, &trail->nesting, &event);
    }
}

void trace_init(void)
{
    trace_is_on = options.traces_calls || options.traces_heap;
    if (!trace_is_on)
        return;
    limiter = (TraceLimiter){.needs_region = pattern_exists(PATTERN_TRACE_REGION),
                             .depth = !options.traces_calls ? 0
                                      : options.trace_depth ? (ULong)options.trace_depth
                                                            : ~0ULL,
                             .least_duration = options.trace_least_duration,
                             .deliver = pack_events,
                             .queue = core_map_pages(TRACE_QUEUE_SIZE * sizeof(TraceEvent))};
    is_direct = options.traces_calls && !options.trace_depth && !options.trace_least_duration &&
                !pattern_exists(~0U);
    trace_follows_calls = options.traces_calls || limiter.needs_region;
}

static void pause(void)
{
    if (selected && !is_paused)
        add_event(selected, (TraceEvent){.kind = TRACE_PAUSE});
    is_paused = True;
}

/* The pause tells the time, in case nothing follows. */
void trace_flush(void)
{
    if (!trace_is_on)
        return;
    pause();
    trace_limiter_deliver(&limiter, limiter.count);
    record_block();
    trace_catch_up();
}

void trace_restart(void)
{
    limiter.delivered += limiter.count;
    limiter.count = 0;
    begin_block();
    period++;
    selected = NULL;
    trace_catch_up();
}

/* ---- Trails ---- */

static Trail *new_trail(void)
{
    Trail *trail = spare_trails;
    if (trail) {
        spare_trails = trail->next_spare;
    } else {
        trail = VG_(calloc)("vgprof.trace", 1, sizeof *trail);
        trail->number = ++trail_count;
    }
    return trail;
}

static Trail *trail_of(Stack *stack)
{
    if (UNLIKELY(!stack->trail))
        stack->trail = new_trail();
    if (UNLIKELY(stack->trail->period != period)) {
        stack->trail->period = period;
        stack->trail->nesting = (TraceNesting){0};
    }
    return stack->trail;
}

static UInt index_of(const Frame *frame)
{
    return frame - running_stack->frames;
}

static Step *steps_of(const Trail *trail)
{
    return trail->steps.items;
}

static void select_trail(Trail *trail)
{
    add_event(trail,
              (TraceEvent){.kind = TRACE_RUN, .stack = trail->number, .thread = trail->thread});
    selected = trail;
    is_paused = False;
}

static inline void write_next_step(Trail *trail, Bool is_call)
{
    const UInt function = steps_of(trail)[trail->nesting.depth].function;
    if (is_direct) {
        trail->nesting.depth++;
        add_event(trail,
                  (TraceEvent){.kind = is_call ? TRACE_ENTER : TRACE_OPEN, .function = function});
        return;
    }
    const Bool is_region = limiter.needs_region && !trail->nesting.first &&
                           (pattern_match(function).uses & PATTERN_TRACE_REGION);
    trace_limiter_enter(&limiter, &trail->nesting, cpu.clock, is_call ? TRACE_ENTER : TRACE_OPEN,
                        function, is_region);
}

static inline void end_step(Trail *trail)
{
    if (trail->steps.count-- > trail->nesting.depth)
        return;
    if (UNLIKELY(trail != selected))
        select_trail(trail);
    if (is_direct) {
        trail->nesting.depth--;
        add_event(trail, (TraceEvent){.kind = TRACE_EXIT});
    } else {
        trace_limiter_exit(&limiter, &trail->nesting, cpu.clock, limiter.least_duration);
    }
}

/* The last `held_back` steps are left for the caller to write. */
static Trail *catch_up(UInt held_back)
{
    Trail *const trail = trail_of(running_stack);
    if (!cpu.mask) {
        pause();
        return trail;
    }
    if (trail != selected || is_paused || trail->thread != running_thread->number) {
        trail->thread = running_thread->number;
        select_trail(trail);
    }
    while (trail->nesting.depth + held_back < trail->steps.count)
        write_next_step(trail, False);
    return trail;
}

/* Set while the innermost step waits for trace_enter_again. */
static Bool has_taken_back;

void trace_catch_up(void)
{
    if (trace_is_on && running_stack)
        catch_up(has_taken_back);
}

/* ---- Calls ---- */

/* Functions that jump to each other in a loop would make a trail without end. Once the last one is
 * in the chain twice, it can end without changing which functions are on the stack. */
static Bool repeats_tail_call(const Trail *trail)
{
    const Step *const last = &steps_of(trail)[trail->steps.count - 1];
    for (const Step *step = last; step > steps_of(trail) && (--step)->frame == last->frame;)
        if (step->function == last->function)
            return True;
    return False;
}

static inline void enter(Trail *trail, Bool is_call)
{
    const Step step = {cpu.node->function, index_of(cpu.top)};
    const UInt count = trail->steps.count;
    if (count && steps_of(trail)[count - 1].frame == step.frame && repeats_tail_call(trail))
        end_step(trail);
    *VECTOR_REACH(&trail->steps, Step, trail->steps.count) = step;
    if (LIKELY(cpu.mask))
        write_next_step(trail, is_call);
}

static inline void unwind(Trail *trail, const Frame *top)
{
    const UInt index = index_of(top);
    while (trail->steps.count && steps_of(trail)[trail->steps.count - 1].frame > index)
        end_step(trail);
}

void trace_enter(Bool is_call)
{
    if (!trace_follows_calls)
        return;
    enter(catch_up(0), is_call);
    catch_up(0);
}

void trace_enter_and_exit(void)
{
    if (!trace_follows_calls)
        return;
    Trail *const trail = catch_up(0);
    enter(trail, True);
    end_step(trail);
}

void trace_unwind_to(const Frame *top)
{
    if (!trace_follows_calls)
        return;
    unwind(catch_up(0), top);
    catch_up(0);
}

/* ---- The fast path ----
 * The fast path never changes the stack, so there is
 * nothing to catch up with, unless an exit had to name its stack while counting was off. */

/* Translated code calls with the stack at any alignment. */
#define OUT_OF_LINE __attribute__((noinline, force_align_arg_pointer))

static OUT_OF_LINE void enter_in_general(void)
{
    if (cpu.mask)
        enter(selected, True);
    else
        trace_enter(True);
}

static OUT_OF_LINE void return_in_general(void)
{
    if (cpu.mask)
        unwind(selected, cpu.top);
    else
        trace_unwind_to(cpu.top);
}

static inline Bool can_pack_at_once(void)
{
    return is_direct && cpu.mask && packer.at < block + BLOCK_SIZE - TRACE_LONGEST_EVENT;
}

void trace_take_edge(const Node *edge)
{
    if (edge->kind == NODE_STAY)
        return;
    Trail *const trail = selected;
    const Step step = {cpu.node->function, index_of(cpu.top)};
    if (UNLIKELY(!can_pack_at_once() || trail->steps.count - 1 >= trail->steps.capacity - 1 ||
                 steps_of(trail)[trail->steps.count - 1].frame == step.frame)) {
        enter_in_general();
        return;
    }
    steps_of(trail)[trail->steps.count++] = step;
    trail->nesting.depth++;
    trace_pack(&packer, &(TraceEvent){cpu.clock, TRACE_ENTER, .function = step.function});
}

void trace_return(void)
{
    Trail *const trail = selected;
    const UInt index = index_of(cpu.top);
    if (UNLIKELY(!can_pack_at_once() || trail->steps.count < 2 ||
                 steps_of(trail)[trail->steps.count - 1].frame <= index ||
                 steps_of(trail)[trail->steps.count - 2].frame > index)) {
        return_in_general();
        return;
    }
    trail->steps.count--;
    trail->nesting.depth--;
    trace_pack(&packer, &(TraceEvent){.time = cpu.clock, .kind = TRACE_EXIT});
}

/* ---- Regions and triggers ---- */

Bool trace_take_back_entry(void)
{
    Trail *const trail = trace_follows_calls ? catch_up(0) : NULL;
    has_taken_back = trail && trail->steps.count;
    if (!has_taken_back || !cpu.mask)
        return True;
    return trace_limiter_exit(&limiter, &trail->nesting, cpu.clock, ~0ULL);
}

void trace_enter_again(Bool is_call)
{
    if (!has_taken_back)
        return;
    has_taken_back = False;
    Trail *const trail = catch_up(1);
    if (cpu.mask && trail->nesting.depth < trail->steps.count)
        write_next_step(trail, is_call);
}

void trace_move_end(const Frame *from, const Frame *to)
{
    if (!trace_follows_calls)
        return;
    const Trail *const trail = trail_of(running_stack);
    for (UInt i = trail->steps.count; i-- > 0 && steps_of(trail)[i].frame >= index_of(from);)
        steps_of(trail)[i].frame = VG_MAX(steps_of(trail)[i].frame, index_of(to));
}

void trace_end_stack(Stack *stack)
{
    if (!stack->trail)
        return;
    Trail *const trail = trail_of(stack);
    while (trail->steps.count)
        end_step(trail);
    trail->next_spare = spare_trails;
    spare_trails = trail;
}

/* ---- The heap ---- */

static void add_heap_event(TraceKind kind, const Node *node, UInt type, Addr address, SizeT size)
{
    if (options.traces_heap && cpu.mask && running_stack)
        add_event(catch_up(0), (TraceEvent){.kind = kind,
                                            .frame = tree_number(node),
                                            .type = type,
                                            .address = address,
                                            .size = size});
}

void trace_allocate(const Node *node, UInt type_name, Addr address, SizeT size)
{
    add_heap_event(TRACE_ALLOCATE, node, type_name, address, size);
}

void trace_free(const Node *node, UInt tally, Addr address, SizeT size)
{
    add_heap_event(TRACE_FREE, node, tally, address, size);
}
