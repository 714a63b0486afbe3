#include "formats/trace_log.h"

#include <inttypes.h>

#include "symbols/demangle.h"

static const char separator[] = "------------------";

/* No such symbol was this long, and a made-up one could grow three hundredfold. */
enum { EXPANSION_LIMIT = 1 << 14 };

typedef struct {
    Profile *profile;
    int event;
    GHashTable *functions; /* by symbol */
    uint32_t function;     /* of the current entry; 0 while its callers are listed */
    bool has_callers;
    uint64_t total;
    bool is_in_table; /* which follows the line about the timer, and repeats the figures, rounded */
    uint32_t logs;    /* that have ended */
    uint64_t ticks_per_second; /* or 0 */
} Reader;

/* DMD shortened long symbols for 32-bit Windows. There a byte above 127 begins a reference to
 * earlier text: in one byte 11dddlll, or in three, 10lllddd 1lllllll 1ddddddd, for a distance and a
 * length. Returns NULL unless the symbol is such a one. */
static char *expand(const char *symbol)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const uint8_t *at = (const uint8_t *)symbol; *at; at++) {
        if (*at < 0x80) {
            g_string_append_c(text, (char)*at);
            continue;
        }
        size_t distance = (*at >> 3 & 7) + 1;
        size_t length = (*at & 7) + 1;
        if (*at < 0xc0) {
            if (at[1] < 0x80 || at[2] < 0x80)
                return NULL;
            length = (at[0] >> 3 & 7) << 7 | (at[1] & 0x7f);
            distance = (at[0] & 7) << 7 | (at[2] & 0x7f);
            at += 2;
        }
        if (distance > text->len || length > distance || text->len > EXPANSION_LIMIT)
            return NULL;
        g_string_append_len(text, text->str + text->len - distance, (gssize)length);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* NULL if the symbol is its own name. */
static char *demangle(const char *symbol)
{
    g_autofree char *name = symbols_demangle(symbol);
    return g_str_has_prefix(symbol, name) ? NULL : g_steal_pointer(&name);
}

static char *find_name(const char *symbol)
{
    g_autofree char *expanded = g_utf8_validate(symbol, -1, NULL) ? NULL : expand(symbol);
    char *name = expanded ? demangle(expanded) : NULL;
    return name ? name : demangle(symbol);
}

/* Two symbols may have one readable name, and are still two functions. */
static uint32_t intern_function(const Reader *reader, Text symbol_text)
{
    /* On Windows and macOS a symbol may have one more underscore. */
    Text rest = symbol_text;
    symbol_text.at += text_take_prefix(&rest, "__D");
    g_autofree char *symbol = text_copy(symbol_text);
    const uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(reader->functions, symbol));
    if (known)
        return known;
    Profile *profile = reader->profile;
    g_autofree char *name = find_name(symbol);
    const char *spelled = *symbol ? symbol : "???";
    ProfileFunction function = {
        .name = profile_intern_text(profile, name ? name : spelled),
        .flags = name ? 0 : PROFILE_FUNCTION_VERBATIM,
    };
    if (table_find(&profile->functions.any, &function))
        function.twin = profile->functions.count;
    const uint32_t id = profile_intern_function(profile, &function);
    g_hash_table_insert(reader->functions, g_steal_pointer(&symbol), GUINT_TO_POINTER(id));
    return id;
}

/* Each call is listed twice, under its callee and its caller. The second is kept. */
static bool read_call(Reader *reader, Text symbol)
{
    Text count = text_take_word(&symbol);
    uint64_t calls;
    if (!text_take_number(&count, &calls) || !text_is_empty(count))
        return false;
    if (reader->function) {
        const uint32_t callee = intern_function(reader, symbol);
        profile_flat_intern_arc(reader->profile->flat, reader->function, callee, 0)->calls += calls;
    } else {
        reader->has_callers = true;
    }
    return true;
}

/* Takes the last word of the line, if that is a number. The runtime subtracts its own overhead, so
 * the time of a tiny function can be negative. */
static bool take_last_figure(Text *line, uint64_t *figure)
{
    Text word = text_take_last_word(line);
    const bool is_negative = text_take_prefix(&word, "-");
    if (!text_take_number(&word, figure) || !text_is_empty(word))
        return false;
    if (is_negative)
        *figure = 0;
    return true;
}

/* The runtime can write junk for a name: nothing, or any bytes. So the line is read from its end.
 */
