#include "config.h"

#include "formats/export.h"

#include "profile/processes.h"

MergedQuery export_make_query(const Export *export, uint32_t event)
{
    return (MergedQuery){.event = export->profile->events[event].name, .share = export->threshold};
}

bool export_knows_event(const Profile *profile, uint32_t event)
{
    return profile->events[event].is_present && profile->events[event].unknown_heaps == 0;
}

bool export_knows_name(const Profile *profile, const char *name)
{
    const int event = profile_find_event(profile, name);
    return event >= 0 && export_knows_event(profile, event);
}

char **export_list_notes(const Profile *profile)
{
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    g_auto(GStrv) stored = profile_list_notes(profile);
    g_strv_builder_addv(notes, (const char **)stored);

    g_autoptr(GString) unknown = g_string_new(NULL);
    for (uint32_t id = 0; id < profile->event_count; id++)
        if (profile->events[id].is_present && !export_knows_event(profile, id))
            g_string_append_printf(unknown, "%s%s", unknown->len ? ", " : "",
                                   profile->events[id].name);
    if (unknown->len) {
        g_string_prepend(unknown, "Unknown for some of the run, and so left out: ");
        g_strv_builder_add(notes, g_string_append_c(unknown, '.')->str);
    }
    return g_strv_builder_end(notes);
}

uint32_t export_find_only_process(const Profile *profile)
{
    if (profile->processes.count == 2)
        return 1;
    uint32_t found = 0;
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (context->kind != PROFILE_ROOT)
            continue;
        const uint32_t process = profile->threads.at[context->thread].process;
        if (found && found != process)
            return 0;
        found = process;
    }
    return found;
}

bool export_timeline_has_more(const Profile *profile, uint32_t process)
{
    return profile_sum_costs(profile).of[PROFILE_PEAK_B] <
           profile->processes.at[process].peak_bytes;
}

char *export_make_text(const char *text)
{
    return g_utf8_make_valid(text, -1);
}

char *export_make_line(const char *text)
{
    g_autofree char *valid = export_make_text(text);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool is_blank = g_unichar_iscntrl(letter) || g_unichar_isspace(letter);
        g_string_append_unichar(line, is_blank ? ' ' : letter);
    }
    return g_string_free(line, false);
}

char *export_make_title(const Profile *profile)
{
    if (profile->processes.count < 2)
        return g_strdup("(no process)");
    const uint32_t only = export_find_only_process(profile);
    const uint32_t others = processes_count(profile) - 1;
    g_autofree char *command = export_make_line(profile->processes.at[only ? only : 1].command);
    if (only || !others)
        return g_steal_pointer(&command);
    return g_strdup_printf("%s (and %u more %s)", command, others,
                           others == 1 ? "process" : "processes");
}
