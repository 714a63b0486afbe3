/* How a user's pattern matches a name, in the collector and in every command. */
#ifndef VGPROF_RECORD_WILDCARD_H
#define VGPROF_RECORD_WILDCARD_H

#include <stdbool.h>

static inline const char *wildcard_skip_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* Whether `pattern` is all of `name`, where `*` stands for any text and `?` for one character of
 * UTF-8. Either may hold any bytes. Only the latest `*` ever needs to take more, so the time is at
 * most the product of their lengths. `is_wildcard` may let some stars stand for themselves. */
static inline bool wildcard_matches_where(const char *pattern, const char *name,
                                          bool (*is_wildcard)(const char *, const char *star))
{
    const char *const start = pattern;
    const char *after_star = 0;
    const char *star_end = name;
    while (*name) {
        if (*pattern == '*' && (!is_wildcard || is_wildcard(start, pattern))) {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? wildcard_skip_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = wildcard_skip_character(star_end);
        } else {
            return false;
        }
    }
    while (*pattern == '*' && (!is_wildcard || is_wildcard(start, pattern)))
        pattern++;
    return !*pattern;
}

static inline bool wildcard_matches(const char *pattern, const char *name)
{
    return wildcard_matches_where(pattern, name, 0);
}

#endif
