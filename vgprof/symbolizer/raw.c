#include "config.h"

#include "symbolizer/raw.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "profile/profile.h"

/* ---- Arrays ---- */

typedef struct {
    const char *start;
    uint32_t before; /* how many entries the earlier spans have */
    uint32_t count;
} Span;

/* Long chunks are cut up, so that a cursor keeps little of the file in memory. */
enum { SPAN_LIMIT = 1 << 15, ENTRY_LIMIT = 1 << 30 };

static bool add_entries(const RawRecord *raw, RawArray *array, size_t entry_size, const char *bytes,
                        size_t size)
{
    if (size % entry_size || size / entry_size > ENTRY_LIMIT - array->count)
        return false;
    if (!array->spans)
        *array = (RawArray){g_array_new(FALSE, FALSE, sizeof(Span)), 0, entry_size, raw->file};
    for (size_t left = size / entry_size; left;) {
        const Span span = {bytes, array->count, MIN(left, SPAN_LIMIT)};
        g_array_append_val(array->spans, span);
        array->count += span.count;
        bytes += span.count * entry_size;
        left -= span.count;
    }
    return true;
}

static void clear_array(RawArray *array)
{
    g_clear_pointer(&array->spans, g_array_unref);
}

const void *raw_entry(const RawArray *array, uint32_t number)
{
    const Span *spans = &g_array_index(array->spans, Span, 0);
    uint32_t low = 0;
    for (uint32_t high = array->spans->len; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(spans[middle].before < number ? &low : &high) = middle;
    }
    return spans[low].start + (size_t)(number - 1 - spans[low].before) * array->entry_size;
}

static void release(const void *start, size_t size)
{
    const size_t into_page = (uintptr_t)start % getpagesize();
    madvise((char *)start - into_page, into_page + size, MADV_DONTNEED);
}

static void release_span(const RawArray *array, const Span *span)
{
    if (array->is_mapped)
        release(span->start, (size_t)span->count * array->entry_size);
}

/* To read a page is to map its neighbours too, up to 2 MB of them. */
void raw_release_trace(const RawRecord *raw, uint32_t id)
{
    enum { STEP = 16, LOOK_BACK = 32 };
    const RawTraceBlock *block = &raw->trace.at[id];
    const uint8_t *start = raw->trace.at[id > STEP + LOOK_BACK ? id - STEP - LOOK_BACK : 1].bytes;
    if (raw->file && id % STEP == 0)
        release(start, block->bytes + block->size - start);
}

void raw_release(const RawArray *array)
{
    for (guint span = 0; array->spans && span < array->spans->len; span++)
        release_span(array, &g_array_index(array->spans, Span, span));
}

const void *raw_next(RawCursor *cursor)
{
    const RawArray *array = cursor->array;
    if (cursor->next == cursor->end) {
        if (cursor->span)
            release_span(array, &g_array_index(array->spans, Span, cursor->span - 1));
        if (cursor->number == array->count)
            return NULL;
        const Span *span = &g_array_index(array->spans, Span, cursor->span++);
        cursor->next = span->start;
        cursor->end = span->start + (size_t)span->count * array->entry_size;
    }
    cursor->number++;
    cursor->next += array->entry_size;
    return cursor->next - array->entry_size;
}

/* ---- Chunks ---- */

/* Finds the `count` texts that follow `fixed` bytes in a chunk. */
static bool find_texts(const char *bytes, size_t size, size_t fixed, const char **texts, int count)
{
    for (int index = 0; index < count; index++) {
        if (fixed >= size || !memchr(bytes + fixed, 0, size - fixed))
            return false;
        texts[index] = bytes + fixed;
        fixed += strlen(texts[index]) + 1;
    }
    return true;
}

static bool add_text(Table *table, const char *bytes, size_t size)
{
    const char *text;
    return find_texts(bytes, size, 0, &text, 1) && table_append(table, (const void *)&text);
}

