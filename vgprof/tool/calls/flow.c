#include "tool/calls/flow.h"

#include <pub_tool_machine.h>

#include "tool/base/inlining.h"
#include "tool/calls/parked.h"
#include "tool/calls/region.h"
#include "tool/calls/segment.h"
#include "tool/calls/thread.h"

static void (*at_new_stack)(Addr sp);
static void (*at_thread_start)(void);

void flow_call_before_threads_run(void (*callback)(void))
{
    at_thread_start = callback;
}

void flow_call_at_new_stacks(void (*callback)(Addr sp))
{
    at_new_stack = callback;
}

OUT_OF_LINE static void enter(const Site *site, const Place *target)
{
    stack_enter(site, target->address, code_function(target));
}

static UInt running_function(void)
{
    return code_host(tree_running()->function);
}

/* ---- Landing on a stack ---- */

OUT_OF_LINE static void begin_stack(Addr sp, const Place *first)
{
    parked_displace_based_at(sp);
    if (at_new_stack)
        at_new_stack(sp);
    stack_switch(stack_new(node_at(running_thread->root), sp));
    region_begin_stack();
    enter(NULL, first);
}

static Addr lowest_sp(void)
{
    return stack_left_at() ? stack_left_at() : stack_top_sp();
}

/* Parks the running stack, if there is one. `next` may be NULL. */
static void leave_stack_for(Stack *next)
{
    if (!stack_running()) {
        stack_switch(next);
        return;
    }
    const Addr sp = lowest_sp();
    stack_clear_left_at();
    parked_add(stack_switch(next), sp, False);
}

static void resume_stack(Stack *stack)
{
    const Bool has_new_nodes = stack_graft(stack, node_at(running_thread->root));
    leave_stack_for(stack);
    if (UNLIKELY(has_new_nodes))
        segment_make_room();
}

OUT_OF_LINE static void leave_for_new_stack(Addr sp, const Place *first)
{
    leave_stack_for(NULL);
    begin_stack(sp, first);
}

/* A jump out of signal handlers ends them all, up to the code that it lands in. */
OUT_OF_LINE static void abandon_handlers(void)
{
    for (Stack *handler = stack_switch(NULL); handler;) {
        Stack *const outer = parked_take_interrupted(stack_labels(handler)->interrupted_at);
        parked_free(handler);
        handler = outer;
    }
}

static Bool may_continue(const Node *context, const void *place)
{
    return code_may_continue(place, context->function);
}

/* The depth of a call that pushed nothing, and whose caller control is back in; else 0. */
static UInt call_ended_at(Stack *stack, Addr sp, const Place *place)
{
    return ARCH_CALL_PUSHES > 0 ? 0 : stack_find_call(stack, sp, may_continue, place);
}

FLATTENED static Bool can_resume_at(Stack *stack, Addr sp, const void *place)
{
    const Node *const context = stack_context_at(stack, sp);
    return context && (may_continue(context, place) || call_ended_at(stack, sp, place));
}

/* Finds the frame that control is back in, and unwinds to it. */
static Bool unwind_to_place(Addr sp, const Place *place, const Registers *returning)
{
    const Bool switches =
        !stack_running() || sp < lowest_sp() || !can_resume_at(stack_running(), sp, place);
    if (switches) {
        Bool was_interrupted = False;
        Stack *const stack = parked_take(sp, can_resume_at, place, &was_interrupted);
        if (!stack)
            return False;
        if (was_interrupted && stack_running() && stack_labels(stack_running())->interrupted_at)
            abandon_handlers();
        resume_stack(stack);
    }
    stack_clear_left_at();
    const UInt ended = call_ended_at(stack_running(), sp, place);
    if (ended)
        stack_end_call(ended, sp, returning);
    else
        stack_unwind(sp, returning);
    code_continue(place, tree_running()->function);
    if (switches)
        parked_note_resumption(sp, place->address);
    return True;
}

/* A stack's first function may pop a few words, and so have its calls a little above the base. */
static Bool is_near_running_frames(Addr sp)
{
    return sp >= lowest_sp() && sp < stack_base(stack_running()) + SMALLEST_STACK;
}

/* A switch that has been seen before needs no search. But where a call pushes nothing, only the
 * search can tell which calls end. */
