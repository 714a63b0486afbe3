/* What changed between two profiles, in one event, row by row. */
#ifndef VGPROF_CLI_CHANGES_H
#define VGPROF_CLI_CHANGES_H

#include "cli/describe.h"
#include "profile/diff.h"

/* The keys of a comparison are those of a grouping, and this one. */
enum { CHANGES_BY_STACK = GROUP_KINDS };

typedef struct {
    int by;
    const char *event; /* its name, since its index may differ between the profiles */
    bool is_inclusive;
} ChangeQuery;

typedef struct {
    uint64_t costs[DIFF_SIDES];
    bool is_known;
    uint32_t index; /* of its pair of rows, or its stack */
    uint8_t doubts; /* InclusiveDoubt */
} Change;

typedef struct {
    uint32_t parent; /* 0 for a first frame */
    uint32_t frame;  /* see diff_match_stacks */
    uint32_t depth;  /* from 1 */
} ChangeStack;

typedef struct {
    const View *views; /* by side */
    ChangeQuery query;
    GArray *list; /* Change: those that are not 0, the largest first, and then the unknown ones */
    Grouping *groupings[DIFF_SIDES];
    GArray *pairs;
    TABLE(ChangeStack) stacks;
} Changes;

/* Fails if a profile lacks what the query needs. Either way, `changes` is to be cleared. */
bool changes_find(Changes *changes, const View *views, ChangeQuery query, GError **error);
void changes_clear(Changes *changes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Changes, changes_clear)

/* Keeps only what grew. */
void changes_keep_growth(Changes *changes);

/* "function" and so on, and "stack"; NULL-terminated. Free with g_strfreev. */
char **changes_list_keys(void);

/* The two totals of an event. It is not known if a profile lacks it. */
Change changes_of_total(const View *views, const char *event);

/* Puts "old", "new", "change" and "%" in the current row. */
void changes_put_figures(Grid *grid, const Change *change);
/* The first `top` changes. */
Grid *changes_make_grid(const Changes *changes, uint32_t top);

/* Adds "old", "new" and "change" to an object. */
void changes_describe_figures(json_object *record, const Change *change);
json_object *changes_describe(const Changes *changes, const Change *change);

/* "+1,234", and "+5.0%" or "new". Free with g_free. */
char *changes_format_amount(const Change *change);
char *changes_format_share(const Change *change);

#endif
