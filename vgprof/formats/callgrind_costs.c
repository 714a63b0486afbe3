/* The cost lines of a callgrind file, and the inclusive costs that follow from them. */
#include <string.h>

#include "formats/callgrind_reader.h"

bool reader_take_costs(Reader *reader, Text text, ProfileCosts *costs)
{
    memset(costs->of, 0, reader->profile->event_count * sizeof *costs->of);
    for (uint32_t column = 0; !text_is_empty(text); column++) {
        if (column == reader->column_count)
            return reader_fail(reader, "it has more costs than there are events");
        Text word = text_take_word(&text);
        const bool has_sign = reader->creator == BY_OTHER && text_take_prefix(&word, "-");
        uint64_t cost = 0;
        /* Old versions of cachegrind write a dot for 0. */
        if (!(text_take_number(&word, &cost) || text_take_prefix(&word, ".")) ||
            !text_is_empty(word))
            return reader_fail(reader, "a cost is not a whole number from 0 to 2^64 - 1");
        const uint32_t known = reader->columns[column];
        const bool is_negative = has_sign && cost;
        if (is_negative && !(reader->known->with_negatives & EVENT_BIT(known))) {
            reader->known->with_negatives |= EVENT_BIT(known);
            return reader_start_again(reader);
        }
        costs->of[reader->events[known][is_negative]] = cost;
    }
    return true;
}

/* Of a range, as in "12-15", "12:15" or "12+3", the start is kept. */
static bool read_position(const Reader *reader, Text *text, uint64_t *position)
{
    Text word = text_take_word(text);
    uint64_t step;
    if (text_take_prefix(&word, "+")) {
        if (!text_take_number(&word, &step) || !g_uint64_checked_add(position, *position, step))
            return false;
    } else if (text_take_prefix(&word, "-")) {
        /* Some producers write -1 for a line that they do not know. */
        if (!text_take_number(&word, &step) || (step > *position && reader->creator != BY_OTHER))
            return false;
        *position -= MIN(step, *position);
    } else if (!text_take_prefix(&word, "*") && !text_take_number(&word, position)) {
        return false;
    }
    return text_is_empty(word) || strchr("+-:", *word.at);
}

static void add_inclusive(const Reader *reader, uint32_t function, const ProfileCosts *costs)
{
    uint64_t *sum = profile_flat_intern_total(reader->profile->flat, function)->costs;
    for (uint32_t event = 0; event < reader->profile->event_count; event++)
        if (!g_uint64_checked_add(&sum[event], sum[event], costs->of[event]))
            sum[event] = UINT64_MAX;
}

static bool is_on_stack(const Reader *reader, Name function)
{
    return function.is_reentered ||
           g_hash_table_contains(reader->stack, GUINT_TO_POINTER(function.id));
}

/* An inclusive cost is that of a function's lines and of its calls, while it is not re-entered. */
static void add_to_function(const Reader *reader, const ProfileCosts *costs)
{
    if (!is_on_stack(reader, reader->function))
        add_inclusive(reader, reader->function.id, costs);
}

static bool add_call(Reader *reader, uint32_t location, const ProfileCosts *costs)
{
    const Profile *profile = reader->profile;
    const bool is_to_self = reader->callee.id == reader->function.id &&
                            reader->callee.is_reentered == reader->function.is_reentered;
    if (reader->creator == BY_XTREE || !is_to_self)
        add_to_function(reader, costs);
    if (reader->creator == BY_XTREE)
        g_hash_table_add(reader->stack, GUINT_TO_POINTER(reader->function.id));
    profile_flat_intern_total(profile->flat, reader->callee.id)->calls += reader->calls;

    ProfileFlatArc *arc =
        profile_flat_intern_arc(profile->flat, reader->function.id, reader->callee.id, location);
    arc->calls += reader->calls;
    reader->is_call = reader->has_called_object = reader->has_called_file = false;
    return is_to_self || is_on_stack(reader, reader->callee) ||
           profile_add_costs(profile, arc->costs, costs->of);
}

static bool add_own_costs(Reader *reader, uint32_t location, const ProfileCosts *costs)
{
    const Profile *profile = reader->profile;
    add_to_function(reader, costs);
    if (g_hash_table_size(reader->stack))
        g_hash_table_remove_all(reader->stack);
    profile_add_costs(profile,
                      profile_flat_intern_line(profile->flat, reader->function.id, location)->costs,
                      costs->of);
    return profile_add_costs(profile, reader->sum.of, costs->of);
}

bool reader_take_cost_line(Reader *reader, Text text)
{
    if (!reader->profile->flat)
        return reader_fail(reader, "it has costs before the line events:");
    if (!reader->function.id)
        reader->function =
            reader_intern_function(reader, (char[]){""}, reader->object, reader->file);
    for (uint32_t index = 0; index < reader->position_count; index++)
        if (!read_position(reader, &text, &reader->positions[index]))
            return reader_fail(reader, "it has a bad line number or address");
    const uint64_t line =
        reader->line_position < POSITION_LIMIT ? reader->positions[reader->line_position] : 0;
    reader->has_totals = false;
    if (!reader->is_call && text_is_empty(text))
        return true;

    ProfileCosts costs;
    if (!reader_take_costs(reader, text, &costs))
        return false;
    const uint32_t location =
        profile_intern_location(reader->profile, reader->file.id, line <= UINT32_MAX ? line : 0);
    return (reader->is_call ? add_call(reader, location, &costs)
                            : add_own_costs(reader, location, &costs)) ||
           reader_fail(reader, "its costs add up to more than 64 bits hold");
}

/* In vgprof's own files the arcs out of a function may overlap, but never those into it. */
static void sum_arcs_into_functions(const Reader *reader)
{
    ProfileFlat *flat = reader->profile->flat;
    g_autofree bool *is_called = g_new0(bool, reader->profile->functions.count);
    for (uint32_t id = 1; id < flat->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(flat, id);
        uint64_t *costs = profile_flat_intern_total(flat, arc->callee)->costs;
        if (!is_called[arc->callee])
            memset(costs, 0, reader->profile->event_count * sizeof *costs);
        is_called[arc->callee] = true;
        profile_add_costs(reader->profile, costs, arc->costs);
    }
}

/* A file that does not tell re-entered functions apart counts their costs more than once. A
 * small excess is normal: callgrind's calls include the last block of a run, and its lines do not.
 */
static void limit_inclusive_costs(const Reader *reader)
{
    Profile *profile = reader->profile;
    bool is_limited = false;
    for (uint32_t id = 1; id < profile->flat->totals.count; id++) {
        ProfileFlatTotal *total = table_row(&profile->flat->totals, id);
        for (uint32_t event = 0; event < profile->event_count; event++) {
            const uint64_t sum = reader->sum.of[event];
            is_limited |= total->costs[event] > sum && total->costs[event] - sum > sum / 1000;
            total->costs[event] = MIN(total->costs[event], sum);
        }
    }
    if (is_limited)
        profile_add_note(profile,
                         "The file's calls overlap, as in recursion, so inclusive costs may "
                         "be too high. None is shown above the total.");
}

void reader_finish_costs(const Reader *reader)
{
    if (reader->creator == BY_VGPROF)
        sum_arcs_into_functions(reader);
    limit_inclusive_costs(reader);
}
