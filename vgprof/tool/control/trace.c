#include "tool/control/trace.h"

#include <pub_tool_mallocfree.h>

#include "record/trace_limit.h"
#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/calls/thread.h"
#include "tool/control/pattern.h"
#include "tool/core/memory.h"
#include "tool/heap/accounting.h"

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

enum { BLOCK_SIZE = 1 << 16, LOG_LENGTH = 512 };

TraceLog trace_log;

static Bool is_on;
static Bool follows_calls;
static TraceLogEntry log_entries[LOG_LENGTH];
/* Of the entry of the log that is being read; otherwise 0, and events happen now. */
static ULong logged_time;

static TraceLimiter limiter;
/* No event is ever dropped or taken back, so none need wait in the limiter. */
static Bool is_direct;
static UInt period;
static Trail *spare_trails;
static UInt trail_count;

/* What the events so far have said: whose they are, and whether its instructions count. */
static Trail *selected;
static Bool is_paused;

static ULong now(void)
{
    return logged_time ? logged_time : clock_now();
}

/* ---- Blocks ---- */

static uint8_t block[BLOCK_SIZE + TRACE_LONGEST_EVENT];
static TracePacker packer = {.at = block};
/* A block ends once it has BLOCK_SIZE bytes, so the offset of each event fits in 16 bits. */
static union {
    RecordTrace head;
    uint16_t room[1 + (BLOCK_SIZE + TRACE_LONGEST_EVENT) / TRACE_SHORTEST_HEAP_EVENT];
} heap_index;
static Bool is_zeroing;

static void begin_block(void)
{
    packer = (TracePacker){.at = block};
    heap_index.head.heap_event_count = 0;
}

OUT_OF_LINE static void record_block(void)
{
    if (packer.at > block && !is_zeroing) {
        const RecordTrace *const head = &heap_index.head;
        recorder_begin_chunk(RECORD_TRACE, head,
                             sizeof *head + head->heap_event_count * sizeof *head->heap_events);
        recorder_add_item(RECORD_TRACE, block, packer.at - block);
    }
    begin_block();
}

static inline void pack(const TraceEvent *event)
{
    if (trace_is_heap_event(event))
        heap_index.head.heap_events[heap_index.head.heap_event_count++] = packer.at - block;
    TracePacker local = packer; /* which the compiler can keep in registers */
    trace_pack(&local, event);
    packer = local;
    if (UNLIKELY(packer.at >= block + BLOCK_SIZE))
        record_block();
}

static void pack_events(const TraceEvent *events, uint32_t count, void *context)
{
    (void)context;
    for (const TraceEvent *event = events; event < events + count; event++)
        if (event->kind != TRACE_NOTHING)
            pack(event);
}

static inline void add_event(const Trail *trail, TraceEvent event)
{
    event.time = now();
    if (is_direct)
        pack(&event);
    else
        trace_limiter_add(&limiter, &trail->nesting, &event);
}

static void pause(void)
{
    if (selected && !is_paused)
        add_event(selected, (TraceEvent){.kind = TRACE_PAUSE});
    is_paused = True;
}

/* The pause tells the time, in case nothing follows. */
static void flush(void)
{
    trace_read_log();
    pause();
    trace_limiter_deliver(&limiter, limiter.count);
    record_block();
    trace_catch_up();
}

static void restart(void)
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
    StackLabels *const labels = stack_labels(stack);
    if (UNLIKELY(!labels->trail))
        labels->trail = new_trail();
    Trail *const trail = labels->trail;
    if (UNLIKELY(trail->period != period)) {
        trail->period = period;
        trail->nesting = (TraceNesting){0};
    }
    return trail;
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
    trace_limiter_enter(&limiter, &trail->nesting, now(), is_call ? TRACE_ENTER : TRACE_OPEN,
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
        trace_limiter_exit(&limiter, &trail->nesting, now(), limiter.least_duration);
    }
}

