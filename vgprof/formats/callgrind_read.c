#include "formats/callgrind_read.h"

#include <inttypes.h>
#include <string.h>

#include "formats/own_files.h"
#include "symbols/demangle.h"

/* Xdebug puts this before each run that it appends to a file. */
static const char banner[] = "==== NEW PROFILING FILE";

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

/* The events that the file is known to have. A profile's events are fixed before its first cost, so
 * the reading starts again whenever a later line adds to these. */
typedef struct {
    GPtrArray *names;
    /* By index in `names`. A profile has no negative costs, so such an event E is stored as two:
     * E+ has its positive costs, and E- its negative ones. */
    EventSet with_negatives;
    bool has_grown;
} KnownEvents;

typedef struct {
    Profile *profile;
    const char *fault;
    Creator creator;
    ProfileProcess process;

    bool may_have_calls;
    bool has_instructions;

    KnownEvents *known;
    uint32_t events[PROFILE_EVENT_LIMIT][2]; /* of each known one: for positive, negative costs */
    uint32_t columns[PROFILE_EVENT_LIMIT];   /* the known event of each */
    uint32_t column_count;
    GHashTable *descriptions;
    uint32_t position_count;
    uint32_t line_position; /* or POSITION_LIMIT if there are no lines */
    TABLE(Abbreviation) abbreviations;
    GHashTable *defined; /* for each name, the function that had the latest fn= with it */

    uint64_t positions[POSITION_LIMIT];
    Name object, function_file, file, function;
    Name called_object, called_file, callee;
    bool has_called_object, has_called_file;
    bool is_call; /* the next cost line is that of `calls` calls */
    uint64_t calls;
    GHashTable *stack; /* BY_XTREE: the functions of the current stack */

    uint32_t runs; /* that began with the banner */
    ProfileCosts sum;
    ProfileCosts stated;
    bool has_totals; /* after the last cost line */
} Reader;

static bool fail(Reader *reader, const char *fault)
{
    reader->fault = fault;
    return false;
}

static bool start_again(Reader *reader)
{
    reader->known->has_grown = true;
    return fail(reader, "it has more events than were known");
}

/* Cachegrind, cg_merge and cg_diff name no creator. */
static bool is_by_cachegrind(const Reader *reader)
{
    return reader->creator == BY_OTHER && reader->has_instructions && !reader->may_have_calls;
}

/* ---- Names ---- */

static const char *intern_text(const Reader *reader, Text text)
{
    g_autofree char *copy = text_copy(text);
    return profile_intern_text(reader->profile, copy);
}

static bool is_unknown(const char *name)
{
    return strcmp(name, "???") == 0 || strcmp(name, "UnknownFile???") == 0;
}

/* Callgrind leaves D's symbols as they are, and with --demangle=no those of C++ too. Returns NULL
 * for any other name. */
static char *demangle(const char *name)
{
    if (!g_str_has_prefix(name, "_D") && !g_str_has_prefix(name, "_Z"))
        return NULL;
    g_autofree char *demangled = symbols_demangle(name);
    return g_str_has_prefix(name, demangled) ? NULL : g_steal_pointer(&demangled);
}

