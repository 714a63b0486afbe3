#include "tool/calls/flow.h"

#include <pub_tool_machine.h>

#include "tool/calls/mark.h"
#include "tool/calls/parked.h"
#include "tool/calls/region.h"
#include "tool/calls/thread.h"
#include "tool/control/counting.h"
#include "tool/control/segment.h"
#include "tool/control/trace.h"
#include "tool/heap/access.h"

/* A stack pointer that is loaded with less than this below its old value is taken for alloca's. */
enum { SMALLEST_STACK = 2048 };

static void enter(const Site *site, const Place *target)
{
    tree_enter(site, target->address, code_function(target));
    if (UNLIKELY(trace_follows_calls))
        trace_enter(True);
}

static void unwind(Addr sp, const Registers *returning)
{
    stack_unwind(sp, returning);
    if (UNLIKELY(trace_follows_calls))
        trace_unwind_to(cpu.top);
    if (UNLIKELY(running_stack->marks.count))
        mark_unwind(sp, returning != NULL);
}

static UInt running_function(void)
{
    return code_host(cpu.node->function);
}

/* ---- Landing on a stack ---- */

static void begin_stack(Addr sp, const Place *first)
{
    parked_displace_based_at(sp);
    access_note_stack(sp);
    stack_switch(stack_new(node_at(running_thread->root), sp));
    region_begin_stack();
    enter(NULL, first);
}

static void resume_stack(Stack *stack)
{
    if (stack->root != running_thread->root)
        stack_graft(stack, node_at(running_thread->root));
    stack_switch(stack);
}

static Addr lowest_sp(void)
{
    return running_stack->left_at ? running_stack->left_at : frame_sp(cpu.top);
}

static void park_running_stack(void)
{
    if (!running_stack)
        return;
    const Addr sp = lowest_sp();
    stack_set_left(0);
    parked_add(stack_switch(NULL), sp, False);
}

/* A jump out of signal handlers ends them all, up to the code that it lands in. */
static void abandon_handlers(void)
{
    for (Stack *handler = stack_switch(NULL); handler;) {
        Stack *const outer = parked_take_interrupted(handler->interrupted_at);
        stack_free(handler);
        handler = outer;
    }
}

static Bool can_resume_at(Stack *stack, Addr sp, const void *place)
{
    const Node *const context = stack_context_at(stack, sp);
    return context && code_may_continue(place, code_host(context->function));
}

/* Finds the frame that control is back in, and unwinds to it. */
static Bool land(Addr sp, const Place *place, const Registers *returning)
{
    if (!running_stack || sp < lowest_sp() || !can_resume_at(running_stack, sp, place)) {
        Bool was_interrupted = False;
        Stack *const stack = parked_take(sp, can_resume_at, place, &was_interrupted);
        if (!stack)
            return False;
        if (was_interrupted && running_stack && running_stack->interrupted_at)
            abandon_handlers();
        else
            park_running_stack();
        resume_stack(stack);
    }
    stack_set_left(0);
    unwind(sp, returning);
    code_continue(place, running_function());
    return True;
}

/* A new stack may lie in a frame of the running one, but only in one that has room for it. A JIT
 * that replaces frames with larger ones ends up a little below where it left. */
static Bool is_between_frames(Addr sp)
{
    if (sp < running_stack->left_at)
        return running_stack->left_at - sp < SMALLEST_STACK;
    if (sp >= frame_sp(running_stack->frames))
        return False;
    Addr below = running_stack->left_at;
    for (const Frame *frame = cpu.top; frame_sp(frame) < sp; frame--)
        below = frame_sp(frame);
    return sp - below < SMALLEST_STACK;
}

/* The first function of the running stack has returned, to code that did not call it. */
static void begin_stack_anew(Addr sp, const Place *first)
{
    Stack *const ended = stack_switch(NULL);
    begin_stack(sp, first);
    running_stack->interrupted_at = ended->interrupted_at;
    stack_free(ended);
}

void flow_load_stack_pointer(Addr old_sp, Addr new_sp)
{
    const Addr low = running_stack->left_at ? running_stack->left_at : old_sp;
    const Addr native_size = VG_(thread_get_stack_size)(running_thread->id);
    const Addr native_top = VG_(thread_get_stack_max)(running_thread->id);
    const Bool grows_natively = running_stack->is_native && native_top - new_sp < native_size;
    const Bool stays =
        new_sp <= frame_sp(cpu.top) && (new_sp + SMALLEST_STACK > low || grows_natively);
    stack_set_left(stays ? 0 : low);
}

/* ---- Calls and jumps ---- */

static Place target_of(const Site *site, const Registers *registers)
{
    const Bool is_fixed = site->kind == SITE_DIRECT || site->kind == SITE_STUB;
    return code_locate(is_fixed ? site->target : amd64_ip(registers));
}

