/* The raw record, all the way to the profile. */
#include "exercise.h"
#include "symbolizer/symbolizer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(RawRecord) raw = raw_parse((const char *)data, size, NULL);
    if (!raw)
        return 0;
    /* A mutated path must not lead to some file of this machine. */
    for (uint32_t id = 1; id < raw->objects.count; id++)
        raw->objects.at[id].path = raw->objects.at[id].debug_path = id % 2 ? "absent" : "";
    ObjectCache *cache = objects_new();
    g_autoptr(Profile) profile = symbolizer_make_profile(cache, raw);
    objects_free(cache);
    exercise_profile(profile);
    return 0;
}
