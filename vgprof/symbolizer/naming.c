#include "symbolizer/naming.h"

#include <inttypes.h>
#include <string.h>

#include "profile/addresses.h"
#include "symbols/callgrind_name.h"
#include "symbols/demangle.h"
#include "symbols/language.h"
#include "symbols/ownership.h"

static uint32_t intern_file(Naming *naming, const char *path)
{
    if (!path)
        return 0;
    const uint32_t known = table_intern(&naming->files.any, &(NamedFile){.key = path});
    NamedFile *file = &naming->files.at[known];
    if (!file->id)
        file->id = profile_intern_name(naming->profile, &naming->profile->files.any, path);
    return file->id;
}

static uint32_t intern_location(Naming *naming, SymbolsPlace place)
{
    return profile_intern_location(naming->profile, intern_file(naming, place.file), place.line);
}

static uint32_t intern_object(Profile *profile, const RawObject *object)
{
    const uint64_t flags = object->record->flags;
    return profile_intern_object(profile, object->path,
                                 (flags & RECORD_OBJECT_PROGRAM ? PROFILE_OBJECT_PROGRAM : 0) |
                                     (flags & RECORD_OBJECT_SYMTAB ? 0 : PROFILE_OBJECT_NO_SYMTAB) |
                                     (flags & RECORD_OBJECT_DWARF ? 0 : PROFILE_OBJECT_NO_DWARF));
}

static InstalledQuery make_query(const Naming *naming, uint32_t object, const char *name,
                                 const char *file)
{
    const RawObject *raw = &naming->raw->objects.at[object];
    return (InstalledQuery){name ? name : "", file, raw->path,
                            raw->record->flags & RECORD_OBJECT_PROGRAM};
}

static bool is_third_party(const Naming *naming, uint32_t object, const char *name,
                           const char *file)
{
    const InstalledQuery query = make_query(naming, object, name, file);
    return installed_is_third_party(naming->installed, &query);
}

static void note_installed(const Naming *naming)
{
    for (uint32_t id = 1; id < naming->raw->functions.count; id++) {
        const RawFunction *raw = &naming->raw->functions.at[id];
        const uint32_t object = raw->record->object;
        if (!raw->is_used || !object || raw->record->kind != RECORD_CODE)
            continue;
        const ObjectFunction *found = objects_find_function(naming->objects[object], raw);
        const InstalledQuery query = make_query(naming, object, found->name, found->declared.file);
        if (found->is_user_code)
            installed_note(naming->installed, &query);
    }
}

static uint32_t intern_object_function(Naming *naming, const RawFunction *raw, bool is_twin)
{
    const RecordFunction *record = raw->record;
    const ObjectFunction *found = objects_find_function(naming->objects[record->object], raw);
    ProfileFunction function = {
        .name = found->name,
        .object = naming->object_ids[record->object],
        .file = intern_file(naming, found->declared.file),
        .line = found->declared.line,
        .twin = is_twin && !found->declared.line ? (uint32_t)record->address : 0,
    };
    if (record->kind == RECORD_ALLOCATOR)
        function.flags |= PROFILE_FUNCTION_ALLOCATOR;
    else if (found->is_user_code &&
             !is_third_party(naming, record->object, found->name, found->declared.file))
        function.flags |= PROFILE_FUNCTION_USER;
    if (language_is_collection(raw->symbol))
        function.flags |= PROFILE_FUNCTION_COLLECTS;

    g_autofree char *offset_name = NULL;
    if (!function.name) {
        g_autofree char *object = g_path_get_basename(naming->raw->objects.at[record->object].path);
        offset_name = g_strdup_printf("%s+0x%" PRIx64, object, record->address);
        function.name = offset_name;
        function.flags |= PROFILE_FUNCTION_UNNAMED;
    }
    g_autofree char *callgrind_name = NULL;
    if (naming->raw->process->flags & RECORD_AS_CALLGRIND) {
        callgrind_name = symbols_callgrind_name(raw->symbol, record->address);
        function.name = callgrind_name;
    }
    return profile_intern_function(naming->profile, &function);
}

static uint32_t intern_function(Naming *naming, const RawFunction *raw, bool is_twin)
{
    ProfileFunction function = {.name = "[generated code]", .flags = PROFILE_FUNCTION_GENERATED};
    if (raw->record->kind == RECORD_REGION)
        function = (ProfileFunction){.name = raw->symbol,
                                     .flags = PROFILE_FUNCTION_REGION | PROFILE_FUNCTION_USER};
    else if (raw->record->kind == RECORD_ALLOCATOR && !raw->record->object)
        function = (ProfileFunction){.name = raw->symbol, .flags = PROFILE_FUNCTION_ALLOCATOR};
    else if (raw->record->kind != RECORD_GENERATED && raw->record->object)
        return intern_object_function(naming, raw, is_twin);
    else if (*raw->symbol)
        function.name = raw->symbol;
    return profile_intern_function(naming->profile, &function);
}

static guint hash_symbol(const void *function)
{
    const RawFunction *raw = function;
    return g_str_hash(raw->symbol) ^ raw->record->object;
}

static gboolean have_same_symbol(const void *left, const void *right)
{
    const RawFunction *one = left;
    const RawFunction *other = right;
    return one->record->object == other->record->object && strcmp(one->symbol, other->symbol) == 0;
}

