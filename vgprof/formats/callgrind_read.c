#include "formats/callgrind_read.h"

#include <string.h>

#include "symbols/demangle.h"

/* Who wrote the file, where that changes its meaning. */
typedef enum {
    BY_OTHER,
    BY_CALLGRIND, /* f'2 is f when it is on the stack already */
    BY_XTREE,     /* each stack is written whole, from its root to the line that has its costs */
    BY_VGPROF,    /* the comments were taken out; calls to a function on the stack have no cost */
} Creator;

typedef enum { OBJECTS, FILES, FUNCTIONS } NameSpace;

typedef struct {
    uint32_t id; /* in the profile */
    bool is_reentered;
} Name;

/* What "(number)" stands for. */
typedef struct {
    uint64_t number;
    uint32_t space;
    Name name;
    bool is_defined;
} Abbreviation;

enum { POSITION_LIMIT = 3 };

typedef struct {
    Profile *profile;
    const char *fault;
    Creator creator;
    ProfileProcess process;

    uint32_t columns[PROFILE_EVENT_LIMIT]; /* the event of each */
    uint32_t column_count;
    const char *events; /* as the first part has them */
    GHashTable *descriptions;
    uint32_t position_count;
    uint32_t line_position; /* or POSITION_LIMIT if there are no lines */
    TABLE(Abbreviation) abbreviations;

    uint64_t positions[POSITION_LIMIT];
    Name object, function_file, file, function;
    Name called_object, called_file, callee;
    bool has_called_object, has_called_file;
    bool is_call; /* the next cost line is that of `calls` calls */
    uint64_t calls;
    GHashTable *stack; /* BY_XTREE: the functions of the current stack */

    ProfileCosts sum;
    ProfileCosts stated;
    bool has_totals; /* after the last cost line */
} Reader;

static bool fail(Reader *reader, const char *fault)
{
    reader->fault = fault;
    return false;
}

/* ---- Names ---- */

static bool is_unknown(const char *name)
{
    return strcmp(name, "???") == 0 || strcmp(name, "UnknownFile???") == 0;
}

static Name intern_function(const Reader *reader, char *name, Name object, Name file)
{
    char *mark = reader->creator == BY_CALLGRIND ? strrchr(name, '\'') : NULL;
    const bool is_reentered =
        mark && mark > name && g_ascii_string_to_unsigned(mark + 1, 10, 2, UINT32_MAX, NULL, NULL);
    if (is_reentered)
        *mark = '\0';
    /* Callgrind leaves D's symbols as they are, and with --demangle=no those of C++ too. */
    const bool is_mangled = g_str_has_prefix(name, "_D") || g_str_has_prefix(name, "_Z");
    g_autofree char *demangled = is_mangled ? symbols_demangle(name) : NULL;
    const ProfileFunction function = {
        .name = demangled ? demangled : name, .object = object.id, .file = file.id};
    return (Name){profile_intern_function(reader->profile, &function), is_reentered};
}

/* A function is in the `object` and `file` that are in force where its name is spelled out. */
static bool read_name(Reader *reader, Text text, NameSpace space, Name object, Name file,
                      Name *name)
{
    Abbreviation key = {.space = space};
    Text rest = text;
    const bool is_numbered = text_take_prefix(&rest, "(") && text_take_number(&rest, &key.number) &&
                             text_take_prefix(&rest, ")");
    const uint32_t id = is_numbered ? table_intern(&reader->abbreviations.any, &key) : 0;
    Abbreviation *abbreviation = &reader->abbreviations.at[id];
    if (is_numbered && text_is_empty(rest)) {
        *name = abbreviation->name;
        return abbreviation->is_defined ||
               fail(reader, "it uses the number of a name that it never gave");
    }

    Profile *profile = reader->profile;
    g_autofree char *spelled = text_copy(is_numbered ? rest : text);
    if (space == FUNCTIONS)
        *name = intern_function(reader, spelled, object, file);
    else if (is_unknown(spelled))
        *name = (Name){0};
    else
        *name =
            (Name){.id = space == FILES ? profile_intern_name(profile, &profile->files.any, spelled)
                                        : profile_intern_object(profile, spelled, 0)};
    if (is_numbered) {
        abbreviation->name = *name;
        abbreviation->is_defined = true;
    }
    return true;
}

static bool read_place(Reader *reader, Text text, NameSpace space, Name *name)
{
    return read_name(reader, text, space, (Name){0}, (Name){0}, name);
}

static bool read_callee(Reader *reader, Text text)
{
    return read_name(reader, text, FUNCTIONS,
                     reader->has_called_object ? reader->called_object : reader->object,
                     reader->has_called_file ? reader->called_file : reader->file, &reader->callee);
}

/* ---- Costs ---- */

static bool read_costs(Reader *reader, Text text, ProfileCosts *costs)
{
    memset(costs->of, 0, reader->profile->event_count * sizeof *costs->of);
    for (uint32_t column = 0; !text_is_empty(text); column++) {
        if (column == reader->column_count)
            return fail(reader, "it has more costs than there are events");
        /* Old versions of cachegrind write a dot for 0. */
        if (!text_take_number(&text, &costs->of[reader->columns[column]]) &&
            !text_take_prefix(&text, ". "))
            return fail(reader, "a cost is not a whole number from 0 to 2^64 - 1");
    }
    return true;
}

