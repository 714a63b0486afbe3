/* Each transfer makes one check, and has a detour (calls/detour.h) for when that fails. */
#include "tool/instrument/transfers.h"

#include "tool/calls/children.h"
#include "tool/calls/detour.h"
#include "tool/calls/flow.h"
#include "tool/calls/frame.h"
#include "tool/calls/tree.h"
#include "tool/control/trace.h"
#include "tool/core/translations.h"

/* Where in its context's slots the last site to enter a stub would have looked. It is only a hint:
 * another thread or a signal handler may have changed it since, and then the check fails. */
static UWord stub_slot_offset;

/* ---- Pieces ---- */

/* The offset of an edge's field from its Slot. */
#define EDGE(field) ((Word)tree_nowhere() + (Word)offsetof(Node, field))

static IRExpr *differ(IRExpr *left, IRExpr *right)
{
    return ir_binary(Iop_CmpNE64, left, right);
}

static IRExpr *key_of(const Site *site)
{
    return ir_binary(Iop_Or64, ir_read(&tree_running_node), ir_word((UWord)site->id << 32));
}

static IRExpr *spread(IRExpr *slots, IRExpr *target)
{
    IRExpr *const product =
        ir_binary(Iop_Mul32, ir_unary(Iop_64to32, target), ir_int(CHILDREN_SPREAD_MULTIPLIER));
    IRExpr *const index =
        ir_unary(Iop_32Uto64, ir_shift(Iop_Shr32, product, 32 - CHILDREN_SPREAD_BITS));
    return ir_binary(Iop_Add64, slots, ir_shift(Iop_Shl64, index, __builtin_ctz(sizeof(Slot))));
}

static IRExpr *running_slots(void)
{
    return ir_load_int(ir_read(&tree_running_node), offsetof(Node, slots));
}

static IRExpr *has_room(void)
{
    return ir_binary(Iop_CmpLT64U, ir_read(&running_frames.top), ir_read(&running_frames.limit));
}

/* A condition that fails leads to the node for nowhere, which has no one's key. So one comparison
 * of keys checks them all. */
static IRExpr *edge_if(IRExpr *holds, IRExpr *edge)
{
    return ir_choose_likely(holds, edge, ir_word(0));
}

static IRExpr *edge_if_it_leads_to(IRExpr *target, IRExpr *edge)
{
    return edge_if(ir_binary(Iop_CmpEQ64, target, ir_load(edge, EDGE(target))), edge);
}

static void push_frame(FrameKind kind, IRExpr *key)
{
    IRExpr *const top = ir_plus(ir_read(&running_frames.top), sizeof(Frame));
    ir_write(&running_frames.top, top);
    ir_store(top, offsetof(Frame, sp),
             ir_plus(ir_register(ARCH_SP), (Word)kind << FRAME_KIND_SHIFT));
    ir_store(top, offsetof(Frame, caller), key);
}

/* As tree_move_to. */
static void move_to(IRExpr *node)
{
    IRExpr *const now = ir_if_counting(ir_read(&instruction_clock.now));
    ir_update(Iop_Add64, ir_read(&tree_running_node), offsetof(Node, instructions), now);
    ir_update(Iop_Sub64, node, offsetof(Node, instructions), now);
    ir_write(&tree_running_node, node);
}

/* `edge` is NULL for a return. */
static void log_for_trace(IRExpr *edge)
{
    if (!trace_follows_calls())
        return;
    IRExpr *const entry = ir_read(&trace_log.next);
    ir_store(entry, offsetof(TraceLogEntry, time), ir_read(&instruction_clock.now));
    IRExpr *const bytes =
        ir_binary(Iop_Sub64, ir_read(&running_frames.top), ir_read(&running_frames.bottom));
    IRExpr *const high_half = ir_shift(Iop_Shl64, bytes, 32);
    ir_store(entry, offsetof(TraceLogEntry, function),
             edge ? ir_binary(Iop_Or64, high_half, ir_load_int(edge, EDGE(function))) : high_half);
    IRExpr *const next = ir_plus(entry, sizeof(TraceLogEntry));
    ir_write(&trace_log.next, next);
    IR_CALL(ir_binary(Iop_CmpEQ64, next, ir_pointer(trace_log.end)), trace_read_log, NULL);
}

