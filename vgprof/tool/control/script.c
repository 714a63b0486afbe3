#include "tool/control/script.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>

#include <callgrind.h>
#include <vgprof.h>

#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/calls/region.h"
#include "tool/calls/request.h"
#include "tool/calls/stretch.h"
#include "tool/control/counting.h"
#include "tool/control/dump.h"
#include "tool/control/monitor.h"
#include "tool/control/trigger.h"

/* ---- Requests ---- */

/* Valgrind has had a header for these only since 3.22. */
enum { CACHEGRIND_START = VG_USERREQ_TOOL_BASE('C', 'G'), CACHEGRIND_STOP };

static UWord say_yes(const UWord *words)
{
    (void)words;
    return 1;
}

RequestStretch script_request_stretch;

static UWord start_instrumentation(const UWord *words)
{
    (void)words;
    counting_set_instrumentation(True);
    return 0;
}

/* Callgrind counts a block when the next one begins. So the block that makes a request belongs to
 * what comes after the request, and the one that stops instrumentation is never counted. In a tiny
 * benchmark, that block would move the baseline. */
static void recount_request(Int runs)
{
    if (options.is_as_callgrind)
        stretch_recount(script_request_stretch.id, script_request_stretch.start, runs);
}

static UWord stop_instrumentation(const UWord *words)
{
    (void)words;
    recount_request(-1);
    counting_set_instrumentation(False);
    return 0;
}

/* With the caches simulated, callgrind has the block's costs before a toggle or a zeroing. */
static void act_before_block(void (*act)(void))
{
    if (!options.simulates_caches)
        recount_request(-1);
    act();
    if (!options.simulates_caches)
        recount_request(1);
}

static UWord toggle(const UWord *words)
{
    (void)words;
    act_before_block(counting_toggle_thread);
    return 0;
}

static UWord switch_counting(const UWord *words)
{
    if (words[0] == VGPROF_REQUEST_START)
        counting_start();
    else
        counting_enable(False);
    return 0;
}

static UWord zero(const UWord *words)
{
    (void)words;
    act_before_block(dump_zero);
    return 0;
}

static UWord dump_with_label(const UWord *words)
{
    const HChar *const label = request_text(words[1], words[2]);
    HChar *const trigger = text_format("Client Request%s%s", label ? ": " : "", label ? label : "");
    recount_request(-1);
    dump(DUMP_OF_THREAD, trigger, NULL);
    recount_request(1);
    VG_(free)(trigger);
    return 0;
}

/* One with no name is a region all the same, since an end will come for it. */
static UWord begin_region(const UWord *words)
{
    const HChar *const name = request_text(words[1], words[2]);
    region_begin(name ? name : "[unnamed region]");
    return 0;
}

static UWord end_region(const UWord *words)
{
    (void)words;
    region_end();
    return 0;
}

/* The core makes this request, with a string of its own. */
static UWord run_command(const UWord *words)
{
    return monitor_run((const HChar *)words[1]);
}

static const Request requests[] = {
    {VGPROF_REQUEST_IS_RUNNING, say_yes},
    {VGPROF_REQUEST_START, switch_counting},
    {VGPROF_REQUEST_STOP, switch_counting},
    {VGPROF_REQUEST_ZERO, zero},
    {VGPROF_REQUEST_DUMP, dump_with_label},
    {VGPROF_REQUEST_REGION_BEGIN, begin_region},
    {VGPROF_REQUEST_REGION_END, end_region},
    {VG_USERREQ__START_INSTRUMENTATION, start_instrumentation},
    {VG_USERREQ__STOP_INSTRUMENTATION, stop_instrumentation},
    {CACHEGRIND_START, start_instrumentation},
    {CACHEGRIND_STOP, stop_instrumentation},
    {VG_USERREQ__TOGGLE_COLLECT, toggle},
    {VG_USERREQ__ZERO_STATS, zero},
    {VG_USERREQ__DUMP_STATS, dump_with_label},
    {VG_USERREQ__DUMP_STATS_AT, dump_with_label},
    {VG_USERREQ__GDB_MONITOR_COMMAND, run_command},
};

/* ---- Threads and programs ----
 * A program's inheritance is the two digits of a CountingState, and then `LENGTH:NAME` for each
 * open region. */

void script_create_thread(ThreadId parent, ThreadId child)
{
    counting_create_thread(parent, child);
    region_create_thread(parent, child);
}

static HChar *inheritance;

static void hand_down_region(const HChar *name)
{
    HChar *const before = inheritance;
    inheritance = text_format("%s%lu:%s", before, VG_(strlen)(name), name);
    VG_(free)(before);
}

void script_hand_down(void)
{
    const CountingState state = counting_hand_down();
    inheritance = text_format(OPTIONS_INHERITANCE "=%d%d", state.is_enabled, state.is_covered);
    region_visit_open(hand_down_region);
    options_hand_down(inheritance);
}

static CountingState take_over(const HChar *text)
{
    if (!text || VG_(strlen)(text) < 2 || options.is_as_callgrind)
        return (CountingState){options.is_enabled_at_start, False};
    for (HChar *rest = (HChar *)text + 2; *rest;) {
        const ULong length = VG_(strtoull10)(rest, &rest);
        if (*rest++ != ':' || length > VG_(strlen)(rest))
            break;
        HChar *const name = text_format("%s", rest);
        name[length] = '\0';
        region_inherit(name);
        VG_(free)(name);
        rest += length;
    }
    return (CountingState){text[0] == '1', text[1] == '1'};
}

void script_init(void)
{
    request_register(requests, sizeof requests / sizeof *requests);
    counting_init(take_over(options.inheritance));
}
