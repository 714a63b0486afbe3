#include "tool/core/exec.h"

#include "tool/core/wrap.h"

WRAP("vgPlain_", void, nuke_all_threads_except, (ThreadId, Int));

extern Bool VG_(clo_trace_children);

static void (*before_ending_threads)(void);

void core_call_before_ending_threads(void (*callback)(void))
{
    before_ending_threads = callback;
}

void wrapped_nuke_all_threads_except(ThreadId survivor, Int reason)
{
    before_ending_threads();
    real_nuke_all_threads_except(survivor, reason);
}

Bool core_traces_children(void)
{
    return VG_(clo_trace_children);
}
