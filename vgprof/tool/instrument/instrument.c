/* With chasing off, a block is straight code that ends at its first call, jump or return. It gets
 *
 *     the triggers and the hook, if a watched function begins here
 *     for each stretch:   clock += its length; its counter += 1; its instructions
 *     the transfer, if control may leave the function
 *
 * and nearly always has one stretch. What is added only counts: where the program goes and what it
 * computes depend on no byte outside the block, but for a PLT entry that the core is told of. */
#include "tool/instrument/instrument.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_options.h>

#include "tool/base/options.h"
#include "tool/calls/clock.h"
#include "tool/calls/counter.h"
#include "tool/calls/flow.h"
#include "tool/control/counting.h"
#include "tool/control/script.h"
#include "tool/control/trigger.h"
#include "tool/heap/access.h"
#include "tool/heap/access_filter.h"
#include "tool/instrument/accesses.h"
#include "tool/instrument/counters.h"
#include "tool/instrument/depths.h"
#include "tool/instrument/hooks.h"
#include "tool/instrument/precision.h"
#include "tool/instrument/provenance.h"
#include "tool/instrument/simulation.h"
#include "tool/instrument/transfers.h"
#include "tool/machine/jump.h"

typedef struct {
    const IRSB *in;
    Bool has_exact_registers;
    Place place;       /* of the instruction being copied */
    UInt length;       /* of the same */
    UInt stretch_left; /* instructions of the stretch that are still to be copied */
    Addr stretch_start;
    Bool is_scanning; /* see access_exempt */
    /* These are for the instruction being copied. */
    InstructionRef instruction;
    Bool has_accessed;
    Bool has_branched;
    Bool has_done_element;
    IRExpr *elements_left;      /* after an element that is still to be counted */
    CountedRepetition repeated; /* its stretch is NULL for an ordinary instruction */
} Builder;

static Bool are_blocks_unoptimised;

static Bool is_simulating(void)
{
    return options_simulate() && counting_is_instrumented();
}

/* Which accesses are known to be on the stack depends on how copies are propagated. */
IrForm instrument_choose_form(void)
{
    return access_is_counted ? IR_FLAT : is_simulating() ? IR_WITH_PLAIN_ACCESSES : IR_IN_TREES;
}

void instrument_init(void)
{
    accesses_init();
    VexControl *const control = &VG_(clo_vex_control);
    control->iropt_unroll_thresh = 0;
    control->guest_chase = False;
    /* VEX would drop the loads whose results are not used, and the branches that it can decide. */
    if (options_simulate() || options.counts_jumps)
        control->iropt_level = 0;
    /* See precision.h. */
    control->iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(clo_px_file_backed) = VexRegUpd_INVALID;
}

void instrument_expect_unoptimised(Bool is_expected)
{
    are_blocks_unoptimised = is_expected;
}

static Bool covers(const Place *place, Addr address)
{
    return place->end ? address - place->start < place->end - place->start
                      : !code_locate(address).end;
}

static Addr next_address(const Builder *builder)
{
    return builder->place.address + builder->length;
}

/* ---- Stretches ---- */

/* A mark of no length stands for what VEX cannot decode. */
static Bool is_instruction(const IRStmt *statement)
{
    return statement->tag == Ist_IMark && statement->Ist.IMark.len;
}

static Repetition repetition_at(const IRStmt *mark)
{
    return arch_repetition_at(mark->Ist.IMark.addr, mark->Ist.IMark.len);
}

/* Before it is optimised, a block ends by putting its target in the program counter and reading it
 * back. The ending sets that anyway. */
static void name_target_directly(IRSB *in)
{
    Int last = in->stmts_used - 1;
    while (in->stmts[last]->tag == Ist_AbiHint)
        last--;
    const IRStmt *const put = in->stmts[last];
    if (in->next->tag == Iex_Get && put->tag == Ist_Put && put->Ist.Put.offset == ARCH_IP) {
        in->next = put->Ist.Put.data;
        in->stmts[last] = IRStmt_NoOp();
    }
}

static const IRConst *direct_target(const IRSB *in)
{
    return in->next->tag == Iex_Const ? in->next->Iex.Const.con : NULL;
}

/* The instructions of a PLT entry or a veneer are shown at the line that calls it. */
static UInt stub_instructions_after(const IRSB *in)
{
    const IRConst *const target = direct_target(in);
    if (!target || (in->jumpkind != Ijk_Call && in->jumpkind != Ijk_Boring))
        return 0;
    const Place place = code_locate(target->Ico.U64);
    return place_is_stub(&place) ? arch_stub_instructions(place.address) : 0;
}

