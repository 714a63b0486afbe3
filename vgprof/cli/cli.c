#include "config.h"

#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/terminal.h"

G_GNUC_PRINTF(1, 0) static void say(const char *format, va_list values)
{
    g_autofree char *message = g_strdup_vprintf(format, values);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    fflush(stdout);
    fputs("vgprof: ", stderr);
    for (char **line = lines; *line; line++)
        terminal_print(stderr, TERMINAL_PLAIN, "%s", *line);
}

void cli_warn(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(format, values);
    va_end(values);
}

void cli_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(format, values);
    va_end(values);
    /* Nothing is freed on this way out, so the leak check that exit would run has no meaning. */
    fflush(NULL);
    _Exit(CLI_EXIT_BAD_INPUT);
}

void cli_check(const GError *error)
{
    if (error)
        cli_fail("%s", error->message);
}

int cli_report(const GError *error)
{
    cli_warn("%s", error->message);
    return CLI_EXIT_BAD_INPUT;
}

static bool is_same_letter(char one, char other)
{
    return g_ascii_tolower(one) == g_ascii_tolower(other);
}

/* How many letters must be added, dropped, changed or swapped to turn one word into the other. */
static size_t count_edits(const char *from, const char *to)
{
    const size_t rows = strlen(from) + 1;
    const size_t columns = strlen(to) + 1;
    g_autofree size_t *edits = g_new0(size_t, rows * columns);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            size_t *cell = &edits[row * columns + column];
            if (row == 0 || column == 0) {
                *cell = row + column;
                continue;
            }
            const bool differs = !is_same_letter(from[row - 1], to[column - 1]);
            *cell = MIN(MIN(*(cell - 1), *(cell - columns)) + 1, *(cell - columns - 1) + differs);
            if (row > 1 && column > 1 && is_same_letter(from[row - 1], to[column - 2]) &&
                is_same_letter(from[row - 2], to[column - 1]))
                *cell = MIN(*cell, *(cell - 2 * columns - 2) + 1);
        }
    }
    return edits[rows * columns - 1];
}

const char *cli_find_nearest(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t fewest = strlen(word) < 5 ? 2 : 3;
    for (; *choices; choices++) {
        const bool begins_it = strlen(word) >= 3 && g_str_has_prefix(*choices, word);
        const size_t length = strlen(*choices);
        if (!begins_it && MAX(length, strlen(word)) - MIN(length, strlen(word)) >= fewest)
            continue;
        const size_t edits = begins_it ? 1 : count_edits(word, *choices);
        if (edits < fewest) {
            fewest = edits;
            nearest = *choices;
        }
    }
    return nearest;
}

