#include "config.h"

#include "cli/unfollowed.h"

#include <string.h>

#include "cli/terminal.h"

enum { MOST_NAMES = 8 };

static int compare_texts(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    return strcmp(left, right);
}

GTree *unfollowed_new(void)
{
    return g_tree_new_full(compare_texts, NULL, g_free, (GDestroyNotify)g_tree_unref);
}

void unfollowed_add(GTree *causes, const char *program, const char *cause)
{
    GTree *programs = g_tree_lookup(causes, cause);
    if (!programs) {
        programs = g_tree_new_full(compare_texts, NULL, g_free, NULL);
        g_tree_insert(causes, g_strdup(cause), programs);
    }
    g_tree_insert(programs, terminal_clean(program), NULL);
}

static gboolean add_note(void *cause, void *programs, void *notes)
{
    int count = 0;
    for (GTreeNode *node = g_tree_node_first(programs); node && count < MOST_NAMES;
         node = g_tree_node_next(node))
        g_string_append_printf(notes, "%s %s",
                               count++ ? "," : "Not profiled:", (char *)g_tree_node_key(node));
    if (count < g_tree_nnodes(programs))
        g_string_append_printf(notes, " and %d more", g_tree_nnodes(programs) - count);
    g_string_append_printf(notes, ". %s\n", (char *)cause);
    return FALSE;
}

char *unfollowed_take_notes(GTree *causes)
{
    GString *notes = g_string_new(NULL);
    g_tree_foreach(causes, add_note, notes);
    g_tree_remove_all(causes);
    return g_string_free(notes, FALSE);
}