static void take_edge(IRExpr *edge)
{
    ir_update(Iop_Add64, edge, EDGE(calls), ir_if_counting(ir_word(1)));
    /* Only recursion has edges that are not contexts. */
    move_to(ir_expect(ir_load_int(edge, EDGE(context)), ir_plus(edge, (Word)tree_nowhere())));
    log_for_trace(edge);
}

/* ---- Transfers ---- */

/* `stub_site` is NULL unless control has passed a stub. */
static void enter(const Site *site, IRExpr *target, const Site *stub_site)
{
    const Bool is_indirect = site->kind == SITE_INDIRECT;
    IRExpr *const key = key_of(site);
    if (!site->record.is_jump)
        push_frame(FRAME_PLAIN, key);

    IRExpr *const slots = is_indirect ? spread(running_slots(), target) : running_slots();
    IRExpr *const found = ir_load_int(slots, (Word)(site->index * sizeof(Slot)));
    IRExpr *const edge =
        edge_if(has_room(), site->stays_in_object ? found : edge_if_it_leads_to(target, found));
    IRExpr *const is_wrong = differ(key, ir_load(edge, EDGE(parent)));

    IRExpr *const sp = ir_register(ARCH_SP);
    IRDirty *const detour = stub_site
                                ? IR_CALL(is_wrong, detour_pass_stub, ir_pointer(site), sp, target,
                                          ir_pointer(stub_site))
                                : IR_CALL(is_wrong, detour_enter, ir_pointer(site), sp, target);
    take_edge(ir_result(detour, edge));
}

void transfers_enter(const Site *site, IRExpr *target)
{
    enter(site, target, NULL);
}

/* Why the program cannot tell. The stub changes no register, and its one load is made here, after
 * the call has done all its work. The core discards this block along with the stub, as it does
 * where VEX follows a jump, and also when the pointer can no longer be read. So the load does not
 * fault. */
IRExpr *transfers_pass_stub(const Site *site)
{
    const PureStub stub = arch_pure_stub_at(site->target);
    if (site->kind != SITE_PLT || !stub.pointer ||
        !core_rely_on_code(site->target, stub.jump + stub.jump_length - site->target) ||
        !core_rely_on_readable(stub.pointer, sizeof(Addr)))
        return NULL;
    const Place jump = code_locate(stub.jump);
    IRExpr *const target = ir_load(ir_word(stub.pointer), 0);
    ir_update(Iop_Add64, ir_pointer(&instruction_clock.now), 0,
              ir_word(arch_stub_instructions(site->target)));
    enter(site, target, site_intern(&jump, stub.jump_length, True, SITE_INDIRECT, 0));
    return target;
}

void transfers_enter_stub(const Site *site)
{
    push_frame(site->record.is_jump ? FRAME_STUB_JUMP : FRAME_STUB_CALL, key_of(site));
    ir_write(&stub_slot_offset, ir_word(site->index * sizeof(Slot)));
    IR_CALL(ir_unary(Iop_Not1, has_room()), detour_enter_stub, ir_pointer(site),
            ir_register(ARCH_SP));
}

/* Whether the frame is a stub's, of either kind, and has the stack pointer as it is now. */
static IRExpr *is_waiting_stub(IRExpr *frame)
{
    IRExpr *const tag =
        ir_binary(Iop_Xor64, ir_load(frame, offsetof(Frame, sp)), ir_register(ARCH_SP));
    IRExpr *const kind = ir_binary(Iop_Or64, ir_shift(Iop_Shl64, tag, 64 - FRAME_KIND_SHIFT),
                                   ir_shift(Iop_Shr64, tag, FRAME_KIND_SHIFT));
    return ir_binary(Iop_CmpLE64U, ir_plus(kind, -FRAME_STUB_CALL), ir_word(1));
}

