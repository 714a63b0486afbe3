#include "formats/callgrind_read.h"

#include <inttypes.h>

#include "formats/callgrind_reader.h"
#include "formats/own_files.h"

/* Xdebug puts this before each run that it appends to a file. */
static const char banner[] = "==== NEW PROFILING FILE";

/* A program's own output can end up in the file of its profiler, and viewers pass over it. But a
 * line with a terminal's codes or a web page's spaces may be a real one that was mangled. */
static bool pass_over(Reader *reader, Text text)
{
    if (reader->creator != BY_OTHER || text_after(text, "\033").at || text_after(text, "\u00a0").at)
        return reader_fail(reader, "the callgrind format has no such line");
    if (!reader->stray_lines++)
        reader->first_stray_line = reader->line_number;
    return true;
}

static bool read_line(Reader *reader, Text text)
{
    Name unused;
    if (g_ascii_isdigit(*text.at) || *text.at == '+' || *text.at == '-' || *text.at == '*')
        return reader_take_cost_line(reader, text);
    if (reader->is_call)
        return reader_fail(reader, "a call lacks its costs");
    if (text_take_prefix(&text, "cfn="))
        return reader_take_callee(reader, text);
    if (text_take_prefix(&text, "calls=") || text_take_prefix(&text, "rcalls=")) {
        reader->is_call = true;
        return (text_take_number(&text, &reader->calls) && reader->callee.id) ||
               reader_fail(reader, "a call lacks its count or its callee");
    }
    if (text_take_prefix(&text, "cfi=") || text_take_prefix(&text, "cfl="))
        return reader->has_called_file =
                   reader_take_place(reader, text, FILES, &reader->called_file);
    if (text_take_prefix(&text, "cob="))
        return reader->has_called_object =
                   reader_take_place(reader, text, OBJECTS, &reader->called_object);
    if (text_take_prefix(&text, "fi=") || text_take_prefix(&text, "fe="))
        return reader_take_place(reader, text, FILES, &reader->file);
    if (text_take_prefix(&text, "fl=")) {
        const bool is_sound = reader_take_place(reader, text, FILES, &reader->function_file);
        reader->file = reader->function_file;
        return is_sound;
    }
    if (text_take_prefix(&text, "fn="))
        return reader_take_function(reader, text);
    if (text_take_prefix(&text, "ob="))
        return reader_take_place(reader, text, OBJECTS, &reader->object);
    /* Jumps are not kept, but their names may give a number that is used later. */
    if (text_take_prefix(&text, "jfi="))
        return reader_take_place(reader, text, FILES, &unused);
    if (text_take_prefix(&text, "jfn="))
        return reader_take_name(reader, text, FUNCTIONS, reader->object, reader->file, &unused);
    if (text_take_prefix(&text, "jump=") || text_take_prefix(&text, "jcnd="))
        return true;
    if (text_take_prefix(&text, banner)) {
        reader->runs++;
        return true;
    }
    return reader_is_header_line(text) ? reader_take_header_line(reader, text)
                                       : pass_over(reader, text);
}

static __int128 find_net_cost(const Reader *reader, const ProfileCosts *costs, uint32_t known)
{
    const bool has_negatives = reader->known->with_negatives & EVENT_BIT(known);
    return (__int128)costs->of[reader->events[known][0]] -
           (has_negatives ? costs->of[reader->events[known][1]] : 0);
}

static bool contradicts_totals(const Reader *reader)
{
    for (guint index = 0; reader->has_totals && index < reader->known->names->len; index++)
        if (find_net_cost(reader, &reader->sum, index) !=
            find_net_cost(reader, &reader->stated, index))
            return true;
    return false;
}

static bool check_end(const Reader *reader, GError **error)
{
    const Profile *profile = reader->profile;
    if (!profile->flat)
        return profile_refuse(error, "it is cut short, or not a profile: it names no events");
    if (!reader->has_totals && reader->creator != BY_OTHER)
        return profile_refuse(error, "it is cut short: its totals are missing");
    if (reader->stray_lines && profile->flat->lines.count == 1)
        return profile_refuse(error,
                              "it is not a profile: the callgrind format has no line like line %zu",
                              reader->first_stray_line);
    if (reader->is_call)
        return profile_refuse(error, "it is cut short: its last call lacks its costs");
    if (reader->creator != BY_OTHER && contradicts_totals(reader))
        return profile_refuse(error,
                              "it is cut short or damaged: its costs do not add up to its totals");
    return true;
}

