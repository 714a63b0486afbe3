#include "tool/core/faults.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_vki.h>

#include "tool/core/fatal_signal.h"
#include "tool/core/wrap.h"

WRAP("vgPlain_", Bool, gdbserver_report_signal, (vki_siginfo_t *, ThreadId));
WRAP("vgPlain_", void, synth_fault, (ThreadId));

extern Bool VG_(in_generated_code);

enum { CALLBACK_LIMIT = 2 };

static void (*callbacks[CALLBACK_LIMIT])(ThreadId id);
static UInt callback_count;

void core_call_at_faults(void (*callback)(ThreadId id))
{
    tl_assert(callback_count < CALLBACK_LIMIT);
    callbacks[callback_count++] = callback;
}

static void report_fault(ThreadId id)
{
    for (UInt i = 0; i < callback_count; i++)
        callbacks[i](id);
}

/* The core offers every signal to its debugger first. */
Bool wrapped_gdbserver_report_signal(vki_siginfo_t *signal, ThreadId id)
{
    core_note_signal(signal);
    if (VG_(in_generated_code))
        report_fault(id);
    return real_gdbserver_report_signal(signal, id);
}

/* A fault that the translation detects itself, such as a misaligned vector access. */
void wrapped_synth_fault(ThreadId id)
{
    report_fault(id);
    real_synth_fault(id);
}
