#include "config.h"

#include "cli/records.h"

#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

static const char *spell(json_object *value)
{
    return json_object_to_json_string_ext(value,
                                          JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

/* ---- CSV ---- */

static void append_csv_text(GString *line, const char *text)
{
    /* A spreadsheet would run a cell that begins with one of these as a formula, and may trim
     * spaces first. */
    const char first = text[strspn(text, " ")];
    const bool is_formula = first && strchr("=+-@\t\r\n", first);
    const bool is_quoted = is_formula || strpbrk(text, ",;\"\t\r\n");
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = is_quoted ? "\"" : "";
    g_string_append_printf(line, "%s%s%s%s,", quote, is_formula ? "'" : "", cell->str, quote);
}

/* Appends the cells of `object`, or with a `prefix` their titles, each followed by a comma. */
static void append_csv_cells(GString *line, json_object *object, const char *prefix)
{
    json_object_object_foreach(object, key, value)
    {
        const json_type type = json_object_get_type(value);
        if (type == json_type_array)
            continue;
        g_autofree char *title = prefix ? g_strconcat(prefix, *prefix ? "." : "", key, NULL) : NULL;
        if (type == json_type_object)
            append_csv_cells(line, value, title);
        else if (title || type == json_type_string)
            append_csv_text(line, title ? title : json_object_get_string(value));
        else
            g_string_append_c(g_string_append(line, value ? spell(value) : ""), ',');
    }
}

static void print_csv_line(json_object *row, const char *prefix)
{
    g_autoptr(GString) line = g_string_new(NULL);
    append_csv_cells(line, row, prefix);
    printf("%.*s\n", (int)line->len - 1, line->str);
}

/* ---- Tables ---- */

Records records_begin(bool is_csv, json_object *head)
{
    if (is_csv) {
        json_object *notes = json_object_object_get(head, "notes");
        for (size_t index = 0; notes && index < json_object_array_length(notes); index++)
            cli_warn("%s", json_object_get_string(json_object_array_get_idx(notes, index)));
    } else {
        /* Rows are written one at a time, since a tree of millions of them would take gigabytes. */
        const char *members = spell(head);
        printf("%.*s,\"rows\":[", (int)strlen(members) - 1, members);
    }
    json_object_put(head);
    return (Records){.is_csv = is_csv};
}

void records_add(Records *records, json_object *row)
{
    if (records->is_csv && !records->has_begun)
        print_csv_line(row, "");
    if (records->is_csv)
        print_csv_line(row, NULL);
    else
        printf("%s\n%s", records->has_begun ? "," : "", spell(row));
    records->has_begun = true;
    json_object_put(row);
}

void records_end(const Records *records, const char *bare_titles)
{
    if (!records->is_csv)
        puts("\n]}");
    else if (!records->has_begun)
        puts(bare_titles);
}

/* ---- Members ---- */

void records_put_location(json_object *object, const Profile *profile, ProfileLocation location)
{
    members_put_text(object, "file", profile->files.at[location.file]);
    members_put_if_known(object, "line", location.line, location.line != 0);
}

void records_put_costs(json_object *object, const char *key, const Profile *profile,
                       const GroupCosts *costs, uint64_t events)
{
    json_object *figures = json_object_new_object();
    for (uint32_t event = 0; event < profile->event_count; event++)
        if (profile->events[event].is_present && events >> event & 1)
            members_put_if_known(figures, profile->events[event].name, costs->of[event],
                                 group_is_known(costs, event));
    members_put(object, key, figures);
}
