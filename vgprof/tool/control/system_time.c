#include "tool/control/system_time.h"

#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/feature.h"
#include "tool/base/options.h"
#include "tool/calls/column.h"
#include "tool/calls/flow.h"
#include "tool/calls/tree.h"

enum { NS_PER_US = 1000, NS_PER_MS = 1000 * NS_PER_US, NS_PER_SECOND = 1000 * NS_PER_MS };

typedef struct {
    Long elapsed;
    Long processor;
} Reading;

static Reading *starts; /* by the core's id of the thread */
static Column calls;
static Column elapsed_time;
static Column processor_time; /* or 0 */

static Long read_clock(vki_clockid_t clock)
{
    struct vki_timespec time;
    VG_(clock_gettime)(&time, clock);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* Each reading is rounded, not each difference, so that many short calls add up to their time. */
static Reading read_clocks(void)
{
    const Long unit = options.time_unit == SERVE_MSEC   ? NS_PER_MS
                      : options.time_unit == SERVE_USEC ? NS_PER_US
                                                        : 1;
    return (Reading){read_clock(VKI_CLOCK_MONOTONIC) / unit,
                     processor_time ? read_clock(VKI_CLOCK_THREAD_CPUTIME_ID) : 0};
}

static void begin_call(ThreadId id, UInt number, const UWord *arguments)
{
    (void)arguments;
    (void)number;
    starts[id] = clock_is_counting() ? read_clocks() : (Reading){0};
}

static void end_call(ThreadId id, UInt number, const UWord *arguments, SysRes result)
{
    (void)number, (void)arguments, (void)result;
    if (!starts[id].elapsed)
        return;
    const Reading end = read_clocks();
    /* Other threads may have run while this one waited. */
    flow_start_thread(id, 0);
    if (!clock_is_counting())
        return;
    column_add(tree_running(), calls, 1);
    column_add(tree_running(), elapsed_time, end.elapsed - starts[id].elapsed);
    /* The clock of a forked child starts anew. */
    if (processor_time)
        column_add(tree_running(), processor_time, VG_MAX(end.processor - starts[id].processor, 0));
}

void system_time_init(void)
{
    static const Feature feature = {.before_system_call = begin_call,
                                    .after_system_call = end_call};
    if (!options.time_unit)
        return;
    feature_register(&feature);
    starts = VG_(calloc)("vgprof.system_time", VG_N_THREADS, sizeof *starts);
    calls = column_new("sysCount");
    elapsed_time = column_new("sysTime");
    if (options.time_unit == SERVE_NSEC)
        processor_time = column_new("sysCpuTime");
}
