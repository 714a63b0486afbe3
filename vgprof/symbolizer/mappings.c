#include "symbolizer/mappings.h"

#include <string.h>

#include "symbols/language.h"

/* How libc spells them varies, as in __GI___mmap64. */
static const char *const SYSTEM_CALLS[] = {"mmap",          "mmap64", "mremap", "mprotect",
                                           "pkey_mprotect", "brk",    "sbrk",   "brk_call",
                                           "syscall",       NULL};

static const ProfileFunction *function_in(const Profile *profile, uint32_t context)
{
    return &profile->functions.at[profile->contexts.at[context].function];
}

static bool is_system_call(const char *name)
{
    name += g_str_has_prefix(name, "__GI_") ? strlen("__GI_") : 0;
    return g_strv_contains(SYSTEM_CALLS, name + strspn(name, "_"));
}

/* Of the innermost allocator on the stack, since a collector may call malloc. */
static ProfileHeapKind find_allocators_heap(const Profile *profile, uint32_t context)
{
    for (; profile->contexts.at[context].kind != PROFILE_ROOT;
         context = profile->contexts.at[context].parent) {
        const ProfileFunction *function = function_in(profile, context);
        if (function->flags & PROFILE_FUNCTION_ALLOCATOR)
            return language_of_collector(function->name) ? PROFILE_HEAP_GC : PROFILE_HEAP_C;
    }
    return PROFILE_HEAP_C;
}

/* The row of the line that asked libc for the memory. */
static uint32_t add_mapper_row(Profile *profile, uint32_t context, RecordMemoryUse use)
{
    ProfileHeapRow row = {
        .context = context,
        .heap = use == RECORD_FOR_ALLOCATOR ? find_allocators_heap(profile, context)
                : use == RECORD_FOR_STACKS  ? PROFILE_HEAP_STACKS
                                            : PROFILE_HEAP_MAPPED,
        .size_class = PROFILE_NO_SIZE,
    };
    while (is_system_call(function_in(profile, row.context)->name)) {
        const ProfileContext *call = &profile->contexts.at[row.context];
        if (profile->contexts.at[call->parent].kind == PROFILE_ROOT)
            break;
        row.context = call->parent;
        row.location = call->location;
    }
    return profile_add_heap_row(profile, &row);
}

static void add_mappers(Profile *profile, const RawRecord *raw, const uint32_t *contexts)
{
    const RecordFootprint *footprint = raw->footprint;
    if (!footprint)
        return;
    profile->processes.at[NAMING_PROCESS].footprint = (ProfileFootprint){
        .mapped = footprint->mapped_bytes,
        .heap = footprint->heap_bytes,
        .resident_of_allocators = footprint->resident[RECORD_FOR_ALLOCATOR],
        .resident_of_program = footprint->resident[RECORD_FOR_PROGRAM],
        .resident_of_stacks = footprint->resident[RECORD_FOR_STACKS],
        .is_resident_unknown = footprint->is_resident_unknown != 0,
    };
    const int now = profile_add_event(profile, event_find("mapB"));
    const int at_peak = profile_add_event(profile, event_find("mapPeakB"));
    if (at_peak < 0)
        return;
    RawCursor mappers = {.array = &raw->segments.at[raw->segments.count - 1].mappers};
    for (const RecordMapper *mapper; (mapper = raw_next(&mappers));) {
        const uint32_t row = add_mapper_row(profile, contexts[mapper->node], mapper->use);
        columns_add(&profile->heap_costs, now, row, mapper->bytes);
        columns_add(&profile->heap_costs, at_peak, row, mapper->peak_bytes);
    }
}

static void add_depths(Profile *profile, const RawRecord *raw, const uint32_t *contexts)
{
    const int event = profile_add_event(profile, event_find("stackB"));
    RawCursor depths = {.array = &raw->segments.at[raw->segments.count - 1].depths};
    for (const RecordDepth *depth; event >= 0 && (depth = raw_next(&depths));) {
        const ProfileHeapRow row = {.context = contexts[depth->node],
                                    .heap = PROFILE_HEAP_STACKS,
                                    .size_class = PROFILE_NO_SIZE};
        columns_add(&profile->heap_costs, event, profile_add_heap_row(profile, &row), depth->bytes);
    }
}

void mappings_add(const Naming *naming, const uint32_t *contexts)
{
    add_mappers(naming->profile, naming->raw, contexts);
    if (naming->raw->process->flags & RECORD_STACKS)
        add_depths(naming->profile, naming->raw, contexts);
}
