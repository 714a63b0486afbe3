/* What the fuzz targets do with input that a reader accepted. */
#ifndef VGPROF_TESTS_FUZZ_EXERCISE_H
#define VGPROF_TESTS_FUZZ_EXERCISE_H

#include "profile/profile.h"

/* libFuzzer's entry point, which each target defines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Queries, merges and writes the profile, and aborts unless it reads back with the same totals. */
void exercise_profile(const Profile *profile);

/* The same for what the text holds. Aborts if it is refused without a cause. */
void exercise_text(const char *text, size_t size);

/* Reads a trace file up to its end or its first fault, and aborts on a reference out of range. */
void exercise_trace(void *bytes, size_t size);

#endif