static bool read_function(Reader *reader, Text symbol)
{
    uint64_t calls;
    uint64_t tree_ticks;
    uint64_t own_ticks;
    if (reader->function || !take_last_figure(&symbol, &own_ticks) ||
        !take_last_figure(&symbol, &tree_ticks) || !take_last_figure(&symbol, &calls) ||
        !g_uint64_checked_add(&reader->total, reader->total, own_ticks))
        return false;
    ProfileFlat *flat = reader->profile->flat;
    reader->function = intern_function(reader, symbol);
    profile_flat_intern_line(flat, reader->function, 0)->costs[reader->event] += own_ticks;
    ProfileFlatTotal *total = profile_flat_intern_total(flat, reader->function);
    /* Only calls from traced functions are counted. The runtime's own table shows 1 for a root. */
    total->calls += MAX(calls, 1);
    total->costs[reader->event] += tree_ticks;
    return true;
}

/* A junk name may have a newline in it. The piece on a line of its own has no figures. */
static bool is_piece_of_name(Text line)
{
    return !take_last_figure(&line, &(uint64_t){0});
}

static bool read_entry_line(Reader *reader, Text line)
{
    if (read_function(reader, line) || read_call(reader, line))
        return true;
    profile_add_note(reader->profile, "Some names in this trace.log are damaged.");
    return is_piece_of_name(line);
}

/* A runtime that added its figures to an old log could take that log's last lines for names. */
static bool is_about_timer(Text line)
{
    return text_take_prefix(&line, "========") && !take_last_figure(&line, &(uint64_t){0});
}

/* Returns false if an earlier log had another timer. */
static bool read_timer(Reader *reader, Text line)
{
    Text frequency = text_after(line, "Timer Is ");
    uint64_t ticks_per_second = 0;
    if (frequency.at)
        text_take_number(&frequency, &ticks_per_second);
    const bool agrees = !reader->logs++ || ticks_per_second == reader->ticks_per_second;
    reader->ticks_per_second = ticks_per_second;
    reader->is_in_table = true;
    return agrees;
}

static bool read_line(Reader *reader, Text line)
{
    text_skip_blanks(&line);
    Text rest = line;
    if (!text_take_prefix(&rest, separator) || !text_is_empty(rest))
        return text_is_empty(line) || reader->is_in_table || read_entry_line(reader, line);
    const bool was_whole = reader->function || !reader->has_callers;
    reader->function = 0;
    reader->has_callers = reader->is_in_table = false;
    return was_whole;
}

static void finish(const Reader *reader)
{
    Profile *profile = reader->profile;
    /* The runtime's overhead is in the tree times of callers, but in no own time. */
    for (uint32_t id = 1; id < profile->flat->totals.count; id++) {
        uint64_t *tree =
            &((ProfileFlatTotal *)table_row(&profile->flat->totals, id))->costs[reader->event];
        *tree = MIN(*tree, reader->total);
    }

    if (reader->ticks_per_second)
        profile_add_note(profile, "The timer has %" PRIu64 " ticks a second.",
                         reader->ticks_per_second);
    if (reader->logs > 1)
        profile_add_note(profile, "This is the sum of the %u logs in the file.", reader->logs);
    profile_add_note(profile,
                     "This is from a trace.log, which has no stacks and no times per caller: "
                     "self is a function's own time, and inclusive its tree time.");
}

Profile *trace_log_read(Text text, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {
        .profile = profile,
        .event = profile_add_event(profile,
                                   &(ProfileEvent){.name = "Ticks", .description = "Timer ticks"}),
        .functions = functions,
    };
    profile_make_flat(profile);
    profile->flat->arc_costs_unknown = true;

    size_t number = 1;
    for (Text line; text_take_line(&text, &line); number++) {
        if (is_about_timer(line)) {
            if (!read_timer(&reader, line)) {
                profile_refuse(error, "it joins logs whose timers differ, at line %zu", number);
                return NULL;
            }
        } else if (!read_line(&reader, line) && !text_is_empty(text)) {
            profile_refuse(error, "it is damaged at line %zu: a trace.log has no such line there",
                           number);
            return NULL;
        }
    }
    if (!reader.is_in_table) {
        profile_refuse(error, "it is cut short: this trace.log lacks the line about the timer");
        return NULL;
    }
    finish(&reader);
    return g_steal_pointer(&profile);
}

bool trace_log_is_format_of(Text text)
{
    Text line = {0};
    while (text_is_empty(line) && text_take_line(&text, &line))
        continue;
    return text_take_prefix(&line, separator) || text_take_prefix(&line, "======== Timer");
}
