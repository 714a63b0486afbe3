/* With chasing off, a block is straight code that ends at its first call, jump or return. It gets
 *
 *     the hook, if a watched function begins here
 *     for each stretch:   clock += its length; its counter += 1; its instructions
 *     the transfer, if control may leave the function
 *
 * and nearly always has one stretch. */
#include "tool/instrument/instrument.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_options.h>

#include "tool/calls/flow.h"
#include "tool/calls/share.h"
#include "tool/calls/stretch.h"
#include "tool/calls/tree.h"
#include "tool/control/trigger.h"
#include "tool/core/core.h"
#include "tool/heap/access.h"
#include "tool/instrument/access_ir.h"
#include "tool/instrument/fast_path.h"
#include "tool/instrument/ir.h"
#include "tool/instrument/narrow_writes.h"

/* What a temporary's value was computed from. */
typedef enum { FROM_ELSEWHERE, FROM_SP, FROM_FP } Provenance;

typedef struct {
    const IRSB *in;
    IRSB *out;
    Place place;       /* of the instruction being copied */
    UInt length;       /* of the same */
    UInt stretch_left; /* instructions of the stretch that are still to be copied */
    UInt stretch;
    Bool has_named_stretch;
    Bool has_accessed;  /* memory, in this instruction */
    UChar *provenances; /* by temporary */
} Builder;

void instrument_init(void)
{
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_level = VG_MAX(VG_(clo_vex_control).iropt_level, 1);
    fast_path_init();
}

static Bool is_constant(const IRExpr *expression)
{
    return expression->tag == Iex_Const;
}

static Bool covers(const Place *place, Addr address)
{
    return place->object ? address - place->start < place->end - place->start
                         : !code_locate(address).object;
}

/* ---- Stretches ---- */

/* The exits for faults are left out: stretch_interrupt mends the count after those. */
static Bool may_leave(const IRStmt *statement)
{
    return statement->tag == Ist_Exit && statement->Ist.Exit.jk != Ijk_SigSEGV;
}

/* Measures the stretch that begins at the mark `first`. */
static StretchShape measure_stretch(Builder *builder, Int first)
{
    const IRSB *const in = builder->in;
    const Place *const place = &builder->place;
    StretchShape shape = {0};
    Addr end = place->address;
    Bool has_exit = False;
    for (Int i = first; i < in->stmts_used; i++) {
        const IRStmt *const statement = in->stmts[i];
        has_exit |= may_leave(statement);
        /* A mark of no length stands for what VEX cannot decode. */
        if (statement->tag != Ist_IMark || !statement->Ist.IMark.len)
            continue;
        if (has_exit || shape.instructions == RECORD_STRETCH_LIMIT ||
            (place->object && !covers(place, end)))
            return shape;
        shape.lengths[shape.instructions++] = statement->Ist.IMark.len;
        end += statement->Ist.IMark.len;
    }
    return shape;
}

static void count_stretch(Builder *builder, Int first)
{
    const StretchShape shape = measure_stretch(builder, first);
    const StretchHandle stretch = stretch_intern(&builder->place, &shape);
    share_instrument(builder->out, stretch.id);
    fast_path_add(builder->out,
                  (Patch){stretch.counter ? FAST_COUNT_STRETCH : FAST_COUNT_CLOCK,
                          {[HOLE_INSTRUCTIONS] = shape.instructions + shape.stub_instructions,
                           [HOLE_COUNTER] = (UWord)stretch.counter - (UWord)&cpu},
                          {builder->place.address, stretch.id}});
    builder->stretch = stretch.id;
    builder->stretch_left = shape.instructions;
    builder->has_named_stretch = False;
}

/* ---- Faults ---- */

/* VEX sets the program counter for the sake of faults, which host_code.c serves with a table. */
static void add_position(const Builder *builder, Addr address)
{
    fast_path_add(builder->out, (Patch){FAST_POSITION, .position = {address, builder->stretch}});
}

/* For a fault outside the translation, where that table cannot be found. */
static void name_stretch(Builder *builder)
{
    if (!builder->has_named_stretch)
        fast_path_add(builder->out,
                      (Patch){FAST_NAME_STRETCH, .holes[HOLE_STRETCH] = builder->stretch});
    builder->has_named_stretch = True;
}

static void prepare_for_helper(Builder *builder)
{
    name_stretch(builder);
    addStmtToIRSB(builder->out,
                  IRStmt_Put(AMD64_IP_OFFSET, mkIRExpr_HWord(builder->place.address)));
}

/* ---- Transfers ---- */

static const Site *site_here(const Builder *builder, Bool is_jump, SiteKind kind, Addr target)
{
    return site_intern(&builder->place, builder->length, is_jump, kind, target);
}

