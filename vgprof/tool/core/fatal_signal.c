#include "tool/core/fatal_signal.h"

extern const HChar *VG_(signame)(Int);

static vki_siginfo_t latest;
static FatalSignal fatal;

FatalSignal core_fatal_signal(void)
{
    return fatal;
}

void core_note_signal(const vki_siginfo_t *signal)
{
    latest = *signal;
}

void core_note_signal_was_fatal(void)
{
    const Bool is_from_code = latest.si_signo == VKI_SIGILL && latest.si_code == VKI_ILL_ILLOPC;
    fatal = (FatalSignal){VG_(signame)(latest.si_signo),
                          is_from_code ? (Addr)latest._sifields._sigfault._addr : 0};
}
