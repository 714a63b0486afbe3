/* Any text format: callgrind with and without a stack block, and trace.log. The seeds choose. */
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_text(size ? (const char *)data : "", size);
    return 0;
}