/* The site for a direct jump, or NULL if it is known to stay in its function. */
static const Site *jump_site(const Builder *builder, Addr address, Bool is_conditional)
{
    const Place *const source = &builder->place;
    if (covers(source, address))
        return NULL;
    const Place target = code_locate(address);
    if (place_is_stub(&target))
        return place_is_stub(source) ? NULL : site_here(builder, True, SITE_STUB, address);
    code_adopt_cold_part(source, &target,
                         is_conditional || address != target.start ? JUMP_BRANCH : JUMP_PLAIN);
    const UInt function = code_known_function(source);
    if (function && function == code_known_function(&target))
        return NULL;
    /* Padding between functions is run through on the way to the next. */
    if (place_is_gap(&target) && address == source->address + builder->length)
        return NULL;
    return site_here(builder, True, SITE_DIRECT, address);
}

static void add_transfer(const Builder *builder, FastPath path, const Site *site)
{
    /* A jump through a pointer to the function's own start is a call. */
    const Addr body = site->part_start + 1;
    fast_path_add(builder->out,
                  (Patch){path, .holes = {[HOLE_SITE] = site->id,
                                          [HOLE_SLOT] = tree_slot_offset(site),
                                          [HOLE_BODY_LOW] = (UInt)body,
                                          [HOLE_BODY_HIGH] = body >> 32,
                                          [HOLE_BODY_SIZE] = VG_MAX(site->part_size, 1) - 1}});
}

static void add_side_exit(Builder *builder, IRStmt *exit)
{
    const Site *const site = exit->Ist.Exit.jk == Ijk_Boring
                                 ? jump_site(builder, exit->Ist.Exit.dst->Ico.U64, True)
                                 : NULL;
    if (site)
        IR_CALL(builder->out, flow_jump, mkIRExprVec_2(IRExpr_GSPTR(), mkIRExpr_HWord(site->id)))
            ->guard = exit->Ist.Exit.guard;
    if (!may_leave(exit))
        name_stretch(builder);
    addStmtToIRSB(builder->out, exit);
}

/* Retpolines and `call next` use the instruction for what it pushes. */
static Bool is_real_call(const Builder *builder, const Place *target)
{
    const Addr next = builder->place.address + builder->length;
    return (target->address != next || place_is_entry(target)) &&
           !amd64_is_speculation_trap(next) &&
           !(place_is_stub(&builder->place) && place_is_stub(target));
}

static void add_direct_ending(const Builder *builder, Bool is_call, Bool follows_branch)
{
    const Addr address = builder->in->next->Iex.Const.con->Ico.U64;
    if (is_call) {
        const Place target = code_locate(address);
        if (is_real_call(builder, &target)) {
            const Bool is_stub = place_is_stub(&target) || amd64_is_retpoline(address);
            add_transfer(builder, is_stub ? FAST_SLOW_CALL : FAST_DIRECT_CALL,
                         site_here(builder, False, is_stub ? SITE_STUB : SITE_DIRECT, address));
            return;
        }
    }
    const Site *const site = jump_site(builder, address, follows_branch);
    if (site)
        add_transfer(builder, site->kind == SITE_STUB ? FAST_SLOW_JUMP : FAST_DIRECT_JUMP, site);
}

static void add_ending(Builder *builder, Bool follows_branch)
{
    IRSB *const out = builder->out;
    const IRJumpKind kind = out->jumpkind;
    const Bool is_call = kind == Ijk_Call || kind == Ijk_NoRedir;
    if (!is_call && kind != Ijk_Boring && kind != Ijk_Ret)
        return;
    if (is_constant(out->next) && kind != Ijk_Ret) {
        add_direct_ending(builder, is_call, follows_branch);
        return;
    }
    addStmtToIRSB(out, IRStmt_Put(AMD64_IP_OFFSET, out->next));
    const Bool may_dispatch = kind != Ijk_NoRedir && host_code_may_chain();
    if (kind == Ijk_Ret)
        fast_path_add(out, (Patch){.path = may_dispatch ? FAST_RETURN : FAST_SLOW_RETURN});
    else
        add_transfer(builder, is_call ? FAST_INDIRECT_CALL : FAST_INDIRECT_JUMP,
                     site_here(builder, !is_call, SITE_INDIRECT, 0));
    if (may_dispatch && kind != Ijk_Ret)
        fast_path_add(out, (Patch){.path = FAST_DISPATCH});
    out->next = ir_register(out, AMD64_IP_OFFSET);
}

/* ---- Stack switches ---- */

static Provenance provenance_of(const Builder *builder, const IRExpr *value)
{
    switch (value->tag) {
    case Iex_RdTmp:
        return builder->provenances[value->Iex.RdTmp.tmp];
    case Iex_Get:
        return value->Iex.Get.offset == AMD64_SP_OFFSET   ? FROM_SP
               : value->Iex.Get.offset == AMD64_FP_OFFSET ? FROM_FP
                                                          : FROM_ELSEWHERE;
    case Iex_Binop: {
        const IRExpr *const left = value->Iex.Binop.arg1;
        const IRExpr *const right = value->Iex.Binop.arg2;
        const Provenance base = is_constant(left) ? 0 : builder->provenances[left->Iex.RdTmp.tmp];
        return base == FROM_SP || is_constant(right) ? base : FROM_ELSEWHERE;
    }
    default:
        return FROM_ELSEWHERE;
    }
}

