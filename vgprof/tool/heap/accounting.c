#include "tool/heap/accounting.h"

#include "tool/base/divisor.h"
#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/calls/segment.h"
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

/* Blocks that add to the same figures of the same tally. What they have in common is kept in whole
 * words, which are quick to compare. */
typedef struct {
    ULong origin_and_node; /* the node that frees them is the low half; 0 if there are no blocks */
    SizeT size;
    /* From the top: how many instants they have seen, whether their end counts, and the type that
     * they showed. */
    ULong age_and_type;
    ULong peak_time; /* of the peak that they were live at, or NO_PEAK */
    ULong birth;     /* of one of them */
    /* Their sums. */
    ULong blocks;
    ULong lifetimes;
    ULong temporary_blocks;
} Cohort;

enum { COUNTED_BIT = 32, AGE_SHIFT };
#define NO_PEAK (~0ULL)

/* The step of the history in which the blocks of every waiting cohort have ended. */
static HistoryStep step;

static void add_to(RecordAmount *amount, ULong blocks, SizeT size)
{
    amount->blocks += blocks;
    amount->bytes += blocks * size;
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
        tally->untouched.blocks += usage->idle_blocks;
        tally->untouched.bytes += usage->untouched;
    }
}

static void note_history(const Cohort *cohort, UInt tally, const CarvedBytes *carved)
{
    const Long bytes = (Long)(cohort->blocks * cohort->size);
    history_add(tally, cohort->birth, bytes);
    if (carved)
        history_add_log(tally, &carved->history);
    if (node_at(cohort->origin_and_node))
        history_add(tally, step.next, -bytes);
}

/* Only a cohort of one block can have carved bytes. `usage` is NULL unless accesses are counted. */
OUT_OF_LINE FLATTENED static void tally_cohort(const Cohort *cohort, const CarvedBytes *carved,
                                               const Usage *usage)
{
    const UInt origin = cohort->origin_and_node >> 32;
    const Node *const node = node_at(cohort->origin_and_node);
    const SizeT size = cohort->size;
    const SizeT never_carved = size - (carved ? carved->most : 0);
    const Bool is_new = cohort->birth > period_start && origin_is_counted(origin);
    const Bool counts_end = (cohort->age_and_type >> COUNTED_BIT & 1) || !node;
    const Bool has_history = cohort->birth <= step.last || !node;
    if (node)
        origin_release(origin, cohort->blocks);
    if (!counts_end && !is_new && !has_history && cohort->peak_time == NO_PEAK && !usage)
        return;
    RecordTally *const tally = origin_tally(origin, node, (UInt)cohort->age_and_type, size);
    note_size(tally, size);
    if (counts_end)
        add_to(&tally->ended, cohort->blocks, carved && !node ? size - carved->now : never_carved);
    if (is_new) {
        add_to(&tally->allocated, cohort->blocks, never_carved);
        tally->lifetimes += cohort->lifetimes;
        tally->temporary_blocks += cohort->temporary_blocks;
    }
    if (cohort->peak_time == peak_time) {
        if (tally->peak_time != peak_time)
            tally->at_peak = (RecordAmount){0};
        tally->peak_time = peak_time;
        add_to(&tally->at_peak, cohort->blocks, size - (carved ? carved_at_peak(carved) : 0));
    }
    if (usage)
        note_usage(tally, usage, is_new);
    if (has_history)
        note_history(cohort, origin_last_tally(origin), carved);
}

/* ---- Cohorts that wait ----
 *
 * Most blocks are just like one that ended a moment ago, and need only add to its cohort's sums. */

enum { COHORT_BITS = 10, COHORT_COUNT = 1 << COHORT_BITS };

static _Alignas(sizeof(Cohort)) Cohort waiting[COHORT_COUNT];
static Usage waiting_usages[COHORT_COUNT]; /* apart, so that a cohort fills one cache line */
/* A bit for each cohort that waits. A run with many dumps has many steps, with few cohorts each. */
static ULong occupied[COHORT_COUNT / 64];

static void tally_waiting_cohort(UWord index)
{
    if (!waiting[index].origin_and_node)
        return;
    tally_cohort(&waiting[index], NULL, access_is_counted ? &waiting_usages[index] : NULL);
    waiting[index].origin_and_node = 0;
    if (access_is_counted)
        waiting_usages[index] = (Usage){0};
}

static void tally_waiting_cohorts(void)
{
    for (UWord word = 0; word < COHORT_COUNT / 64; word++)
        for (; occupied[word]; occupied[word] &= occupied[word] - 1)
            tally_waiting_cohort(word * 64 + __builtin_ctzll(occupied[word]));
}

OUT_OF_LINE static void begin_step(ULong time)
{
    tally_waiting_cohorts();
    step = history_step_at(time);
}

