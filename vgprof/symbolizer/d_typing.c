#include "symbolizer/d_typing.h"

#include "symbols/demangle_d.h"
#include "types/d_names.h"

/* From an allocator up to the function that shows what it is for, inlined frames included. */
enum { FRAME_LIMIT = 12 };

struct DTyping {
    const RawRecord *raw;
    Profile *profile;
    BlockType *named; /* by the record's type names */
};

DTyping *d_typing_new(const RawRecord *raw, Profile *profile)
{
    DTyping *typing = g_new(DTyping, 1);
    *typing = (DTyping){raw, profile, g_new0(BlockType, raw->type_names.count)};
    return typing;
}

void d_typing_free(DTyping *typing)
{
    g_free(typing->named);
    g_free(typing);
}

/* Frees `name`, which may be NULL. */
static BlockType intern(Profile *profile, char *name, const char *evidence)
{
    const BlockType type = {
        profile_intern_name(profile, &profile->types.any, name),
        profile_intern_name(profile, &profile->evidences.any, name ? evidence : NULL),
        NULL,
        0,
    };
    g_free(name);
    return type;
}

static char *read_type_name(const RawTypeName *name)
{
    static const char *const endings[] = {
        [RECORD_TYPE_D] = "",
        [RECORD_TYPE_D_ARRAY] = "[]",
        [RECORD_TYPE_D_ENTRY] = " entry",
        [RECORD_TYPE_D_BUCKETS] = " buckets",
        [RECORD_TYPE_D_HEADER] = " header",
    };
    const uint32_t source = name->record->source;
    const char *const ending = source < G_N_ELEMENTS(endings) ? endings[source] : NULL;
    g_autofree char *type = ending ? demangle_d_type(name->text) : NULL;
    if (!type)
        return NULL;
    g_autofree char *whole = g_strconcat(type, ending, NULL);
    char *const map_part = d_names_map_part(whole);
    return map_part ? map_part : g_steal_pointer(&whole);
}

static const ProfileFunction *function_in(const Profile *profile, uint32_t context)
{
    return &profile->functions.at[profile->contexts.at[context].function];
}

/* What only hands a request on, so that a block is still that of its caller. */
static bool hands_on(const ProfileFunction *function)
{
    static const char *const prefixes[] = {
        "gc_",
        "__lambda", /* all that GDC says of one that it has inlined */
        "core.memory.GC.",
        "core.internal.gc.",
        "thunk to core.internal.gc.",
        "core.internal.array.capacity._d_arraysetlengthT_!(",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(function->name, prefixes[i]))
            return !(function->flags & PROFILE_FUNCTION_USER);
    return false;
}

static BlockType read_stack(Profile *profile, uint32_t context)
{
    for (int depth = 0; depth < FRAME_LIMIT; depth++) {
        const uint32_t caller = profile->contexts.at[context].parent;
        if (!caller || profile->contexts.at[caller].kind == PROFILE_ROOT)
            break;
        const char *const name = function_in(profile, context)->name;
        if (g_str_equal(name, "_d_allocmemory"))
            return intern(profile,
                          g_strconcat("closure of ", function_in(profile, caller)->name, NULL),
                          "closure");
        if (!hands_on(function_in(profile, context)))
            return intern(profile, d_names_array_of(name), "template");
        context = caller;
    }
    return (BlockType){0};
}

BlockType d_typing_find_bookkeeping(const DTyping *typing, uint32_t allocator)
{
    Profile *profile = typing->profile;
    uint32_t context = typing->raw->process->flags & RECORD_SAW_GC ? allocator : 0;
    for (int depth = 0; context && depth < FRAME_LIMIT; depth++) {
        const ProfileFunction *function = function_in(profile, context);
        if (!function->name || function->flags & PROFILE_FUNCTION_USER ||
            g_str_has_prefix(function->name, "rt_finalize"))
            break;
        if (g_str_has_prefix(function->name, "core.internal.gc.impl.conservative."))
            return intern(profile, g_strdup("GC bookkeeping"), "runtime");
        context = profile->contexts.at[context].parent;
    }
    return (BlockType){0};
}

/* For `new T[][](m, n)`, later runtimes ask for each table of rows as a void[][]. */
static BlockType name_table_of_rows(Profile *profile, uint32_t allocator, BlockType stated)
{
    uint32_t context = allocator;
    for (int depth = 0; context && depth < FRAME_LIMIT; depth++) {
        const char *const name = function_in(profile, context)->name;
        if (name && g_str_has_prefix(name, D_NAMES_NESTED_ARRAY_TEMPLATE))
            return intern(profile, d_names_table_of_rows(name), "template");
        context = profile->contexts.at[context].parent;
    }
    return stated;
}

BlockType d_typing_find(DTyping *typing, const RecordOrigin *origin, uint32_t allocator)
{
    const uint32_t type_name = origin->type_name;
    if (!type_name)
        return read_stack(typing->profile, allocator);
    BlockType *known = &typing->named[type_name];
    if (!known->type)
        *known = intern(typing->profile, read_type_name(&typing->raw->type_names.at[type_name]),
                        "TypeInfo");
    const RawTypeName *const name = &typing->raw->type_names.at[type_name];
    const bool is_table =
        name->record->source == RECORD_TYPE_D_ARRAY && g_str_equal(name->text, "Av");
    return is_table ? name_table_of_rows(typing->profile, allocator, *known) : *known;
}
