#include "tool/heap/accounting.h"

#include "tool/base/divisor.h"
#include "tool/base/inlining.h"
#include "tool/calls/thread.h"
#include "tool/heap/timeline.h"

static const HeapObserver *observer;
static ULong live_bytes;
static ULong pool_bytes; /* those of `live_bytes` that are in no allocator's memory */
static ULong high_water;
static ULong all_carved_bytes;
static ULong peak_bytes;
static ULong all_carved_at_peak;
static ULong peak_time;
static ULong period_start;
static ULong last_birth;
static Bool has_uncounted_blocks;

/* The clock, pushed on where needed so that no two blocks have the same birth. */
static ULong now(void)
{
    return VG_MAX(clock_now(), last_birth);
}

/* ---- Carved bytes ---- */

static SizeT carved_at_peak(const CarvedBytes *carved)
{
    return carved->peak_time == peak_time ? carved->at_peak : carved->now;
}

static void change_carved_bytes(CarvedBytes *carved, ULong time, Long change)
{
    history_log(&carved->history, time, -change);
    carved->at_peak = carved_at_peak(carved);
    carved->peak_time = peak_time;
    carved->now += change;
    carved->most = VG_MAX(carved->most, carved->now);
    all_carved_bytes += change;
}

/* ---- Tallies ---- */

static void add_to(RecordAmount *amount, SizeT size)
{
    amount->blocks++;
    amount->bytes += size;
}

