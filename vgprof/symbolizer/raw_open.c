#include "symbolizer/raw_open.h"

#include <string.h>

#include "profile/profile.h"

static bool use_function(RawRecord *raw, uint32_t function)
{
    if (!function || function >= raw->functions.count)
        return false;
    raw->functions.at[function].is_used = true;
    return true;
}

static bool check_code(RawRecord *raw)
{
    for (uint32_t id = 1; id < raw->functions.count; id++) {
        const RecordFunction *function = raw->functions.at[id].record;
        if (function->object >= raw->objects.count || function->kind > RECORD_REGION)
            return false;
    }
    RawCursor sites = {.array = &raw->sites};
    for (const RecordSite *site; (site = raw_next(&sites));)
        if (site->object >= raw->objects.count)
            return false;
    RawCursor stretches = {.array = &raw->stretches};
    for (const RecordStretch *stretch; (stretch = raw_next(&stretches));)
        if (stretch->object >= raw->objects.count || !stretch->instructions ||
            stretch->instructions > RECORD_STRETCH_LIMIT)
            return false;
    RawCursor jumps = {.array = &raw->jumps};
    for (const RecordJump *jump; (jump = raw_next(&jumps));)
        if (!use_function(raw, jump->function))
            return false;
    return true;
}

/* The kinds of a segment's nodes so far, by number. */
typedef struct {
    uint8_t *of;
    uint32_t count;
} NodeKinds;

static bool has_kind(const NodeKinds *kinds, uint32_t node, RecordNodeKind kind)
{
    return node && node <= kinds->count && kinds->of[node] == kind;
}

static bool is_frame(const NodeKinds *kinds, uint32_t node)
{
    return has_kind(kinds, node, RECORD_CALL) || has_kind(kinds, node, RECORD_MEMBER);
}

static bool check_node(RawRecord *raw, const NodeKinds *kinds, const RecordNode *node)
{
    if (node->kind == RECORD_ROOT)
        return node->site && node->site < raw->threads.count;
    if (node->site > raw->sites.count)
        return false;
    if (node->kind == RECORD_CALL && has_kind(kinds, node->parent, RECORD_ROOT))
        return use_function(raw, node->function);
    if (node->kind == RECORD_CALL || node->kind == RECORD_MEMBER)
        return is_frame(kinds, node->parent) && use_function(raw, node->function);
    return node->kind == RECORD_RECURSION && is_frame(kinds, node->parent) &&
           is_frame(kinds, node->function);
}

/* Adds to the sum of all the record's costs. If that fits, so does the sum of any event. */
static bool add_cost(RawRecord *raw, uint64_t cost)
{
    return g_uint64_checked_add(&raw->cost_sum, raw->cost_sum, cost);
}

static bool add_tally_costs(RawRecord *raw, const RecordTally *tally)
{
    const uint64_t costs[] = {
        tally->ended.blocks,     tally->ended.bytes,    tally->allocated.blocks,
        tally->allocated.bytes,  tally->at_peak.blocks, tally->at_peak.bytes,
        tally->temporary_blocks, tally->bytes_read,     tally->bytes_written,
    };
    for (size_t index = 0; index < G_N_ELEMENTS(costs); index++)
        if (!add_cost(raw, costs[index]))
            return false;
    return true;
}

static bool check_heap(RawRecord *raw, const RawSegment *segment, const NodeKinds *kinds)
{
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    for (uint32_t id = 1; id < origins.count; id++) {
        const RecordOrigin *origin = table_row(&origins, id);
        if (!is_frame(kinds, origin->node) || origin->type_name >= raw->type_names.count ||
            origin->heap >= RECORD_HEAP_COUNT)
            return false;
    }
    RawCursor tallies = {.array = &segment->tallies};
    for (const RecordTally *tally; (tally = raw_next(&tallies));)
        if (!table_find(&origins, &tally->origin) || tally->type_name >= raw->type_names.count ||
            (tally->freeing_node && !is_frame(kinds, tally->freeing_node)) ||
            !add_tally_costs(raw, tally))
            return false;
    RawCursor changes = {.array = &segment->level_changes};
    for (const RecordLevelChange *change; (change = raw_next(&changes));)
        if (!change->tally || change->tally > segment->tallies.count)
            return false;
    return true;
}

static bool check_mappings(RawRecord *raw, const RawSegment *segment, const NodeKinds *kinds)
{
    RawCursor mappers = {.array = &segment->mappers};
    for (const RecordMapper *mapper; (mapper = raw_next(&mappers));)
        if (!is_frame(kinds, mapper->node) || !add_cost(raw, mapper->bytes) ||
            !add_cost(raw, mapper->peak_bytes))
            return false;
    RawCursor depths = {.array = &segment->depths};
    for (const RecordDepth *depth; (depth = raw_next(&depths));)
        if (!is_frame(kinds, depth->node) || !add_cost(raw, depth->bytes))
            return false;
    return true;
}

