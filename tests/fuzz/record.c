/* The raw record, all the way to the profile and the trace. */
#include "config.h"

#include <stdlib.h>

#include "exercise.h"
#include "symbolizer/raw_open.h"
#include "symbolizer/symbolizer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(RawRecord) raw = raw_parse((const char *)data, size, NULL);
    if (!raw)
        return 0;
    /* A mutated path must not lead to some file of this machine. */
    for (uint32_t id = 1; id < raw->objects.count; id++)
        raw->objects.at[id].path = raw->objects.at[id].debug_path = id % 2 ? "absent" : "";
    char *trace = NULL;
    size_t trace_size = 0;
    FILE *stream = raw->process->flags & RECORD_TRACED ? open_memstream(&trace, &trace_size) : NULL;
    const SymbolizerSetup setup = {objects_new(), .context_limit = 12};
    g_autoptr(Profile) profile = symbolizer_make_profile(&setup, raw, stream);
    objects_free(setup.cache);
    exercise_profile(profile);
    if (stream) {
        fclose(stream);
        exercise_trace(trace, trace_size);
        free(trace);
    }
    return 0;
}
