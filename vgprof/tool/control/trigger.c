#include "tool/control/trigger.h"

#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/calls/flow.h"
#include "tool/calls/stack.h"
#include "tool/calls/watch.h"
#include "tool/control/counting.h"
#include "tool/control/dump.h"
#include "tool/control/pattern.h"
#include "tool/control/trace.h"

enum {
    ON_ENTRY = PATTERN_TOGGLE_COLLECT | PATTERN_DUMP_BEFORE | PATTERN_ZERO_BEFORE,
    ON_EXIT = PATTERN_TOGGLE_COLLECT | PATTERN_DUMP_AFTER,
};

ULong trigger_next_dump;

/* The notes are the function, and the PatternUse bits that this call of it has. */
static WatchKind trigger_watch = {.ends_late = True};

static void dump_because(DumpKind kind, HChar *trigger)
{
    dump(kind, trigger, NULL);
    VG_(free)(trigger);
}

/* ---- Functions ---- */

static void leave(const Watch *watch, const Registers *returning)
{
    (void)returning;
    const PatternMatch match = pattern_match(watch->notes[0]);
    if ((match.uses & PATTERN_DUMP_AFTER) && !watch->is_dropped)
        dump_because(DUMP_OF_THREAD, text_format("--dump-after=%s", match.name));
    if (watch->notes[1] & PATTERN_TOGGLE_COLLECT)
        counting_toggle_thread();
}

/* The uses of `match` that no call in progress has already. */
static UInt find_new_uses(PatternMatch match)
{
    for (const Watch *watch = watch_innermost(&trigger_watch); watch; watch = watch->outer) {
        const PatternMatch outer = pattern_match(watch->notes[0]);
        if (outer.name == match.name)
            return 0;
        if (outer.toggles == match.toggles)
            match.uses &= ~PATTERN_TOGGLE_COLLECT;
    }
    return match.uses & (ON_ENTRY | ON_EXIT);
}

/* The call has been counted, or not, before the trigger acts. It belongs to what comes after. */
static void act_on_entry(PatternMatch match)
{
    const Bool was_counted = clock_is_counting() && tree_running()->calls;
    const Bool moves = (was_counted || !clock_is_counting()) && tree_running()->kind == RECORD_CALL;
    tree_running()->calls -= moves && was_counted;
    const Bool left_no_trace = trace_take_back_entry();

    if (match.uses & PATTERN_DUMP_BEFORE)
        dump_because(DUMP_OF_THREAD, text_format("--dump-before=%s", match.name));
    else if (match.uses & PATTERN_ZERO_BEFORE)
        dump_zero();
    if (match.uses & PATTERN_TOGGLE_COLLECT)
        counting_toggle_thread();

    tree_running()->calls += moves && clock_is_counting();
    trace_enter_again(left_no_trace);
}

void trigger_enter(UInt function)
{
    PatternMatch match = pattern_match(function);
    if (options.is_as_callgrind && !counting_is_instrumented())
        return;
    /* The lazy binder runs on a stub's frame, which must stay on top. */
    match.uses = stack_is_in_stub() ? 0 : find_new_uses(match);
    if (!match.uses)
        return;
    if (match.uses & ON_ENTRY)
        act_on_entry(match);
    Watch *const watch = watch_begin(&trigger_watch, stack_top_sp(), leave);
    watch->notes[0] = function;
    watch->notes[1] = match.uses;
}

/* ---- The clock ---- */

static void start_clock(ThreadId id)
{
    (void)id;
    trigger_next_dump = clock_now() + options.dump_every;
}

void trigger_init(void)
{
    static const Feature feature = {.start_child = start_clock};
    feature_register(&feature);
    start_clock(0);
}

void trigger_dump_on_time(void)
{
    trigger_next_dump +=
        ((clock_now() - trigger_next_dump) / options.dump_every + 1) * options.dump_every;
    dump_because(DUMP_INTERIM, text_format("--dump-every=%lld", options.dump_every));
}

void trigger_start_thread(ThreadId id, ULong blocks_run)
{
    static ULong blocks_at_dump;
    flow_start_thread(id, blocks_run);
    if (!options.dump_every_blocks ||
        instruction_clock.blocks - blocks_at_dump <= (ULong)options.dump_every_blocks)
        return;
    blocks_at_dump = instruction_clock.blocks;
    dump_because(DUMP_INTERIM, text_format("--dump-every-bb=%lld", options.dump_every_blocks));
}

UInt trigger_function_at(const Place *place)
{
    if (!pattern_exists(ON_ENTRY | ON_EXIT) || !place_is_entry(place) || !place->part->symbol)
        return 0;
    const UInt function = code_function(place);
    return pattern_match(function).uses & (ON_ENTRY | ON_EXIT) ? function : 0;
}
