/* The accounts of all heaps together: the bytes that are live, their exact peak, and the tallies.
 *
 * A block that is carved out of another borrows its bytes from it. So the live bytes and the peak
 * are the same whether or not a program declares its pools; only their owners differ. */
#ifndef VGPROF_TOOL_LEDGER_H
#define VGPROF_TOOL_LEDGER_H

#include "tool/heap/access.h"
#include "tool/heap/block_table.h"
#include "tool/heap/origin.h"

/* The bytes that a block has lent to those inside it. All zeros is none. */
typedef struct {
    SizeT now;
    SizeT most;
    SizeT at_peak; /* if that is still the one at `peak_time`; otherwise it is `now` */
    ULong peak_time;
} Loans;

/* All that is known of a block as it is tallied. */
typedef struct {
    Addr address;
    Block block;
    UInt type_name;     /* what its contents show */
    const Loans *loans; /* NULL if it never held another block */
    const Usage *usage; /* NULL if accesses are not counted */
} LedgerEntry;

/* `lender` is NULL, or the loans of the block that this one is inside. */
Block ledger_open(OriginKey origin, Addr address, SizeT size, Loans *lender);

/* Tallies a block as freed by `node`. With no node, it goes without a trace. */
void ledger_close(const LedgerEntry *entry, const Node *node, Loans *lender);

/* Tallies a block that a dump finds live. */
void ledger_tally_live(const LedgerEntry *entry);

/* Sets the times and the peak, and brings the timeline up to them. */
void ledger_describe(RecordProcess *process);

/* Starts a new period: blocks that are live stay so, but no longer count as allocated. */
void ledger_zero(void);

#endif