OUT_OF_LINE static Trail *bring_up_to_date(UInt held_back)
{
    Trail *const trail = trail_of(stack_running());
    if (!clock_is_counting()) {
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

/* Whether the events so far leave nothing to be said of the running stack. */
static inline Bool is_up_to_date(void)
{
    return selected && selected == stack_labels(stack_running())->trail && !is_paused &&
           clock_is_counting() && selected->thread == running_thread->number &&
           selected->nesting.depth == selected->steps.count;
}

/* The last `held_back` steps are left for the caller to write. */
static inline Trail *catch_up(UInt held_back)
{
    return LIKELY(is_up_to_date()) ? selected : bring_up_to_date(held_back);
}

/* Set while the innermost step waits for trace_enter_again. */
static Bool has_taken_back;

void trace_catch_up(void)
{
    trace_read_log();
    if (is_on && stack_running())
        catch_up(has_taken_back);
}

/* ---- Calls ---- */

/* Functions that jump to each other in a loop would make a trail without end. Once the last one is
 * in the chain twice, it can end without changing which functions are on the stack. */
static Bool repeats_tail_call(const Step *first, const Step *last, Step next)
{
    if (LIKELY(last->frame != next.frame))
        return False;
    for (const Step *step = last; step > first && (--step)->frame == last->frame;)
        if (step->function == last->function)
            return True;
    return False;
}

static inline void enter(Trail *trail, Step step, Bool is_call)
{
    const UInt count = trail->steps.count;
    if (count && repeats_tail_call(steps_of(trail), &steps_of(trail)[count - 1], step))
        end_step(trail);
    *VECTOR_REACH(&trail->steps, Step, trail->steps.count) = step;
    if (LIKELY(clock_is_counting()))
        write_next_step(trail, is_call);
}

static inline void unwind(Trail *trail, UInt depth)
{
    while (trail->steps.count && steps_of(trail)[trail->steps.count - 1].frame > depth)
        end_step(trail);
}

static void entered(UInt function, UInt depth, Bool is_call)
{
    trace_read_log();
    enter(catch_up(0), (Step){function, depth}, is_call);
    catch_up(0);
}

/* ---- The log ---- */

static Step step_of(const TraceLogEntry *entry)
{
    return (Step){entry->function, entry->stack_bytes / sizeof(Frame)};
}

/* Packs entries with all its state in registers, up to one that needs more care. It may have ended
 * some of that one's steps. */
static const TraceLogEntry *pack_log(Trail *trail, const TraceLogEntry *entry,
                                     const TraceLogEntry *end)
{
    if (!trail->steps.count)
        return entry;
    TracePacker local = packer;
    Step *const first = steps_of(trail);
    const Step *const limit = first + trail->steps.capacity - 1;
    Step *last = first + trail->steps.count - 1;
    for (; entry < end && local.at < block + BLOCK_SIZE - 2 * TRACE_LONGEST_EVENT; entry++) {
        const Step step = step_of(entry);
        if (last->frame > step.frame) {
            if (UNLIKELY(last == first))
                break;
            last--;
            trace_pack(&local, &(TraceEvent){.time = entry->time, .kind = TRACE_EXIT});
            if (UNLIKELY(last->frame > step.frame)) {
                entry--; /* to be read again */
                continue;
            }
        }
        if (!step.function)
            continue;
        if (UNLIKELY(last == limit || repeats_tail_call(first, last, step)))
            break;
        *++last = step;
        trace_pack(&local, &(TraceEvent){entry->time, TRACE_ENTER, .function = step.function});
    }
    trail->nesting.depth = trail->steps.count = last + 1 - first;
    packer = local;
    return entry;
}

OUT_OF_LINE static void read_entry(Trail *trail, const TraceLogEntry *entry)
{
    logged_time = entry->time;
    unwind(trail, step_of(entry).frame);
    if (entry->function)
        enter(trail, step_of(entry), True);
}

OUT_OF_LINE FLATTENED void trace_read_log(void)
{
    const TraceLogEntry *const end = trace_log.next;
    if (!follows_calls || end == log_entries)
        return;
    trace_log.next = log_entries;
    logged_time = log_entries[0].time;
    Trail *const trail = catch_up(0);
    for (const TraceLogEntry *entry = log_entries; entry < end; entry++) {
        if (is_direct && clock_is_counting() && (entry = pack_log(trail, entry, end)) == end)
            break;
        read_entry(trail, entry);
    }
    catch_up(0);
    logged_time = 0;
}

/* As translated code logs a return. */
static void unwound(UInt depth)
{
    if (!follows_calls) {
        catch_up(0);
        return;
    }
    *trace_log.next++ = (TraceLogEntry){clock_now(), 0, depth * sizeof(Frame)};
    if (trace_log.next == trace_log.end)
        trace_read_log();
}

/* ---- Regions and triggers ---- */

Bool trace_take_back_entry(void)
{
    trace_read_log();
    Trail *const trail = follows_calls ? catch_up(0) : NULL;
    has_taken_back = trail && trail->steps.count;
    if (!has_taken_back || !clock_is_counting())
        return True;
    return trace_limiter_exit(&limiter, &trail->nesting, now(), ~0ULL);
}

void trace_enter_again(Bool is_call)
{
    if (!has_taken_back)
        return;
    has_taken_back = False;
    Trail *const trail = catch_up(1);
    if (clock_is_counting() && trail->nesting.depth < trail->steps.count)
        write_next_step(trail, is_call);
}

static void postponed(UInt from, UInt to)
{
    trace_read_log();
    const Trail *const trail = trail_of(stack_running());
    for (UInt i = trail->steps.count; i-- > 0 && steps_of(trail)[i].frame >= from;)
        steps_of(trail)[i].frame = VG_MAX(steps_of(trail)[i].frame, to);
}

static void end_stack(Stack *stack)
{
    trace_read_log();
    if (!stack_labels(stack)->trail)
        return;
    Trail *const trail = trail_of(stack);
    while (trail->steps.count)
        end_step(trail);
    trail->next_spare = spare_trails;
    spare_trails = trail;
    trace_catch_up();
}

/* ---- The heap ---- */

static inline void add_heap_event(TraceKind kind, const Node *node, UInt type, Addr address,
                                  SizeT size)
{
    trace_read_log();
    if (clock_is_counting() && stack_running())
        add_event(catch_up(0), (TraceEvent){.kind = kind,
                                            .frame = tree_number(node),
                                            .type = type,
                                            .address = address,
                                            .size = size});
}

FLATTENED static void allocated(const Node *node, UInt type_name, Addr address, SizeT size)
{
    add_heap_event(TRACE_ALLOCATE, node, type_name, address, size);
}

FLATTENED static void freed(const Node *node, UInt tally, Addr address, SizeT size)
{
    add_heap_event(TRACE_FREE, node, tally, address, size);
}

/* ---- Joining the rest ---- */

static void ignore_entry(UInt function, UInt depth, Bool is_call)
{
    (void)function, (void)depth, (void)is_call;
}

/* The trail must be up to date, though what that writes is dropped. */
static void zero(void)
{
    is_zeroing = True;
    trace_read_log();
    is_zeroing = False;
    restart();
}

Bool trace_is_on(void)
{
    return is_on;
}

Bool trace_follows_calls(void)
{
    return follows_calls;
}

void trace_init(void)
{
    is_on = options.traces_calls || options.traces_heap;
    if (!is_on)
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
    follows_calls = options.traces_calls || limiter.needs_region;
    trace_log = (TraceLog){log_entries, log_entries + LOG_LENGTH};

    static const Feature feature = {.zero = zero};
    static StackObserver of_stacks = {trace_read_log, entered, unwound, postponed, end_stack};
    static const HeapObserver of_heaps = {allocated, freed};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.before_record = flush});
    if (!follows_calls)
        of_stacks.entered = ignore_entry;
    stack_set_observer(&of_stacks);
    if (options.traces_heap)
        accounting_set_observer(&of_heaps);
}
