#include "tool/calls/share.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/vector.h"
#include "tool/calls/stretch.h"
#include "tool/calls/tree.h"
#include "tool/core/core.h"
#include "tool/instrument/ir.h"

typedef struct {
    VgHashNode link; /* keyed by the stretch and, in the low half, the function */
    Long count;
} Share;

static VgHashTable *shares;
static Vector is_host; /* Bool, by function */
/* By stretch; 0 stands for its own function. Static, so that translated code can read them. */
static UInt owners[STRETCH_COUNT_LIMIT];

static Bool holds_regions(UInt function)
{
    return function < is_host.count && *VECTOR_AT(&is_host, Bool, function);
}

void share_begin(UInt host)
{
    if (holds_regions(host))
        return;
    *VECTOR_REACH(&is_host, Bool, host) = True;
    if (!shares)
        shares = VG_(HT_construct)("vgprof.share");
    stretch_visit_code(host, core_discard_translations);
}

static void put_aside(UInt stretch)
{
    Long *const counter = stretch_counter(stretch);
    const UInt host = stretch_function(stretch);
    const UInt owner = owners[stretch];
    const UWord key = (UWord)stretch << 32 | (owner && code_host(owner) == host ? owner : host);
    Share *share = VG_(HT_lookup)(shares, key);
    if (!share) {
        share = VG_(perm_malloc)(sizeof *share, _Alignof(Share));
        *share = (Share){.link.key = key};
        VG_(HT_add_node)(shares, share);
    }
    share->count += *counter;
    *counter = 0;
}

void share_claim(UInt stretch)
{
    if (!holds_regions(stretch_function(stretch)))
        return;
    put_aside(stretch);
    owners[stretch] = cpu.node->function;
}

void share_instrument(IRSB *block, UInt stretch)
{
    if (!shares || !holds_regions(stretch_function(stretch)))
        return;
    IRExpr *const node = ir_load(block, Ity_I64, mkIRExpr_HWord((HWord)&cpu.node));
    IRExpr *const field =
        ir_compute(block, IRExpr_Binop(Iop_Add64, node, mkIRExpr_HWord(offsetof(Node, function))));
    IRExpr *const running = ir_load(block, Ity_I32, field);
    IRExpr *const owner = ir_load(block, Ity_I32, mkIRExpr_HWord((HWord)&owners[stretch]));
    IRExpr *const differs = ir_assign(block, Ity_I1, IRExpr_Binop(Iop_CmpNE32, running, owner));
    IR_CALL(block, share_claim, mkIRExprVec_1(mkIRExpr_HWord(stretch)))->guard = differs;
}

void share_record_all(void)
{
    if (!shares)
        return;
    for (UInt stretch = 1; stretch <= stretch_count(); stretch++)
        if (owners[stretch])
            put_aside(stretch);
    VG_(HT_ResetIter)(shares);
    for (const Share *share = NULL; (share = VG_(HT_Next)(shares));)
        stretch_record(share->link.key >> 32, (UInt)share->link.key, share->count);
}

void share_zero_all(void)
{
    if (!shares)
        return;
    VG_(HT_ResetIter)(shares);
    for (Share *share = NULL; (share = VG_(HT_Next)(shares));)
        share->count = 0;
}
