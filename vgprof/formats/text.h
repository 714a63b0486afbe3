/* Reading a text format from memory, line by line and word by word. */
#ifndef VGPROF_FORMATS_TEXT_H
#define VGPROF_FORMATS_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The bytes from `at` up to `end`. The functions that take from it move `at`. */
typedef struct {
    const char *at;
    const char *end;
} Text;

static inline bool text_is_empty(Text text)
{
    return text.at == text.end;
}

/* The next line, without the white space at its end. Returns false if there is none. */
bool text_take_line(Text *text, Text *line);

void text_skip_blanks(Text *text);

/* Takes `prefix`, and the blanks after it, if the text begins with it. */
bool text_take_prefix(Text *text, const char *prefix);

/* Takes all up to the next blank, and the blanks. */
Text text_take_word(Text *text);

/* Takes all after the last blank, and the blanks before it. */
Text text_take_last_word(Text *text);

/* Takes a decimal or 0x number that fits 64 bits, and the blanks after it. */
bool text_take_number(Text *text, uint64_t *number);

/* What follows the first `needle`; its `at` is NULL if there is none. */
Text text_after(Text text, const char *needle);

/* As a string, which ends at any NUL in the text. Free with g_free. */
char *text_copy(Text text);

#endif
