#include "tool/heap/access_stream.h"

#include <pub_tool_libcbase.h>

#include "tool/base/divisor.h"
#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/heap/access_period.h"

enum {
    LONG_RUN = 1024,
    LEAST_STREAK = 4,    /* of equal steps, before a run is expected */
    STRIDE_EVIDENCE = 3, /* offsets; any two are some distance apart */
    UNROLLED_STEP_LIMIT = 256,
    STRIDE_LIMIT = 1 << 20,
};

/* The latest accesses or misses of a stream, which no tally has yet. */
typedef struct {
    ULong next; /* the offset that would continue it */
    Long step;
    ULong length;
} Run;

typedef struct {
    ULong last_offset;
    Long last_step;
    ULong streak; /* how often in a row that step has been repeated */
    ULong last_size;
    ULong size_divisor; /* of all the sizes */
    ULong period;       /* 0 while each offset has a tally */
    AccessOffsets offsets;
    AccessKey key;
    UInt last_tally;
    UInt tally_count;
    UInt next_of_owner;
    Run runs[ACCESS_COSTS];
} Stream;

static Vector streams;        /* Stream, by id */
static Vector first_of_owner; /* UInt */

static Stream *stream_numbered(UInt id)
{
    return VECTOR_AT(&streams, Stream, id);
}

static UInt *first_stream_of(const AccessKey *key)
{
    return VECTOR_REACH(&first_of_owner, UInt, 2 * key->owner + (key->kind == RECORD_IN_BLOCK));
}

/* ---- The period ---- */

/* The distance at which it walks the data, or 0 if that says nothing about the elements. */
static ULong stride_of(const Stream *stream)
{
    const AccessOffsets offsets = stream->offsets;
    const Bool is_unrolled_copy =
        offsets.step <= UNROLLED_STEP_LIMIT && !(offsets.step & (offsets.step - 1));
    return is_unrolled_copy ||
                   offsets.highest - offsets.lowest < (STRIDE_EVIDENCE - 1) * offsets.step
               ? 0
               : offsets.step;
}

/* A stream that keeps to one field has a multiple of the element's size as its stride. One that
 * moves within the elements mostly has less. The step of `own` would divide none of its offsets. */
static ULong find_longest_stride(const Stream *own, ULong limit)
{
    ULong longest = 1;
    for (UInt id = *first_stream_of(&own->key); id; id = stream_numbered(id)->next_of_owner) {
        const ULong stride = stride_of(stream_numbered(id));
        if (stride <= limit && stride != own->offsets.step)
            longest = VG_MAX(longest, stride);
    }
    return longest;
}

/* A long period costs little while the stream touches only a small part of each element. */
OUT_OF_LINE static void choose_period(Stream *stream)
{
    const ULong step = stream->offsets.step;
    const ULong dense_limit = PERIOD_PHASE_LIMIT * step;
    if (!stream->period && stream->last_size <= dense_limit &&
        stream->offsets.highest < dense_limit)
        return;
    const Bool is_sparse = stream->tally_count < 2 * PERIOD_PHASE_LIMIT;
    const ULong stride =
        find_longest_stride(stream, is_sparse ? VG_MAX(STRIDE_LIMIT, dense_limit) : dense_limit);
    const ULong period = access_period_choose(stream->size_divisor, stride, step);
    stream->key.partition += period != stream->period && stream->key.partition != (UShort)~0;
    stream->period = period;
}

/* ---- Runs ---- */

static ULong *find_costs(Stream *stream, ULong offset)
{
    const UInt known = access_table_count();
    stream->key.phase = stream->period ? offset % stream->period : offset;
    AccessTally *const tally = access_table_find(&stream->key, offset, &stream->last_tally);
    if (access_table_count() != known && ++stream->tally_count % ACCESS_EXACT_OFFSETS == 0)
        choose_period(stream);
    return tally->costs;
}

static void finish_run(Stream *stream, AccessCost cost)
{
    const Run run = stream->runs[cost];
    const ULong first = run.next - run.length * run.step;
    const ULong last = run.next - run.step;
    stream->runs[cost] = (Run){0};
    if (!run.length)
        return;
    if (!run.step) {
        find_costs(stream, first)[cost] += run.length;
    } else if (run.length < LONG_RUN) {
        for (ULong offset = first; offset != run.next; offset += run.step)
            find_costs(stream, offset)[cost]++;
    } else {
        const AccessOffsets offsets = {VG_MIN(first, last), VG_MAX(first, last),
                                       run.step < 0 ? -run.step : run.step};
        access_table_find_run(stream->key, offsets)->costs[cost] += run.length;
    }
}

OUT_OF_LINE FLATTENED static void turn(Stream *stream, ULong offset, AccessCost cost)
{
    Run *const run = &stream->runs[cost];
    if (run->length == 1) {
        const Long step = (Long)(offset - run->next);
        *run = (Run){offset + step, step, 2};
    } else {
        finish_run(stream, cost);
        *run = (Run){offset, 0, 1};
    }
}

static void add_to_run(Stream *stream, ULong offset, AccessCost cost)
{
    Run *const run = &stream->runs[cost];
    if (offset == run->next) {
        run->next += run->step;
        run->length++;
    } else {
        turn(stream, offset, cost);
    }
}

/* ---- Streams ---- */

OUT_OF_LINE static UInt add_stream(const AccessKey *key, ULong offset)
{
    const UInt id = VG_MAX(streams.count, 1);
    UInt *const first = first_stream_of(key);
    segment_charge(sizeof(Stream));
    Stream *const stream = VECTOR_REACH(&streams, Stream, id);
    *stream = (Stream){.offsets = {offset, offset, 0}, .key = *key, .next_of_owner = *first};
    stream->key.partition = 1;
    return *first = id;
}

void access_stream_add(AccessTally *head, ULong offset, SizeT size, UInt flags)
{
    if (UNLIKELY(!head->stream))
        head->stream = add_stream(&head->key, offset);
    Stream *const stream = stream_numbered(head->stream);
    if (UNLIKELY(size != stream->last_size)) {
        stream->last_size = size;
        stream->size_divisor = common_divisor_with(stream->size_divisor, size);
    }
    const Long step = (Long)(offset - stream->last_offset);
    stream->streak = step == stream->last_step ? stream->streak + 1 : 0;
    stream->last_offset = offset;
    stream->last_step = step;
    if (stream->streak < LEAST_STREAK) {
        access_offsets_add(&stream->offsets, offset);
        access_costs_add(find_costs(stream, offset), flags);
        return;
    }
    add_to_run(stream, offset, ACCESS_COUNT);
    if (flags & ACCESS_MISSED_FIRST_LEVEL)
        add_to_run(stream, offset, ACCESS_FIRST_LEVEL_MISSES);
    if (flags & ACCESS_MISSED_LAST_LEVEL)
        add_to_run(stream, offset, ACCESS_LAST_LEVEL_MISSES);
}

void access_stream_finish_runs(void)
{
    for (UInt id = 1; id < streams.count; id++)
        for (AccessCost cost = 0; cost < ACCESS_COSTS; cost++)
            finish_run(stream_numbered(id), cost);
}

void access_stream_clear(void)
{
    for (UInt id = 1; id < streams.count; id++)
        *first_stream_of(&stream_numbered(id)->key) = 0;
    streams.count = 0;
}