/* Measures the stretch that begins at the mark `first`. */
static StretchShape measure_stretch(const Builder *builder, Int first)
{
    const IRSB *const in = builder->in;
    const Place *const place = &builder->place;
    StretchShape shape = {0};
    Addr end = place->address;
    Bool has_exit = False;
    for (Int i = first; i < in->stmts_used; i++) {
        const IRStmt *const statement = in->stmts[i];
        has_exit |= ir_may_leave(statement);
        if (!is_instruction(statement))
            continue;
        if (has_exit || shape.instructions == RECORD_STRETCH_LIMIT ||
            (place->end && !covers(place, end)) || repetition_at(statement).element_size)
            return shape;
        shape.lengths[shape.instructions++] = statement->Ist.IMark.len;
        end += statement->Ist.IMark.len;
    }
    if (!has_exit && counter_counts_in(place->object))
        shape.stub_instructions = stub_instructions_after(in);
    return shape;
}

static void begin_stretch(Builder *builder, Int first)
{
    builder->stretch_start = builder->place.address;
    const Repetition repetition = repetition_at(builder->in->stmts[first]);
    if (repetition.element_size) {
        const Bool may_use_bulk =
            builder->has_exact_registers && !access_is_counted && !is_simulating();
        builder->repeated =
            counters_begin_repetition(&builder->place, builder->length, repetition, may_use_bulk);
        builder->instruction = stretch_first_instruction(builder->repeated.stretch);
        builder->stretch_left = 1;
        return;
    }
    StretchShape shape = measure_stretch(builder, first);
    if (is_simulating())
        simulation_measure(first, &shape);
    const Stretch *const stretch = counters_add_stretch(&builder->place, &shape);
    if (are_blocks_unoptimised || precision_may_fault(builder->in, first, shape.instructions))
        ir_write(&stretch_running, ir_word(stretch->id));
    builder->instruction = stretch_first_instruction(stretch);
    builder->stretch_left = shape.instructions;
}

/* ---- Transfers ---- */

static const Site *site_here(const Builder *builder, Bool is_jump, SiteKind kind, Addr target)
{
    return site_intern(&builder->place, builder->length, is_jump, kind, target);
}

static const Site *direct_site(const Builder *builder, Bool is_jump, const Place *target)
{
    const Bool is_thunk = (!is_jump || place_is_stub(target)) && place_is_thunk(target);
    const SiteKind kind = is_thunk ? SITE_INDIRECT : place_is_stub(target) ? SITE_PLT : SITE_DIRECT;
    return site_here(builder, is_jump, kind, target->address);
}

/* The site for a direct jump, or NULL if it is known to stay in its function. */
static const Site *jump_site(const Builder *builder, Addr address, Bool is_conditional)
{
    const Place *const source = &builder->place;
    if (covers(source, address) || arch_patch_size(address) || arch_patch_size(source->start))
        return NULL;
    const Place target = code_locate(address);
    if (place_is_stub(&target))
        return place_is_stub(source) ? NULL : direct_site(builder, True, &target);
    code_adopt_cold_part(source, &target,
                         is_conditional || address != target.start ? JUMP_BRANCH : JUMP_PLAIN);
    const UInt function = code_known_function(source);
    if (function && function == code_known_function(&target))
        return NULL;
    /* Padding between functions is run through on the way to the next. */
    if (place_is_gap(&target) && address == next_address(builder))
        return NULL;
    return direct_site(builder, True, &target);
}

static void note_stub_caller(const Builder *builder, const Site *site)
{
    if (is_simulating() && site && site_leads_to_stub(site) && !place_is_stub(&builder->place))
        ir_write(&stretch_stub_caller, ir_word(builder->instruction));
}

static Bool is_in_last_instruction(const Builder *builder)
{
    Int last = builder->in->stmts_used - 1;
    while (builder->in->stmts[last]->tag != Ist_IMark)
        last--;
    return builder->in->stmts[last]->Ist.IMark.addr == builder->place.address;
}

/* Counts a jump to `target` if that is in the function. An instruction that goes to itself only
 * repeats, or tries again. */
static void count_jump(const Builder *builder, Addr target, IRExpr *is_taken)
{
    if (target != next_address(builder) && target != builder->place.address &&
        !jump_site(builder, target, is_taken != NULL))
        counters_add_jump(&builder->place, target, is_taken);
}

/* VEX may turn a condition round: the exit is then for the next instruction, and the block's own
 * ending for the jump's target. */
static void count_conditional_jump(const Builder *builder, const IRStmt *exit)
{
    const Addr target = exit->Ist.Exit.dst->Ico.U64;
    const IRConst *const ending = direct_target(builder->in);
    if (target != next_address(builder))
        count_jump(builder, target, exit->Ist.Exit.guard);
    else if (ending && is_in_last_instruction(builder))
        count_jump(builder, ending->Ico.U64, ir_unary(Iop_Not1, exit->Ist.Exit.guard));
}

