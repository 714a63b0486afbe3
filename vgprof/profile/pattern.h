/* Finding the functions, objects, types, threads or processes that a user names.
 *
 * A function is named by the rule of record/function_pattern.h. A profile also has the names that
 * tell namesakes apart, such as "scan [lexer.c]" or "scan #2".
 *
 * For the rest, a pattern is a whole name with the wildcards of record/wildcard.h. One that is some
 * name as it stands, such as "char*", has no wildcards. The names of each thing are:
 *
 *     object    its path, or any end of it that follows a slash
 *     type      in full; as reports show it
 *     thread    its number; its name
 *     process   its pid; its command line; its program, named as an object is */
#ifndef VGPROF_PROFILE_PATTERN_H
#define VGPROF_PROFILE_PATTERN_H

#include "profile/profile.h"

typedef enum {
    PATTERN_FUNCTION,
    PATTERN_OBJECT,
    PATTERN_TYPE,
    PATTERN_THREAD,
    PATTERN_PROCESS,
    PATTERN_FILE, /* a source file, named as an object is */
    PATTERN_SUBJECTS,
} PatternSubject;

/* "function" and so on. */
extern const char *const pattern_subject_names[PATTERN_SUBJECTS];

/* The spellings of a demangled name, each after its SpellingKind. The first is the name in full.
 * Free with g_strfreev. */
char **pattern_spell_function(const char *name);

/* Whether the pattern matches one of those spellings. */
bool pattern_matches_function(const char *pattern, const char *name);

/* One more than the last id of that subject. */
uint32_t pattern_count_ids(const Profile *profile, PatternSubject subject);

/* For each id, whether it matches; NULL if none does. Type 0 is "(untyped)". Free with g_free. */
bool *pattern_select(const Profile *profile, PatternSubject subject, const char *pattern);

/* The names that a mistyped pattern may have meant. Free with g_strfreev. */
char **pattern_list_names(const Profile *profile, PatternSubject subject);

#endif
