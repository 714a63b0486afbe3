#include "config.h"

#include "formats/text.h"

#include <string.h>

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

bool text_take_line(Text *text, Text *line)
{
    if (text_is_empty(*text))
        return false;
    const char *newline = memchr(text->at, '\n', text->end - text->at);
    *line = (Text){text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    while (!text_is_empty(*line) && g_ascii_isspace(line->end[-1]))
        line->end--;
    return true;
}

void text_skip_blanks(Text *text)
{
    while (!text_is_empty(*text) && is_blank(*text->at))
        text->at++;
}

bool text_take_prefix(Text *text, const char *prefix)
{
    const char *at = text->at;
    for (; *prefix; prefix++, at++)
        if (at == text->end || *at != *prefix)
            return false;
    text->at = at;
    text_skip_blanks(text);
    return true;
}

Text text_take_word(Text *text)
{
    Text word = {text->at, text->at};
    while (word.end < text->end && !is_blank(*word.end))
        word.end++;
    text->at = word.end;
    text_skip_blanks(text);
    return word;
}

Text text_take_last_word(Text *text)
{
    Text word = {text->end, text->end};
    while (word.at > text->at && !is_blank(word.at[-1]))
        word.at--;
    text->end = word.at;
    while (!text_is_empty(*text) && is_blank(text->end[-1]))
        text->end--;
    return word;
}

/* strtoull needs a final NUL, and takes signs and newlines. */
bool text_take_number(Text *text, uint64_t *number)
{
    const bool is_hex = text->end - text->at > 2 && text->at[0] == '0' && text->at[1] == 'x';
    const char *first = text->at + (is_hex ? 2 : 0);
    const char *at = first;
    uint64_t value = 0;
    for (; at < text->end && (is_hex ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)); at++)
        if (!g_uint64_checked_mul(&value, value, is_hex ? 16 : 10) ||
            !g_uint64_checked_add(&value, value, is_hex ? g_ascii_xdigit_value(*at) : *at - '0'))
            return false;
    if (at == first)
        return false;
    *number = value;
    text->at = at;
    text_skip_blanks(text);
    return true;
}

Text text_after(Text text, const char *needle)
{
    const char *found = memmem(text.at, text.end - text.at, needle, strlen(needle));
    return found ? (Text){found + strlen(needle), text.end} : (Text){0};
}

char *text_copy(Text text)
{
    return g_strndup(text.at, text.end - text.at);
}
