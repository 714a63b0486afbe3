#include "config.h"

#include "formats/flame_graph.h"

#include "profile/diff.h"

static uint32_t intern_frame(FlameGraph *graph, StackSpelling *spell, StackFrame frame)
{
    g_autofree char *spelled = spell(frame.name);
    frame.name = g_string_chunk_insert_const(graph->names, spelled);
    const uint32_t known = table_find(&graph->frames.any, &frame);
    return known ? known : table_append(&graph->frames.any, &frame);
}

/* The frame of each function. `became` and `frames_after` are NULL but for STACK_BEFORE. */
static uint32_t *frame_functions(FlameGraph *graph, StackSpelling *spell, const Profile *profile,
                                 const uint32_t *became, const uint32_t *frames_after)
{
    g_auto(GStrv) names = profile_unique_names(profile);
    uint32_t *frames = g_new0(uint32_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        if (became && became[id])
            frames[id] = frames_after[became[id]];
        else
            frames[id] =
                intern_frame(graph, spell, (StackFrame){names[id], profile, .function = id});
    }
    return frames;
}

/* The frame of the type of each heap row. */
static uint32_t *frame_types(FlameGraph *graph, StackSpelling *spell, const Profile *profile)
{
    g_autofree uint32_t *frames = g_new0(uint32_t, profile->types.count);
    for (uint32_t id = 1; id < profile->types.count; id++) {
        g_autofree char *name = g_strconcat("[type] ", profile->types.at[id], NULL);
        frames[id] = intern_frame(graph, spell, (StackFrame){name, profile, .type = id});
    }
    uint32_t *of_row = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        of_row[id] = frames[profile->heap.at[id].type];
    return of_row;
}

FlameGraph *flame_graph_new(const Profile *after, const Profile *before, StackSpelling *spell,
                            bool type_frames)
{
    FlameGraph *graph = g_new0(FlameGraph, 1);
    TABLE_INIT(graph->frames, sizeof(const char *));
    graph->names = g_string_chunk_new(1 << 16);

    g_autofree uint32_t *functions = frame_functions(graph, spell, after, NULL, NULL);
    g_autofree uint32_t *types = type_frames ? frame_types(graph, spell, after) : NULL;
    g_autofree uint32_t *became = before ? diff_match_functions(before, after) : NULL;
    g_autofree uint32_t *functions_before =
        before ? frame_functions(graph, spell, before, became, functions) : NULL;
    g_autofree uint32_t *types_before =
        before && type_frames ? frame_types(graph, spell, before) : NULL;
    const MergedSide sides[MERGED_SIDES] = {
        [STACK_AFTER] = {after, functions, .heap_frames = types},
        [STACK_BEFORE] = {before, functions_before, .heap_frames = types_before},
    };
    graph->tree = merged_tree_new(sides, graph->frames.count, MERGED_TOP_DOWN);
    return graph;
}

void flame_graph_free(FlameGraph *graph)
{
    merged_tree_free(graph->tree);
    table_clear(&graph->frames.any);
    g_string_chunk_free(graph->names);
    g_free(graph);
}