static bool add_chunk(RawRecord *raw, RecordKind kind, const void *bytes, size_t size)
{
    RawSegment *segment =
        raw->segments.count > 1 ? &raw->segments.at[raw->segments.count - 1] : NULL;
    const char *texts[2];
    switch (kind) {
    case RECORD_PROCESS:
        raw->process = bytes;
        return size == sizeof(RecordProcess);
    case RECORD_OUTPUT:
        return find_texts(bytes, size, 0, &raw->output, 1);
    case RECORD_TRIGGER:
        return find_texts(bytes, size, 0, &raw->trigger, 1);
    case RECORD_ARGUMENT:
        return add_text(&raw->arguments.any, bytes, size);
    case RECORD_ALLOC_FN:
        return add_text(&raw->alloc_fns.any, bytes, size);
    case RECORD_NOTE:
        return add_text(&raw->notes.any, bytes, size);
    case RECORD_CODE_EVENT:
        return add_text(&raw->code_events.any, bytes, size);
    case RECORD_HEAP_EVENT:
        return add_text(&raw->heap_events.any, bytes, size);
    case RECORD_OBJECT:
        return find_texts(bytes, size, sizeof(RecordObject), texts, 2) &&
               table_append(&raw->objects.any, &(RawObject){bytes, texts[0], texts[1]});
    case RECORD_FUNCTION:
        return find_texts(bytes, size, sizeof(RecordFunction), texts, 1) &&
               table_append(&raw->functions.any, &(RawFunction){bytes, texts[0], false});
    case RECORD_THREAD:
        return find_texts(bytes, size, sizeof(RecordThread), texts, 1) &&
               table_append(&raw->threads.any, &(RawThread){bytes, texts[0]});
    case RECORD_TYPE_NAME:
        return find_texts(bytes, size, sizeof(RecordTypeName), texts, 1) &&
               table_append(&raw->type_names.any, &(RawTypeName){bytes, texts[0]});
    case RECORD_SITES:
        return add_entries(raw, &raw->sites, sizeof(RecordSite), bytes, size);
    case RECORD_STRETCHES:
        return add_entries(raw, &raw->stretches, sizeof(RecordStretch), bytes, size);
    case RECORD_STRETCH_COSTS:
        return add_entries(raw, &raw->stretch_costs, sizeof(RecordCost), bytes, size);
    case RECORD_JUMPS:
        return add_entries(raw, &raw->jumps, sizeof(RecordJump), bytes, size);
    case RECORD_CACHES:
        raw->caches = bytes;
        return size == sizeof(RecordCache[RECORD_CACHE_LEVELS]);
    case RECORD_COUNTS:
        return segment && add_entries(raw, &segment->counts, sizeof(RecordCount), bytes, size);
    case RECORD_TIMELINE:
        return add_entries(raw, &raw->timeline, sizeof(RecordSample), bytes, size);
    case RECORD_LEVEL_CHANGES:
        return segment &&
               add_entries(raw, &segment->level_changes, sizeof(RecordLevelChange), bytes, size);
    case RECORD_FOOTPRINT:
        raw->footprint = bytes;
        return segment && size == sizeof(RecordFootprint);
    case RECORD_BOEHM_COLLECTIONS:
        return size == sizeof(uint64_t) && memcpy(&raw->boehm_collections, bytes, size);
    case RECORD_MAPPERS:
        return segment && add_entries(raw, &segment->mappers, sizeof(RecordMapper), bytes, size);
    case RECORD_DEPTHS:
        return segment && add_entries(raw, &segment->depths, sizeof(RecordDepth), bytes, size);
    case RECORD_SEGMENT:
        return table_append(&raw->segments.any, &(RawSegment){0});
    case RECORD_NODES:
        return segment && add_entries(raw, &segment->nodes, sizeof(RecordNode), bytes, size);
    case RECORD_ORIGINS:
        return segment && add_entries(raw, &segment->origins, sizeof(RecordOrigin), bytes, size);
    case RECORD_TALLIES:
        return segment && add_entries(raw, &segment->tallies, sizeof(RecordTally), bytes, size);
    case RECORD_NODE_COSTS:
        return segment && add_entries(raw, &segment->node_costs, sizeof(RecordCost), bytes, size);
    case RECORD_TALLY_COSTS:
        return segment && add_entries(raw, &segment->tally_costs, sizeof(RecordCost), bytes, size);
    case RECORD_TRACE_CALLS:
    case RECORD_TRACE_MIXED:
        raw_release_trace(
            raw, table_append(&raw->trace.any, &(RawTraceBlock){bytes, size, raw->segments.count,
                                                                kind == RECORD_TRACE_MIXED}));
        return true;
    case RECORD_BLOCK_KINDS:
        return add_entries(raw, &raw->block_kinds, sizeof(RecordBlockKind), bytes, size);
    case RECORD_HOLDER_ROOT:
        return find_texts(bytes, size, sizeof(RecordRoot), texts, 1) &&
               table_append(&raw->roots.any, &(RawRoot){bytes, texts[0]});
    case RECORD_HOLDER_TREE:
        return size == sizeof(RecordHolderTree) &&
               table_append(&raw->holder_trees.any, &(RawHolderTree){.record = bytes});
    case RECORD_HOLDERS:
        return raw->holder_trees.count > 1 &&
               add_entries(raw, &raw->holder_trees.at[raw->holder_trees.count - 1].holders,
                           sizeof(RecordHolder), bytes, size);
    case RECORD_ACCESSES:
        return segment && add_entries(raw, &segment->accesses, sizeof(RecordAccess), bytes, size);
    case RECORD_VARIABLE:
        return find_texts(bytes, size, sizeof(RecordVariable), texts, 1) &&
               table_append(&raw->variables.any, &(RawVariable){bytes, texts[0]});
    case RECORD_END:
        break;
    }
    return false;
}

