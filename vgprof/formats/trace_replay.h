/* Plays a trace back, within limits, and works out how long each call lasted. */
#ifndef VGPROF_FORMATS_TRACE_REPLAY_H
#define VGPROF_FORMATS_TRACE_REPLAY_H

#include "formats/trace_file.h"

typedef struct {
    const bool *regions; /* by function; NULL for no limit */
    uint64_t depth;
    uint64_t least_duration;
} TraceLimits;

/* An entry, an exit or a heap event. An exit has the function too. */
typedef struct {
    TraceEvent event;
    uint32_t thread;
    /* A line on which calls nest: a thread's stack, a coroutine's or a signal handler's. Tracks are
     * numbered from 1 as they appear. A coroutine keeps its track when it changes threads. */
    uint32_t track;
    uint32_t depth; /* how many frames are around it */
    /* For an exit: the instructions counted on its stack, and those outside the calls shown. */
    uint64_t duration;
    uint64_t self;
    bool is_cut; /* the frame was still open when the trace ended */
} TraceStep;

typedef void TraceViewer(const TraceStep *step, void *context);

/* Every entry gets an exit, even if the trace turns out to be damaged. */
bool trace_replay(TraceReader *reader, const TraceLimits *limits, TraceViewer *view, void *context,
                  GError **error);

#endif
