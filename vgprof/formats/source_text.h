/* The source files that a profile names, as they are on this machine. */
#ifndef VGPROF_FORMATS_SOURCE_TEXT_H
#define VGPROF_FORMATS_SOURCE_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <time.h>

typedef struct {
    /* A moved file is looked for under each of these, by ever shorter ends of its path. Or NULL. */
    char *const *directories;
    time_t written; /* when the profile was */
} SourceSearch;

/* A search for the sources of the profile at that path. `directories` must outlive it. */
SourceSearch source_search_make(char *const *directories, const char *profile_path);

typedef struct {
    char **lines;  /* none if the file could not be read */
    char *problem; /* a sentence on why the lines are missing or may be wrong; or NULL */
} SourceText;

SourceText source_text_read(const SourceSearch *search, const char *path);
void source_text_clear(SourceText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceText, source_text_clear)

/* The line with spaces for its tabs, and none at its end. Free with g_free. */
char *source_text_expand_tabs(const char *line);

#endif