/* Marks the functions that share their object and symbol with another, as static ones may. */
static bool *find_twins(const RawRecord *raw)
{
    bool *is_twin = g_new0(bool, raw->functions.count);
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_symbol, have_same_symbol);
    for (uint32_t id = 1; id < raw->functions.count; id++) {
        RawFunction *function = &raw->functions.at[id];
        const RawFunction *first = g_hash_table_lookup(seen, function);
        if (!first)
            g_hash_table_add(seen, function);
        else if (*function->symbol && first->record->address != function->record->address)
            is_twin[id] = is_twin[first - raw->functions.at] = true;
    }
    return is_twin;
}

Naming *naming_new(ObjectCache *cache, const RawRecord *raw, Profile *profile)
{
    Naming *naming = g_new(Naming, 1);
    *naming = (Naming){
        .raw = raw,
        .profile = profile,
        .installed = installed_new(),
        .objects = objects_open(cache, raw),
        .object_ids = g_new0(uint32_t, raw->objects.count),
        .functions = g_new0(NamedFunction, raw->functions.count),
        .sites = g_new0(NamedSite, raw->sites.count + 1),
    };
    TABLE_INIT(naming->inlines, sizeof(void *));
    TABLE_INIT(naming->files, sizeof(void *));

    for (uint32_t id = 1; id < raw->objects.count; id++)
        if (naming->objects[id])
            naming->object_ids[id] = intern_object(profile, &raw->objects.at[id]);
    note_installed(naming);
    g_autofree bool *is_twin = find_twins(raw);
    for (uint32_t id = 1; id < raw->functions.count; id++) {
        const RawFunction *function = &raw->functions.at[id];
        if (function->is_used)
            naming->functions[id] = (NamedFunction){intern_function(naming, function, is_twin[id]),
                                                    symbols_is_split_part(function->symbol)};
    }
    return naming;
}

void naming_free(Naming *naming)
{
    installed_free(naming->installed);
    table_clear(&naming->inlines.any);
    table_clear(&naming->files.any);
    g_free(naming->objects);
    g_free(naming->object_ids);
    g_free(naming->functions);
    g_free(naming->sites);
    g_free(naming);
}

static uint32_t intern_inline(Naming *naming, uint32_t object, const SymbolsInline *call)
{
    if (!call)
        return 0;
    NamedInline row = {.key = call};
    const uint32_t known = table_find(&naming->inlines.any, &row);
    if (known)
        return known;

    const SymbolsFunction *inlined = &call->function;
    ProfileFunction function = {
        .name = inlined->name ? inlined->name : "[inlined code]",
        .object = naming->object_ids[object],
        .file = intern_file(naming, inlined->declared.file),
        .line = inlined->declared.line,
    };
    if (symbols_is_user_code(function.name, inlined->declared.file,
                             naming->raw->objects.at[object].path) &&
        !is_third_party(naming, object, function.name, inlined->declared.file))
        function.flags = PROFILE_FUNCTION_USER;
    row.function = profile_intern_function(naming->profile, &function);
    row.called.inlined = intern_inline(naming, object, call->outer);
    row.called.location = intern_location(naming, call->called);
    return table_append(&naming->inlines.any, &row);
}

NamedPlace naming_locate(Naming *naming, uint32_t object, uint64_t address, uint64_t *end)
{
    const SymbolsLocation found = objects_locate(naming->objects[object], address);
    *end = found.end;
    const uint32_t inlined = intern_inline(naming, object, found.inlined);
    return (NamedPlace){inlined, intern_location(naming, found.place)};
}

NamedPlace naming_add_address(Naming *naming, NamedPlace place, uint64_t address)
{
    if (naming_is_by_instruction(naming))
        place.location = addresses_locate(naming->profile, place.location, address);
    return place;
}

NamedPlace naming_locate_site(Naming *naming, uint32_t site)
{
    NamedSite *known = &naming->sites[site];
    if (site && !known->is_located) {
        const RecordSite *record = raw_entry(&naming->raw->sites, site);
        uint64_t end;
        if (record->address)
            known->place = naming_locate(naming, record->object, record->address, &end);
        known->call_location = naming_add_address(naming, known->place, record->address).location;
        known->is_located = true;
    }
    return known->place;
}

NamedPlace naming_locate_call(Naming *naming, uint32_t site)
{
    const uint32_t inlined = naming_locate_site(naming, site).inlined;
    return (NamedPlace){inlined, naming->sites[site].call_location};
}

uint32_t naming_enter_inlined(Naming *naming, uint32_t host, uint32_t inlined)
{
    if (!inlined)
        return host;
    const uint32_t outer = naming->inlines.at[inlined].called.inlined;
    return naming_enter_call(naming, naming_enter_inlined(naming, host, outer), inlined);
}

uint32_t naming_enter_call(Naming *naming, uint32_t caller, uint32_t inlined)
{
    const NamedInline *call = &naming->inlines.at[inlined];
    const ProfileContext context = {
        .parent = caller,
        .function = call->function,
        .location = call->called.location,
        .kind = PROFILE_INLINED,
    };
    return table_intern(&naming->profile->contexts.any, &context);
}

void naming_note_problems(const Naming *naming)
{
    for (uint32_t id = 1; id < naming->raw->objects.count; id++) {
        const char *problem = naming->objects[id] ? objects_problem(naming->objects[id]) : NULL;
        if (problem)
            profile_add_note(naming->profile, "Source lines are missing: %s", problem);
    }
}
