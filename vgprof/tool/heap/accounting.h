/* The accounts of all heaps together: the bytes that are live, their exact peak, and the tallies.
 *
 * A block that is carved out of another takes its bytes from it. So the live bytes and the peak
 * are the same whether or not a program declares its pools; only their owners differ. */
#ifndef VGPROF_TOOL_ACCOUNTING_H
#define VGPROF_TOOL_ACCOUNTING_H

#include "tool/heap/access.h"
#include "tool/heap/block_table.h"
#include "tool/heap/history.h"
#include "tool/heap/origin.h"

/* The bytes that a block has given up to those inside it. All zeros is none. */
typedef struct {
    SizeT now;
    SizeT most;
    SizeT at_peak; /* if that is still the one at `peak_time`; otherwise it is `now` */
    ULong peak_time;
    HistoryLog history;
} CarvedBytes;

/* All that is known of a block as it is tallied. */
typedef struct {
    Addr address;
    HeapBlock block;
    UInt type_name;            /* what its contents show */
    const CarvedBytes *carved; /* NULL if it never held another block */
    const Usage *usage;        /* NULL if accesses are not counted */
} BlockState;

/* The circumstances of a free. */
typedef struct {
    const Node *node; /* that frees; with NULL, the block goes without a trace */
    ULong time;
    ULong last_birth; /* of the last block that the thread allocated */
    Bool is_counted;
} Freeing;

void accounting_init(void);

/* Here and below, `clock` is the clock's reading at the event. The accounts may hear of it a little
 * later, but in order, and before another thread runs or counting is switched. */
Freeing accounting_freeing_by(const Node *node, ULong clock);

/* Whether each block must be accounted for at once, because someone is told of it. */
Bool accounting_is_observed(void);

/* `outer` is NULL, or the carved bytes of the block that this one is inside. */
HeapBlock accounting_allocate(OriginKey origin, Addr address, SizeT size, CarvedBytes *outer,
                              ULong clock);

/* The same for a block that has grown in place, whose first `kept` bytes were counted before. Only
 * the rest count as allocated, and not as a block. */
HeapBlock accounting_extend(OriginKey origin, Addr address, SizeT size, SizeT kept);

/* Tallies a block as freed. */
void accounting_free(const BlockState *state, const Freeing *freeing, CarvedBytes *outer);

/* Tallies a block that a dump finds live. */
void accounting_tally_live(const BlockState *state);

/* Brings the timeline up to now. No block may be waiting. */
void accounting_advance(void);

/* The allocators have mapped or unmapped memory. No block may be waiting. */
void accounting_change_allocator_memory(Long bytes);

/* A block that is in no allocator's memory is about to begin, or has ended. */
void accounting_change_pool_memory(Long bytes);

/* The most bytes that have been live in the allocators' memory since the last restart. */
ULong accounting_high_water(void);
void accounting_restart_high_water(void);

/* See heap_describe. */
void accounting_describe(RecordProcess *process);

typedef struct {
    ULong time;
    ULong live_bytes;
    ULong carved_bytes; /* of the blocks that are inside others */
} HeapLevel;

HeapLevel accounting_level(void);

/* Starts a new period: blocks that are live stay so, but no longer count as allocated. */
void accounting_zero(void);

/* Is told of each block that begins while counting is on, and of each that is freed. `type_name`
 * and `tally` are as in record/trace_event.h. */
typedef struct {
    void (*allocated)(const Node *node, UInt type_name, Addr address, SizeT size);
    void (*freed)(const Node *node, UInt tally, Addr address, SizeT size);
} HeapObserver;

void accounting_set_observer(const HeapObserver *observer);

#endif
