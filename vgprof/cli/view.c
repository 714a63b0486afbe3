#include "config.h"

#include "cli/view.h"

#include <string.h>

#include "profile/data_use.h"
#include "profile/derive.h"
#include "profile/processes.h"
#include "profile/short_name.h"

/* ---- Options ---- */

void view_options_clear(ViewOptions *options)
{
    input_clear(&options->input);
    g_free(options->event);
    g_free(options->format);
    g_free(options->top);
}

ViewFormat view_choose_format(const ViewOptions *options, ViewFormat last, GError **error)
{
    const char *names[] = {"text", "json", "csv", "markdown", NULL};
    names[last + 1] = NULL;
    return options->format ? cli_choose("format", options->format, names, error) : VIEW_TEXT;
}

static bool is_for_programs(ViewFormat format)
{
    return format == VIEW_JSON || format == VIEW_CSV;
}

uint32_t view_choose_top(const ViewOptions *options, ViewFormat format, uint32_t for_people,
                         GError **error)
{
    if (!options->top)
        return is_for_programs(format) ? UINT32_MAX : for_people;
    const uint64_t top = cli_parse_amount("--top", options->top, error);
    return top ? MIN(top, UINT32_MAX) : UINT32_MAX;
}

bool view_wants_full_names(const ViewOptions *options, ViewFormat format)
{
    return options->full_names || is_for_programs(format);
}

/* ---- The profile ---- */

View view_make(Profile *profile, const char *name, bool has_full_names)
{
    return (View){
        .profile = profile,
        .name = g_strdup(name),
        .names = has_full_names ? profile_unique_names(profile) : short_name_list(profile),
        .has_full_names = has_full_names,
        .totals = group_sum_totals(profile),
    };
}

bool view_load(View *view, const ViewOptions *options, ViewFormat format, char *const *files,
               GError **error)
{
    g_auto(GStrv) chosen = input_choose_files(files, error);
    if (!chosen)
        return false;
    g_autofree char *name = input_name_files(chosen);
    Profile *profile = input_load(&options->input, chosen, error);
    if (profile)
        *view = view_make(profile, name, view_wants_full_names(options, format));
    return profile;
}

void view_clear(View *view)
{
    profile_free(view->profile);
    g_free(view->name);
    g_strfreev(view->names);
    g_free(view->totals.of);
}

bool view_require_stacks(const View *view, const char *need, GError **error)
{
    if (stacks_require(view->profile, need, error))
        return true;
    g_prefix_error(error, "%s: ", view->name);
    return false;
}

Grouping *view_group(const View *view, GroupBy by, GError **error)
{
    Grouping *grouping = group_profile(view->profile, by, error);
    if (!grouping)
        g_prefix_error(error, "%s: ", view->name);
    return grouping;
}

bool view_require_data(const View *view, GError **error)
{
    if (!data_use_events(view->profile))
        return profile_refuse(
            error, "%s: costs by data need a run with --access=yes --cache-sim=yes", view->name);
    return !data_use_unknown_events(view->profile) ||
           profile_refuse(error,
                          "%s: costs by data are unknown, since some of the profiles that were "
                          "added up lack them",
                          view->name);
}

bool view_require_inclusive(const View *view, const Grouping *grouping, GError **error)
{
    if (grouping->has_inclusive)
        return true;
    return view_require_stacks(view, "an inclusive cost other than a function's", error) &&
           profile_refuse(error,
                          "--inclusive applies to functions, lines, files and objects, not to a %s",
                          group_by_names[grouping->by]);
}

static bool choose_first_event(const View *view, bool is_of_heap, ViewEvents *chosen,
                               GError **error)
{
    const EventSet events =
        profile_heap_events(view->profile) | (is_of_heap ? 0 : profile_code_events(view->profile));
    if (!events)
        return profile_refuse(error, "%s: it has no %s", view->name,
                              is_of_heap ? "heap events" : "events");
    const uint32_t main_event = derive_find_main_event(view->profile);
    *chosen = (ViewEvents){
        {events & EVENT_BIT(main_event) ? main_event : (uint32_t)__builtin_ctzll(events)}, 1};
    return true;
}