static bool is_event(const char *name, bool is_of_code)
{
    const ProfileEvent *known = event_find(name);
    return event_is_name(name) && (!known || (known->charge == PROFILE_TO_CODE) == is_of_code);
}

static bool check_columns(const RawRecord *raw)
{
    if (raw->code_events.count + raw->heap_events.count - 2 >
        PROFILE_EVENT_LIMIT - PROFILE_STANDARD_EVENTS)
        return false;
    for (uint32_t code = 1; code < raw->code_events.count; code++) {
        if (!is_event(raw->code_events.at[code], true))
            return false;
        for (uint32_t heap = 1; heap < raw->heap_events.count; heap++)
            if (strcmp(raw->code_events.at[code], raw->heap_events.at[heap]) == 0)
                return false;
    }
    for (uint32_t heap = 1; heap < raw->heap_events.count; heap++)
        if (!is_event(raw->heap_events.at[heap], false))
            return false;
    return true;
}

static bool refers_within(const RecordCost *cost, const RawArray *entries, const Table *columns)
{
    return cost->entry && cost->entry <= entries->count && cost->column &&
           cost->column < columns->count;
}

static bool check_stretch_costs(const RawRecord *raw)
{
    RawCursor costs = {.array = &raw->stretch_costs};
    for (const RecordCost *cost; (cost = raw_next(&costs));) {
        if (!refers_within(cost, &raw->stretches, &raw->code_events.any))
            return false;
        const RecordStretch *stretch = raw_entry(&raw->stretches, cost->entry);
        if (cost->instruction >= stretch->instructions)
            return false;
    }
    return true;
}

static bool check_count(RawRecord *raw, const NodeKinds *kinds, const RecordCount *count)
{
    if (!(count->node ? is_frame(kinds, count->node) : use_function(raw, count->function)) ||
        count->stretch > raw->stretches.count || count->column >= raw->code_events.count)
        return false;
    return !count->stretch || !count->instruction ||
           count->instruction <
               ((const RecordStretch *)raw_entry(&raw->stretches, count->stretch))->instructions;
}

static bool check_counts(RawRecord *raw, const RawSegment *segment, const NodeKinds *kinds)
{
    uint32_t previous = 0;
    RawCursor counts = {.array = &segment->counts};
    for (const RecordCount *count; (count = raw_next(&counts)); previous = count->node) {
        if (count->node < previous || !check_count(raw, kinds, count))
            return false;
        raw->stretch_runs[count->stretch] += count->column ? 0 : count->count;
    }
    return true;
}

static bool check_segment_costs(RawRecord *raw, const RawSegment *segment, const NodeKinds *kinds)
{
    uint32_t previous = 0;
    RawCursor of_nodes = {.array = &segment->node_costs};
    for (const RecordCost *cost; (cost = raw_next(&of_nodes)); previous = cost->entry)
        if (!refers_within(cost, &segment->nodes, &raw->code_events.any) ||
            cost->entry < previous || !is_frame(kinds, cost->entry) || !add_cost(raw, cost->cost))
            return false;
    previous = 0;
    RawCursor of_tallies = {.array = &segment->tally_costs};
    for (const RecordCost *cost; (cost = raw_next(&of_tallies)); previous = cost->entry)
        if (!refers_within(cost, &segment->tallies, &raw->heap_events.any) ||
            cost->entry < previous || !add_cost(raw, cost->cost))
            return false;
    return true;
}

static bool is_variable(const RawRecord *raw, uint32_t id)
{
    const RecordVariable *variable =
        id < raw->variables.count ? raw->variables.at[id].record : NULL;
    return variable && variable->object && variable->object < raw->objects.count;
}

static bool check_accesses(RawRecord *raw, const RawSegment *segment, const NodeKinds *kinds)
{
    RawCursor accesses = {.array = &segment->accesses};
    for (const RecordAccess *access; (access = raw_next(&accesses));)
        if (!is_frame(kinds, access->node) || access->object >= raw->objects.count ||
            access->kind >= RECORD_DATA_KINDS || !access->size ||
            access->lowest > access->highest || access->highest > INT64_MAX ||
            (access->flags & RECORD_ACCESS_IS_RUN && !access->step) ||
            (access->kind == RECORD_IN_VARIABLE && !is_variable(raw, access->owner)) ||
            !add_cost(raw, access->count))
            return false;
    return true;
}