/* After its accesses, since one that faults does the element again. */
static void count_element(Builder *builder)
{
    if (builder->elements_left)
        counters_add_element(&builder->repeated, builder->elements_left);
    builder->elements_left = NULL;
}

static void before_side_exit(Builder *builder, IRStmt *exit)
{
    count_element(builder);
    const Addr target = exit->Ist.Exit.dst->Ico.U64;
    if (builder->repeated.stretch && target == next_address(builder))
        counters_end_repetition(&builder->repeated, exit->Ist.Exit.guard,
                                builder->has_done_element);
    const Site *const site =
        exit->Ist.Exit.jk == Ijk_Boring ? jump_site(builder, target, True) : NULL;
    note_stub_caller(builder, site);
    if (site || options.counts_jumps)
        exit->Ist.Exit.guard = ir_atom(exit->Ist.Exit.guard);
    if (site)
        transfers_branch(site, exit->Ist.Exit.guard);
    if (options.counts_jumps && exit->Ist.Exit.jk == Ijk_Boring)
        count_conditional_jump(builder, exit);
    builder->has_branched = True;
}

/* Retpolines and `call next` use the instruction for what it pushes. */
static Bool is_real_call(const Builder *builder, const Place *target)
{
    const Addr next = next_address(builder);
    return (target->address != next || place_is_entry(target)) && !arch_is_speculation_trap(next) &&
           !(place_is_stub(&builder->place) && place_is_stub(target));
}

/* Otherwise something must see each block, or each access. */
static Bool may_pass_stubs(void)
{
    return !access_is_counted && !is_simulating() && !options_count_blocks() && !options.dump_every;
}

static void add_direct_ending(const Builder *builder, IRSB *out, Bool is_call, Addr address)
{
    if (builder->repeated.stretch && address == next_address(builder))
        counters_end_repetition(&builder->repeated, NULL, builder->has_done_element);
    const Site *site = NULL;
    if (is_call) {
        const Place target = code_locate(address);
        site = is_real_call(builder, &target) ? direct_site(builder, False, &target) : NULL;
    }
    site = site ? site : jump_site(builder, address, builder->has_branched);
    if (options.counts_jumps && !is_call && !builder->has_branched)
        count_jump(builder, address, NULL);
    note_stub_caller(builder, site);
    if (!site)
        return;
    if (!site_leads_to_stub(site)) {
        transfers_enter(site, ir_word(address));
        return;
    }
    IRExpr *const callee = may_pass_stubs() ? transfers_pass_stub(site) : NULL;
    if (callee)
        out->next = callee;
    else
        transfers_enter_stub(site);
}

static void add_indirect_ending(const Builder *builder, Bool is_call, IRExpr *target)
{
    const Site *const site = site_here(builder, !is_call, SITE_INDIRECT, 0);
    if (is_simulating())
        simulation_add_indirect_branch(target);
    if (options.counts_jumps && !is_call && !place_is_stub(&builder->place))
        IR_CALL(NULL, jump_count_indirect, ir_word(builder->place.address), target);
    if (!is_call && place_is_stub(&builder->place))
        transfers_leave_stub(site, target);
    else if (!is_call && site->part_size && !site_departs_often(site))
        transfers_switch(site, target, builder->place.address);
    else
        transfers_enter(site, target);
}

static void add_ending(const Builder *builder, IRSB *out)
{
    out->jumpkind = builder->in->jumpkind;
    const Bool is_call = out->jumpkind == Ijk_NoRedir ||
                         (out->jumpkind == Ijk_Call && !arch_is_plain_jump(builder->place.address));
    const IRConst *const target = provenance_constant(builder->in->next);
    out->next = ir_atom(builder->in->next);
    if (out->jumpkind == Ijk_Ret && place_is_stub(&builder->place))
        transfers_leave_stub(NULL, out->next);
    else if (out->jumpkind == Ijk_Ret)
        transfers_return(out->next);
    else if (!is_call && out->jumpkind != Ijk_Boring && out->jumpkind != Ijk_Call)
        return;
    else if (target)
        add_direct_ending(builder, out, is_call, target->Ico.U64);
    else
        add_indirect_ending(builder, is_call, out->next);
}

/* ---- The block ---- */

static void add_triggers_and_hook(const Place *place, Addr address)
{
    if (options_count_blocks() && counting_is_instrumented())
        ir_update(Iop_Add64, ir_pointer(&instruction_clock.blocks), 0, ir_word(1));
    if (options.dump_every)
        IR_CALL(
            ir_binary(Iop_CmpLE64U, ir_read(&trigger_next_dump), ir_read(&instruction_clock.now)),
            trigger_dump_on_time, NULL);
    const UInt triggering = trigger_function_at(place);
    if (triggering)
        IR_CALL(NULL, trigger_enter, ir_word(triggering));
    const Hook *const hook = place->part && address == place->start ? place->part->hook : NULL;
    if (hook && hook->on_entry)
        hooks_add_call(hook);
}

