#include "config.h"

#include "formats/trace_replay.h"

#include "record/trace_limit.h"

/* Times are on the stack's own clock. */
typedef struct {
    uint32_t function;
    uint64_t entered;
    uint64_t in_callees;
} Call;

typedef struct {
    TraceNesting nesting; /* before the limits; the rest is after them */
    GArray *calls;
    uint64_t clock;
    uint32_t thread;
    uint32_t track;
} Stack;

typedef struct {
    uint32_t stack;
    uint32_t thread;
} Track;

typedef struct {
    TraceViewer *view;
    void *context;
    TABLE(Stack) stacks;
    TABLE(Track) tracks;
    uint32_t running;
    bool is_counting;
    uint64_t time;
} Replay;

static void show(Replay *replay, const TraceEvent *event, bool is_cut)
{
    Stack *stack = &replay->stacks.at[replay->running];
    GArray *calls = stack->calls;
    if (!stack->track)
        stack->track = table_intern(&replay->tracks.any, &(Track){replay->running, stack->thread});
    TraceStep step = {*event, stack->thread, stack->track, calls->len, .is_cut = is_cut};
    if (event->kind == TRACE_EXIT) {
        const Call call = g_array_index(calls, Call, --step.depth);
        step.event.function = call.function;
        step.duration = stack->clock - call.entered;
        step.self = step.duration - call.in_callees;
        g_array_set_size(calls, step.depth);
        if (step.depth)
            g_array_index(calls, Call, step.depth - 1).in_callees += step.duration;
    } else if (!trace_is_heap_event(event)) {
        g_array_append_vals(calls, &(Call){event->function, stack->clock, 0}, 1);
    }
    replay->view(&step, replay->context);
}

static void run(Replay *replay, const TraceEvent *event)
{
    Stack *stack = &replay->stacks.at[event->stack];
    if (stack->thread != event->thread && !stack->calls->len)
        stack->track = 0;
    stack->thread = event->thread;
    replay->running = event->stack;
    replay->is_counting = true;
}

static void take_events(const TraceEvent *events, uint32_t count, void *context)
{
    Replay *replay = context;
    for (const TraceEvent *event = events; event < events + count; event++) {
        if (replay->is_counting)
            replay->stacks.at[replay->running].clock += event->time - replay->time;
        replay->time = event->time;
        if (event->kind == TRACE_RUN)
            run(replay, event);
        else if (event->kind == TRACE_PAUSE)
            replay->is_counting = false;
        else if (event->kind != TRACE_NOTHING)
            show(replay, event, false);
    }
}

static void end_stacks(Replay *replay)
{
    for (replay->running = 1; replay->running < replay->stacks.count; replay->running++) {
        GArray *calls = replay->stacks.at[replay->running].calls;
        while (calls->len)
            show(replay, &(TraceEvent){.time = replay->time, .kind = TRACE_EXIT}, true);
        g_array_unref(calls);
    }
    table_clear(&replay->stacks.any);
    table_clear(&replay->tracks.any);
}

bool trace_replay(TraceReader *reader, const TraceLimits *limits, TraceViewer *view, void *context,
                  GError **error)
{
    Replay replay = {.view = view, .context = context};
    TABLE_INIT(replay.stacks, 0);
    TABLE_INIT(replay.tracks, sizeof(Track));
    g_autofree TraceEvent *queue = g_new0(TraceEvent, TRACE_QUEUE_SIZE);
    TraceLimiter limiter = {
        limits->regions != NULL, limits->depth, limits->least_duration, take_events, &replay,
        .queue = queue};

    GError *damage = NULL;
    uint32_t running = 0;
    for (TraceEvent event; trace_reader_next(reader, &event, &damage);) {
        if (event.kind == TRACE_RUN)
            running = event.stack;
        if (running == replay.stacks.count)
            table_append(&replay.stacks.any,
                         &(Stack){.calls = g_array_new(FALSE, FALSE, sizeof(Call))});
        TraceNesting *nesting = &replay.stacks.at[running].nesting;
        if (event.kind == TRACE_ENTER || event.kind == TRACE_OPEN)
            trace_limiter_enter(&limiter, nesting, event.time, event.kind, event.function,
                                limits->regions && limits->regions[event.function]);
        else if (event.kind == TRACE_EXIT)
            trace_limiter_exit(&limiter, nesting, event.time, limits->least_duration);
        else
            trace_limiter_add(&limiter, nesting, &event);
    }
    trace_limiter_deliver(&limiter, limiter.count);
    end_stacks(&replay);
    if (damage)
        g_propagate_error(error, damage);
    return !damage;
}