static bool read_position(Text *text, uint64_t *position)
{
    uint64_t step;
    if (text_take_prefix(text, "+"))
        return text_take_number(text, &step) && g_uint64_checked_add(position, *position, step);
    if (!text_take_prefix(text, "-"))
        return text_take_prefix(text, "*") || text_take_number(text, position);
    if (!text_take_number(text, &step) || step > *position)
        return false;
    *position -= step;
    return true;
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

static bool read_cost_line(Reader *reader, Text text)
{
    if (!reader->profile->flat || !reader->function.id)
        return fail(reader, "it has costs before the lines events: and fn=");
    for (uint32_t index = 0; index < reader->position_count; index++)
        if (!read_position(&text, &reader->positions[index]))
            return fail(reader, "it has a bad line number or address");
    const uint64_t line =
        reader->line_position < POSITION_LIMIT ? reader->positions[reader->line_position] : 0;
    reader->has_totals = false;
    if (!reader->is_call && text_is_empty(text))
        return true;

    ProfileCosts costs;
    if (!read_costs(reader, text, &costs))
        return false;
    const uint32_t location =
        profile_intern_location(reader->profile, reader->file.id, line <= UINT32_MAX ? line : 0);
    return (reader->is_call ? add_call(reader, location, &costs)
                            : add_own_costs(reader, location, &costs)) ||
           fail(reader, "its costs add up to more than 64 bits hold");
}

/* ---- The header ---- */

static bool read_events(Reader *reader, Text text)
{
    Profile *profile = reader->profile;
    g_autofree char *events = text_copy(text);
    if (reader->events)
        return strcmp(events, reader->events) == 0 ||
               fail(reader, "its parts have different events");
    reader->events = profile_intern_text(profile, events);
    while (!text_is_empty(text)) {
        g_autofree char *name = text_copy(text_take_word(&text));
        const int known = profile_find_event(profile, name);
        if (!event_is_name(name) || (known >= 0 && strcmp(profile->events[known].name, name) == 0))
            return fail(reader, "an event has a bad name, or is named twice");
        const char *description = g_hash_table_lookup(reader->descriptions, name);
        const int event =
            profile_add_event(profile, &(ProfileEvent){.name = name, .description = description});
        if (event < 0)
            return fail(reader, "it has more events than the 51 that vgprof can add to its own");
        reader->columns[reader->column_count++] = event;
    }
    profile_make_flat(profile);
    profile->flat->calls_unknown = reader->creator == BY_XTREE;
    return reader->column_count || fail(reader, "it names no events");
}

static bool read_positions(Reader *reader, Text text)
{
    reader->line_position = POSITION_LIMIT;
    for (reader->position_count = 0; !text_is_empty(text); reader->position_count++) {
        Text word = text_take_word(&text);
        if (reader->position_count == POSITION_LIMIT)
            return fail(reader, "it has more than three kinds of position");
        if (text_take_prefix(&word, "line"))
            reader->line_position = reader->position_count;
    }
    return reader->position_count || fail(reader, "it names no kind of position");
}

static bool read_totals(Reader *reader, Text text)
{
    ProfileCosts costs;
    reader->has_totals = true;
    if (!read_costs(reader, text, &costs))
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

static const char *intern_text(const Reader *reader, Text text)
{
    g_autofree char *copy = text_copy(text);
    return profile_intern_text(reader->profile, copy);
}

static void read_remark(Reader *reader, Text text)
{
    if (text_take_prefix(&text, "Trigger:"))
        reader->process.trigger = intern_text(reader, text);
    else if (text_take_prefix(&text, "Rep cost:"))
        for (ProfileRepCost cost = 0; cost < PROFILE_REP_COSTS; cost++)
            if (text_take_prefix(&text, profile_rep_cost_names[cost]))
                reader->profile->rep_cost = cost;
}

static bool is_header_line(Text text)
{
    const char *at = text.at;
    while (at < text.end && g_ascii_islower(*at))
        at++;
    return at > text.at && at < text.end && *at == ':';
}

static bool read_header_line(Reader *reader, Text text)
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
               fail(reader, "it is in a newer version of the callgrind format");

    if (text_take_prefix(&text, "event:"))
        read_description(reader, text);
    else if (text_take_prefix(&text, "creator:"))
        reader->creator = read_creator(text);
    else if (text_take_prefix(&text, "cmd:"))
        reader->process.command = intern_text(reader, text);
    else if (text_take_prefix(&text, "desc:"))
        read_remark(reader, text);
    else if (text_take_prefix(&text, "pid:") && text_take_number(&text, &number))
        reader->process.pid = number;
    else if (text_take_prefix(&text, "part:") && text_take_number(&text, &number))
        reader->process.part = number;
    return true;
}

/* ---- The whole ---- */

static bool read_line(Reader *reader, Text text)
{
    Name unused;
    if (g_ascii_isdigit(*text.at) || *text.at == '+' || *text.at == '-' || *text.at == '*')
        return read_cost_line(reader, text);
    if (reader->is_call)
        return fail(reader, "a call lacks its costs");
    if (text_take_prefix(&text, "cfn="))
        return read_callee(reader, text);
    if (text_take_prefix(&text, "calls=")) {
        reader->is_call = true;
        return (text_take_number(&text, &reader->calls) && reader->callee.id) ||
               fail(reader, "a call lacks its count or its callee");
    }
    if (text_take_prefix(&text, "cfi=") || text_take_prefix(&text, "cfl="))
        return reader->has_called_file = read_place(reader, text, FILES, &reader->called_file);
    if (text_take_prefix(&text, "cob="))
        return reader->has_called_object =
                   read_place(reader, text, OBJECTS, &reader->called_object);
    if (text_take_prefix(&text, "fi=") || text_take_prefix(&text, "fe="))
        return read_place(reader, text, FILES, &reader->file);
    if (text_take_prefix(&text, "fl=")) {
        const bool is_sound = read_place(reader, text, FILES, &reader->function_file);
        reader->file = reader->function_file;
        return is_sound;
    }
    if (text_take_prefix(&text, "fn=")) {
        reader->file = reader->function_file;
        return read_name(reader, text, FUNCTIONS, reader->object, reader->file, &reader->function);
    }
    if (text_take_prefix(&text, "ob="))
        return read_place(reader, text, OBJECTS, &reader->object);
    /* Jumps are not kept, but their names may give a number that is used later. */
    if (text_take_prefix(&text, "jfi="))
        return read_place(reader, text, FILES, &unused);
    if (text_take_prefix(&text, "jfn="))
        return read_name(reader, text, FUNCTIONS, reader->object, reader->file, &unused);
    if (text_take_prefix(&text, "jump=") || text_take_prefix(&text, "jcnd="))
        return true;
    return is_header_line(text) ? read_header_line(reader, text)
                                : fail(reader, "the callgrind format has no such line");
}

static bool check_end(const Reader *reader, bool ends_with_newline, GError **error)
{
    const Profile *profile = reader->profile;
    if (!profile->flat)
        return profile_refuse(error, "it is cut short, or not a profile: it names no events");
    if (!reader->has_totals && reader->creator != BY_OTHER)
        return profile_refuse(error, "it is cut short: its totals are missing");
    if (reader->is_call || (!reader->has_totals && !ends_with_newline))
        return profile_refuse(error, "it is cut short: its last line is incomplete");
    if (reader->has_totals && memcmp(&reader->sum, &reader->stated, sizeof reader->sum) != 0)
        return profile_refuse(error,
                              "it is cut short or damaged: its costs do not add up to its totals");
    return true;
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

static bool read_text(Reader *reader, Text text, GError **error)
{
    const bool ends_with_newline = !text_is_empty(text) && text.end[-1] == '\n';
    size_t number = 1;
    for (Text line; text_take_line(&text, &line); number++) {
        text_skip_blanks(&line);
        if (text_is_empty(line) || *line.at == '#' || read_line(reader, line))
            continue;
        const bool is_cut = text_is_empty(text) && !ends_with_newline;
        return profile_refuse(error, "it is %s at line %zu: %s", is_cut ? "cut short" : "damaged",
                              number, reader->fault);
    }
    if (!check_end(reader, ends_with_newline, error))
        return false;
    if (reader->creator == BY_VGPROF)
        sum_arcs_into_functions(reader);
    limit_inclusive_costs(reader);
    if (reader->profile->flat->arcs.count == 1) {
        reader->profile->flat->calls_unknown = true;
        profile_add_note(reader->profile,
                         "The file has no calls, so inclusive costs are own costs.");
    }
    table_append(&reader->profile->processes.any, &reader->process);
    return true;
}

Profile *callgrind_read(Text text, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GHashTable) descriptions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) stack = g_hash_table_new(NULL, NULL);
    const char *nothing = profile_intern_text(profile, "");
    Reader reader = {
        .profile = profile,
        .process = {.command = nothing, .trigger = nothing},
        .descriptions = descriptions,
        .position_count = 1,
        .stack = stack,
    };
    TABLE_INIT(reader.abbreviations, offsetof(Abbreviation, name));
    const bool is_sound = read_text(&reader, text, error);
    table_clear(&reader.abbreviations.any);
    return is_sound ? g_steal_pointer(&profile) : NULL;
}

bool callgrind_is_format_of(Text text)
{
    static const char *const keys[] = {
        "# callgrind format", "version:", "creator:", "pid:", "cmd:", "part:", "desc:",
        "positions:",         "event:",   "events:"};
    for (Text line; text_take_line(&text, &line);) {
        for (size_t index = 0; index < G_N_ELEMENTS(keys); index++)
            if (text_take_prefix(&line, keys[index]))
                return true;
        if (!text_is_empty(line) && *line.at != '#')
            break;
    }
    return false;
}
