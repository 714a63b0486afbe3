#include "tool/heap/timeline.h"

#include "tool/base/inlining.h"
#include "tool/base/recorder.h"

enum { INTERVAL_COUNT = 1024 };

static RecordSample samples[INTERVAL_COUNT];
static UInt last;
static ULong start;
static ULong interval = 1;
static ULong last_end = 1;
static ULong capacity;

/* A forked child puts blocks in memory that it has not mapped, so they may exceed the capacity. */
static inline void set_level(RecordSample *sample, ULong time, ULong bytes)
{
    sample->time = time;
    sample->bytes = bytes;
    sample->overhead = capacity - VG_MIN(capacity, bytes);
}

void timeline_restart(ULong time, ULong bytes)
{
    samples[0].stacks = 0;
    set_level(&samples[0], time, bytes);
    last = 0;
    start = time;
    interval = 1;
    last_end = time + 1;
}

static void halve(void)
{
    for (UInt i = 0; i < INTERVAL_COUNT; i += 2) {
        const ULong stacks = VG_MAX(samples[i].stacks, samples[i + 1].stacks);
        samples[i / 2] = samples[i + (samples[i + 1].bytes > samples[i].bytes)];
        samples[i / 2].stacks = stacks;
    }
    last /= 2;
    interval *= 2;
}

OUT_OF_LINE static void advance(ULong time, ULong bytes)
{
    while (time >= last_end) {
        if (last == INTERVAL_COUNT - 1)
            halve();
        samples[++last].stacks = 0;
        set_level(&samples[last], last_end, bytes);
        last_end = start + (last + 1) * interval;
    }
}

void timeline_reach(ULong time, ULong bytes)
{
    if (UNLIKELY(time >= last_end))
        advance(time, bytes);
}

void timeline_rise(ULong time, ULong bytes)
{
    if (bytes > samples[last].bytes)
        set_level(&samples[last], time, bytes);
}

void timeline_change_capacity(Long bytes)
{
    capacity += bytes;
}

ULong timeline_interval_end(void)
{
    return last_end;
}

void timeline_note_stacks(ULong bytes)
{
    samples[last].stacks = VG_MAX(samples[last].stacks, bytes);
}

void timeline_fill_stacks(ULong since, ULong bytes)
{
    for (ULong i = VG_MIN((VG_MAX(since, start) - start) / interval, last); i <= last; i++)
        samples[i].stacks = VG_MAX(samples[i].stacks, bytes);
}

void timeline_record(void)
{
    for (UInt i = 0; i <= last; i++)
        recorder_add_item(RECORD_TIMELINE, &samples[i], sizeof samples[i]);
}
