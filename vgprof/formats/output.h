/* An output file that appears whole or not at all. */
#ifndef VGPROF_FORMATS_OUTPUT_H
#define VGPROF_FORMATS_OUTPUT_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Output Output;

/* NULL and "-" are the standard output. A target that exists and is not a regular file, such as a
 * FIFO, is written directly. Returns NULL on failure. */
Output *output_open(const char *path, GError **error);

/* Adds to a file, which is made if need be. Others that do the same wait their turn. */
Output *output_open_at_end(const char *path, GError **error);

/* Write to this without checking for errors: output_commit does. */
FILE *output_stream(const Output *output);

/* Puts the file in place and frees `output`. On failure an earlier file of that name is kept. */
bool output_commit(Output *output, GError **error);

/* Frees `output`, leaving no file. */
void output_discard(Output *output);

/* Whether both paths exist, and lead to one file. */
bool output_is_same_file(const char *path, const char *other_path);

#endif