void flow_call(const Registers *registers, UInt site_id)
{
    segment_make_room();
    const Site *const site = site_numbered(site_id);
    const Place target = target_of(site, registers);
    const Addr sp = amd64_sp(registers);
    if (running_stack->left_at) {
        const Place caller = code_locate(site->part_start + site->part_size - 1);
        const Addr caller_sp = sp + AMD64_RETURN_ADDRESS_SIZE;
        if (!land(caller_sp, &caller, NULL)) {
            if (!is_between_frames(caller_sp)) {
                park_running_stack();
                begin_stack(sp, &target);
                return;
            }
            stack_set_left(0);
            unwind(caller_sp, NULL);
        }
    }
    if (site->kind == SITE_STUB || place_is_stub(&target)) {
        stack_push(sp, FRAME_STUB_CALL, site_id);
    } else {
        stack_push(sp, FRAME_PLAIN, site_id);
        enter(site, &target);
    }
}

/* A jump with the frames in order. `site` is NULL for a return that serves as one. */
static void jump(const Site *site, Addr sp, const Place *target)
{
    if (place_is_stub(target)) {
        stack_push(sp, FRAME_STUB_JUMP, site ? site->id : NO_SITE);
        return;
    }
    if (site && !code_known_function(target)) {
        const Place source = code_locate(site->part_start);
        code_adopt_cold_part(&source, target,
                             sp != frame_sp(cpu.top) ? JUMP_WITHIN_FRAME : JUMP_PLAIN);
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
static void jump_from_stub(Addr sp, const Place *target)
{
    const Frame frame = *cpu.top;
    const Site *const site = frame.site == NO_SITE ? NULL : site_numbered(frame.site);
    if (place_is_stub(target))
        return;
    if (sp < frame_sp(&frame)) {
        if (!code_may_continue(target, running_function()))
            enter(node_ref(cpu.node) == frame.caller ? site : NULL, target);
        return;
    }
    tree_move_to(node_at(frame.caller));
    trace_unwind_to(cpu.top - 1);
    if (frame_tag(&frame) == FRAME_STUB_CALL) {
        cpu.top->sp = frame_sp(&frame);
        enter(site, target);
    } else {
        cpu.top--;
        jump(site, sp, target);
    }
}

static void arrive(const Site *site, Addr sp, const Place *target, const Registers *returning)
{
    segment_make_room();
    const FrameTag tag = frame_tag(cpu.top);
    const Bool is_in_stub = tag == FRAME_STUB_CALL || tag == FRAME_STUB_JUMP;
    const Bool is_in_frame = !running_stack->left_at && sp <= frame_sp(cpu.top);
    if (is_in_frame && is_in_stub) {
        jump_from_stub(sp, target);
        return;
    }
    if ((!is_in_frame || returning) && land(sp, target, returning))
        return;
    if (running_stack->left_at && !is_between_frames(sp)) {
        park_running_stack();
        begin_stack(sp, target);
        return;
    }
    stack_set_left(0);
    unwind(sp, returning);
    if (sp > frame_sp(cpu.top))
        begin_stack_anew(sp, target);
    else
        jump(is_in_frame ? site : NULL, sp, target);
}

void flow_jump(const Registers *registers, UInt site_id)
{
    const Site *const site = site_numbered(site_id);
    const Place target = target_of(site, registers);
    arrive(site, amd64_sp(registers), &target, NULL);
}

void flow_return(const Registers *registers)
{
    const Addr sp = amd64_sp(registers);
    if (frame_sp(cpu.top) + AMD64_RETURN_ADDRESS_SIZE == sp && !running_stack->left_at) {
        unwind(sp, registers);
        if (sp <= frame_sp(cpu.top))
            return;
    }
    const Place target = code_locate(amd64_ip(registers));
    arrive(NULL, sp, &target, registers);
}

void flow_fall_through(UInt site_id)
{
    segment_make_room();
    const Site *const site = site_numbered(site_id);
    const Place target = code_locate(site->target);
    if (code_function(&target) != running_function())
        enter(site, &target);
}

/* ---- Where the kernel moves a thread ---- */

void flow_start_thread(ThreadId id, ULong blocks_run)
{
    (void)blocks_run;
    const Bool is_new = thread_run(id);
    counting_follow_thread();
    if (LIKELY(running_stack))
        return;
    segment_make_room();
    const Addr sp = VG_(get_SP)(id);
    const Place place = code_locate(VG_(get_IP)(id));
    if (is_new || running_thread->interrupted_at) {
        begin_stack(sp, &place);
        running_stack->is_native = is_new;
        running_stack->interrupted_at = running_thread->interrupted_at;
        running_thread->interrupted_at = 0;
    } else if (!land(sp, &place, NULL)) {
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
        stack_free(handler);
    const Addr sp = VG_(get_SP)(id);
    Stack *const interrupted = parked_take_interrupted(sp);
    if (!interrupted)
        return;
    resume_stack(interrupted);
    const Place place = code_locate(VG_(get_IP)(id));
    const UInt function = code_known_function(&place);
    if (function && function != running_function() && !interrupted->left_at &&
        frame_tag(cpu.top) != FRAME_STUB_CALL)
        arrive(NULL, sp, &place, NULL);
}