static void add_fall_through(Builder *builder, Addr address)
{
    const Place target = code_locate(address);
    const Site *const site = place_is_gap(&target) ? NULL : jump_site(builder, address, True);
    if (site && site->kind == SITE_DIRECT)
        IR_CALL(NULL, flow_fall_through, ir_pointer(site));
    builder->place = target;
}

static void begin_instruction(Builder *builder, Int index)
{
    const IRStmt *const mark = builder->in->stmts[index];
    const Addr address = mark->Ist.IMark.addr;
    if (!builder->stretch_left && address != builder->place.address &&
        !covers(&builder->place, address))
        add_fall_through(builder, address);
    if (!builder->length) {
        add_triggers_and_hook(&builder->place, address);
        if (access_is_counted)
            accesses_begin_block(builder->in);
    }
    builder->place.address = address;
    builder->length = mark->Ist.IMark.len;
    builder->has_accessed = builder->has_branched = builder->has_done_element = False;
    builder->repeated.stretch = NULL;
    builder->instruction++;
    if (!builder->stretch_left) {
        builder->is_scanning = access_is_counted && access_is_exempt(&builder->place);
        begin_stretch(builder, index);
    }
    builder->stretch_left--;
    if (is_simulating())
        simulation_begin_instruction(mark, builder->instruction, builder->repeated.stretch != NULL);
}

static void before_put(Builder *builder, IRStmt *put)
{
    const Int offset = put->Ist.Put.offset;
    const Bool loads_sp = offset == ARCH_SP && provenance_of(put->Ist.Put.data) == FROM_ELSEWHERE &&
                          ir_type_of(put->Ist.Put.data) == Ity_I64;
    provenance_note(put);
    if (loads_sp) {
        put->Ist.Put.data = ir_atom(put->Ist.Put.data);
        transfers_load_stack_pointer(put->Ist.Put.data);
    }
    if (options.measures_stacks && offset == ARCH_SP && ir_type_of(put->Ist.Put.data) == Ity_I64) {
        put->Ist.Put.data = ir_atom(put->Ist.Put.data);
        depths_note_pointer(put->Ist.Put.data);
    }
    if (builder->repeated.stretch && offset == builder->repeated.repetition.counter) {
        builder->elements_left = put->Ist.Put.data = ir_atom(put->Ist.Put.data);
        builder->has_done_element = True;
    }
}

static void add_access(Builder *builder, Int index)
{
    const AccessSetting setting = {&builder->place, !builder->has_accessed, builder->is_scanning,
                                   is_simulating() && simulation_sees_access(index)};
    accesses_add(builder->in->stmts[index], &setting);
    builder->has_accessed = True;
}

static void note_request(const Builder *builder)
{
    ir_write(&script_request_stretch.id, ir_word(stretch_with(builder->instruction)->id));
    ir_write(&script_request_stretch.start, ir_word(builder->stretch_start));
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    name_target_directly(in);
    if (!are_blocks_unoptimised) {
        precision_drop_ignored_flags(in);
        precision_postpone_writes(in);
    }
    IRSB *const out = ir_begin(in, are_blocks_unoptimised);
    if (instrument_choose_form() != IR_IN_TREES)
        accesses_bound_block(in);
    /* A function that Valgrind wraps is entered, and then falls through to its wrapper. */
    Builder builder = {.in = in,
                       .has_exact_registers = are_blocks_unoptimised,
                       .place = code_locate(closure->nraddr)};
    provenance_begin(in);
    counters_begin_block(&builder.place);
    simulation_begin_block(in);
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *const statement = in->stmts[i];
        if (statement->tag == Ist_Exit && is_simulating())
            simulation_before_exit(i);
        if (statement->tag == Ist_Put)
            before_put(&builder, statement);
        else if (statement->tag == Ist_Exit)
            before_side_exit(&builder, statement);
        else
            provenance_note(statement);
        ir_add(statement);
        if (!are_blocks_unoptimised)
            precision_pin_load(statement);
        if (is_instruction(statement))
            begin_instruction(&builder, i);
        else if (access_is_counted && accesses_of(statement).address)
            add_access(&builder, i);
        if (is_simulating())
            simulation_after_statement(i);
    }
    count_element(&builder);
    if (in->jumpkind == Ijk_ClientReq && options.is_as_callgrind)
        note_request(&builder);
    add_ending(&builder, out);
    if (!are_blocks_unoptimised)
        precision_drop_dead_writes(out);
    return out;
}
