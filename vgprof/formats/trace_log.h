/* Reads the trace.log of a D program built with `dmd -profile` or `ldc2 -fdmd-trace-functions`.
 *
 * It has each function's calls, own time and tree time, and the calls between functions, but
 * neither stacks nor times per call. So it becomes a flat profile whose arcs have no costs. */
#ifndef VGPROF_FORMATS_TRACE_LOG_H
#define VGPROF_FORMATS_TRACE_LOG_H

#include "formats/text.h"
#include "profile/profile.h"

/* Whether the text begins as a trace.log does. */
bool trace_log_is_format_of(Text text);

/* Returns NULL, and the cause with its line, unless the whole text is sound. */
Profile *trace_log_read(Text text, GError **error);

#endif