bool view_choose_events(const View *view, const ViewOptions *options, bool is_of_heap,
                        ViewEvents *events, GError **error)
{
    *events = (ViewEvents){0};
    if (!options->event)
        return choose_first_event(view, is_of_heap || input_selects_blocks(&options->input), events,
                                  error);
    g_auto(GStrv) names = g_strsplit(options->event, ",", PROFILE_EVENT_LIMIT);
    if (!names[0])
        return cli_choose_event(view->profile, "", events->of, error);
    for (; names[events->count]; events->count++) {
        uint32_t *event = &events->of[events->count];
        if (!cli_choose_event(view->profile, g_strstrip(names[events->count]), event, error))
            return false;
        if (is_of_heap &&
            g_strv_contains(data_use_event_names, view->profile->events[*event].name)) {
            if (!view_require_data(view, error))
                return false;
        } else if (is_of_heap && profile_is_code_event(view->profile, *event))
            return profile_refuse(
                error, "sites, types and heaps have no %s; allocIr is what their blocks cost",
                view->profile->events[*event].name);
    }
    return true;
}

bool view_choose_event(const View *view, const ViewOptions *options, uint32_t *event,
                       GError **error)
{
    ViewEvents events;
    if (!view_choose_events(view, options, false, &events, error))
        return false;
    if (events.count > 1)
        return profile_refuse(error, "this command shows one event at a time, not '%s'",
                              options->event);
    *event = events.of[0];
    return view_require_known(view, *event, error);
}

bool view_find_event(const View *view, const char *name, uint32_t *event, GError **error)
{
    const int found = profile_find_event(view->profile, name);
    *event = MAX(found, 0);
    return found >= 0 || profile_refuse(error, "%s: it has no %s", view->name, name);
}

bool view_require_known(const View *view, uint32_t event, GError **error)
{
    const ProfileEvent *facts = &view->profile->events[event];
    if (group_is_known(&view->totals, event))
        return true;
    if (facts->charge == PROFILE_TO_CODE)
        return profile_refuse(
            error, "%s: %s is unknown, since some of the profiles that were added up lack it",
            view->name, facts->name);
    return profile_refuse(
        error, "%s: %s is unknown for some of the heap%s", view->name, facts->name,
        facts->unknown_heaps >> PROFILE_HEAP_C & 1 ? "" : "; --heap=C shows the rest");
}

uint64_t view_find_share(const View *view, uint32_t event, double percent)
{
    return MAX(profile_find_share(view->totals.of[event], percent / 100), 1);
}

/* ---- Names and figures ---- */

GridKind view_find_grid_kind(GroupBy by)
{
    static const GridKind kinds[] = {
        [GROUP_FUNCTION] = GRID_FUNCTION, [GROUP_LINE] = GRID_PATH,     [GROUP_FILE] = GRID_PATH,
        [GROUP_OBJECT] = GRID_PATH,       [GROUP_SITE] = GRID_SITE,     [GROUP_TYPE] = GRID_TYPE,
        [GROUP_THREAD] = GRID_PROSE,      [GROUP_PROCESS] = GRID_PROSE, [GROUP_HEAP] = GRID_PROSE,
        [GROUP_FIELD] = GRID_TYPE,        [GROUP_ACCESS] = GRID_SITE,
    };
    return kinds[by];
}

/* Paths within the current folder are shown from there. */
static const char *shorten_path(const char *path)
{
    static char *folder;
    if (!folder)
        folder = g_get_current_dir();
    const size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && path[length] == '/' ? path + length + 1 : path;
}

char *view_name_row(const View *view, const Grouping *grouping, const GroupRow *row)
{
    if (grouping->by == GROUP_TYPE)
        return view_name_type(view, row->id);
    if (group_is_of_fields(grouping->by)) {
        g_autofree char *type = view_name_type(view, view->profile->fields.at[row->id].type);
        return group_name_field(grouping, row, type, view->names);
    }
    g_autofree char *name = group_name_row(grouping, row, view->names);
    return g_strdup(view->has_full_names ? name : shorten_path(name));
}

char *view_name_place(const View *view, StackPlace place)
{
    return group_name_place(view->profile, view->names[place.function], place.location);
}

