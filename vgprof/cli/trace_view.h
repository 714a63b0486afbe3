/* The ways to show a trace. */
#ifndef VGPROF_CLI_TRACE_VIEW_H
#define VGPROF_CLI_TRACE_VIEW_H

#include "formats/trace_replay.h"

typedef enum { TRACE_AS_TEXT, TRACE_AS_JSON_LINES, TRACE_AS_CHROME_EVENTS } TraceFormat;

/* Only text has short names. If the trace is damaged, what came before the damage is shown. */
bool trace_view_write(TraceReader *reader, const TraceLimits *limits, TraceFormat format,
                      bool has_full_names, FILE *stream, GError **error);

#endif