static bool add_chunks(RawRecord *raw, const char *bytes, size_t size, GError **error)
{
    const RecordHeader *header = (const void *)bytes;
    if (size < sizeof *header || memcmp(header->magic, RECORD_MAGIC, sizeof header->magic) != 0)
        return profile_refuse(error, size ? "it is not a raw record of vgprof" : "it is empty");
    if (header->version != RECORD_VERSION)
        return profile_refuse(error, "it is a raw record of another version of vgprof");

    for (size_t offset = sizeof *header; offset + sizeof(RecordChunk) <= size;) {
        const RecordChunk *chunk = (const void *)(bytes + offset);
        if (chunk->kind == RECORD_END)
            return true;
        if (chunk->size > size - offset - sizeof *chunk)
            break;
        if (!add_chunk(raw, chunk->kind, chunk + 1, chunk->size))
            return profile_refuse(error, "it is damaged at byte %zu", offset);
        offset += sizeof *chunk + chunk->size + -chunk->size % RECORD_ALIGNMENT;
    }
    return profile_refuse(error, "it is cut short, as by a full disk or a killed run");
}

/* ---- References ---- */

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

void raw_index_origins(const RawSegment *segment, Table *origins)
{
    table_init(origins, sizeof(RecordOrigin), sizeof(uint32_t));
    RawCursor cursor = {.array = &segment->origins};
    for (const RecordOrigin *origin; (origin = raw_next(&cursor));)
        table_append(origins, origin);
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
            (access->kind == RECORD_IN_VARIABLE && !is_variable(raw, access->owner)) ||
            !add_cost(raw, access->count))
            return false;
    return true;
}

static bool check_segment(RawRecord *raw, RawSegment *segment, GError **error)
{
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

/* ---- The whole ---- */

static RawRecord *parse(GMappedFile *file, const char *bytes, size_t size, GError **error)
{
    g_autoptr(RawRecord) raw = g_new0(RawRecord, 1);
    raw->file = file;
    raw->trigger = "";
    TABLE_INIT(raw->arguments, 0);
    TABLE_INIT(raw->alloc_fns, 0);
    TABLE_INIT(raw->notes, 0);
    TABLE_INIT(raw->code_events, 0);
    TABLE_INIT(raw->heap_events, 0);
    TABLE_INIT(raw->objects, 0);
    TABLE_INIT(raw->functions, 0);
    TABLE_INIT(raw->threads, 0);
    TABLE_INIT(raw->type_names, 0);
    TABLE_INIT(raw->segments, 0);
    TABLE_INIT(raw->trace, 0);
    TABLE_INIT(raw->variables, 0);
    TABLE_INIT(raw->roots, 0);
    TABLE_INIT(raw->holder_trees, 0);
    if (!add_chunks(raw, bytes, size, error) || !check_references(raw, error))
        return NULL;
    return g_steal_pointer(&raw);
}

RawRecord *raw_parse(const char *bytes, size_t size, GError **error)
{
    return parse(NULL, bytes, size, error);
}

RawRecord *raw_open(const char *path, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    return parse(file, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), error);
}

void raw_free(RawRecord *raw)
{
    for (uint32_t id = 1; id < raw->segments.count; id++) {
        clear_array(&raw->segments.at[id].nodes);
        clear_array(&raw->segments.at[id].origins);
        clear_array(&raw->segments.at[id].tallies);
        clear_array(&raw->segments.at[id].level_changes);
        clear_array(&raw->segments.at[id].mappers);
        clear_array(&raw->segments.at[id].depths);
        clear_array(&raw->segments.at[id].node_costs);
        clear_array(&raw->segments.at[id].counts);
        clear_array(&raw->segments.at[id].tally_costs);
        clear_array(&raw->segments.at[id].accesses);
    }
    for (uint32_t id = 1; id < raw->holder_trees.count; id++)
        clear_array(&raw->holder_trees.at[id].holders);
    table_clear(&raw->holder_trees.any);
    table_clear(&raw->variables.any);
    table_clear(&raw->roots.any);
    clear_array(&raw->block_kinds);
    clear_array(&raw->sites);
    clear_array(&raw->stretches);
    g_free(raw->stretch_runs);
    clear_array(&raw->stretch_costs);
    clear_array(&raw->jumps);
    clear_array(&raw->timeline);
    Table *tables[] = {&raw->arguments.any,   &raw->alloc_fns.any,  &raw->notes.any,
                       &raw->objects.any,     &raw->functions.any,  &raw->threads.any,
                       &raw->type_names.any,  &raw->segments.any,   &raw->trace.any,
                       &raw->code_events.any, &raw->heap_events.any};
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        table_clear(tables[index]);
    g_clear_pointer(&raw->file, g_mapped_file_unref);
    g_free(raw);
}