static void add_stack_pointer_write(const Builder *builder, IRExpr *value)
{
    if (provenance_of(builder, value) != FROM_ELSEWHERE ||
        typeOfIRExpr(builder->out->tyenv, value) != Ity_I64)
        return;
    IRExpr *const old = ir_register(builder->out, AMD64_SP_OFFSET);
    IR_CALL(builder->out, flow_load_stack_pointer, mkIRExprVec_2(old, value));
    if (!is_constant(value))
        builder->provenances[value->Iex.RdTmp.tmp] = FROM_SP;
}

/* ---- The block ---- */

static void count_access(Builder *builder, const IRStmt *statement)
{
    const IRExpr *const address = access_address_of(statement);
    if (address && !access_is_exempt(&builder->place))
        access_instrument(builder->out, statement, provenance_of(builder, address) == FROM_SP,
                          !builder->has_accessed);
    builder->has_accessed |= address != NULL;
}

static void add_fall_through(Builder *builder, Addr address)
{
    const Place target = code_locate(address);
    const Site *const site = place_is_gap(&target) ? NULL : jump_site(builder, address, True);
    if (site && site->kind == SITE_DIRECT)
        IR_CALL(builder->out, flow_fall_through, mkIRExprVec_1(mkIRExpr_HWord(site->id)));
    builder->place = target;
}

static void add_mark(Builder *builder, Int index)
{
    const IRStmt *const mark = builder->in->stmts[index];
    const Addr address = mark->Ist.IMark.addr;
    if (!mark->Ist.IMark.len)
        return;
    if (!builder->stretch_left && address != builder->place.address &&
        !covers(&builder->place, address))
        add_fall_through(builder, address);
    if (!builder->length)
        trigger_instrument(builder->out, &builder->place);
    const Part *const part = builder->place.part;
    if (!builder->length && part && part->hook && address == builder->place.start)
        IR_CALL(builder->out, part->hook->on_entry,
                mkIRExprVec_2(mkIRExpr_HWord((HWord)part->hook), IRExpr_GSPTR()));
    builder->place.address = address;
    builder->length = mark->Ist.IMark.len;
    builder->has_accessed = False;
    if (!builder->stretch_left)
        count_stretch(builder, index);
    builder->stretch_left--;
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    IRSB *const out = emptyIRSB();
    *out = (IRSB){in->tyenv, out->stmts, out->stmts_size, 0, in->next, in->jumpkind, in->offsIP};
    /* A function that Valgrind wraps is entered, and then falls through to its wrapper. */
    Builder builder = {.in = in,
                       .out = out,
                       .place = code_locate(closure->nraddr),
                       .provenances = LibVEX_Alloc(in->tyenv->types_used + 1)};
    VG_(memset)(builder.provenances, FROM_ELSEWHERE, in->tyenv->types_used);
    Bool follows_branch = False;
    const Bool has_debugger = core_has_debugger();
    fast_path_begin_block();
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *const statement = in->stmts[i];
        switch (statement->tag) {
        case Ist_IMark:
            /* The core puts its breakpoints and single steps at the marks. */
            if (has_debugger)
                addStmtToIRSB(out, statement);
            add_mark(&builder, i);
            follows_branch = False;
            continue;
        case Ist_NoOp:
        case Ist_AbiHint:
            continue;
        case Ist_Exit:
            add_side_exit(&builder, statement);
            follows_branch = True;
            continue;
        case Ist_WrTmp:
            builder.provenances[statement->Ist.WrTmp.tmp] =
                provenance_of(&builder, statement->Ist.WrTmp.data);
            break;
        case Ist_Dirty:
            prepare_for_helper(&builder);
            break;
        case Ist_Put:
            if (statement->Ist.Put.offset == AMD64_IP_OFFSET &&
                is_constant(statement->Ist.Put.data)) {
                add_position(&builder, statement->Ist.Put.data->Iex.Const.con->Ico.U64);
                continue;
            }
            if (statement->Ist.Put.offset == AMD64_SP_OFFSET)
                add_stack_pointer_write(&builder, statement->Ist.Put.data);
            statement->Ist.Put.data =
                narrow_writes_widen(out, statement->Ist.Put.offset, statement->Ist.Put.data);
            break;
        default:
            break;
        }
        addStmtToIRSB(out, statement);
        if (access_is_counted)
            count_access(&builder, statement);
    }
    add_ending(&builder, follows_branch);
    return out;
}
