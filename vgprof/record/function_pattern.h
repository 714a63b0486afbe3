/* Which functions a user's pattern names: the one rule of the collector and of every command.
 *
 * A function has several spellings, which profile/pattern.h makes from its name. A pattern names
 * the function if it matches one of them. The answer depends on no other function, since the
 * collector must give it before it has seen the others. */
#ifndef VGPROF_RECORD_FUNCTION_PATTERN_H
#define VGPROF_RECORD_FUNCTION_PATTERN_H

#include "record/wildcard.h"

/* How a pattern matches a spelling. The values are characters, so that they can precede one. */
typedef enum {
    SPELLING_WHOLE = 'w',     /* all of it */
    SPELLING_BARE = 'b',      /* all of it, or its last scopes, unless the pattern begins with :: */
    SPELLING_EXACT = 'e',     /* with no wildcards, which would match it by chance */
    SPELLING_CALLGRIND = 'c', /* by callgrind's rule: all of it, and every * is a wildcard */
} SpellingKind;

static inline bool function_pattern_is_one_of(char character, const char *set)
{
    while (*set && *set != character)
        set++;
    return *set;
}

/* Whether the pattern has `text` just before `at`. */
static inline bool function_pattern_follows(const char *pattern, const char *at, const char *text)
{
    const char *end = text;
    while (*end)
        end++;
    while (end > text && at > pattern && at[-1] == end[-1]) {
        at--;
        end--;
    }
    return end == text;
}

/* A star stands for itself where names have one: in "operator*", "f(char*, T**)" and "int (*)()".
 */
static inline bool function_pattern_is_wildcard(const char *pattern, const char *star)
{
    if (function_pattern_follows(pattern, star, "operator") ||
        function_pattern_follows(pattern, star, "operator->"))
        return false;
    const char *before = star;
    const char *after = star;
    while (before > pattern && *before == '*')
        before--;
    while (*after == '*')
        after++;
    if (*before == '(')
        return after[0] != ')' || after[1] != '(';
    return function_pattern_is_one_of(*before, "*?<,:. ") ||
           !function_pattern_is_one_of(*after, ",)>&[ ");
}

static inline bool function_pattern_matches(const char *pattern, SpellingKind kind,
                                            const char *spelling)
{
    if (kind == SPELLING_CALLGRIND)
        return wildcard_matches(pattern, spelling);
    const bool has_all_scopes = pattern[0] == ':' && pattern[1] == ':';
    pattern += has_all_scopes ? 2 : 0;
    if (kind == SPELLING_EXACT) {
        while (*pattern && *pattern == *spelling) {
            pattern++;
            spelling++;
        }
        return *pattern == *spelling;
    }
    while (!wildcard_matches_where(pattern, spelling, function_pattern_is_wildcard)) {
        while (*spelling && *spelling != ':' && *spelling != '.')
            spelling++;
        while (*spelling == ':' || *spelling == '.')
            spelling++;
        if (!*spelling || kind != SPELLING_BARE || has_all_scopes)
            return false;
    }
    return true;
}

#endif
