/* The page is formats/page/, made one text at build time, with the profile in it as JSON:
 *
 *     command, version, notes, event    the heading, and the event to show first
 *     events     [{name, label, description, unit, charge, isOfData, total, before}]; an
 *                event of code `isOfData` if sites and types have it too
 *     rates      [{title, label, what, misses, tries, explains}], each of the last three a list of
 *                the names of events; see miss_rate.h
 *     lenses     {all, own}, each {graphs, rows, omitted}; see html_lens.h
 *     files      see html_files.h; `hasSource` says whether they have text
 *     timelines  see html_timelines.h
 *     layouts    see html_fields.h
 *     holders    see html_holders.h
 *     before     only in a comparison: the baseline's command and timelines
 */
#include "config.h"

#include <string.h>

#include "formats/export.h"
#include "formats/html_details.h"
#include "formats/html_fields.h"
#include "formats/html_graphs.h"
#include "formats/html_holders.h"
#include "formats/html_rows.h"
#include "formats/html_timelines.h"
#include "formats/members.h"
#include "profile/data_use.h"
#include "profile/filter.h"
#include "profile/miss_rate.h"
#include "profile/processes.h"
#include "profile/short_name.h"

static const unsigned char PAGE[] = {
#include "generated/page.inc"
    0};
static const char PROFILE_MARK[] = "{{profile}}";

typedef struct {
    const Export *export;
    const Profile *profiles[STACK_SIDES];
    HtmlEvents events;
    HtmlFiles *files[STACK_SIDES];
} Page;

/* ---- Events ---- */

static HtmlEvents choose_events(const Export *export)
{
    HtmlEvents events = {0};
    for (uint32_t id = 0; id < export->profile->event_count; id++) {
        const char *name = export->profile->events[id].name;
        if (!export_knows_event(export->profile, id) ||
            (export->baseline && !export_knows_name(export->baseline, name)))
            continue;
        if (export->baseline)
            events.ids[STACK_BEFORE][events.count] = profile_find_event(export->baseline, name);
        events.ids[STACK_AFTER][events.count++] = id;
    }
    return events;
}

static bool knows_by_data(const Profile *profile, uint32_t event)
{
    return !profile ||
           (data_use_events(profile) & ~data_use_unknown_events(profile) & EVENT_BIT(event));
}

static void add_events(json_object *root, const Page *page)
{
    static const char *const charges[PROFILE_CHARGES] = {[PROFILE_TO_CODE] = "code",
                                                         [PROFILE_TO_ALLOCATION] = "allocation",
                                                         [PROFILE_TO_FREE] = "free"};
    const Export *export = page->export;
    const ProfileCosts totals = profile_sum_costs(export->profile);
    const ProfileCosts before =
        export->baseline ? profile_sum_costs(export->baseline) : (ProfileCosts){0};
    json_object *events = members_put_array(root, "events");
    for (uint32_t i = 0; i < page->events.count; i++) {
        const uint32_t id = page->events.ids[STACK_AFTER][i];
        const ProfileEvent *event = &export->profile->events[id];
        json_object *entry = members_append_object(events);
        members_put_text(entry, "name", event->name);
        members_put_text(entry, "description", event->description);
        members_put_text(entry, "label", event->label);
        members_put_text(entry, "unit", event_unit_names[event->unit]);
        members_put_text(entry, "charge", charges[event->charge]);
        members_put_flag(entry, "isOfData",
                         knows_by_data(export->profile, id) &&
                             knows_by_data(export->baseline, page->events.ids[STACK_BEFORE][i]));
        members_put_number(entry, "total", totals.of[id]);
        members_put_number(entry, "before", before.of[page->events.ids[STACK_BEFORE][i]]);
    }
}

static void add_names(json_object *entry, const char *key, const char *const *names)
{
    json_object *list = members_put_array(entry, key);
    for (; *names; names++)
        members_append_text(list, *names);
}

static void add_rates(json_object *root, const Profile *profile)
{
    json_object *rates = members_put_array(root, "rates");
    for (const MissRate *rate = miss_rates; rate->title; rate++) {
        json_object *entry = members_append_object(rates);
        members_put_text(entry, "title", rate->title);
        members_put_text(entry, "label", rate->label);
        members_put_text(entry, "what", rate->what);
        add_names(entry, "misses", rate->misses);
        add_names(entry, "tries", rate->tries);
        json_object *explained = members_put_array(entry, "explains");
        for (uint32_t id = 0; id < profile->event_count; id++)
            if (miss_rate_explains(rate, &profile->events[id]))
                members_append_text(explained, profile->events[id].name);
    }
}

/* ---- Lenses ---- */

