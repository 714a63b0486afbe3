#include "tool/control/trigger.h"

#include <pub_tool_mallocfree.h>

#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/calls/mark.h"
#include "tool/control/counting.h"
#include "tool/control/dump.h"
#include "tool/control/pattern.h"
#include "tool/control/trace.h"
#include "tool/instrument/ir.h"

enum {
    ON_ENTRY = PATTERN_TOGGLE_COLLECT | PATTERN_DUMP_BEFORE | PATTERN_ZERO_BEFORE,
    ON_EXIT = PATTERN_TOGGLE_COLLECT | PATTERN_DUMP_AFTER,
};

static ULong next_dump;

static void dump_because(HChar *trigger)
{
    dump(DUMP_INTERIM, trigger, NULL);
    VG_(free)(trigger);
}

/* ---- Functions ---- */

static void leave(UInt function, MarkEnd end)
{
    const PatternMatch match = pattern_match(function);
    if ((match.uses & PATTERN_DUMP_AFTER) && end != MARK_DROPPED)
        dump_because(text_format("--dump-after=%s", match.name));
    if (match.uses & PATTERN_TOGGLE_COLLECT)
        counting_toggle_thread();
}

static Bool is_in_progress(const HChar *name)
{
    for (UInt i = 0; i < running_stack->marks.count; i++)
        if (mark_at(i)->on_end == leave && pattern_match(mark_at(i)->function).name == name)
            return True;
    return False;
}

/* The call has been counted, or not, before the trigger acts. It belongs to what comes after. */
static void act_on_entry(PatternMatch match)
{
    const Bool was_counted = cpu.mask && cpu.node->calls;
    const Bool moves = (was_counted || !cpu.mask) && cpu.node->kind == RECORD_CALL;
    cpu.node->calls -= moves && was_counted;
    const Bool left_no_trace = trace_take_back_entry();

    if (match.uses & PATTERN_DUMP_BEFORE)
        dump_because(text_format("--dump-before=%s", match.name));
    else if (match.uses & PATTERN_ZERO_BEFORE)
        dump_zero();
    if (match.uses & PATTERN_TOGGLE_COLLECT)
        counting_toggle_thread();

    cpu.node->calls += moves && cpu.mask;
    trace_enter_again(left_no_trace);
}

static void enter(UInt function)
{
    const PatternMatch match = pattern_match(function);
    /* The lazy binder runs on a stub's frame, which must stay on top. */
    const FrameTag tag = frame_tag(cpu.top);
    if (tag == FRAME_STUB_CALL || tag == FRAME_STUB_JUMP || is_in_progress(match.name))
        return;
    if (match.uses & ON_ENTRY)
        act_on_entry(match);
    mark_push(function, leave);
}

/* ---- The clock ---- */

void trigger_start_clock(void)
{
    next_dump = cpu.clock + options.dump_every;
}

static void dump_on_time(void)
{
    next_dump += ((cpu.clock - next_dump) / options.dump_every + 1) * options.dump_every;
    dump_because(text_format("--dump-every=%lld", options.dump_every));
}

void trigger_instrument(IRSB *block, const Place *place)
{
    if (options.dump_every) {
        IRExpr *const due = ir_load(block, Ity_I64, mkIRExpr_HWord((HWord)&next_dump));
        IRExpr *const now = ir_load(block, Ity_I64, mkIRExpr_HWord((HWord)&cpu.clock));
        IRExpr *const is_due = ir_assign(block, Ity_I1, IRExpr_Binop(Iop_CmpLE64U, due, now));
        IR_CALL(block, dump_on_time, mkIRExprVec_0())->guard = is_due;
    }
    if (!pattern_exists(ON_ENTRY | ON_EXIT) || !place_is_entry(place) || !place->part->symbol)
        return;
    const UInt function = code_function(place);
    if (pattern_match(function).uses & (ON_ENTRY | ON_EXIT))
        IR_CALL(block, enter, mkIRExprVec_1(mkIRExpr_HWord(function)));
}
