#include "config.h"

#include "formats/html_graphs.h"

#include "formats/members.h"

/* For each event, and for all together. They keep the page small enough to attach to a review. */
enum { STACK_LIMIT = 20000, TOTAL_STACK_LIMIT = 12 * STACK_LIMIT };

/* The frames of the tree are the rows, and after them these. */
typedef TABLE(HtmlBlocks) Leaves;

static MergedTree *make_tree(const HtmlLens *lens, Leaves *leaves)
{
    MergedSide sides[MERGED_SIDES] = {0};
    uint32_t *frames[STACK_SIDES] = {NULL};
    for (StackSide index = 0; index < lens->side_count; index++) {
        const HtmlSide *side = &lens->sides[index];
        frames[index] = g_new0(uint32_t, side->profile->heap.count);
        for (uint32_t id = 1; id < side->profile->heap.count; id++)
            frames[index][id] = lens->rows.count + table_intern(&leaves->any, &side->blocks[id]);
        sides[index] =
            (MergedSide){side->profile, side->function_rows, .heap_frames = frames[index]};
    }
    MergedTree *tree = merged_tree_new(sides, lens->rows.count + leaves->count, MERGED_TOP_DOWN);
    g_free(frames[STACK_AFTER]);
    g_free(frames[STACK_BEFORE]);
    return tree;
}

typedef struct {
    HtmlLens *lens;
    const Leaves *leaves;
    GString *boxes;
} Packing;

static void pack_box(void *data, const MergedRow *box)
{
    const Packing *packing = data;
    HtmlLens *lens = packing->lens;
    const HtmlBlocks rows = box->frame < lens->rows.count
                                ? (HtmlBlocks){.type = box->frame}
                                : packing->leaves->at[box->frame - lens->rows.count];
    lens->rows.at[rows.type].is_kept = lens->rows.at[rows.site].is_kept = true;
    html_pack_number(packing->boxes, box->depth);
    html_pack_number(packing->boxes, rows.type);
    html_pack_number(packing->boxes, box->pruned ? box->pruned : rows.site);
    for (StackSide side = 0; side < lens->side_count; side++)
        html_pack_number(packing->boxes, box->inclusive[side]);
}

json_object *html_describe_graphs(HtmlLens *lens, double share)
{
    Leaves leaves;
    TABLE_INIT(leaves, offsetof(HtmlBlocks, caller));
    g_autoptr(MergedTree) tree = make_tree(lens, &leaves);
    const Profile *profile = lens->sides[STACK_AFTER].profile;
    json_object *graphs = json_object_new_array();
    for (uint32_t i = 0; i < lens->events->count; i++) {
        const char *name = profile->events[lens->events->ids[STACK_AFTER][i]].name;
        const MergedQuery query = {.event = name,
                                   .share = share,
                                   .row_limit =
                                       MIN(STACK_LIMIT, TOTAL_STACK_LIMIT / lens->events->count)};
        g_autoptr(GString) boxes = g_string_new(NULL);
        json_object *graph = members_append_object(graphs);
        members_put_number(
            graph, "threshold",
            merged_tree_walk(tree, query, pack_box, &(Packing){lens, &leaves, boxes}));
        members_put_text(graph, "boxes", boxes->str);
    }
    table_clear(&leaves.any);
    return graphs;
}