static json_object *describe_lens(const Page *page, const Profile *const profiles[STACK_SIDES])
{
    g_autoptr(HtmlLens) lens = html_lens_new(profiles, &page->events);
    json_object *entry = json_object_new_object();
    members_put(entry, "graphs", html_describe_graphs(lens, page->export->threshold));
    html_add_details(lens, page->files[STACK_AFTER]);
    html_add_rows(entry, lens, page->files);
    return entry;
}

/* Whether hiding library frames would hide some frames and leave some. */
static bool has_own_and_library_frames(const Profile *profile)
{
    bool has[2] = {false, false};
    for (uint32_t id = 1; id < profile->contexts.count && !(has[0] && has[1]); id++) {
        const ProfileFunction *function = &profile->functions.at[profile->contexts.at[id].function];
        if (function->object || function->flags)
            has[filter_is_system(function)] = true;
    }
    return has[0] && has[1];
}

static Profile *hide_library_frames(const Profile *profile)
{
    if (!profile)
        return NULL;
    g_auto(Filter) filter = {0};
    filter_hide_system(&filter, profile);
    return filter_apply(profile, &filter, NULL);
}

static void add_lenses(json_object *root, const Page *page)
{
    json_object *lenses = json_object_new_object();
    members_put(root, "lenses", lenses);
    members_put(lenses, "all", describe_lens(page, page->profiles));
    if (!has_own_and_library_frames(page->profiles[STACK_AFTER]))
        return;
    g_autoptr(Profile) after = hide_library_frames(page->profiles[STACK_AFTER]);
    g_autoptr(Profile) before = hide_library_frames(page->profiles[STACK_BEFORE]);
    members_put(lenses, "own", describe_lens(page, (const Profile *[]){after, before}));
}

/* ---- The rest ---- */

static void add_notes(json_object *notes, const Profile *profile, const char *prefix)
{
    g_auto(GStrv) sentences = export_list_notes(profile);
    for (char **sentence = sentences; *sentence; sentence++) {
        g_autofree char *note = g_strconcat(prefix, *sentence, NULL);
        members_append_text(notes, note);
    }
}

static void add_run(json_object *entry, const Profile *profile, const HtmlNaming *naming)
{
    g_autofree char *title = export_make_title(profile);
    members_put_text(entry, "command", title);
    members_put(entry, "timelines", html_describe_timelines(profile, naming));
}

static json_object *describe_profile(const Page *page)
{
    const Export *export = page->export;
    g_auto(GStrv) names = short_name_list(export->profile);
    const HtmlNaming naming = {export->profile, page->files[STACK_AFTER], names};
    json_object *root = json_object_new_object();
    members_put_text(root, "version", PACKAGE_VERSION);
    members_put_text(root, "event", export->profile->events[export->event].name);
    add_run(root, export->profile, &naming);
    json_object *notes = members_put_array(root, "notes");
    add_notes(notes, export->profile, "");
    if (processes_count(export->profile) > 1)
        members_append_text(notes, "Each peak is the sum of the processes' own peaks, which need "
                                   "not have been at the same time.");
    if (export->baseline) {
        add_notes(notes, export->baseline, "Before: ");
        json_object *before = json_object_new_object();
        add_run(before, export->baseline, NULL);
        members_put(root, "before", before);
    }
    add_events(root, page);
    add_rates(root, export->profile);
    add_lenses(root, page);
    members_put(root, "layouts", html_describe_fields(&naming));
    members_put(root, "holders", html_describe_holders(&naming));
    members_put_flag(root, "hasSource", export->sources != NULL);
    members_put(root, "files", html_files_describe(page->files[STACK_AFTER], export->sources));
    return root;
}

/* Inside a script element only '<' can begin markup, and in JSON it occurs only within strings. */
static void write_json_as_script(FILE *stream, const char *json)
{
    for (;;) {
        const size_t length = strcspn(json, "<");
        fwrite(json, 1, length, stream);
        if (!json[length])
            return;
        fputs("\\u003c", stream);
        json += length + 1;
    }
}

bool html_write(const Export *export, FILE *stream, GError **error)
{
    (void)error;
    g_autoptr(HtmlFiles) files = html_files_new(export->profile);
    g_autoptr(HtmlFiles) files_before = export->baseline ? html_files_new(export->baseline) : NULL;
    const Page page = {
        export, {export->profile, export->baseline}, choose_events(export), {files, files_before}};
    json_object *root = describe_profile(&page);

    const char *text = (const char *)PAGE;
    const char *mark = strstr(text, PROFILE_MARK);
    fwrite(text, 1, mark - text, stream);
    write_json_as_script(stream,
                         json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN |
                                                                  JSON_C_TO_STRING_NOSLASHESCAPE));
    fputs(mark + strlen(PROFILE_MARK), stream);
    json_object_put(root);
    return true;
}
