#include "symbolizer/line_costs.h"

/* The nodes of one function that have no counts of their own. */
typedef struct {
    uint32_t context; /* the one that has all their costs, or 0 if there are several */
    bool has_costs;
    GArray *counts; /* RecordCount; or NULL */
} Sharers;

/* What an inlined call last turned into. */
typedef struct {
    uint32_t under; /* a context, or the profile's function */
    uint32_t id;
} Memo;

struct LineCosts {
    Naming *naming;
    Stretches *stretches;
    RawCursor counts;
    const RecordCount *next_count;
    Sharers *sharers;     /* by the record's function */
    Columns shared_costs; /* the same */
    TABLE(Memo) frames;   /* by NamedInline */
    TABLE(Memo) scopes;   /* the same */
    const char *contradicted;
};

LineCosts *line_costs_new(Naming *naming)
{
    LineCosts *lines = g_new(LineCosts, 1);
    *lines = (LineCosts){.naming = naming,
                         .stretches = stretches_new(naming),
                         .sharers = g_new0(Sharers, naming->raw->functions.count)};
    TABLE_INIT(lines->frames, 0);
    TABLE_INIT(lines->scopes, 0);
    return lines;
}

/* ---- Rows ---- */

static Memo *find_memo(Table *memos, uint32_t inlined)
{
    if (inlined >= memos->count)
        table_extend(memos, inlined + 1 - memos->count);
    return table_row(memos, inlined);
}

static uint32_t find_scope(LineCosts *lines, uint32_t host, uint32_t inlined)
{
    if (find_memo(&lines->scopes.any, inlined)->under != host) {
        const NamedInline *call = &lines->naming->inlines.at[inlined];
        ProfileScope scope = {.function = host};
        if (inlined)
            scope = (ProfileScope){find_scope(lines, host, call->called.inlined), call->function,
                                   call->called.location};
        lines->scopes.at[inlined] =
            (Memo){host, table_intern(&lines->naming->profile->scopes.any, &scope)};
    }
    return lines->scopes.at[inlined].id;
}

static uint32_t find_frame(LineCosts *lines, uint32_t host, uint32_t inlined)
{
    if (!inlined)
        return host;
    if (find_memo(&lines->frames.any, inlined)->under != host) {
        const uint32_t outer = lines->naming->inlines.at[inlined].called.inlined;
        lines->frames.at[inlined] =
            (Memo){host, naming_enter_call(lines->naming, find_frame(lines, host, outer), inlined)};
    }
    return lines->frames.at[inlined].id;
}

/* `context` is the real frame that has the costs, or 0. */
static void add_line(LineCosts *lines, uint32_t function, uint32_t context, NamedPlace place,
                     const FewCosts *costs)
{
    Profile *profile = lines->naming->profile;
    const ProfileLine line = {
        .scope = find_scope(lines, lines->naming->functions[function].id, place.inlined),
        .location = place.location,
        .process = NAMING_PROCESS,
        .context = context ? find_frame(lines, context, place.inlined) : 0,
    };
    const uint32_t id = table_append(&profile->lines.any, &line);
    EVENT_FOR_EACH (event, costs->events) {
        columns_add(&profile->line_costs, event, id, costs->of[event]);
        if (line.context != context) {
            columns_add(&profile->context_costs, event, context, -costs->of[event]);
            columns_add(&profile->context_costs, event, line.context, costs->of[event]);
        }
    }
}

/* Makes lines of what has been counted since the last call, whose nodes have `costs`. */
static void add_lines(LineCosts *lines, uint32_t function, uint32_t context, const FewCosts *costs)
{
    Profile *profile = lines->naming->profile;
    const ProfileFunction host = profile->functions.at[lines->naming->functions[function].id];
    FewCosts rest;
    rest.events = 0;
    EVENT_FOR_EACH (event, costs->events)
        few_costs_add(&rest, event, costs->of[event]);
    if (!stretches_cover(lines->stretches, &rest) && rest.events)
        lines->contradicted = host.name;

    NamedPlace place;
    FewCosts placed;
    while (stretches_take_place(lines->stretches, &place, &placed))
        add_line(lines, function, context, place, &placed);
    if (rest.events)
        add_line(lines, function, context,
                 (NamedPlace){.location = profile_intern_location(profile, host.file, 0)}, &rest);
}

/* ---- Nodes ---- */

void line_costs_begin_segment(LineCosts *lines, const RawSegment *segment)
{
    lines->counts = (RawCursor){.array = &segment->counts};
    while ((lines->next_count = raw_next(&lines->counts)) && !lines->next_count->node) {
        Sharers *sharers = &lines->sharers[lines->next_count->function];
        if (!sharers->counts)
            sharers->counts = g_array_new(FALSE, FALSE, sizeof(RecordCount));
        g_array_append_vals(sharers->counts, lines->next_count, 1);
    }
}

void line_costs_add_node(LineCosts *lines, uint32_t node, uint32_t function, uint32_t context,
                         const FewCosts *costs)
{
    if (lines->next_count && lines->next_count->node == node) {
        for (; lines->next_count && lines->next_count->node == node;
             lines->next_count = raw_next(&lines->counts))
            stretches_count(lines->stretches, lines->next_count);
        add_lines(lines, function, context, costs);
    } else if (costs->events) {
        Sharers *sharers = &lines->sharers[function];
        sharers->context = !sharers->has_costs || sharers->context == context ? context : 0;
        sharers->has_costs = true;
        EVENT_FOR_EACH (event, costs->events)
            columns_add(&lines->shared_costs, event, function, costs->of[event]);
    }
}

static void add_shared_lines(LineCosts *lines, uint32_t function)
{
    const Sharers *sharers = &lines->sharers[function];
    g_autoptr(GArray) counts = sharers->counts;
    if (!sharers->has_costs)
        return;
    for (guint index = 0; counts && index < counts->len; index++)
        stretches_count(lines->stretches, &g_array_index(counts, RecordCount, index));
    FewCosts costs = {.events = 0};
    EVENT_FOR_EACH (event, lines->shared_costs.events)
        few_costs_add(&costs, event, columns_get(&lines->shared_costs, event, function));
    add_lines(lines, function, counts ? sharers->context : 0, &costs);
}

void line_costs_finish(LineCosts *lines)
{
    for (uint32_t function = 1; function < lines->naming->raw->functions.count; function++)
        add_shared_lines(lines, function);
    if (lines->contradicted)
        profile_add_note(lines->naming->profile,
                         "The lines of some functions, such as %s, are unknown: their counts "
                         "do not agree with the call tree.",
                         lines->contradicted);
    stretches_free(lines->stretches);
    columns_clear(&lines->shared_costs);
    table_clear(&lines->frames.any);
    table_clear(&lines->scopes.any);
    g_free(lines->sharers);
    g_free(lines);
}