static Name intern_function(const Reader *reader, char *name, Name object, Name file)
{
    char *mark = reader->creator == BY_CALLGRIND ? strrchr(name, '\'') : NULL;
    const bool is_reentered =
        mark && mark > name && g_ascii_string_to_unsigned(mark + 1, 10, 2, UINT32_MAX, NULL, NULL);
    if (is_reentered)
        *mark = '\0';
    g_autofree char *demangled = demangle(name);
    const char *spelled = *name ? name : "???";
    const bool is_native = demangled || reader->creator != BY_OTHER || reader->has_instructions;
    const ProfileFunction function = {
        .name = demangled ? demangled : spelled,
        .object = object.id,
        .file = is_by_cachegrind(reader) && !is_unknown(spelled) ? 0 : file.id,
        .flags = is_native ? 0 : PROFILE_FUNCTION_VERBATIM,
    };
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
    /* A new number by itself gets the empty name, as old callgrind's unknown object does. */
    if (is_numbered && text_is_empty(rest) &&
        (abbreviation->is_defined || (space == FUNCTIONS && reader->creator != BY_OTHER))) {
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

static bool read_function(Reader *reader, Text text)
{
    reader->file = reader->function_file;
    if (!read_name(reader, text, FUNCTIONS, reader->object, reader->file, &reader->function))
        return false;
    if (reader->creator == BY_OTHER)
        g_hash_table_insert(reader->defined,
                            (char *)reader->profile->functions.at[reader->function.id].name,
                            GUINT_TO_POINTER(reader->function.id));
    return true;
}

/* Old versions of Xdebug give no file for a callee, but have just listed it under its own. */
static Name find_called_file(const Reader *reader, Text name)
{
    if (reader->has_called_file)
        return reader->called_file;
    if (reader->creator != BY_OTHER)
        return reader->file;
    const ProfileFunction here = {
        .name = intern_text(reader, name), .object = reader->object.id, .file = reader->file.id};
    const uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(reader->defined, here.name));
    if (!id || table_find(&reader->profile->functions.any, &here))
        return reader->file;
    return (Name){.id = reader->profile->functions.at[id].file};
}

static bool read_callee(Reader *reader, Text text)
{
    return read_name(reader, text, FUNCTIONS,
                     reader->has_called_object ? reader->called_object : reader->object,
                     find_called_file(reader, text), &reader->callee);
}

/* ---- Costs ---- */

static bool read_costs(Reader *reader, Text text, ProfileCosts *costs)
{
    memset(costs->of, 0, reader->profile->event_count * sizeof *costs->of);
    for (uint32_t column = 0; !text_is_empty(text); column++) {
        if (column == reader->column_count)
            return fail(reader, "it has more costs than there are events");
        Text word = text_take_word(&text);
        const bool has_sign = reader->creator == BY_OTHER && text_take_prefix(&word, "-");
        uint64_t cost = 0;
        /* Old versions of cachegrind write a dot for 0. */
        if (!(text_take_number(&word, &cost) || text_take_prefix(&word, ".")) ||
            !text_is_empty(word))
            return fail(reader, "a cost is not a whole number from 0 to 2^64 - 1");
        const uint32_t known = reader->columns[column];
        const bool is_negative = has_sign && cost;
        if (is_negative && !(reader->known->with_negatives & EVENT_BIT(known))) {
            reader->known->with_negatives |= EVENT_BIT(known);
            return start_again(reader);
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

static bool read_cost_line(Reader *reader, Text text)
{
    if (!reader->profile->flat)
        return fail(reader, "it has costs before the line events:");
    if (!reader->function.id)
        reader->function = intern_function(reader, (char[]){""}, reader->object, reader->file);
    for (uint32_t index = 0; index < reader->position_count; index++)
        if (!read_position(reader, &text, &reader->positions[index]))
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

static bool add_event(Reader *reader, const char *name, const char *sign, uint32_t *id)
{
    g_autofree char *signed_name = g_strconcat(name, sign, NULL);
    const int present = profile_find_event(reader->profile, signed_name);
    if (present >= 0 && strcmp(reader->profile->events[present].name, signed_name) == 0)
        return fail(reader, "an event is named twice");
    const char *description = *sign ? NULL : g_hash_table_lookup(reader->descriptions, name);
    const int event = profile_add_event(
        reader->profile, &(ProfileEvent){.name = signed_name, .description = description});
    *id = event;
    return event >= 0 ||
           fail(reader, "it has more events than the 51 that vgprof can add to its own");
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
        const char *name = intern_text(reader, text_take_word(&text));
        guint index = names->len;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
            g_ptr_array_add(names, g_strdup(name));
        if (index == PROFILE_EVENT_LIMIT)
            return fail(reader, "it has more events than the 51 that vgprof can add to its own");
        if (!event_is_name(name) || seen & EVENT_BIT(index))
            return fail(reader, "an event has a bad name, or is named twice");
        seen |= EVENT_BIT(index);
        reader->columns[reader->column_count] = index;
    }
    if (!reader->column_count)
        return fail(reader, "it names no events");
    if (reader->column_count < names->len)
        profile_add_note(reader->profile,
                         "Some parts of the file lack some events, and add nothing to those.");
    if (!reader->profile->flat)
        return add_known_events(reader);
    return names->len == known_count || start_again(reader);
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
    while (at < text.end && (g_ascii_isalnum(*at) || strchr(" ()_-", *at)))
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
    if (text_take_prefix(&text, "calls=") || text_take_prefix(&text, "rcalls=")) {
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
    if (text_take_prefix(&text, "fn="))
        return read_function(reader, text);
    if (text_take_prefix(&text, "ob="))
        return read_place(reader, text, OBJECTS, &reader->object);
    /* Jumps are not kept, but their names may give a number that is used later. */
    if (text_take_prefix(&text, "jfi="))
        return read_place(reader, text, FILES, &unused);
    if (text_take_prefix(&text, "jfn="))
        return read_name(reader, text, FUNCTIONS, reader->object, reader->file, &unused);
    if (text_take_prefix(&text, "jump=") || text_take_prefix(&text, "jcnd="))
        return true;
    if (text_take_prefix(&text, banner)) {
        reader->runs++;
        return true;
    }
    return is_header_line(text) ? read_header_line(reader, text)
                                : fail(reader, "the callgrind format has no such line");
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
    if (reader->is_call)
        return profile_refuse(error, "it is cut short: its last call lacks its costs");
    if (reader->creator != BY_OTHER && contradicts_totals(reader))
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
    if (!check_end(reader, error))
        return false;
    if (reader->creator == BY_VGPROF)
        sum_arcs_into_functions(reader);
    limit_inclusive_costs(reader);
    if (is_by_cachegrind(reader))
        own_files_choose(reader->profile, reader->events[reader->columns[0]][0]);
    reader->profile->flat->calls_unknown |= reader->profile->flat->arcs.count == 1;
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
    for (Text line; text_take_line(&text, &line);) {
        for (size_t index = 0; index < G_N_ELEMENTS(keys); index++)
            if (text_take_prefix(&line, keys[index]))
                return true;
        if (!text_is_empty(line) && *line.at != '#')
            break;
    }
    return false;
}
