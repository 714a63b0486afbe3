/* Turns a raw record into its files: the profile, or one for each thread, and the trace. */
#ifndef VGPROF_CLI_CONVERSION_H
#define VGPROF_CLI_CONVERSION_H

#include "formats/callgrind_write.h"
#include "record/serve.h"
#include "symbolizer/symbolizer.h"

/* What is the same for all the records of a run. */
typedef struct {
    bool separates_threads;
    bool combines_dumps;
    ServeTimeUnit time_unit;
    const char *reshaping; /* see reshape.h; or NULL */
    CallgrindOptions format;
    SymbolizerSetup setup;
} ConversionSettings;

typedef struct {
    const char *path;  /* NULL for the one that the record names */
    const char *notes; /* to add to the profile, one on each line; or NULL */
    ServeFinish dump;
    bool appends; /* under --combine-dumps, the file has this run's earlier parts */
    /* Of the process's earlier dumps, as in callgrind_log.h. The conversion adds this one's. */
    ProfileCosts totals;
    bool lacks_events; /* the record's trace was dropped for want of room */
} ConversionTarget;

/* Tells whether the profile was written, and then removes the record. The summary goes to stdout,
 * and the cause of a failure to stderr. A trace that cannot be written is only warned of.
 * `lacked_room`, unless it is NULL, says whether the failure was a full disk. */
bool conversion_run(const ConversionSettings *settings, const char *raw_path,
                    ConversionTarget *target, bool *lacked_room);

#endif
