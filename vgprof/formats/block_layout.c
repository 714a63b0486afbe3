#include "formats/block_layout.h"

#define FIELD(Row, field) .offset = offsetof(Row, field), .size = sizeof(((Row *)NULL)->field)
#define NUMBER(Row, field)                                                                         \
    {                                                                                              \
        FIELD(Row, field), .encoding = BLOCK_NUMBER                                                \
    }
#define DIFFERENCE(Row, field)                                                                     \
    {                                                                                              \
        FIELD(Row, field), .encoding = BLOCK_DIFFERENCE                                            \
    }
#define NUMBER_SINCE(version, Row, field)                                                          \
    {                                                                                              \
        FIELD(Row, field), .encoding = BLOCK_NUMBER, .since = (version)                            \
    }
#define TEXT(Row, field)                                                                           \
    {                                                                                              \
        FIELD(Row, field), .encoding = BLOCK_TEXT                                                  \
    }
#define ONLY_TEXT                                                                                  \
    {                                                                                              \
        .size = sizeof(char *), .encoding = BLOCK_TEXT                                             \
    }
#define COSTS(Row)                                                                                 \
    {                                                                                              \
        .offset = offsetof(Row, costs), .size = sizeof(uint64_t), .encoding = BLOCK_FLAT_COSTS     \
    }
#define COLUMNS(columns, how)                                                                      \
    {                                                                                              \
        .size = sizeof(uint64_t), .encoding = (how), .costs = &profile->columns                    \
    }
#define ID(Row, field, how, table, required)                                                       \
    {                                                                                              \
        FIELD(Row, field), .encoding = (how), .refers_to = &profile->table.any,                    \
                           .is_required = (required)                                               \
    }
#define OPTIONAL(Row, field, table) ID(Row, field, BLOCK_NUMBER, table, false)
#define REQUIRED(Row, field, table) ID(Row, field, BLOCK_NUMBER, table, true)
#define NEARBY(Row, field, table, required) ID(Row, field, BLOCK_DIFFERENCE, table, required)
#define ROWS(rows, ...) ROWS_SINCE(0, rows, __VA_ARGS__)
#define ROWS_SINCE(version, rows, ...)                                                             \
    {                                                                                              \
        .since = (version), .table = (rows), .columns = { __VA_ARGS__ }                            \
    }