/* The kinds of the two stub frames differ in their lowest bit, which is set for a jump. */
void transfers_leave_stub(const Site *site, IRExpr *target)
{
    _Static_assert(FRAME_STUB_CALL % 2 == 0 && FRAME_STUB_JUMP == FRAME_STUB_CALL + 1, "see above");
    IRExpr *const frame = ir_read(&running_frames.top);
    IRExpr *const slot = ir_binary(Iop_Add64, running_slots(), ir_read(&stub_slot_offset));
    IRExpr *edge = ir_load_int(site ? slot : spread(slot, target), 0);
    edge = edge_if(is_waiting_stub(frame), edge);
    /* The lazy binder may be running, and a trace must see it end. */
    if (trace_follows_calls())
        edge = edge_if(ir_binary(Iop_CmpEQ64, ir_read(&tree_running_node),
                                 ir_load_int(frame, offsetof(Frame, caller))),
                       edge);
    edge = edge_if_it_leads_to(target, edge);
    IRExpr *const key = ir_load(frame, offsetof(Frame, caller));
    IRExpr *const is_wrong = differ(key, ir_load(edge, EDGE(parent)));
    IRExpr *const taken = ir_result(
        IR_CALL(is_wrong, detour_leave_stub, ir_pointer(site), IRExpr_GSPTR(), target), edge);

    IRExpr *const top = ir_read(&running_frames.top);
    IRExpr *const shifted = ir_shift(Iop_Shr64, ir_load(top, offsetof(Frame, sp)),
                                     FRAME_KIND_SHIFT - __builtin_ctz(sizeof(Frame)));
    IRExpr *const popped = ir_binary(Iop_And64, shifted, ir_word(sizeof(Frame)));
    ir_store(top, offsetof(Frame, sp), ir_register(ARCH_SP));
    ir_write(&running_frames.top, ir_binary(Iop_Sub64, top, popped));
    take_edge(taken);
}

/* A jump to the function's own start is a call. */
void transfers_switch(const Site *site, IRExpr *target, Addr address)
{
    IRExpr *const offset = ir_plus(target, -(Word)(site->part_start + 1));
    IRExpr *const leaves = ir_binary(Iop_CmpLE64U, ir_word(site->part_size - 1), offset);
    IR_CALL(leaves, detour_depart, ir_pointer(site), ir_register(ARCH_SP), target,
            ir_word(address));
}

void transfers_branch(const Site *site, IRExpr *guard)
{
    IR_CALL(guard, flow_jump, ir_pointer(site), ir_register(ARCH_SP), ir_word(site->target));
}

void transfers_return(IRExpr *target)
{
    IRExpr *const entry_sp = ir_plus(ir_register(ARCH_SP), -ARCH_CALL_PUSHES);
    IRExpr *const is_wrong =
        differ(entry_sp, ir_load(ir_read(&running_frames.top), offsetof(Frame, sp)));
    IR_CALL(is_wrong, detour_return, IRExpr_GSPTR(), target);

    IRExpr *const top = ir_read(&running_frames.top);
    IRExpr *const caller = ir_load_int(top, offsetof(Frame, caller));
    ir_write(&running_frames.top, ir_plus(top, -(Word)sizeof(Frame)));
    move_to(caller);
    log_for_trace(NULL);
}

/* ---- Leaving the stack ---- */

static IRExpr *is_below(IRExpr *left, IRExpr *right)
{
    return ir_binary(Iop_CmpLT64U, left, right);
}

/* The pointer stays on the stack if it is neither above the top frame, nor far below where it was.
 * No distance is far within the stack's known memory. */
void transfers_load_stack_pointer(IRExpr *sp)
{
    IRExpr *const zero = ir_word(0);
    IRExpr *const earlier = ir_read(&running_frames.left_at);
    IRExpr *const from = ir_choose(differ(earlier, zero), earlier, ir_register(ARCH_SP));
    IRExpr *const top_sp =
        ir_binary(Iop_And64, ir_load(ir_read(&running_frames.top), offsetof(Frame, sp)),
                  ir_word((1UL << FRAME_KIND_SHIFT) - 1));

    IRExpr *left_at = ir_choose(is_below(from, ir_plus(sp, SMALLEST_STACK)), zero, from);
    left_at = ir_choose(is_below(ir_read(&running_frames.known_end), sp), zero, left_at);
    left_at = ir_choose(is_below(top_sp, sp), from, left_at);
    ir_write(&running_frames.left_at, left_at);
    ir_write(&running_frames.limit,
             ir_choose(differ(left_at, zero), zero, ir_read(&running_frames.last)));
}