static Cohort cohort_of_one(const BlockState *state, const Freeing *freeing)
{
    const ULong birth = state->block.birth;
    const ULong age = (step.next - VG_MAX(birth, period_start)) >> step.shift;
    return (Cohort){
        .origin_and_node = (ULong)block_origin(&state->block) << 32 | node_ref(freeing->node),
        .size = state->block.size,
        .age_and_type =
            age << AGE_SHIFT | (ULong)freeing->is_counted << COUNTED_BIT | state->type_name,
        .peak_time = birth <= peak_time ? peak_time : NO_PEAK,
        .birth = birth,
        .blocks = 1,
        .lifetimes = freeing->time - birth,
        .temporary_blocks = birth == freeing->last_birth,
    };
}

static void add_usage(Usage *sum, const Usage *usage)
{
    sum->read += usage->read;
    sum->written += usage->written;
    sum->untouched += usage->untouched;
    sum->idle_blocks += usage->idle_blocks;
}

static void join_cohort(Cohort own, const Usage *usage)
{
    const ULong hash = hash_word(own.origin_and_node + own.size + 9 * own.age_and_type);
    const UWord index = hash >> (64 - COHORT_BITS);
    Cohort *const cohort = &waiting[index];
    if (LIKELY(cohort->origin_and_node == own.origin_and_node && cohort->size == own.size &&
               cohort->age_and_type == own.age_and_type && cohort->peak_time == own.peak_time)) {
        cohort->blocks++;
        cohort->lifetimes += own.lifetimes;
        cohort->temporary_blocks += own.temporary_blocks;
    } else {
        tally_waiting_cohort(index);
        *cohort = own;
        occupied[index / 64] |= 1ULL << index % 64;
    }
    if (usage)
        add_usage(&waiting_usages[index], usage);
}

/* A block that is freed gives up its hold on its origin. */
static inline void tally_block(const BlockState *state, const Freeing *freeing)
{
    if (UNLIKELY(freeing->time > step.next))
        begin_step(freeing->time);
    if (UNLIKELY(state->carved || observer)) {
        const Cohort own = cohort_of_one(state, freeing);
        tally_cohort(&own, state->carved, state->usage);
    } else {
        join_cohort(cohort_of_one(state, freeing), state->usage);
    }
}

/* ---- Blocks ---- */

HeapBlock accounting_allocate(OriginKey origin, Addr address, SizeT size, CarvedBytes *outer,
                              ULong clock)
{
    if (UNLIKELY(observer) && clock_is_counting())
        observer->allocated(node_at(origin.node), origin.type_name, address, size);
    const ULong birth = VG_MAX(clock, last_birth + 1);
    last_birth = running_thread->last_birth = birth;
    if (UNLIKELY(outer)) {
        change_carved_bytes(outer, birth, (Long)size);
    } else {
        timeline_reach(birth, live_bytes);
        live_bytes += size;
        timeline_rise(birth, live_bytes);
    }
    high_water = VG_MAX(high_water, live_bytes - pool_bytes);
    /* Of the instants at one height, that with the fullest pools tells the most. */
    if (UNLIKELY(live_bytes >= peak_bytes) &&
        (live_bytes > peak_bytes || all_carved_bytes > all_carved_at_peak)) {
        peak_bytes = live_bytes;
        all_carved_at_peak = all_carved_bytes;
        peak_time = birth;
    }
    return block_new(size, origin_hold(origin, clock_is_counting()), birth);
}

HeapBlock accounting_extend(OriginKey origin, Addr address, SizeT size, SizeT kept)
{
    const HeapBlock whole = accounting_allocate(origin, address, size, NULL, clock_now());
    if (clock_is_counting()) {
        RecordTally *const tally = origin_tally(block_origin(&whole), NULL, 0, size);
        note_size(tally, size);
        tally->allocated.bytes += size - kept;
    }
    origin_release(block_origin(&whole), 1);
    return block_new(size, origin_hold(origin, False), whole.birth);
}

Freeing accounting_freeing_by(const Node *node, ULong clock)
{
    return (Freeing){node, VG_MAX(clock, last_birth),
                     running_thread ? running_thread->last_birth : 0, clock_is_counting()};
}

Bool accounting_is_observed(void)
{
    return observer != NULL;
}

void accounting_free(const BlockState *state, const Freeing *freeing, CarvedBytes *outer)
{
    const Node *const node = freeing->node;
    if (LIKELY(node))
        tally_block(state, freeing);
    else
        origin_release(block_origin(&state->block), 1);
    if (UNLIKELY(observer) && node)
        observer->freed(node, origin_last_tally(block_origin(&state->block)), state->address,
                        state->block.size);
    if (UNLIKELY(outer)) {
        change_carved_bytes(outer, freeing->time, -(Long)state->block.size);
    } else {
        timeline_reach(freeing->time, live_bytes);
        live_bytes -= state->block.size;
    }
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
    timeline_reach(now(), live_bytes);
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
    tally_waiting_cohorts();
    last_birth = period_start = peak_time = now();
    peak_bytes = live_bytes;
    all_carved_at_peak = all_carved_bytes;
    timeline_restart(period_start, live_bytes);
    history_restart(period_start);
    step = history_step_at(period_start);
}

void accounting_set_observer(const HeapObserver *new_observer)
{
    observer = new_observer;
}

void accounting_init(void)
{
    segment_add_user(
        &(NodeUser){.before_record = tally_waiting_cohorts, .before_move = tally_waiting_cohorts});
}
