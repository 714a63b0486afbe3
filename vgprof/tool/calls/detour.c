#include "tool/calls/detour.h"

#include "tool/base/inlining.h"
#include "tool/calls/flow.h"
#include "tool/calls/stack.h"
#include "tool/calls/watch.h"
#include "tool/core/translations.h"

static UWord slot_for(const Node *edge)
{
    return (const UChar *)edge - (const UChar *)tree_nowhere();
}

static const Node *known_edge(const Site *site, Addr target)
{
    return stack_left_at() ? NULL : tree_find_edge(site, target);
}

/* Takes back the frame of a call, unless its edge is known. */
static const Node *known_edge_after_push(const Site *site, Addr sp, Addr target)
{
    if (site->record.is_jump)
        return known_edge(site, target);
    stack_take_back_push();
    const Node *const edge = known_edge(site, target);
    if (edge)
        stack_push(sp, FRAME_PLAIN, site->id);
    return edge;
}

static void follow(const Site *site, Addr sp, Addr target)
{
    if (site->record.is_jump)
        flow_jump(site, sp, target);
    else
        flow_call(site, sp, target);
}

UWord detour_enter(const Site *site, Addr sp, Addr target)
{
    const Node *const edge = known_edge_after_push(site, sp, target);
    if (!edge)
        follow(site, sp, target);
    return slot_for(edge ? edge : tree_idle_edge());
}

/* As transfers_enter_stub, which looks for another stack only if the running one has been left. */
static void enter_stub(const Site *site, Addr sp)
{
    if (stack_left_at())
        follow(site, sp, site->target);
    else
        stack_push(sp, site->record.is_jump ? FRAME_STUB_JUMP : FRAME_STUB_CALL, site->id);
}

/* The way to the stub may land on another stack, which then pays for the stub. */
UWord detour_pass_stub(const Site *site, Addr sp, Addr target, const Site *stub_site)
{
    const Node *const edge = known_edge_after_push(site, sp, target);
    if (edge)
        return slot_for(edge);
    const Int instructions = (Int)arch_stub_instructions(site->target);
    clock_adjust(-instructions);
    enter_stub(site, sp);
    clock_adjust(instructions);
    flow_jump(stub_site, sp, target);
    return slot_for(tree_idle_edge());
}

UWord detour_leave_stub(const Site *site, const Registers *registers, Addr target)
{
    const Addr sp = arch_sp(registers);
    const Bool is_plain = stack_is_in_stub() && stack_top_sp() == sp && stack_stub_site() &&
                          stack_stub_caller_is_running();
    const Node *const edge = is_plain ? known_edge(stack_stub_site(), target) : NULL;
    if (edge)
        return slot_for(edge);
    if (site)
        flow_jump(site, sp, target);
    else
        flow_return(registers, target);
    stack_push(0, FRAME_STUB_JUMP, NO_SITE);
    return slot_for(tree_idle_edge());
}

void detour_enter_stub(const Site *site, Addr sp)
{
    stack_take_back_push();
    enter_stub(site, sp);
}

void detour_depart(const Site *site, Addr sp, Addr target, Addr address)
{
    flow_jump(site, sp, target);
    if (site_note_departure(site) || site_departs_often(site))
        core_discard_translations(address, 1);
}

OUT_OF_LINE FLATTENED static void follow_return(const Registers *registers, Addr target)
{
    flow_return(registers, target);
    stack_push(0, FRAME_PLAIN, NO_SITE);
}

FLATTENED void detour_return(const Registers *registers, Addr target)
{
    if (!watch_end_at_return(registers))
        follow_return(registers, target);
}
