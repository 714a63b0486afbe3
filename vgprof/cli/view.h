/* What the commands that show a profile share: their options, and a profile ready to be shown.
 *
 * None of this exits. What reads an option treats `error` as cli_choose does. What looks at a
 * profile returns false or NULL, and an error that names the file and the cause. */
#ifndef VGPROF_CLI_VIEW_H
#define VGPROF_CLI_VIEW_H

#include "cli/grid.h"
#include "cli/input.h"
#include "profile/group.h"
#include "profile/stacks.h"

/* ---- Options ---- */

typedef enum { VIEW_TEXT, VIEW_JSON, VIEW_CSV, VIEW_MARKDOWN } ViewFormat;

/* A command lists those that it takes among its own, with the macros below. */
typedef struct {
    Input input;
    char *event;
    char *format;
    char *top;
    gboolean full_names;
} ViewOptions;

void view_options_clear(ViewOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ViewOptions, view_options_clear)

#define VIEW_TEXT_OPTION(name, variable, help, value)                                              \
    ((GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, &(variable), help, value})
#define VIEW_FLAG_OPTION(name, variable, help)                                                     \
    ((GOptionEntry){name, 0, 0, G_OPTION_ARG_NONE, &(variable), help, NULL})
#define VIEW_EVENT_OPTION(options)                                                                 \
    VIEW_TEXT_OPTION("event", (options).event, "The cost to show (default: CEst, or else Ir)",     \
                     "EVENT")
#define VIEW_FORMAT_OPTION(options)                                                                \
    VIEW_TEXT_OPTION("format", (options).format, "text, json or csv", "FORMAT")
#define VIEW_TOP_OPTION(options)                                                                   \
    VIEW_TEXT_OPTION("top", (options).top, "Show N rows; 0 shows all", "N")
#define VIEW_NAMES_OPTION(options)                                                                 \
    VIEW_FLAG_OPTION("full-names", (options).full_names, "Do not shorten names")

/* `last` is the last of the formats that the command has. */
ViewFormat view_choose_format(const ViewOptions *options, ViewFormat last, GError **error);

/* How many rows to show: by default `for_people` in text and Markdown, and otherwise all. */
uint32_t view_choose_top(const ViewOptions *options, ViewFormat format, uint32_t for_people,
                         GError **error);

/* Formats for programs always have them. */
bool view_wants_full_names(const ViewOptions *options, ViewFormat format);

/* ---- The profile ---- */

typedef struct {
    Profile *profile;
    char *name;   /* of its files */
    char **names; /* of its functions */
    bool has_full_names;
    GroupCosts totals;
} View;

/* Takes over `profile`. */
View view_make(Profile *profile, const char *name, bool has_full_names);
/* Reads and filters `files` as input_load does. */
bool view_load(View *view, const ViewOptions *options, ViewFormat format, char *const *files,
               GError **error);
void view_clear(View *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)

/* Fails if the profile is flat. `need` is such as "a call tree". */
bool view_require_stacks(const View *view, const char *need, GError **error);
Grouping *view_group(const View *view, GroupBy by, GError **error);
/* Fails unless the profile tells which data the code used: see profile/data_use.h. */
bool view_require_data(const View *view, GError **error);
/* Fails, as for --inclusive, if the rows have only their own costs. */
bool view_require_inclusive(const View *view, const Grouping *grouping, GError **error);

typedef struct {
    uint32_t of[PROFILE_EVENT_LIMIT];
    uint32_t count;
} ViewEvents;

/* The events of --event, a list with commas, or else the default one: totB if `is_of_heap` or the
 * filters choose blocks, and otherwise CEst or the profile's first. */
bool view_choose_events(const View *view, const ViewOptions *options, bool is_of_heap,
                        ViewEvents *events, GError **error);
/* The same where only one can be shown, which must be known. */
bool view_choose_event(const View *view, const ViewOptions *options, uint32_t *event,
                       GError **error);
/* Sets `event` to the index of the event of that name, which another profile has. */
bool view_find_event(const View *view, const char *name, uint32_t *event, GError **error);
/* Fails unless the event was measured for the whole profile. */
bool view_require_known(const View *view, uint32_t event, GError **error);
/* The least cost, 1 or more, that is `percent` of the event's total. */
uint64_t view_find_share(const View *view, uint32_t event, double percent);

/* ---- Names and figures; free them with g_free ---- */

/* What kind of column the names of such rows go in. */
GridKind view_find_grid_kind(GroupBy by);

char *view_name_row(const View *view, const Grouping *grouping, const GroupRow *row);
char *view_name_place(const View *view, StackPlace place);
char *view_name_type(const View *view, uint32_t type);
/* One of a site's types, or of a type's evidence, by its GroupShare's id. */
char *view_name_share(const View *view, const Grouping *grouping, uint32_t id);
/* A site's types, or a type's evidence: the one with most bytes, and how many others there are. */
char *view_name_shares(const View *view, const Grouping *grouping, const GroupRow *row);

/* Takes over `figure`, and puts "?" before it if `is_inexact`. */
char *view_mark_inexact(char *figure, bool is_inexact);
/* The figure, or "unknown". With `in_units`, bytes are rounded to KiB and so on. */
char *view_format_cost(const View *view, const GroupCosts *costs, uint32_t event, bool in_units);
/* Its share of the total, or NULL if either is unknown. */
char *view_format_share(const View *view, const GroupCosts *costs, uint32_t event);
/* The calls; if it is never called, "inlined" or "unknown". */
char *view_format_calls(uint64_t calls, bool is_called, bool is_inlined);

/* ---- Text ---- */

/* The files, and the command that was profiled. */
void view_print_title(const View *view, FILE *stream);
/* The title, the total of each of the events, and the notes. */
void view_print_head(const View *view, const ViewEvents *events);
void view_print_notes(const View *view, FILE *stream);
/* Says on stdout what the mark of view_mark_inexact means, if there are any `doubts`, which are
 * the InclusiveDoubt of the costs that were shown. */
void view_explain_inexact(uint8_t doubts);
/* If `count` is not 0, says that so many rows were left out. */
void view_print_omitted(uint32_t count, FILE *stream);

#endif