static bool refuse_unknown(const char *kind, const char *word, const char *const *choices,
                           GError **error)
{
    const char *nearest = cli_find_nearest(word, choices);
    if (nearest)
        return profile_refuse(error, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return profile_refuse(error, "unknown %s '%s'; choose from %s", kind, word, all);
}

int cli_choose(const char *kind, const char *word, const char *const *choices, GError **error)
{
    for (int index = 0; choices[index]; index++)
        if (g_ascii_strcasecmp(word, choices[index]) == 0)
            return index;
    refuse_unknown(kind, word, choices, error);
    return 0;
}

bool cli_choose_event(const Profile *profile, const char *name, uint32_t *event, GError **error)
{
    const int found = profile_find_event(profile, name);
    *event = MAX(found, 0);
    if (found >= 0)
        return true;
    for (const ProfileEvent *known = event_table; known->name; known++) {
        if (g_ascii_strcasecmp(known->name, name) != 0)
            continue;
        if (!known->option)
            return profile_refuse(error, "the profile has no %s", known->name);
        return profile_refuse(error, "the profile has no %s: that needs 'vgprof run %s'",
                              known->name, known->option);
    }
    const char *names[PROFILE_EVENT_LIMIT + 1] = {NULL};
    for (uint32_t id = 0, count = 0; id < profile->event_count; id++)
        if (profile->events[id].is_present)
            names[count++] = profile->events[id].name;
    return refuse_unknown("event", name, names, error);
}

double cli_parse_percent(const char *option, const char *text, GError **error)
{
    char *end = NULL;
    const double percent = g_ascii_strtod(text, &end);
    if (end != text && (!*end || strcmp(end, "%") == 0) && percent >= 0 && percent <= 100)
        return percent;
    profile_refuse(error, "%s needs a percentage from 0 to 100, not '%s'", option, text);
    return 0;
}

uint64_t cli_parse_amount(const char *option, const char *text, GError **error)
{
    static const char multiples[] = "KMGT";
    const size_t length = strspn(text, "0123456789");
    g_autofree char *digits = g_strndup(text, length);
    const char *multiple = text[length] ? strchr(multiples, g_ascii_toupper(text[length])) : NULL;
    const int shift = multiple ? 10 * (multiple - multiples + 1) : 0;
    guint64 number = 0;
    if (text[length + (multiple != NULL)] ||
        !g_ascii_string_to_unsigned(digits, 10, 0, UINT64_MAX >> shift, &number, NULL))
        profile_refuse(error, "%s needs a whole number, such as 100 or 4K, not '%s'", option, text);
    return number << shift;
}

static void refuse_option(char *word, const GOptionEntry *options, const GOptionEntry *filters,
                          GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    const GOptionEntry *const lists[] = {options, filters};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (const GOptionEntry *entry = lists[list]; entry && entry->long_name; entry++)
            g_ptr_array_add(names, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(names, g_strdup("--help"));
    word[strcspn(word, "=")] = '\0';
    refuse_unknown("option", word, (const char *const *)names->pdata, error);
}

static void add_group(GOptionContext *context, const char *title, const GOptionEntry *entries)
{
    if (!entries)
        return;
    GOptionGroup *group = g_option_group_new(title, title, "", NULL, NULL);
    g_option_group_add_entries(group, entries);
    g_option_context_add_group(context, group);
}

static char *summarize(const Command *command)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s.", command->summary);
    if (command->details)
        g_string_append_printf(text, "\n\n%s", command->details);
    if (command->lists_events)
        g_string_append(text, "\n\nEvents:");
    for (const ProfileEvent *event = event_table; command->lists_events && event->name; event++) {
        g_string_append_printf(text, "\n  %-10s  %s", event->name, event->description);
        if (event->option)
            g_string_append_printf(text, ", with %s", event->option);
    }
    return g_string_free(text, FALSE);
}

static GOptionContext *describe_command(const Command *command, const GOptionEntry *options,
                                        const GOptionEntry *filters)
{
    g_autofree char *program = g_strconcat("vgprof ", command->name, NULL);
    g_autofree char *summary = summarize(command);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);

    GOptionContext *context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    /* GOption's own --help would hide the filters behind a second option. */
    g_option_context_set_help_enabled(context, FALSE);
    add_group(context, "Options:", options);
    add_group(context, "Filters:", filters);
    return context;
}

G_NORETURN static void show_help(GOptionContext *context)
{
    char *text = g_option_context_get_help(context, FALSE, NULL);
    puts(g_strchomp(text));
    g_free(text);
    exit(EXIT_SUCCESS);
}

void cli_show_help(const Command *command, const GOptionEntry *options)
{
    show_help(describe_command(command, options, NULL));
}

char **cli_parse_options(const Command *command, char **arguments, const GOptionEntry *options,
                         const GOptionEntry *filters, GError **error)
{
    gboolean wants_help = FALSE;
    const GOptionEntry help[] = {
        {"help", 'h', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &wants_help, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = describe_command(command, options, filters);
    add_group(context, "Help:", help);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command->name);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) fault = NULL;
    if (!g_option_context_parse_strv(context, &words, &fault)) {
        profile_refuse(error, "%s; see 'vgprof %s --help'", fault->message, command->name);
        return g_new0(char *, 1);
    }
    if (wants_help)
        show_help(context);

    bool past_options = false;
    for (char **word = words + 1; *word; word++) {
        if (!past_options && strcmp(*word, "--") == 0)
            past_options = true;
        else if (!past_options && (*word)[0] == '-' && (*word)[1])
            refuse_option(*word, options, filters, error);
        else
            g_strv_builder_add(builder, *word);
    }
    return g_strv_builder_end(builder);
}
