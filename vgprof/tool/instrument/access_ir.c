#include "tool/instrument/access_ir.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_seqmatch.h>

#include "tool/heap/access.h"
#include "tool/instrument/fast_path.h"
#include "tool/instrument/ir.h"

_Static_assert(ACCESS_ADDRESS_OFFSET >= sizeof(Registers) + sizeof(Addr) &&
                   ACCESS_ADDRESS_OFFSET < 3 * sizeof(Registers),
               "see access_ir.h");

/* By the logarithm of the size: the addresses of the routines for reading and for writing. */
extern const UInt access_paths[][2];

typedef struct {
    IRExpr *address; /* NULL if there is no access */
    IRExpr *guard;   /* NULL if it always happens */
    Int size;
    Bool reads;
    Bool writes;
} Access;

static Int size_of(const IRTypeEnv *types, const IRExpr *value)
{
    return types ? sizeofIRType(typeOfIRExpr(types, value)) : 0;
}

/* Without `types`, the size is left out. */
static Access access_of(const IRStmt *statement, const IRTypeEnv *types)
{
    switch (statement->tag) {
    case Ist_WrTmp: {
        const IRExpr *const value = statement->Ist.WrTmp.data;
        if (value->tag != Iex_Load)
            return (Access){0};
        return (Access){value->Iex.Load.addr, NULL, size_of(types, value), True, False};
    }
    case Ist_Store:
        return (Access){statement->Ist.Store.addr, NULL, size_of(types, statement->Ist.Store.data),
                        False, True};
    case Ist_LoadG: {
        const IRLoadG *const load = statement->Ist.LoadG.details;
        IRType result = Ity_INVALID;
        IRType loaded = Ity_INVALID;
        typeOfIRLoadGOp(load->cvt, &result, &loaded);
        return (Access){load->addr, load->guard, sizeofIRType(loaded), True, False};
    }
    case Ist_StoreG: {
        const IRStoreG *const store = statement->Ist.StoreG.details;
        return (Access){store->addr, store->guard, size_of(types, store->data), False, True};
    }
    case Ist_CAS: {
        const IRCAS *const swap = statement->Ist.CAS.details;
        const Int size = size_of(types, swap->dataLo) * (swap->dataHi ? 2 : 1);
        return (Access){swap->addr, NULL, size, True, True};
    }
    case Ist_Dirty: {
        const IRDirty *const call = statement->Ist.Dirty.details;
        return (Access){call->mAddr, call->guard, call->mSize, call->mFx != Ifx_Write,
                        call->mFx != Ifx_Read};
    }
    default:
        return (Access){0};
    }
}

IRExpr *access_address_of(const IRStmt *statement)
{
    return access_of(statement, NULL).address;
}

static void add_count(IRSB *out, const Access *access, Bool is_write, Bool is_through_sp)
{
    const Int order = VG_(log2)(access->size);
    if (!access->guard && order >= 0 && access->size <= ACCESS_GREATEST_SIZE) {
        addStmtToIRSB(out, IRStmt_Put(ACCESS_ADDRESS_OFFSET, access->address));
        fast_path_add(out, (Patch){is_through_sp ? FAST_STACK_ACCESS : FAST_ACCESS,
                                   .holes = {[HOLE_ROUTINE] = access_paths[order][is_write]}});
        return;
    }
    IRExpr **const arguments = mkIRExprVec_2(access->address, mkIRExpr_HWord(access->size));
    IRDirty *const call =
        is_write ? IR_CALL(out, access_write, arguments) : IR_CALL(out, access_read, arguments);
    if (access->guard)
        call->guard = access->guard;
}

void access_instrument(IRSB *out, const IRStmt *statement, Bool is_through_sp, Bool is_first)
{
    const Access access = access_of(statement, out->tyenv);
    /* VEX makes a locked update into a load, and a swap that compares what was loaded. */
    if (access.reads && (is_first || statement->tag != Ist_CAS))
        add_count(out, &access, False, is_through_sp);
    if (access.writes)
        add_count(out, &access, True, is_through_sp);
}

Bool access_is_exempt(const Place *place)
{
    const HChar *const symbol = place->part ? place->part->symbol : NULL;
    return symbol && (VG_(string_match)("_D4core8internal2gc4impl*", symbol) ||
                      VG_(string_match)("_D2gc4impl*", symbol));
}
