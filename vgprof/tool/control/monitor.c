#include "tool/control/monitor.h"

#include <pub_tool_gdbserver.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/text.h"
#include "tool/control/callgrind_status.h"
#include "tool/control/counting.h"
#include "tool/control/delivery.h"
#include "tool/control/dump.h"

typedef struct {
    const HChar *name;
    void (*run)(const HChar *argument);
} Command;

static void print_help(const HChar *argument)
{
    (void)argument;
    VG_(gdb_printf)
    ("\nvgprof monitor commands:\n"
     "  dump [<label>]            write a profile, and zero\n"
     "  zero                      forget what has been counted\n"
     "  start, stop               switch counting on or off\n"
     "  instrumentation [on|off]  the same, in callgrind's words\n"
     "  status                    show what the run has done so far\n\n");
}

static void print_switch(void)
{
    VG_(gdb_printf)("Counting: %s\n", counting_is_enabled() ? "on" : "off");
}

static void run_dump(const HChar *label)
{
    HChar *const trigger = text_format("dump%s%s", *label ? " " : "", label);
    dump(DUMP_INTERIM, trigger, NULL);
    const HChar *const path = delivery_await_profile();
    VG_(free)(trigger);
    if (path)
        VG_(gdb_printf)("Profile: %s\n", path);
    else
        VG_(gdb_printf)("Error: no profile was written; the process's log says why\n");
}

static void run_zero(const HChar *argument)
{
    (void)argument;
    dump_zero();
    VG_(gdb_printf)("Zeroed\n");
}

static void run_start(const HChar *argument)
{
    (void)argument;
    counting_start();
    print_switch();
}

static void run_stop(const HChar *argument)
{
    (void)argument;
    counting_enable(False);
    print_switch();
}

static void run_instrumentation(const HChar *argument)
{
    if (VG_STREQ(argument, "on") || VG_STREQ(argument, "off"))
        counting_set_instrumentation(VG_STREQ(argument, "on"));
    else if (*argument)
        VG_(gdb_printf)("Error: say on or off\n");
    print_switch();
}

static UInt count_threads(void)
{
    ThreadId id = 0;
    Addr low = 0;
    Addr high = 0;
    UInt count = 0;
    for (VG_(thread_stack_reset_iter)(&id); VG_(thread_stack_next)(&id, &low, &high);)
        count++;
    return count;
}

static void print_status(const HChar *argument)
{
    if (VG_STREQ(argument, "internal")) {
        callgrind_status_print();
        return;
    }
    const RecordProcess process = dump_describe();
    print_switch();
    VG_(gdb_printf)
    ("Threads: %u\n"
     "Dumps: %u\n"
     "Instructions run since the last dump or zeroing: %'llu\n"
     "Peak of live bytes since then: %'llu\n",
     count_threads(), process.part, (ULong)(process.end_time - process.start_time),
     (ULong)process.peak_bytes);
}

static const Command commands[] = {
    {"help", print_help},     {"dump", run_dump}, {"zero", run_zero},
    {"start", run_start},     {"stop", run_stop}, {"instrumentation", run_instrumentation},
    {"status", print_status},
};

Bool monitor_run(const HChar *line)
{
    line += VG_(strspn)(line, " ");
    const SizeT length = VG_(strcspn)(line, " ");
    for (UInt i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (VG_(strlen)(commands[i].name) == length && VG_STREQN(length, commands[i].name, line)) {
            commands[i].run(line + length + VG_(strspn)(line + length, " "));
            return True;
        }
    }
    return False;
}
