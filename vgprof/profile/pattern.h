/* Finding the functions, objects, types, threads or processes that a user names.
 *
 * A pattern is a whole name, with the wildcards of record/wildcard.h. Everywhere, it names a
 * function by one of the spellings of pattern_spell_function.
 *
 * In a profile all names are known beforehand, so there a pattern can be shorter, and one that is
 * some name as it stands, such as "operator*", has no wildcards. The names of each thing are:
 *
 *     function  its spellings; as reports show it; its bare name, less any of its outer scopes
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

/* A function's demangled name in full; with template arguments but no parameters, if it has any;
 * and last its bare name, with neither. Free with g_strfreev. */
char **pattern_spell_function(const char *name);

/* Whether the pattern matches one of those spellings. */
bool pattern_matches_function(const char *pattern, const char *name);

/* One more than the last id of that subject. */
uint32_t pattern_count_ids(const Profile *profile, PatternSubject subject);

/* For each id, whether it matches; NULL if none does. Type 0 is "(untyped)". Free with g_free. */
bool *pattern_select(const Profile *profile, PatternSubject subject, const char *pattern);

/* The names that a pattern is tried on. Free with g_strfreev. */
char **pattern_list_names(const Profile *profile, PatternSubject subject);

#endif
