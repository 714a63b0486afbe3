#include "tool/heap/timeline.h"

#include "tool/base/inlining.h"
#include "tool/base/recorder.h"

enum { INTERVAL_COUNT = 1024 };

static RecordSample samples[INTERVAL_COUNT];
static UInt last;
static ULong start;
static ULong interval = 1;
static ULong last_end = 1;

void timeline_restart(ULong time, ULong bytes)
{
    samples[0] = (RecordSample){time, bytes};
    last = 0;
    start = time;
    interval = 1;
    last_end = time + 1;
}

static void halve(void)
{
    for (UInt i = 0; i < INTERVAL_COUNT; i += 2)
        samples[i / 2] = samples[i + (samples[i + 1].bytes > samples[i].bytes)];
    last /= 2;
    interval *= 2;
}

OUT_OF_LINE static void advance(ULong time, ULong bytes)
{
    while (time >= last_end) {
        if (last == INTERVAL_COUNT - 1)
            halve();
        samples[++last] = (RecordSample){last_end, bytes};
        last_end = start + (last + 1) * interval;
    }
}

void timeline_note(ULong time, ULong bytes_before, ULong bytes_after)
{
    if (UNLIKELY(time >= last_end))
        advance(time, bytes_before);
    if (bytes_after > samples[last].bytes)
        samples[last] = (RecordSample){time, bytes_after};
}

void timeline_record(void)
{
    for (UInt i = 0; i <= last; i++)
        recorder_add_item(RECORD_TIMELINE, &samples[i], sizeof samples[i]);
}