BlockLayout block_lay_out(const Profile *profile)
{
    const ProfileFlat *flat = profile->flat;
    /* clang-format off */
    return (BlockLayout){{
        ROWS(&profile->files.any, ONLY_TEXT),
        ROWS(&profile->types.any, ONLY_TEXT),
        ROWS(&profile->evidences.any, ONLY_TEXT),
        ROWS(&profile->notes.any, ONLY_TEXT),
        ROWS(&profile->objects.any,
             TEXT(ProfileObject, path),
             NUMBER(ProfileObject, flags)),
        ROWS(&profile->locations.any,
             OPTIONAL(ProfileLocation, file, files),
             DIFFERENCE(ProfileLocation, line),
             {FIELD(ProfileLocation, address), .encoding = BLOCK_DIFFERENCE, .since = 3}),
        ROWS(&profile->functions.any,
             TEXT(ProfileFunction, name),
             OPTIONAL(ProfileFunction, object, objects),
             OPTIONAL(ProfileFunction, file, files),
             NUMBER(ProfileFunction, line),
             NUMBER(ProfileFunction, twin),
             NUMBER(ProfileFunction, flags)),
        ROWS(&profile->processes.any,
             TEXT(ProfileProcess, command),
             NUMBER(ProfileProcess, pid),
             NUMBER(ProfileProcess, parent_pid),
             NUMBER(ProfileProcess, identity),
             TEXT(ProfileProcess, trigger),
             NUMBER(ProfileProcess, part),
             NUMBER(ProfileProcess, peak_part),
             NUMBER(ProfileProcess, start_time),
             NUMBER(ProfileProcess, end_time),
             NUMBER(ProfileProcess, peak_time),
             NUMBER(ProfileProcess, peak_bytes),
             NUMBER_SINCE(3, ProfileProcess, footprint.mapped),
             NUMBER_SINCE(3, ProfileProcess, footprint.heap),
             NUMBER_SINCE(3, ProfileProcess, footprint.resident_of_allocators),
             NUMBER_SINCE(3, ProfileProcess, footprint.resident_of_program),
             NUMBER_SINCE(3, ProfileProcess, footprint.resident_of_stacks),
             NUMBER_SINCE(3, ProfileProcess, footprint.is_resident_unknown)),
        ROWS(&profile->threads.any,
             REQUIRED(ProfileThread, process, processes),
             DIFFERENCE(ProfileThread, number),
             TEXT(ProfileThread, name),
             DIFFERENCE(ProfileThread, kernel_id)),
        ROWS(&profile->timeline.any,
             DIFFERENCE(ProfileSample, time),
             DIFFERENCE(ProfileSample, bytes),
             REQUIRED(ProfileSample, process, processes),
             NUMBER_SINCE(3, ProfileSample, overhead),
             NUMBER_SINCE(3, ProfileSample, stacks)),
        ROWS_SINCE(3, &profile->slices.any,
             DIFFERENCE(ProfileSlice, time),
             REQUIRED(ProfileSlice, process, processes),
             NUMBER(ProfileSlice, kind),
             OPTIONAL(ProfileSlice, function, functions),
             OPTIONAL(ProfileSlice, location, locations),
             OPTIONAL(ProfileSlice, type, types),
             NUMBER(ProfileSlice, bytes)),
        ROWS(&profile->contexts.any,
             NEARBY(ProfileContext, parent, contexts, false),
             OPTIONAL(ProfileContext, function, functions),
             NUMBER(ProfileContext, location), /* or a root's thread */
             NUMBER(ProfileContext, kind),
             NUMBER(ProfileContext, calls),
             COLUMNS(context_costs, BLOCK_CODE_COSTS)),
        ROWS(&profile->recursions.any,
             NEARBY(ProfileRecursion, caller, contexts, true),
             NEARBY(ProfileRecursion, callee, contexts, true),
             OPTIONAL(ProfileRecursion, location, locations),
             NUMBER(ProfileRecursion, calls)),
        ROWS(&profile->scopes.any,
             NEARBY(ProfileScope, parent, scopes, false),
             REQUIRED(ProfileScope, function, functions),
             OPTIONAL(ProfileScope, location, locations)),
        ROWS(&profile->lines.any,
             NEARBY(ProfileLine, scope, scopes, true),
             NEARBY(ProfileLine, location, locations, false),
             REQUIRED(ProfileLine, process, processes),
             COLUMNS(line_costs, BLOCK_CODE_COSTS),
             {FIELD(ProfileLine, context), .encoding = BLOCK_DIFFERENCE,
              .refers_to = &profile->contexts.any, .since = 3}),
        ROWS(&profile->heap.any,
             NEARBY(ProfileHeapRow, context, contexts, true),
             OPTIONAL(ProfileHeapRow, location, locations),
             OPTIONAL(ProfileHeapRow, type, types),
             OPTIONAL(ProfileHeapRow, evidence, evidences),
             NUMBER(ProfileHeapRow, heap),
             NUMBER(ProfileHeapRow, size_class),
             NUMBER(ProfileHeapRow, is_resize),
             COLUMNS(heap_costs, BLOCK_HEAP_COSTS),
             NUMBER(ProfileHeapRow, lifetimes),
             NUMBER(ProfileHeapRow, untouched_blocks),
             NUMBER(ProfileHeapRow, untouched_bytes),
             NUMBER(ProfileHeapRow, smallest),
             NUMBER(ProfileHeapRow, largest)),
        ROWS_SINCE(3, &profile->jumps.any,
             NEARBY(ProfileJump, function, functions, true),
             NEARBY(ProfileJump, source, locations, false),
             NEARBY(ProfileJump, target, locations, false),
             NUMBER(ProfileJump, is_conditional),
             NUMBER(ProfileJump, executed),
             NUMBER(ProfileJump, taken)),
        ROWS_SINCE(3, &profile->caches.any,
             NUMBER(ProfileCache, size),
             NUMBER(ProfileCache, ways),
             NUMBER(ProfileCache, line_size)),
        ROWS_SINCE(3, &profile->holder_trees.any,
             REQUIRED(ProfileHolderTree, process, processes),
             NUMBER(ProfileHolderTree, part),
             NUMBER(ProfileHolderTree, moment),
             NUMBER(ProfileHolderTree, kind),
             NUMBER(ProfileHolderTree, time)),
        ROWS_SINCE(3, &profile->holders.any,
             TEXT(ProfileHolder, name),
             NEARBY(ProfileHolder, parent, holders, false),
             REQUIRED(ProfileHolder, tree, holder_trees),
             NUMBER(ProfileHolder, root),
             OPTIONAL(ProfileHolder, object, objects),
             OPTIONAL(ProfileHolder, function, functions),
             OPTIONAL(ProfileHolder, context, contexts),
             OPTIONAL(ProfileHolder, location, locations),
             OPTIONAL(ProfileHolder, type, types),
             NUMBER(ProfileHolder, heap),
             NUMBER(ProfileHolder, size_class),
             NUMBER(ProfileHolder, flags),
             NUMBER(ProfileHolder, bytes),
             NUMBER(ProfileHolder, blocks),
             NUMBER(ProfileHolder, smallest),
             NUMBER(ProfileHolder, largest)),
        ROWS_SINCE(3, &profile->fields.any,
             TEXT(ProfileField, name),
             OPTIONAL(ProfileField, type, types),
             NUMBER(ProfileField, kind),
             NUMBER(ProfileField, offset),
             NUMBER(ProfileField, size)),
        ROWS_SINCE(3, &profile->accesses.any,
             NEARBY(ProfileAccess, context, contexts, true),
             OPTIONAL(ProfileAccess, location, locations),
             REQUIRED(ProfileAccess, field, fields),
             OPTIONAL(ProfileAccess, origin_context, contexts),
             OPTIONAL(ProfileAccess, origin_function, functions),
             OPTIONAL(ProfileAccess, origin_location, locations),
             NUMBER(ProfileAccess, heap),
             NUMBER(ProfileAccess, size_class),
             NUMBER(ProfileAccess, reads),
             NUMBER(ProfileAccess, writes),
             COLUMNS(access_costs, BLOCK_CODE_COSTS)),
        ROWS(flat ? &flat->lines : NULL,
             REQUIRED(ProfileFlatLine, function, functions),
             OPTIONAL(ProfileFlatLine, location, locations),
             COSTS(ProfileFlatLine)),
        ROWS(flat ? &flat->arcs : NULL,
             REQUIRED(ProfileFlatArc, caller, functions),
             REQUIRED(ProfileFlatArc, callee, functions),
             OPTIONAL(ProfileFlatArc, location, locations),
             NUMBER(ProfileFlatArc, calls),
             COSTS(ProfileFlatArc)),
        ROWS(flat ? &flat->totals : NULL,
             REQUIRED(ProfileFlatTotal, function, functions),
             NUMBER(ProfileFlatTotal, calls),
             COSTS(ProfileFlatTotal)),
    }};
    /* clang-format on */
}

EventSet block_list_events(const Profile *profile, const BlockColumn *column, uint64_t version)
{
    if (column->encoding < BLOCK_CODE_COSTS)
        return 0;
    if (version == 1)
        return column->encoding == BLOCK_CODE_COSTS ? EVENT_BIT(PROFILE_IR) : ~(EventSet)0;
    return (column->encoding == BLOCK_HEAP_COSTS ? 0 : profile_code_events(profile)) |
           (column->encoding == BLOCK_CODE_COSTS ? 0 : profile_heap_events(profile));
}
