#include "tool/heap/ledger.h"

#include "tool/calls/thread.h"
#include "tool/control/trace.h"
#include "tool/heap/timeline.h"

static ULong live_bytes;
static ULong lent_bytes;
static ULong peak_bytes;
static ULong lent_at_peak;
static ULong peak_time;
static ULong period_start;
static ULong last_birth;
static Bool has_uncounted_blocks;

/* The clock, pushed on where needed so that no two blocks have the same birth. */
static ULong now(void)
{
    return VG_MAX(cpu.clock, last_birth);
}

/* ---- Loans ---- */

static SizeT loans_at_peak(const Loans *loans)
{
    return loans->peak_time == peak_time ? loans->at_peak : loans->now;
}

static void change_loans(Loans *loans, Long change)
{
    loans->at_peak = loans_at_peak(loans);
    loans->peak_time = peak_time;
    loans->now += change;
    loans->most = VG_MAX(loans->most, loans->now);
    lent_bytes += change;
}

/* ---- Tallies ---- */

static void add_to(RecordAmount *amount, SizeT size)
{
    amount->blocks++;
    amount->bytes += size;
}

static ULong greatest_common_divisor(ULong a, ULong b)
{
    while (b) {
        const ULong rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void note_size(RecordTally *tally, SizeT size)
{
    if (!(tally->ended.blocks | tally->allocated.blocks | tally->at_peak.blocks) ||
        size < tally->smallest)
        tally->smallest = size;
    tally->largest = VG_MAX(tally->largest, size);
    if (size != tally->common_divisor && tally->common_divisor != 1)
        tally->common_divisor = greatest_common_divisor(size, tally->common_divisor);
}

static void note_usage(RecordTally *tally, const Usage *usage, Bool is_new)
{
    tally->bytes_read += usage->read;
    tally->bytes_written += usage->written;
    if (is_new) {
        tally->untouched.blocks += usage->is_idle;
        tally->untouched.bytes += usage->untouched;
    }
}

static inline void tally_entry(const LedgerEntry *entry, const Node *freeing_node)
{
    const Block block = entry->block;
    const Loans *const loans = entry->loans;
    const SizeT never_lent = block.size - (loans ? loans->most : 0);
    const Bool is_new = block.birth > period_start &&
                        (LIKELY(!has_uncounted_blocks) || origin_is_counted(block_origin(&block)));
    const Bool counts_end = cpu.mask || !freeing_node;
    if (UNLIKELY(!counts_end) && !is_new && block.birth > peak_time && !entry->usage)
        return;
    RecordTally *const tally =
        origin_tally(block_origin(&block), freeing_node, entry->type_name, block.size);
    note_size(tally, block.size);
    if (counts_end)
        add_to(&tally->ended, loans && !freeing_node ? block.size - loans->now : never_lent);
    if (is_new) {
        add_to(&tally->allocated, never_lent);
        tally->lifetimes += now() - block.birth;
        tally->temporary_blocks += freeing_node && block.birth == running_thread->last_birth;
    }
    if (block.birth <= peak_time) {
        if (tally->peak_time != peak_time)
            tally->at_peak = (RecordAmount){0};
        tally->peak_time = peak_time;
        add_to(&tally->at_peak, block.size - (loans ? loans_at_peak(loans) : 0));
    }
    if (entry->usage)
        note_usage(tally, entry->usage, is_new);
}

/* ---- Blocks ---- */

static void change_live_bytes(ULong time, Long change)
{
    timeline_note(time, live_bytes, live_bytes + change);
    live_bytes += change;
}

Block ledger_open(OriginKey origin, Addr address, SizeT size, Loans *lender)
{
    if (UNLIKELY(!cpu.mask))
        has_uncounted_blocks = True;
    else if (UNLIKELY(trace_is_on))
        trace_allocate(node_at(origin.node), origin.type_name, address, size);
    const ULong birth = VG_MAX(cpu.clock, last_birth + 1);
    last_birth = running_thread->last_birth = birth;
    if (UNLIKELY(lender))
        change_loans(lender, (Long)size);
    else
        change_live_bytes(birth, (Long)size);
    /* Of the instants at one height, that with the fullest pools tells the most. */
    if (live_bytes > peak_bytes || (live_bytes == peak_bytes && lent_bytes > lent_at_peak)) {
        peak_bytes = live_bytes;
        lent_at_peak = lent_bytes;
        peak_time = birth;
    }
    return block_new(size, origin_hold(origin, cpu.mask != 0), birth);
}

void ledger_close(const LedgerEntry *entry, const Node *node, Loans *lender)
{
    if (node)
        tally_entry(entry, node);
    if (UNLIKELY(trace_is_on) && node)
        trace_free(node, origin_last_tally(block_origin(&entry->block)), entry->address,
                   entry->block.size);
    origin_release(block_origin(&entry->block));
    if (UNLIKELY(lender))
        change_loans(lender, -(Long)entry->block.size);
    else
        change_live_bytes(now(), -(Long)entry->block.size);
}

void ledger_tally_live(const LedgerEntry *entry)
{
    tally_entry(entry, NULL);
}

void ledger_describe(RecordProcess *process)
{
    change_live_bytes(now(), 0);
    process->start_time = period_start;
    process->end_time = now();
    process->peak_time = peak_time;
    process->peak_bytes = peak_bytes;
}

void ledger_zero(void)
{
    last_birth = period_start = peak_time = now();
    peak_bytes = live_bytes;
    lent_at_peak = lent_bytes;
    timeline_restart(period_start, live_bytes);
}
