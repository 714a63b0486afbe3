#include "symbolizer/symbolizer.h"

#include "profile/derive.h"
#include "profile/footprint.h"
#include "symbolizer/accesses.h"
#include "symbolizer/boehm.h"
#include "symbolizer/heap.h"
#include "symbolizer/holders.h"
#include "symbolizer/jumps.h"
#include "symbolizer/mappings.h"
#include "symbolizer/slices.h"
#include "symbolizer/tracing.h"
#include "symbolizer/tree.h"
#include "symbolizer/unwatched.h"

G_STATIC_ASSERT((int)RECORD_HEAP_C == PROFILE_HEAP_C && (int)RECORD_HEAP_GC == PROFILE_HEAP_GC &&
                (int)RECORD_HEAP_POOL == PROFILE_HEAP_POOL);

static void add_process(Profile *profile, const RawRecord *raw)
{
    g_autoptr(GString) command = g_string_new("");
    for (uint32_t id = 1; id < raw->arguments.count; id++)
        g_string_append_printf(command, id > 1 ? " %s" : "%s", raw->arguments.at[id]);
    const RecordProcess *record = raw->process;
    const ProfileProcess process = {
        .command = profile_intern_text(profile, command->str),
        .pid = record->pid,
        .parent_pid = record->parent_pid,
        .identity = record->identity,
        .trigger = profile_intern_text(profile, raw->trigger),
        .part = record->part,
        .peak_part = record->part,
        .start_time = record->start_time,
        .end_time = record->end_time,
        .peak_time = record->peak_time,
        .peak_bytes = record->peak_bytes,
    };
    table_append(&profile->processes.any, &process);

    for (uint32_t level = 0; raw->caches && level < RECORD_CACHE_LEVELS; level++) {
        const RecordCache *cache = &raw->caches[level];
        table_append(&profile->caches.any,
                     &(ProfileCache){cache->size, cache->ways, cache->line_size});
    }
    RawCursor samples = {.array = &raw->timeline};
    for (const RecordSample *sample; (sample = raw_next(&samples));)
        table_append(&profile->timeline.any,
                     &(ProfileSample){sample->time, sample->bytes, NAMING_PROCESS, sample->overhead,
                                      sample->stacks});
    for (uint32_t id = 1; id < raw->notes.count; id++)
        profile_add_note(profile, "%s", raw->notes.at[id]);
}

static void add_events(Naming *naming)
{
    Profile *profile = naming->profile;
    const RawRecord *raw = naming->raw;
    const uint32_t flags = raw->process->flags;
    profile->rep_cost =
        flags & RECORD_REP_BY_VECTOR ? PROFILE_REP_BY_VECTOR : PROFILE_REP_BY_ITERATION;
    for (ProfileEventId id = 0; id < PROFILE_STANDARD_EVENTS; id++)
        profile->events[id].is_present = id < PROFILE_RD_B || flags & RECORD_ACCESS;
    for (uint32_t id = 1; id < raw->code_events.count; id++)
        naming->code_events[id] = profile_add_event(
            profile, &(ProfileEvent){.name = raw->code_events.at[id], .charge = PROFILE_TO_CODE});
    for (uint32_t id = 1; id < raw->heap_events.count; id++)
        naming->heap_events[id] =
            profile_add_event(profile, &(ProfileEvent){.name = raw->heap_events.at[id],
                                                       .charge = PROFILE_TO_ALLOCATION});
}

static bool has_blocks(const Profile *profile)
{
    return profile->heap_costs.events & (EVENT_BIT(PROFILE_STANDARD_EVENTS) - 1);
}

static void mark_unknown_events(Profile *profile, uint32_t flags)
{
    const EventSet of_blocks = profile_heap_events(profile) & ~footprint_list_events(profile);
    if (flags & RECORD_GC_DEATHS_UNKNOWN) {
        for (ProfileEventId id = PROFILE_CUR_B; id <= PROFILE_TMP_BK; id++)
            profile->events[id].unknown_heaps = 1 << PROFILE_HEAP_GC;
        /* Nor is it known when the peak was. */
        profile->events[PROFILE_PEAK_B].unknown_heaps = PROFILE_ALL_HEAPS;
        profile->events[PROFILE_PEAK_BK].unknown_heaps = PROFILE_ALL_HEAPS;
        profile_add_note(profile,
                         "%s collector cannot be followed: which blocks of the "
                         "GC heap were freed, live or part of the peak is unknown.",
                         flags & RECORD_SAW_GC ? "This D runtime's" : "This build of Boehm's");
    }
    if (flags & RECORD_SAW_D && !(flags & RECORD_SAW_GC)) {
        EVENT_FOR_EACH (id, of_blocks)
            profile->events[id].unknown_heaps = 1 << PROFILE_HEAP_GC;
        profile_add_note(profile, "This D program's collector was not found, so the GC heap is "
                                  "unknown. Do not strip it, or link the D runtime as a shared "
                                  "library.");
    }
    if (!(flags & (RECORD_SAW_MALLOC | RECORD_SAW_GC)) && !has_blocks(profile)) {
        EVENT_FOR_EACH (id, of_blocks)
            profile->events[id].unknown_heaps = PROFILE_ALL_HEAPS;
        profile_add_note(profile,
                         "No allocator was found, so the heap is unknown. A static program "
                         "must keep its symbols: do not strip it.");
    }
}

Profile *symbolizer_make_profile(const SymbolizerSetup *setup, const RawRecord *raw, FILE *trace)
{
    Profile *profile = profile_new();
    add_process(profile, raw);

    g_autoptr(Naming) naming = naming_new(setup->cache, raw, profile);
    add_events(naming);
    Tree tree = {
        .naming = naming, .lines = line_costs_new(naming), .context_limit = setup->context_limit};
    Heap *heap = heap_new(naming);
    Accesses *accesses = accesses_new(naming, heap);
    Tracing *tracing = trace ? tracing_new(naming) : NULL;
    Slices *slices = slices_new(naming);
    for (uint32_t id = 1; id < raw->segments.count; id++) {
        raw_load_segment(raw, &raw->segments.at[id]);
        g_autofree uint32_t *contexts = tree_add_segment(&tree, &raw->segments.at[id]);
        g_autofree uint32_t *types = g_new0(uint32_t, raw->segments.at[id].tallies.count + 1);
        heap_add_segment(heap, &raw->segments.at[id], contexts, types);
        accesses_add_segment(accesses, &raw->segments.at[id], contexts);
        slices_add_segment(slices, heap, &raw->segments.at[id], contexts, types);
        if (id == raw->segments.count - 1) {
            mappings_add(naming, contexts);
            holders_add_trees(naming, heap, contexts);
        }
        if (trace)
            tracing_add_segment(tracing, &raw->segments.at[id], g_steal_pointer(&contexts),
                                g_steal_pointer(&types));
    }
    raw_unload_segment(raw);
    accesses_finish(accesses);
    line_costs_finish(tree.lines);
    jumps_add(naming);
    table_drop_index(&profile->contexts.any);
    if (trace)
        tracing_finish(tracing, heap, trace);
    heap_finish(heap);

    mark_unknown_events(profile, raw->process->flags);
    boehm_flag_collections(profile, raw->boehm_collections);
    slices_finish(slices);
    derive_events(profile);
    unwatched_add_notes(profile, raw->process->flags);
    naming_note_problems(naming);
    profile_drop_indexes(profile);
    return profile;
}