static bool check_segment(RawRecord *raw, RawSegment *segment, GError **error)
{
    raw_load_segment(raw, segment);
    g_autofree uint8_t *kind_of = g_malloc(segment->nodes.count + 1);
    NodeKinds kinds = {kind_of, 0};
    RawCursor nodes = {.array = &segment->nodes};
    for (const RecordNode *node; (node = raw_next(&nodes));) {
        if (!check_node(raw, &kinds, node) || !add_cost(raw, node->instructions))
            return profile_refuse(error, "it is damaged at node %u of the call tree", nodes.number);
        kinds.of[++kinds.count] = node->kind;
        segment->has_members |= node->kind == RECORD_MEMBER;
    }
    if (!check_segment_costs(raw, segment, &kinds) || !check_counts(raw, segment, &kinds))
        return profile_refuse(error, "it is damaged in its columns of costs");
    if (!check_mappings(raw, segment, &kinds))
        return profile_refuse(error, "it is damaged in its mappings");
    if (!check_accesses(raw, segment, &kinds))
        return profile_refuse(error, "it is damaged in its accesses to data");
    return check_heap(raw, segment, &kinds) ||
           profile_refuse(error, "it is damaged in its heap blocks");
}

static bool check_block_kinds(const RawRecord *raw)
{
    const RawArray *nodes = &raw->segments.at[raw->segments.count - 1].nodes;
    RawCursor kinds = {.array = &raw->block_kinds};
    for (const RecordBlockKind *kind; (kind = raw_next(&kinds));) {
        if (!kind->origin.node || kind->origin.node > nodes->count ||
            MAX(kind->type_name, kind->origin.type_name) >= raw->type_names.count ||
            kind->origin.heap >= RECORD_HEAP_COUNT)
            return false;
        const RecordNode *node = raw_entry(nodes, kind->origin.node);
        if (node->kind != RECORD_CALL && node->kind != RECORD_MEMBER)
            return false;
    }
    return true;
}

static bool check_holder_tree(RawRecord *raw, const RawHolderTree *tree)
{
    g_autofree uint8_t *depths = g_new0(uint8_t, tree->holders.count + 1);
    RawCursor holders = {.array = &tree->holders};
    for (const RecordHolder *holder; (holder = raw_next(&holders));) {
        if (holder->parent >= holders.number || depths[holder->parent] == HOLDERS_DEPTH_LIMIT ||
            !holder->what ||
            holder->what > (holder->parent ? raw->block_kinds.count : raw->roots.count - 1) ||
            !add_cost(raw, holder->own.bytes) || !add_cost(raw, holder->own.blocks))
            return false;
        depths[holders.number] = holder->parent ? depths[holder->parent] + 1 : 0;
    }
    return tree->record->moment < HOLDERS_MOMENTS && tree->record->kind < HOLDERS_TREE_KINDS;
}

static bool check_holders(RawRecord *raw)
{
    for (uint32_t id = 1; id < raw->roots.count; id++) {
        const RecordRoot *root = raw->roots.at[id].record;
        if (root->kind == ROOT_NONE || root->kind >= ROOT_KINDS ||
            root->object >= raw->objects.count || root->site > raw->sites.count ||
            (root->function && !use_function(raw, root->function)))
            return false;
        for (int i = 0; i < RECORD_ROOT_CALLERS; i++)
            if (root->caller_sites[i] > raw->sites.count ||
                (root->caller_functions[i] && !use_function(raw, root->caller_functions[i])))
                return false;
    }
    for (uint32_t id = 1; id < raw->holder_trees.count; id++)
        if (!check_holder_tree(raw, &raw->holder_trees.at[id]))
            return false;
    return check_block_kinds(raw);
}

static bool check_references(RawRecord *raw, GError **error)
{
    if (!raw->process)
        return profile_refuse(error, "it is damaged: it names no process");
    if (!check_code(raw))
        return profile_refuse(error, "it is damaged in its description of the code");
    if (!check_columns(raw) || !check_stretch_costs(raw))
        return profile_refuse(error, "it is damaged in its columns of costs");
    raw->stretch_runs = g_new0(uint64_t, raw->stretches.count + 1);
    for (uint32_t id = 1; id < raw->segments.count; id++)
        if (!check_segment(raw, &raw->segments.at[id], error))
            return false;
    return check_holders(raw) || profile_refuse(error, "it is damaged in its holders of blocks");
}

static RawRecord *open_checked(GMappedFile *file, const char *bytes, size_t size, GError **error)
{
    g_autoptr(RawRecord) raw = raw_lay_out(file, bytes, size, error);
    return raw && check_references(raw, error) ? g_steal_pointer(&raw) : NULL;
}

RawRecord *raw_parse(const char *bytes, size_t size, GError **error)
{
    return open_checked(NULL, bytes, size, error);
}

RawRecord *raw_open(const char *path, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    return open_checked(file, g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                        error);
}
