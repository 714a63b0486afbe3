/* The lines of a callgrind file that have a key and a colon, such as "events: Ir". */
#include <string.h>

#include "formats/callgrind_reader.h"

static bool add_event(Reader *reader, const char *name, const char *sign, uint32_t *id)
{
    g_autofree char *signed_name = g_strconcat(name, sign, NULL);
    const int present = profile_find_event(reader->profile, signed_name);
    if (present >= 0 && strcmp(reader->profile->events[present].name, signed_name) == 0)
        return reader_fail(reader, "an event is named twice");
    const char *description = *sign ? NULL : g_hash_table_lookup(reader->descriptions, name);
    const int event = profile_add_event(
        reader->profile, &(ProfileEvent){.name = signed_name, .description = description});
    *id = event;
    return event >= 0 ||
           reader_fail(reader, "it has more events than the 51 that vgprof can add to its own");
}

static bool add_known_events(Reader *reader)
{
    for (guint index = 0; index < reader->known->names->len; index++) {
        const char *name = reader->known->names->pdata[index];
        const bool has_negatives = reader->known->with_negatives & EVENT_BIT(index);
        if (!add_event(reader, name, has_negatives ? "+" : "", &reader->events[index][0]) ||
            (has_negatives && !add_event(reader, name, "-", &reader->events[index][1])))
            return false;
        reader->has_instructions |= strcmp(name, "Ir") == 0;
    }
    profile_make_flat(reader->profile);
    reader->profile->flat->calls_unknown = reader->creator == BY_XTREE;
    return true;
}

static bool read_events(Reader *reader, Text text)
{
    GPtrArray *names = reader->known->names;
    const guint known_count = names->len;
    EventSet seen = 0;
    for (reader->column_count = 0; !text_is_empty(text); reader->column_count++) {
        const char *name = reader_intern_text(reader, text_take_word(&text));
        guint index = names->len;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
            g_ptr_array_add(names, g_strdup(name));
        if (index == PROFILE_EVENT_LIMIT)
            return reader_fail(reader,
                               "it has more events than the 51 that vgprof can add to its own");
        if (!event_is_name(name) || seen & EVENT_BIT(index))
            return reader_fail(reader, "an event has a bad name, or is named twice");
        seen |= EVENT_BIT(index);
        reader->columns[reader->column_count] = index;
    }
    if (!reader->column_count)
        return reader_fail(reader, "it names no events");
    if (reader->column_count < names->len)
        profile_add_note(reader->profile,
                         "Some parts of the file lack some events, and add nothing to those.");
    if (!reader->profile->flat)
        return add_known_events(reader);
    return names->len == known_count || reader_start_again(reader);
}

static bool read_positions(Reader *reader, Text text)
{
    reader->line_position = POSITION_LIMIT;
    for (reader->position_count = 0; !text_is_empty(text); reader->position_count++) {
        Text word = text_take_word(&text);
        if (reader->position_count == POSITION_LIMIT)
            return reader_fail(reader, "it has more than three kinds of position");
        if (text_take_prefix(&word, "line"))
            reader->line_position = reader->position_count;
    }
    return reader->position_count || reader_fail(reader, "it names no kind of position");
}

static bool read_totals(Reader *reader, Text text)
{
    ProfileCosts costs;
    reader->has_totals = true;
    if (!reader_take_costs(reader, text, &costs))
        return false;
    profile_add_costs(reader->profile, reader->stated.of, costs.of);
    return true;
}

static void read_description(const Reader *reader, Text text)
{
    Text description = text_after(text, ":");
    if (description.at) {
        text.end = description.at - 1;
        text_skip_blanks(&description);
        g_hash_table_insert(reader->descriptions, text_copy(text_take_word(&text)),
                            text_copy(description));
    }
}

static Creator read_creator(Text text)
{
    if (text_take_prefix(&text, "callgrind-"))
        return BY_CALLGRIND;
    if (text_take_prefix(&text, "xtree-"))
        return BY_XTREE;
    return text_take_prefix(&text, "vgprof") ? BY_VGPROF : BY_OTHER;
}

static void read_remark(Reader *reader, Text text)
{
    if (text_take_prefix(&text, "Trigger:"))
        reader->process.trigger = reader_intern_text(reader, text);
    else if (text_take_prefix(&text, "Rep cost:"))
        for (ProfileRepCost cost = 0; cost < PROFILE_REP_COSTS; cost++)
            if (text_take_prefix(&text, profile_rep_cost_names[cost]))
                reader->profile->rep_cost = cost;
}

bool reader_is_header_line(Text text)
{
    const char *at = text.at;
    while (at < text.end && (g_ascii_isalnum(*at) || strchr(" ()_-", *at)))
        at++;
    return at > text.at && at < text.end && *at == ':';
}

bool reader_take_header_line(Reader *reader, Text text)
{
    uint64_t number;
    if (text_take_prefix(&text, "events:"))
        return read_events(reader, text);
    if (text_take_prefix(&text, "positions:"))
        return read_positions(reader, text);
    if (text_take_prefix(&text, "totals:"))
        return read_totals(reader, text);
    if (text_take_prefix(&text, "version:"))
        return (text_take_number(&text, &number) && number <= 1) ||
               reader_fail(reader, "it is in a newer version of the callgrind format");

    if (text_take_prefix(&text, "event:"))
        read_description(reader, text);
    else if (text_take_prefix(&text, "creator:"))
        reader->creator = read_creator(text);
    else if (text_take_prefix(&text, "cmd:"))
        reader->process.command = reader_intern_text(reader, text);
    else if (text_take_prefix(&text, "desc:"))
        read_remark(reader, text);
    else if (text_take_prefix(&text, "pid:") && text_take_number(&text, &number))
        reader->process.pid = number;
    else if (text_take_prefix(&text, "part:") && text_take_number(&text, &number))
        reader->process.part = number;
    return true;
}