static void add_notes(const Reader *reader, bool ends_with_newline)
{
    Profile *profile = reader->profile;
    EVENT_FOR_EACH (known, reader->known->with_negatives) {
        const char *name = reader->known->names->pdata[known];
        const __int128 net = find_net_cost(reader, &reader->sum, known);
        profile_add_note(profile,
                         "%s+ has the positive costs of %s, and %s- the negative ones. The "
                         "file's total of %s is %s%" PRIu64 ".",
                         name, name, name, name, net < 0 ? "-" : "", (uint64_t)ABS(net));
    }
    if (reader->stray_lines)
        profile_add_note(profile,
                         "The file has lines that are not of the callgrind format, so it may be "
                         "damaged. They were left out: %zu, from line %zu on.",
                         reader->stray_lines, reader->first_stray_line);
    if (reader->runs > 1)
        profile_add_note(profile, "This is the sum of the %u runs in the file.", reader->runs);
    if (contradicts_totals(reader))
        profile_add_note(profile, "The file's costs do not add up to its line totals:, so it may "
                                  "be damaged. The totals shown are the sums of its costs.");
    if (!ends_with_newline && !reader->has_totals && reader->has_instructions)
        profile_add_note(profile, "The file ends within a line, so it may be cut short.");
    if (profile->flat->arcs.count == 1)
        profile_add_note(profile, "The file has no calls, so inclusive costs are own costs.");
}

/* A sampling profiler, such as pprof, writes 0 for the number of each call. */
static bool counts_calls(const ProfileFlat *flat)
{
    for (uint32_t id = 1; id < flat->arcs.count; id++)
        if (profile_flat_arc(flat, id)->calls)
            return true;
    return false;
}

static bool read_text(Reader *reader, Text text, GError **error)
{
    const bool ends_with_newline = !text_is_empty(text) && text.end[-1] == '\n';
    for (Text line; text_take_line(&text, &line);) {
        reader->line_number++;
        text_skip_blanks(&line);
        if (text_is_empty(line) || *line.at == '#' || read_line(reader, line))
            continue;
        const bool is_cut = text_is_empty(text) && !ends_with_newline;
        return profile_refuse(error, "it is %s at line %zu: %s", is_cut ? "cut short" : "damaged",
                              reader->line_number, reader->fault);
    }
    if (!check_end(reader, error))
        return false;
    reader_finish_costs(reader);
    if (reader_is_by_cachegrind(reader))
        own_files_choose(reader->profile, reader->events[reader->columns[0]][0]);
    reader->profile->flat->calls_unknown |= !counts_calls(reader->profile->flat);
    add_notes(reader, ends_with_newline);
    table_append(&reader->profile->processes.any, &reader->process);
    return true;
}

static Profile *read_with_events(Text text, KnownEvents *known, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GHashTable) descriptions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) stack = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    const char *nothing = profile_intern_text(profile, "");
    Reader reader = {
        .profile = profile,
        .process = {.command = nothing, .trigger = nothing},
        .may_have_calls = text_after(text, "calls=").at != NULL,
        .known = known,
        .descriptions = descriptions,
        .defined = defined,
        .position_count = 1,
        .stack = stack,
    };
    TABLE_INIT(reader.abbreviations, offsetof(Abbreviation, name));
    const bool is_sound = read_text(&reader, text, error);
    table_clear(&reader.abbreviations.any);
    return is_sound ? g_steal_pointer(&profile) : NULL;
}

Profile *callgrind_read(Text text, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (KnownEvents known = {.names = names};; known.has_grown = false) {
        Profile *profile = read_with_events(text, &known, error);
        if (!known.has_grown)
            return profile;
        g_clear_error(error);
    }
}

bool callgrind_is_format_of(Text text)
{
    static const char *const keys[] = {
        "# callgrind format", "version:", "creator:", "pid:",    "cmd:", "part:", "desc:",
        "positions:",         "event:",   "events:",  "thread:", banner};
    enum { HEAD_SIZE = 2048 }; /* as far as KCachegrind looks */
    if (text_after((Text){text.at, text.at + MIN(text.end - text.at, HEAD_SIZE)}, "\nevents:").at)
        return true;
    for (Text line; text_take_line(&text, &line);) {
        for (size_t index = 0; index < G_N_ELEMENTS(keys); index++)
            if (text_take_prefix(&line, keys[index]))
                return true;
        if (!text_is_empty(line) && *line.at != '#')
            break;
    }
    return false;
}
