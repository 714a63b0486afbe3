/* Text that is worked out from a profile: names that tell functions apart, and notes. */
#include "config.h"

#include "profile/profile.h"

#include <inttypes.h>
#include <string.h>

typedef enum { BY_FILE_NAME, BY_LINE, BY_OBJECT, BY_EVERYTHING, BY_ID, QUALIFIER_COUNT } Qualifier;

static char *qualify_name(const Profile *profile, uint32_t id, Qualifier qualifier)
{
    const ProfileFunction *function = &profile->functions.at[id];
    const char *name = function->name;
    const char *object = function->object ? profile->objects.at[function->object].path : "?";
    const char *file = function->file ? profile->files.at[function->file] : object;
    if (qualifier == BY_ID)
        return g_strdup_printf("%s [%s #%u]", name, basename(file), id);
    if (function->twin)
        return g_strdup_printf("%s [%s+0x%x]", name, basename(object), function->twin);
    if (qualifier == BY_EVERYTHING)
        return g_strdup_printf("%s [%s:%u in %s]", name, file, function->line, object);
    if (qualifier == BY_OBJECT)
        return g_strdup_printf("%s [%s]", name, basename(object));
    if (qualifier == BY_LINE && function->line)
        return g_strdup_printf("%s [%s:%u]", name, basename(file), function->line);
    return g_strdup_printf("%s [%s]", name, basename(file));
}

uint8_t *profile_rank_namesakes(const Profile *profile)
{
    enum { OUTSIDE_LOADER = 1, IN_PROGRAM = 2, HAS_FRAMES = 4 };
    uint8_t *ranks = g_new0(uint8_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const ProfileObject *object = &profile->objects.at[profile->functions.at[id].object];
        if (object->path && !g_str_has_prefix(basename(object->path), "ld-"))
            ranks[id] = OUTSIDE_LOADER | (object->flags & PROFILE_OBJECT_PROGRAM ? IN_PROGRAM : 0);
    }
    for (uint32_t id = 1; id < profile->scopes.count; id++)
        if (!profile->scopes.at[id].parent)
            ranks[profile->scopes.at[id].function] |= HAS_FRAMES;
    return ranks;
}

/* Marks the functions that must give up their name: all that share it, except one that outranks the
 * rest. Returns whether there are any. */
static bool find_clashes(char *const *names, const uint8_t *ranks, uint32_t count, bool *clashes)
{
    g_autoptr(GHashTable) claimants = g_hash_table_new(g_str_hash, g_str_equal);
    bool found = false;
    for (uint32_t id = 1; id < count; id++) {
        const uint32_t rival = GPOINTER_TO_UINT(g_hash_table_lookup(claimants, names[id]));
        clashes[id] = rival && ranks[rival] >= ranks[id];
        clashes[rival] |= ranks[id] >= ranks[rival];
        found |= rival != 0;
        if (!clashes[id])
            g_hash_table_insert(claimants, names[id], GUINT_TO_POINTER(id));
    }
    return found;
}

char **profile_unique_names(const Profile *profile)
{
    const uint32_t count = profile->functions.count;
    char **names = g_new0(char *, count + 1);
    names[0] = g_strdup("");
    for (uint32_t id = 1; id < count; id++)
        names[id] = g_strdup(profile->functions.at[id].name);

    g_autofree bool *clashes = g_new0(bool, count);
    g_autofree uint8_t *ranks = profile_rank_namesakes(profile);
    for (Qualifier qualifier = 0;
         qualifier < QUALIFIER_COUNT && find_clashes(names, ranks, count, clashes); qualifier++) {
        for (uint32_t id = 1; id < count; id++) {
            if (clashes[id]) {
                g_free(names[id]);
                names[id] = qualify_name(profile, id, qualifier);
            }
        }
    }
    return names;
}

/* Less than this is start-up code, which is in every stripped library and interests nobody. */
static const double least_hidden_share = 0.001;

static void note_missing_symbols(const Profile *profile, GStrvBuilder *notes)
{
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_autofree uint64_t *hidden = g_new0(uint64_t, profile->objects.count);
    uint64_t total = 0;
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileFunction *host = &profile->functions.at[hosts[profile->lines.at[id].scope]];
        const uint64_t instructions = columns_get(&profile->line_costs, PROFILE_IR, id);
        total += instructions;
        if (host->flags & PROFILE_FUNCTION_UNNAMED)
            hidden[host->object] += instructions;
    }
    for (uint32_t id = 1; id < profile->objects.count; id++) {
        const double share = total ? (double)hidden[id] / (double)total : 0;
        if (share < least_hidden_share)
            continue;
        g_autofree char *note = g_strdup_printf(
            "%s lacks symbols: %.1f%% of the instructions are in functions named by their offset.",
            profile->objects.at[id].path, 100 * share);
        g_strv_builder_add(notes, note);
    }
}

bool profile_is_interim(const ProfileProcess *process)
{
    return *process->trigger && strcmp(process->trigger, "Program termination") != 0;
}

static void note_part_of_run(const Profile *profile, GStrvBuilder *notes)
{
    const ProfileProcess *process = &profile->processes.at[profile->processes.count - 1];
    if (profile->processes.count != 2 ||
        !(profile_is_interim(process) || (process->part > 1 && process->start_time)))
        return;
    g_autoptr(GString) note = g_string_new("This is a part of a run");
    if (process->end_time)
        g_string_append_printf(note, ", from instruction %" PRIu64 " to %" PRIu64,
                               process->start_time, process->end_time);
    g_string_append_printf(note, ". It ends with dump %u: %s.", process->part, process->trigger);
    /* A digest has it stored. */
    for (uint32_t id = 1; id < profile->notes.count; id++)
        if (strcmp(profile->notes.at[id], note->str) == 0)
            return;
    g_strv_builder_add(notes, note->str);
}

char **profile_list_notes(const Profile *profile)
{
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    for (uint32_t id = 1; id < profile->notes.count; id++)
        g_strv_builder_add(notes, profile->notes.at[id]);
    note_part_of_run(profile, notes);
    note_missing_symbols(profile, notes);
    return g_strv_builder_end(notes);
}