static void note_size(RecordTally *tally, SizeT size)
{
    if (!(tally->ended.blocks | tally->allocated.blocks | tally->at_peak.blocks | tally->largest) ||
        size < tally->smallest)
        tally->smallest = size;
    tally->largest = VG_MAX(tally->largest, size);
    tally->common_divisor = common_divisor_with(tally->common_divisor, size);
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

OUT_OF_LINE static void note_history(const BlockState *state, const Freeing *freeing)
{
    const UInt tally = origin_last_tally(block_origin(&state->block));
    history_add(tally, state->block.birth, (Long)state->block.size);
    if (state->carved)
        history_add_log(tally, &state->carved->history);
    if (freeing->node)
        history_add(tally, freeing->time, -(Long)state->block.size);
}

static inline void tally_block(const BlockState *state, const Freeing *freeing)
{
    const Node *const freeing_node = freeing->node;
    const HeapBlock block = state->block;
    const CarvedBytes *const carved = state->carved;
    const SizeT never_carved = block.size - (carved ? carved->most : 0);
    const Bool is_new = block.birth > period_start &&
                        (LIKELY(!has_uncounted_blocks) || origin_is_counted(block_origin(&block)));
    const Bool counts_end = freeing->is_counted || !freeing_node;
    const Bool has_history = history_has_instant(block.birth, freeing->time) || !freeing_node;
    if (UNLIKELY(!counts_end) && !is_new && !has_history && block.birth > peak_time &&
        !state->usage)
        return;
    RecordTally *const tally =
        origin_tally(block_origin(&block), freeing_node, state->type_name, block.size);
    note_size(tally, block.size);
    if (counts_end)
        add_to(&tally->ended, carved && !freeing_node ? block.size - carved->now : never_carved);
    if (is_new) {
        add_to(&tally->allocated, never_carved);
        tally->lifetimes += freeing->time - block.birth;
        tally->temporary_blocks += freeing_node && block.birth == freeing->last_birth;
    }
    if (block.birth <= peak_time) {
        if (tally->peak_time != peak_time)
            tally->at_peak = (RecordAmount){0};
        tally->peak_time = peak_time;
        add_to(&tally->at_peak, block.size - (carved ? carved_at_peak(carved) : 0));
    }
    if (UNLIKELY(has_history))
        note_history(state, freeing);
    if (state->usage)
        note_usage(tally, state->usage, is_new);
}

/* ---- Blocks ---- */

static void change_live_bytes(ULong time, Long change)
{
    timeline_note(time, live_bytes, live_bytes + change);
    live_bytes += change;
}

HeapBlock accounting_allocate(OriginKey origin, Addr address, SizeT size, CarvedBytes *outer)
{
    if (UNLIKELY(!clock_is_counting()))
        has_uncounted_blocks = True;
    else if (UNLIKELY(observer))
        observer->allocated(node_at(origin.node), origin.type_name, address, size);
    const ULong birth = VG_MAX(clock_now(), last_birth + 1);
    last_birth = running_thread->last_birth = birth;
    if (UNLIKELY(outer))
        change_carved_bytes(outer, birth, (Long)size);
    else
        change_live_bytes(birth, (Long)size);
    high_water = VG_MAX(high_water, live_bytes - pool_bytes);
    /* Of the instants at one height, that with the fullest pools tells the most. */
    if (live_bytes > peak_bytes ||
        (live_bytes == peak_bytes && all_carved_bytes > all_carved_at_peak)) {
        peak_bytes = live_bytes;
        all_carved_at_peak = all_carved_bytes;
        peak_time = birth;
    }
    return block_new(size, origin_hold(origin, clock_is_counting()), birth);
}

HeapBlock accounting_extend(OriginKey origin, Addr address, SizeT size, SizeT kept)
{
    const HeapBlock whole = accounting_allocate(origin, address, size, NULL);
    if (clock_is_counting()) {
        RecordTally *const tally = origin_tally(block_origin(&whole), NULL, 0, size);
        note_size(tally, size);
        tally->allocated.bytes += size - kept;
    }
    origin_release(block_origin(&whole));
    has_uncounted_blocks = True;
    return block_new(size, origin_hold(origin, False), whole.birth);
}

Freeing accounting_freeing_by(const Node *node)
{
    return (Freeing){node, now(), running_thread ? running_thread->last_birth : 0,
                     clock_is_counting()};
}

Bool accounting_is_observed(void)
{
    return observer != NULL;
}

void accounting_free(const BlockState *state, const Freeing *freeing, CarvedBytes *outer)
{
    const Node *const node = freeing->node;
    if (node)
        tally_block(state, freeing);
    if (UNLIKELY(observer) && node)
        observer->freed(node, origin_last_tally(block_origin(&state->block)), state->address,
                        state->block.size);
    origin_release(block_origin(&state->block));
    if (UNLIKELY(outer))
        change_carved_bytes(outer, freeing->time, -(Long)state->block.size);
    else
        change_live_bytes(freeing->time, -(Long)state->block.size);
}

void accounting_tally_live(const BlockState *state)
{
    tally_block(state, &(Freeing){.time = now()});
}

HeapLevel accounting_level(void)
{
    return (HeapLevel){now(), live_bytes, all_carved_bytes};
}

void accounting_advance(void)
{
    change_live_bytes(now(), 0);
}

void accounting_change_allocator_memory(Long bytes)
{
    accounting_advance();
    timeline_change_capacity(bytes);
}

void accounting_change_pool_memory(Long bytes)
{
    pool_bytes += bytes;
    accounting_change_allocator_memory(bytes);
}

ULong accounting_high_water(void)
{
    return high_water;
}

void accounting_restart_high_water(void)
{
    high_water = live_bytes - pool_bytes;
}

void accounting_describe(RecordProcess *process)
{
    accounting_advance();
    process->start_time = period_start;
    process->end_time = now();
    process->peak_time = peak_time;
    process->peak_bytes = peak_bytes;
}

void accounting_zero(void)
{
    last_birth = period_start = peak_time = now();
    peak_bytes = live_bytes;
    all_carved_at_peak = all_carved_bytes;
    timeline_restart(period_start, live_bytes);
    history_restart(period_start);
}

void accounting_set_observer(const HeapObserver *new_observer)
{
    observer = new_observer;
}
