/* The programs that a run started but did not profile, gathered into one note for each cause. */
#ifndef VGPROF_CLI_UNFOLLOWED_H
#define VGPROF_CLI_UNFOLLOWED_H

#include <glib.h>

/* From a cause, which is a sentence, to the set of programs. Free with g_tree_unref. */
GTree *unfollowed_new(void);

void unfollowed_add(GTree *causes, const char *program, const char *cause);

/* A line for each cause, which is then forgotten. Free with g_free. */
char *unfollowed_take_notes(GTree *causes);

#endif
