/* What the parts of the page's writer share.
 *
 * The page has the profile up to twice: as it is, and with library frames hidden. Each is a *lens*,
 * with exact figures of its own. A lens numbers its functions, sites and types together, from 1, as
 * its *rows*; in a comparison a row is the same thing in both profiles. Graphs and details refer to
 * rows, and only the rows that something keeps get into the page.
 *
 * In the JSON, *costs* are an array in the order of the page's events, with no zeros at its end.
 * What is *packed* is the text of an array without its brackets, so that the browser parses it only
 * when it is shown. */
#ifndef VGPROF_FORMATS_HTML_LENS_H
#define VGPROF_FORMATS_HTML_LENS_H

#include <json.h>

#include "formats/flame_graph.h"
#include "formats/html_files.h"
#include "profile/diff.h"
#include "profile/stacks.h"

typedef enum { HTML_FUNCTIONS, HTML_SITES, HTML_TYPES, HTML_TABLES } HtmlTable;

/* The events that the page shows, and the number of each in both profiles. */
typedef struct {
    uint32_t ids[STACK_SIDES][PROFILE_EVENT_LIMIT];
    uint32_t count;
} HtmlEvents;

typedef struct {
    HtmlTable table;
    const GroupRow *of[STACK_SIDES]; /* NULL in a profile that lacks it */
    bool is_kept;
    GString *links; /* packed, or NULL: see html_details.h */
    GString *lines;
} HtmlRow;

/* What some blocks are. */
typedef struct {
    uint32_t site; /* a row */
    uint32_t type; /* a row */
    /* The row of the function that called the site's, or 0. */
    uint32_t caller;
} HtmlBlocks;

/* What one line did to some data. */
typedef struct {
    uint32_t site; /* the row of where it was allocated, or outside the heap of what it is called */
    uint32_t type; /* a row */
    StackPlace user; /* the innermost line of the user's code */
} HtmlAccess;

typedef struct {
    const Profile *profile;
    Grouping *groupings[HTML_TABLES];
    uint32_t *function_rows; /* by function; 0 for one that has no cost */
    uint32_t *type_rows;     /* by type; the same */
    HtmlBlocks *blocks;      /* by heap row */
    HtmlAccess *accesses;    /* by the profile's */
} HtmlSide;

typedef struct {
    const HtmlEvents *events;
    HtmlSide sides[STACK_SIDES];
    uint32_t side_count;
    TABLE(HtmlRow) rows;
} HtmlLens;

/* `profiles[STACK_BEFORE]` is NULL unless it is a comparison. The arguments must outlive it. */
HtmlLens *html_lens_new(const Profile *const profiles[STACK_SIDES], const HtmlEvents *events);
void html_lens_free(HtmlLens *lens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlLens, html_lens_free)

/* Appends a number or the start of an array to packed text, with a comma if it needs one. */
void html_pack_number(GString *packed, uint64_t number);
void html_pack_text(GString *packed, const char *json);
/* Appends the array of the costs that `of` has by the events of one side. */
void html_pack_costs(GString *packed, const HtmlEvents *events, StackSide side, const uint64_t *of);

#endif
