/* What the parts of callgrind_read share. A function that takes a line, or the rest of one, returns
 * false if it is damaged, and sets `fault`. */
#ifndef VGPROF_FORMATS_CALLGRIND_READER_H
#define VGPROF_FORMATS_CALLGRIND_READER_H

#include "formats/text.h"
#include "profile/profile.h"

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

    size_t line_number;
    size_t stray_lines; /* that are not of the format */
    size_t first_stray_line;
    uint32_t runs; /* that began with the banner */
    ProfileCosts sum;
    ProfileCosts stated;
    bool has_totals; /* after the last cost line */
} Reader;

static inline bool reader_fail(Reader *reader, const char *fault)
{
    reader->fault = fault;
    return false;
}

static inline bool reader_start_again(Reader *reader)
{
    reader->known->has_grown = true;
    return reader_fail(reader, "it has more events than were known");
}

/* Cachegrind, cg_merge and cg_diff name no creator. */
static inline bool reader_is_by_cachegrind(const Reader *reader)
{
    return reader->creator == BY_OTHER && reader->has_instructions && !reader->may_have_calls;
}

static inline const char *reader_intern_text(const Reader *reader, Text text)
{
    g_autofree char *copy = text_copy(text);
    return profile_intern_text(reader->profile, copy);
}

/* ---- callgrind_names.c ---- */

/* May change `name`. */
Name reader_intern_function(const Reader *reader, char *name, Name object, Name file);

/* A function is in the `object` and `file` that are in force where its name is spelled out. */
bool reader_take_name(Reader *reader, Text text, NameSpace space, Name object, Name file,
                      Name *name);

/* The name of an object or a file. */
bool reader_take_place(Reader *reader, Text text, NameSpace space, Name *name);

/* What follows fn= and cfn=. */
bool reader_take_function(Reader *reader, Text text);
bool reader_take_callee(Reader *reader, Text text);

/* ---- callgrind_costs.c ---- */

/* A cost for each event of the current part. */
bool reader_take_costs(Reader *reader, Text text, ProfileCosts *costs);

/* A position and its costs: those of a call if the line before had calls=. */
bool reader_take_cost_line(Reader *reader, Text text);

/* Completes the inclusive costs, after the last line. */
void reader_finish_costs(const Reader *reader);

/* ---- callgrind_header.c ---- */

bool reader_is_header_line(Text text);
bool reader_take_header_line(Reader *reader, Text text);

#endif