static Bool switch_as_before(Addr sp, Addr address, const Registers *returning)
{
    if (ARCH_CALL_PUSHES == 0 || !stack_left_at() || is_near_running_frames(sp))
        return False;
    Stack *const stack = parked_take_as_before(sp, address);
    if (UNLIKELY(!stack))
        return False;
    resume_stack(stack);
    stack_unwind(sp, returning);
    return True;
}

/* A new stack may lie in a frame of the running one, but only in one that has room for it. A JIT
 * that replaces frames with larger ones ends up a little below where it left. */
OUT_OF_LINE static Bool is_between_frames(Addr sp)
{
    if (sp < stack_left_at())
        return stack_left_at() - sp < SMALLEST_STACK;
    return sp < stack_base(stack_running()) &&
           sp - VG_MAX(stack_frame_below(sp), stack_left_at()) < SMALLEST_STACK;
}

/* The first function of the running stack has returned, to code that did not call it. */
static void begin_stack_anew(Addr sp, const Place *first)
{
    Stack *const ended = stack_switch(NULL);
    begin_stack(sp, first);
    stack_labels(stack_running())->interrupted_at = stack_labels(ended)->interrupted_at;
    parked_free(ended);
}

/* ---- Calls and jumps ---- */

FLATTENED void flow_call(const Site *site, Addr sp, Addr address)
{
    segment_make_room();
    const Place target = code_locate(address);
    if (stack_left_at()) {
        const Place caller = code_locate(site->part_start + site->part_size - 1);
        const Addr caller_sp = sp + ARCH_CALL_PUSHES;
        if (!unwind_to_place(caller_sp, &caller, NULL)) {
            if (!is_between_frames(caller_sp)) {
                leave_for_new_stack(sp, &target);
                return;
            }
            stack_clear_left_at();
            stack_unwind(caller_sp, NULL);
        }
    }
    if (site_leads_to_stub(site) || place_is_stub(&target)) {
        stack_push(sp, FRAME_STUB_CALL, site->id);
    } else {
        stack_push(sp, FRAME_PLAIN, site->id);
        enter(site, &target);
    }
}

/* A jump with the frames in order. `site` is NULL for a return that serves as one. */
OUT_OF_LINE static void jump(const Site *site, Addr sp, const Place *target)
{
    if (place_is_stub(target)) {
        stack_push(sp, FRAME_STUB_JUMP, site ? site->id : NO_SITE);
        return;
    }
    if (site && !code_known_function(target)) {
        const Place source = code_locate(site->part_start);
        code_adopt_cold_part(&source, target,
                             sp != stack_top_sp() ? JUMP_WITHIN_FRAME : JUMP_PLAIN);
    }
    const Bool stays = place_is_gap(target)
                           ? site && target->address - site->part_start < site->part_size
                           : !place_is_entry(target) && code_function(target) == running_function();
    if (!stays)
        enter(site, target);
    else if (site)
        tree_stay(site, target->address);
}

/* A jump while a stub is deciding on the callee. If the stub has left something on the stack, the
 * target is only the lazy binder, which will jump again. Both are children of the stub's caller. */
OUT_OF_LINE static void jump_from_stub(Addr sp, const Place *target)
{
    segment_make_room();
    const Site *const site = stack_stub_site();
    if (place_is_stub(target))
        return;
    if (sp < stack_top_sp()) {
        if (!code_may_continue(target, running_function()))
            enter(stack_stub_caller_is_running() ? site : NULL, target);
    } else if (stack_resolve_stub()) {
        enter(site, target);
    } else {
        jump(site, sp, target);
    }
}

/* DMD's alloca moves its return address down the stack, and returns from there. */
static Bool returns_from_below(const Place *target)
{
    const Node *const caller = stack_context_at(stack_running(), stack_top_sp() + 1);
    return caller && caller->kind != RECORD_ROOT && !place_is_entry(target) && target->object &&
           code_known_function(target) == code_host(caller->function);
}

/* Where calls push nothing, a longjmp to the caller has the same stack pointer as a tail call. But
 * it goes into the middle of a function that is known to be another. */
static Bool jumps_back_to_caller(Addr sp, const Place *target)
{
    if (ARCH_CALL_PUSHES > 0 || sp != stack_top_sp() || place_is_entry(target))
        return False;
    const UInt function = code_known_function(target);
    return function && function != running_function() && call_ended_at(stack_running(), sp, target);
}

static Bool is_in_top_frame(Addr sp)
{
    return !stack_left_at() && sp <= stack_top_sp();
}

