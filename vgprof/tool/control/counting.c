#include "tool/control/counting.h"

#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/options.h"
#include "tool/calls/flow.h"
#include "tool/calls/thread.h"
#include "tool/control/pattern.h"
#include "tool/control/trace.h"
#include "tool/core/translations.h"
#include "tool/heap/access.h"
#include "tool/heap/heap.h"
#include "tool/machine/cache.h"

typedef struct {
    Bool is_on;
    Bool is_covered;
} ThreadSwitch;

static Bool is_enabled;
static Bool is_instrumented;
static Bool threads_begin_on;
/* By the core's id. That of VG_INVALID_THREADID stands for whatever started the process. */
static ThreadSwitch *switches;

static ThreadSwitch *running_switch(void)
{
    return &switches[running_thread ? running_thread->id : VG_INVALID_THREADID];
}

static Bool covers_children(const ThreadSwitch *thread)
{
    return !options.is_as_callgrind && (thread->is_covered || (thread->is_on && !threads_begin_on));
}

static void follow_thread(void)
{
    const ThreadSwitch *const thread = running_switch();
    const Bool is_on = is_enabled && (thread->is_on || thread->is_covered);
    if (is_on != clock_is_counting()) {
        trace_read_log();
        if (access_is_counted)
            access_read_log();
        heap_settle();
        tree_set_counting(is_on);
    }
    trace_catch_up();
}

void counting_init(CountingState state)
{
    flow_call_before_threads_run(follow_thread);
    is_instrumented = is_enabled = state.is_enabled;
    threads_begin_on = options.collects_at_start;
    switches = VG_(calloc)("vgprof.counting", VG_N_THREADS, sizeof *switches);
    switches[VG_INVALID_THREADID] = (ThreadSwitch){threads_begin_on, state.is_covered};
    /* A toggle acts inside a translation, which would go on to count in the old way. */
    if (pattern_exists(PATTERN_TOGGLE_COLLECT) || !is_enabled || !threads_begin_on)
        clock_allow_pauses();
}

CountingState counting_hand_down(void)
{
    const Bool has_started_all = threads_begin_on && !options.collects_at_start;
    return (CountingState){is_enabled, has_started_all || covers_children(running_switch())};
}

void counting_enable(Bool enables)
{
    is_enabled = enables;
    follow_thread();
}

void counting_set_instrumentation(Bool is_on)
{
    if (is_on != is_instrumented && (options_simulate() || options_count_blocks()))
        core_discard_all_translations();
    if (is_on && !is_instrumented && options.simulates_caches)
        cache_empty();
    is_instrumented = is_on;
    counting_enable(is_on);
}

void counting_start(void)
{
    if (!pattern_exists(PATTERN_TOGGLE_COLLECT)) {
        threads_begin_on = True;
        for (ThreadId id = 0; id < VG_N_THREADS; id++)
            switches[id].is_on = True;
    }
    counting_set_instrumentation(True);
}

void counting_toggle_thread(void)
{
    running_switch()->is_on = !running_switch()->is_on;
    follow_thread();
}

void counting_create_thread(ThreadId parent, ThreadId child)
{
    switches[child] = (ThreadSwitch){threads_begin_on, covers_children(&switches[parent])};
}

Bool counting_is_instrumented(void)
{
    return is_instrumented;
}

Bool counting_is_enabled(void)
{
    return is_enabled;
}
