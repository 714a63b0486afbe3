#include "config.h"

#include <inttypes.h>
#include <string.h>

#include "formats/export.h"
#include "formats/flame_graph.h"

/* The format has no escapes. Semicolons part frames, line breaks part stacks, and flamegraph.pl
 * reads a number after a space as a count, even at the end of a name such as "phase 2". */
static char *spell_name(const char *name)
{
    char *spelled = export_make_line(name);
    g_strstrip(g_strdelimit(spelled, ";", ':'));
    char *space = strrchr(spelled, ' ');
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0')
        *space = '_';
    if (*spelled)
        return spelled;
    g_free(spelled);
    return g_strdup("???");
}

bool folded_write(const Export *export, FILE *stream, GError **error)
{
    (void)error;
    g_autoptr(FlameGraph) graph =
        flame_graph_new(export->profile, export->baseline, spell_name, export->type_frames);
    g_autoptr(GArray) rows =
        merged_tree_list(graph->tree, export_make_query(export, export->event), NULL);

    g_autoptr(GString) stack = g_string_new(NULL);
    g_autofree size_t *length_at_depth = g_new0(size_t, rows->len);
    for (uint32_t i = 1; i < rows->len && !ferror(stream); i++) {
        const MergedRow *row = &g_array_index(rows, MergedRow, i);
        g_string_truncate(stack, length_at_depth[row->depth - 1]);
        if (row->depth > 1)
            g_string_append_c(stack, ';');
        g_string_append(stack, row->pruned ? STACK_PRUNED_NAME : graph->frames.at[row->frame].name);
        length_at_depth[row->depth] = stack->len;

        if (row->own[STACK_AFTER] == 0 && row->own[STACK_BEFORE] == 0)
            continue;
        fwrite(stack->str, 1, stack->len, stream);
        if (export->baseline)
            fprintf(stream, " %" PRIu64, row->own[STACK_BEFORE]);
        fprintf(stream, " %" PRIu64 "\n", row->own[STACK_AFTER]);
    }
    return true;
}