/* Control has arrived in no frame that it could go on in. */
OUT_OF_LINE static void follow_to_new_place(const Site *site, Addr sp, const Place *target,
                                            const Registers *returning)
{
    segment_make_room();
    const Bool was_in_frame = is_in_top_frame(sp);
    if (was_in_frame && returning && returns_from_below(target)) {
        stack_unwind(stack_top_sp() + 1, NULL);
        return;
    }
    if (stack_left_at() && !is_between_frames(sp)) {
        leave_for_new_stack(sp, target);
        return;
    }
    stack_clear_left_at();
    stack_unwind(sp, returning);
    if (sp > stack_top_sp())
        begin_stack_anew(sp, target);
    else
        jump(was_in_frame ? site : NULL, sp, target);
}

OUT_OF_LINE FLATTENED static void follow_transfer(const Site *site, Addr sp, Addr address,
                                                  const Registers *returning)
{
    if (switch_as_before(sp, address, returning))
        return;
    const Place target = code_locate(address);
    const Bool is_in_frame = is_in_top_frame(sp);
    if (is_in_frame && stack_is_in_stub()) {
        jump_from_stub(sp, &target);
        return;
    }
    const Bool may_go_back = !is_in_frame || returning || jumps_back_to_caller(sp, &target);
    if (!may_go_back || !unwind_to_place(sp, &target, returning))
        follow_to_new_place(site, sp, &target, returning);
}

void flow_jump(const Site *site, Addr sp, Addr address)
{
    follow_transfer(site, sp, address, NULL);
}

OUT_OF_LINE static void return_without_pop(const Registers *registers, Addr address)
{
    if (stack_end_innermost_call(registers))
        return;
    segment_make_room();
    const Place target = code_locate(address);
    begin_stack_anew(arch_sp(registers), &target);
}

void flow_return(const Registers *registers, Addr address)
{
    const Addr sp = arch_sp(registers);
    if (stack_top_sp() + ARCH_CALL_PUSHES == sp && !stack_left_at()) {
        if (ARCH_CALL_PUSHES == 0) {
            return_without_pop(registers, address);
            return;
        }
        stack_unwind(sp, registers);
        if (sp <= stack_top_sp())
            return;
    }
    follow_transfer(NULL, sp, address, registers);
}

void flow_fall_through(const Site *site)
{
    segment_make_room();
    const Place target = code_locate(site->target);
    if (code_function(&target) != running_function())
        enter(site, &target);
}

/* ---- Where the kernel moves a thread ---- */

void flow_start_thread(ThreadId id, ULong blocks_run)
{
    (void)blocks_run;
    const Bool is_new = thread_run(id);
    at_thread_start();
    if (LIKELY(stack_running()))
        return;
    segment_make_room();
    const Addr sp = VG_(get_SP)(id);
    const Place place = code_locate(VG_(get_IP)(id));
    if (running_thread->interrupted_at)
        arch_begin_signal_handler(id);
    if (is_new || running_thread->interrupted_at) {
        begin_stack(sp, &place);
        stack_labels(stack_running())->is_native = is_new;
        if (is_new)
            stack_set_known_end(thread_stack_end(id));
        stack_labels(stack_running())->interrupted_at = running_thread->interrupted_at;
        running_thread->interrupted_at = 0;
    } else if (!unwind_to_place(sp, &place, NULL)) {
        begin_stack(sp, &place);
    }
}

void flow_deliver_signal(ThreadId id, Int signal, Bool on_alternate_stack)
{
    (void)signal;
    (void)on_alternate_stack;
    flow_start_thread(id, 0);
    running_thread->interrupted_at = VG_(get_SP)(id);
    parked_add(stack_switch(NULL), running_thread->interrupted_at, True);
}

/* If the handler has changed the stack pointer to return to, flow_start_thread finds the stack. */
void flow_return_from_signal(ThreadId id, Int signal)
{
    (void)signal;
    thread_run(id);
    Stack *const handler = stack_switch(NULL);
    if (handler)
        parked_free(handler);
    const Addr sp = VG_(get_SP)(id);
    Stack *const interrupted = parked_take_interrupted(sp);
    if (!interrupted)
        return;
    resume_stack(interrupted);
    const Place place = code_locate(VG_(get_IP)(id));
    const UInt function = code_known_function(&place);
    if (function && function != running_function() && !stack_left_at() &&
        stack_top_kind() != FRAME_STUB_CALL)
        follow_transfer(NULL, sp, place.address, NULL);
}