char *view_name_type(const View *view, uint32_t type)
{
    const char *name = type ? view->profile->types.at[type] : GROUP_UNTYPED;
    return view->has_full_names ? g_strdup(name) : short_name_of_type(name);
}

char *view_name_share(const View *view, const Grouping *grouping, uint32_t id)
{
    if (grouping->by == GROUP_SITE)
        return view_name_type(view, id);
    return g_strdup(view->profile->evidences.at[id]);
}

char *view_name_shares(const View *view, const Grouping *grouping, const GroupRow *row)
{
    const GArray *shares = row->blocks->shares;
    if (shares->len == 0)
        return NULL;
    g_autofree char *first =
        view_name_share(view, grouping, g_array_index(shares, GroupShare, 0).id);
    if (shares->len == 1 || !first)
        return g_steal_pointer(&first);
    return g_strdup_printf("%s +%u more", first, shares->len - 1);
}

char *view_mark_inexact(char *figure, bool is_inexact)
{
    g_autofree char *plain = figure;
    return g_strconcat(is_inexact ? "? " : "", plain, NULL);
}

char *view_format_cost(const View *view, const GroupCosts *costs, uint32_t event, bool in_units)
{
    if (!group_is_known(costs, event))
        return g_strdup("unknown");
    const bool is_size = in_units && view->profile->events[event].unit == PROFILE_BYTES;
    g_autofree char *figure =
        (is_size ? terminal_format_bytes : terminal_format_count)(costs->of[event]);
    return view_mark_inexact(
        g_strconcat(costs->partial & EVENT_BIT(event) ? "≥ " : "", figure, NULL), costs->doubts);
}

char *view_format_share(const View *view, const GroupCosts *costs, uint32_t event)
{
    if (!group_is_known(costs, event) || !group_is_known(&view->totals, event))
        return NULL;
    return terminal_format_share(costs->of[event], view->totals.of[event]);
}

char *view_format_calls(uint64_t calls, bool is_called, bool is_inlined)
{
    return is_called ? terminal_format_count(calls) : g_strdup(is_inlined ? "inlined" : "unknown");
}

/* ---- Text ---- */

void view_print_title(const View *view, FILE *stream)
{
    const Profile *profile = view->profile;
    const uint32_t processes = processes_count(profile);
    g_autofree uint32_t *latest = processes_find_latest(profile);
    g_autoptr(GString) title = g_string_new(view->name);
    if (processes > 1)
        g_string_append_printf(title, ": %u processes", processes);
    else if (processes && *profile->processes.at[latest[1]].command)
        g_string_append_printf(title, ": %s", profile->processes.at[latest[1]].command);
    g_autofree char *clean = terminal_clean(title->str);
    const size_t columns = terminal_count_columns(stream);
    g_autofree char *line = terminal_shorten(clean, columns ? columns : SIZE_MAX, TERMINAL_CUT_END);
    terminal_print(stream, TERMINAL_BOLD, "%s", line);
}

void view_print_notes(const View *view, FILE *stream)
{
    g_auto(GStrv) notes = profile_list_notes(view->profile);
    for (char **note = notes; *note; note++)
        terminal_wrap(stream, TERMINAL_PLAIN, "Note: %s", *note);
}

void view_print_head(const View *view, const ViewEvents *events)
{
    view_print_title(view, stdout);
    for (uint32_t index = 0; index < events->count; index++) {
        const ProfileEvent *event = &view->profile->events[events->of[index]];
        g_autofree char *total = view_format_cost(view, &view->totals, events->of[index], false);
        if (strcmp(event->description, event->name) == 0)
            terminal_print(stdout, TERMINAL_PLAIN, "%s: %s", event->name, total);
        else
            terminal_print(stdout, TERMINAL_PLAIN, "%s (%s): %s", event->description, event->name,
                           total);
    }
    view_print_notes(view, stdout);
}

void view_explain_inexact(uint8_t doubts)
{
    if (doubts)
        terminal_wrap(stdout, TERMINAL_FAINT, "A cost with ? may be far off: %s.",
                      inclusive_explain(doubts));
}

void view_print_omitted(uint32_t count, FILE *stream)
{
    g_autofree char *rows = terminal_format_many(count, "more row");
    if (count)
        terminal_print(stream, TERMINAL_FAINT, "%s; --top=0 shows all", rows);
}
