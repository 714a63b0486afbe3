/* Text for people: figures, and names from a profile, which may hold any bytes.
 *
 * Functions that return text return it to be freed with g_free. */
#ifndef VGPROF_CLI_TERMINAL_H
#define VGPROF_CLI_TERMINAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    TERMINAL_PLAIN,
    TERMINAL_BOLD,
    TERMINAL_FAINT,
    TERMINAL_RED,
    TERMINAL_GREEN,
} TerminalStyle;

/* How many columns the output must fit in: $COLUMNS, or else the terminal's. With neither, 0. */
size_t terminal_count_columns(FILE *stream);

/* Writes clean text, in its style only on a terminal that wants colour. */
void terminal_write(FILE *stream, TerminalStyle style, const char *text);

/* Writes a line, after cleaning it. */
void terminal_print(FILE *stream, TerminalStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, but breaks it between words if it is too wide. */
void terminal_wrap(FILE *stream, TerminalStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Valid UTF-8 with no control characters: those and stray bytes become \xNN. */
char *terminal_clean(const char *text);

/* The columns that clean text takes. */
size_t terminal_measure(const char *text);

typedef enum { TERMINAL_CUT_END, TERMINAL_CUT_MIDDLE, TERMINAL_CUT_START } TerminalCut;

/* Clean text in at most `width` columns. It keeps its indentation. */
char *terminal_shorten(const char *text, size_t width, TerminalCut cut);

/* "1,234,567" */
char *terminal_format_count(uint64_t count);
/* "1,234 blocks", "1 block" */
char *terminal_format_many(uint64_t count, const char *noun);
/* "12 B", "1.2 MiB" */
char *terminal_format_bytes(uint64_t bytes);
/* "12.3%". Only all is "100.0%" and only nothing is "0.0%". A share of nothing is "". */
char *terminal_format_share(uint64_t part, uint64_t whole);

#endif
