#include "config.h"

#include "symbolizer/raw.h"

#include <string.h>

#include "profile/profile.h"

/* ---- Chunks ---- */

/* To read a page is to map its neighbours too, up to 2 MB of them. */
void raw_release_trace(const RawRecord *raw, uint32_t id)
{
    enum { STEP = 16, LOOK_BACK = 32 };
    const RawTraceBlock *block = &raw->trace.at[id];
    const uint8_t *start = raw->trace.at[id > STEP + LOOK_BACK ? id - STEP - LOOK_BACK : 1].bytes;
    if (raw->file && id % STEP == 0)
        raw_release_bytes(start, block->bytes + block->size - start);
}

static bool add_trace_block(RawRecord *raw, const void *bytes, size_t size)
{
    const RecordTrace *head = bytes;
    if (size < sizeof *head || (size - sizeof *head) / sizeof(uint16_t) < head->heap_event_count)
        return false;
    const uint8_t *events = (const uint8_t *)&head->heap_events[head->heap_event_count];
    const RawTraceBlock block = {events, (const uint8_t *)bytes + size - events,
                                 raw->segments.count, head};
    raw_release_trace(raw, table_append(&raw->trace.any, &block));
    return true;
}

static bool add_entries(const RawRecord *raw, RawArray *array, size_t entry_size, const char *bytes,
                        size_t size)
{
    return raw_array_add(array, entry_size, bytes, size, raw->file != NULL);
}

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
        return segment && raw_nodes_add(&segment->packed_nodes, bytes, size, raw->file != NULL);
    case RECORD_ORIGINS:
        return segment && add_entries(raw, &segment->origins, sizeof(RecordOrigin), bytes, size);
    case RECORD_TALLIES:
        return segment && add_entries(raw, &segment->tallies, sizeof(RecordTally), bytes, size);
    case RECORD_NODE_COSTS:
        return segment && add_entries(raw, &segment->node_costs, sizeof(RecordCost), bytes, size);
    case RECORD_TALLY_COSTS:
        return segment && add_entries(raw, &segment->tally_costs, sizeof(RecordCost), bytes, size);
    case RECORD_TRACE:
        return add_trace_block(raw, bytes, size);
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

/* ---- The whole ---- */

static void make_room_for_nodes(RawRecord *raw)
{
    uint32_t most = 0;
    for (uint32_t id = 1; id < raw->segments.count; id++)
        most = MAX(most, raw->segments.at[id].packed_nodes.count);
    raw->node_buffer = raw_nodes_new_buffer(most);
    for (RawSegment *each = raw->segments.at + 1; each < raw->segments.at + raw->segments.count;
         each++)
        each->nodes = raw_nodes_make_array(raw->node_buffer, &each->packed_nodes);
}

void raw_load_segment(const RawRecord *raw, const RawSegment *segment)
{
    raw_nodes_unpack(raw->node_buffer, &segment->packed_nodes);
}

void raw_unload_segment(const RawRecord *raw)
{
    raw_nodes_release(raw->node_buffer);
}

RawRecord *raw_lay_out(GMappedFile *file, const char *bytes, size_t size, GError **error)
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
    if (!add_chunks(raw, bytes, size, error))
        return NULL;
    make_room_for_nodes(raw);
    return g_steal_pointer(&raw);
}

void raw_free(RawRecord *raw)
{
    for (uint32_t id = 1; id < raw->segments.count; id++) {
        raw_nodes_clear(&raw->segments.at[id].packed_nodes);
        raw_array_clear(&raw->segments.at[id].nodes);
        raw_array_clear(&raw->segments.at[id].origins);
        raw_array_clear(&raw->segments.at[id].tallies);
        raw_array_clear(&raw->segments.at[id].level_changes);
        raw_array_clear(&raw->segments.at[id].mappers);
        raw_array_clear(&raw->segments.at[id].depths);
        raw_array_clear(&raw->segments.at[id].node_costs);
        raw_array_clear(&raw->segments.at[id].counts);
        raw_array_clear(&raw->segments.at[id].tally_costs);
        raw_array_clear(&raw->segments.at[id].accesses);
    }
    for (uint32_t id = 1; id < raw->holder_trees.count; id++)
        raw_array_clear(&raw->holder_trees.at[id].holders);
    table_clear(&raw->holder_trees.any);
    table_clear(&raw->variables.any);
    table_clear(&raw->roots.any);
    raw_array_clear(&raw->block_kinds);
    raw_array_clear(&raw->sites);
    raw_array_clear(&raw->stretches);
    g_free(raw->stretch_runs);
    raw_array_clear(&raw->stretch_costs);
    raw_array_clear(&raw->jumps);
    raw_array_clear(&raw->timeline);
    Table *tables[] = {&raw->arguments.any,   &raw->alloc_fns.any,  &raw->notes.any,
                       &raw->objects.any,     &raw->functions.any,  &raw->threads.any,
                       &raw->type_names.any,  &raw->segments.any,   &raw->trace.any,
                       &raw->code_events.any, &raw->heap_events.any};
    for (size_t index = 0; index < G_N_ELEMENTS(tables); index++)
        table_clear(tables[index]);
    g_clear_pointer(&raw->node_buffer, raw_nodes_free_buffer);
    g_clear_pointer(&raw->file, g_mapped_file_unref);
    g_free(raw);
}

void raw_index_origins(const RawSegment *segment, Table *origins)
{
    table_init(origins, sizeof(RecordOrigin), sizeof(uint32_t));
    RawCursor cursor = {.array = &segment->origins};
    for (const RecordOrigin *origin; (origin = raw_next(&cursor));)
        table_append(origins, origin);
}
