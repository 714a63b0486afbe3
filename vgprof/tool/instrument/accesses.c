#include "tool/instrument/accesses.h"

#include <pub_tool_libcassert.h>

#include "tool/calls/tree.h"
#include "tool/heap/access.h"
#include "tool/heap/access_filter.h"
#include "tool/heap/access_tally.h"
#include "tool/instrument/access_groups.h"
#include "tool/instrument/provenance.h"
#include "tool/instrument/sums.h"
#include "tool/machine/cache.h"

enum { ACCESSES_PER_BLOCK = 32 };

static UInt entry_count; /* that the block may add */

static Int size_of(const IRExpr *value)
{
    return sizeofIRType(ir_type_of(value));
}

Access accesses_of(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp: {
        const IRExpr *const value = statement->Ist.WrTmp.data;
        if (value->tag != Iex_Load)
            return (Access){0};
        return (Access){value->Iex.Load.addr, NULL, size_of(value), True, False};
    }
    case Ist_Store:
        return (Access){statement->Ist.Store.addr, NULL, size_of(statement->Ist.Store.data), False,
                        True};
    case Ist_LoadG: {
        const IRLoadG *const load = statement->Ist.LoadG.details;
        IRType result = Ity_INVALID;
        IRType loaded = Ity_INVALID;
        typeOfIRLoadGOp(load->cvt, &result, &loaded);
        return (Access){load->addr, load->guard, sizeofIRType(loaded), True, False};
    }
    case Ist_StoreG: {
        const IRStoreG *const store = statement->Ist.StoreG.details;
        return (Access){store->addr, store->guard, size_of(store->data), False, True};
    }
    case Ist_CAS: {
        const IRCAS *const swap = statement->Ist.CAS.details;
        const Int size = size_of(swap->dataLo) * (swap->dataHi ? 2 : 1);
        return (Access){swap->addr, NULL, size, True, True};
    }
    case Ist_LLSC: {
        const IRExpr *const stored = statement->Ist.LLSC.storedata;
        const Int size = size_of(stored ? stored : IRExpr_RdTmp(statement->Ist.LLSC.result));
        return (Access){statement->Ist.LLSC.addr, NULL, size, !stored, stored != NULL};
    }
    case Ist_Dirty: {
        const IRDirty *const call = statement->Ist.Dirty.details;
        const Bool is_certain = call->guard->tag == Iex_Const && call->guard->Iex.Const.con->Ico.U1;
        return (Access){call->mAddr, is_certain ? NULL : call->guard, call->mSize,
                        call->mFx != Ifx_Write, call->mFx != Ifx_Read};
    }
    default:
        return (Access){0};
    }
}

/* Every register is up to date between two instructions; see instrument_init. */
void accesses_bound_block(IRSB *block)
{
    UInt count = 0;
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *const statement = block->stmts[i];
        if (statement->tag == Ist_IMark && count >= ACCESSES_PER_BLOCK) {
            block->next = ir_word(statement->Ist.IMark.addr);
            block->jumpkind = Ijk_Boring;
            block->stmts_used = i;
        }
        count += accesses_of(statement).address != NULL;
    }
}

void accesses_begin_block(const IRSB *block)
{
    entry_count = 0;
    if (!access_log.is_detailed)
        sums_begin_block(block);
}

static void add_detailed_entry(const Access *access, UInt flags, const Place *place)
{
    IRExpr *const entry = ir_read(&access_log.next);
    ir_store(entry, offsetof(DetailedLogEntry, address), access->address);
    ir_store(entry, offsetof(DetailedLogEntry, size_and_flags),
             ir_int_if(access->guard, access->size | flags));
    ir_store(entry, offsetof(DetailedLogEntry, context),
             ir_unary(Iop_64to32, ir_read(&tree_running_node)));
    ir_store(entry, offsetof(DetailedLogEntry, accessor), ir_pointer(access_tally_accessor(place)));
    ir_write(&access_log.next, ir_plus(entry, sizeof(DetailedLogEntry)));
}

/* The block's first entry makes room for all. */
static void add_entry(const Access *access, UInt flags, const Place *place)
{
    if (!entry_count)
        IR_CALL(ir_binary(Iop_CmpLT64U, ir_pointer(access_log.full), ir_read(&access_log.next)),
                access_read_log, NULL);
    tl_assert(++entry_count < ACCESS_LOG_SLACK);
    if (access_log.is_detailed)
        add_detailed_entry(access, flags, place);
    else
        access_groups_add(access->address, access->guard, access->size,
                          (flags & ACCESS_WRITES) != 0);
}

static Bool misses_all_blocks(const IRExpr *address, const Place *place)
{
    const Sum sum = sums_of(address);
    return access_avoids_blocks(place) ||
           (sum.base == IRTemp_INVALID && access_may_pass_over(sum.offset));
}

void accesses_add(const IRStmt *statement, const AccessSetting *setting)
{
    const Access access = accesses_of(statement);
    const Bool is_on_stack = provenance_of(access.address) == FROM_SP && !access_counts_stacks();
    const UInt flags =
        (is_on_stack ? ACCESS_IS_ON_STACK : 0) | (setting->is_scan ? ACCESS_IS_SCAN : 0);
    if (!access_log.is_detailed && (flags || misses_all_blocks(access.address, setting->place)))
        return;
    const UInt simulated = setting->is_simulated ? ACCESS_IS_SIMULATED : 0;
    /* VEX makes a locked update into a load, and a swap that compares what was loaded. */
    if (access.reads && (setting->is_first || statement->tag != Ist_CAS))
        add_entry(&access, flags | (access.writes ? 0 : simulated), setting->place);
    if (access.writes)
        add_entry(&access, flags | simulated | ACCESS_WRITES, setting->place);
}

/* The caches see an access right after it has been logged. */
static void mark_miss(const DataMiss *miss)
{
    DetailedLogEntry *const latest = (DetailedLogEntry *)access_log.next - 1;
    latest->size_and_flags |=
        ACCESS_MISSED_FIRST_LEVEL | (miss->missed_last_level ? ACCESS_MISSED_LAST_LEVEL : 0);
}

void accesses_init(void)
{
    if (access_log.is_detailed)
        cache_observe_misses(mark_miss);
}
