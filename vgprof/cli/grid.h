/* A table for people, which fits the terminal.
 *
 * Each cell is put with the title of its column, and the first row decides what the columns are:
 *
 *     grid_put(grid, "calls", GRID_FIGURE, terminal_format_count(calls));
 *     grid_put(grid, "function", GRID_FUNCTION, g_strdup(name));
 *     grid_end_row(grid); */
#ifndef VGPROF_CLI_GRID_H
#define VGPROF_CLI_GRID_H

#include "cli/terminal.h"

typedef struct Grid Grid;

/* Figures stand at the right. The rest stand at the left, and give up what is said here when the
 * terminal is too narrow. */
typedef enum {
    GRID_FIGURE,
    GRID_PROSE,    /* its end */
    GRID_PATH,     /* its start */
    GRID_TYPE,     /* "std::", and then its middle */
    GRID_FUNCTION, /* "std::", template arguments, and then its middle */
    GRID_SITE,     /* the same, of the function in "function (file:line)" */
} GridKind;

Grid *grid_new(void);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Takes over `text`, which may hold any bytes. NULL leaves the cell blank. */
void grid_put(Grid *grid, const char *title, GridKind kind, char *text);
/* Sets the style of the row that is being put. */
void grid_style_row(Grid *grid, TerminalStyle style);
void grid_end_row(Grid *grid);

/* These print nothing if there are no rows. */
void grid_print(const Grid *grid, FILE *stream);
void grid_print_markdown(const Grid *grid, FILE *stream);

/* `text` as a Markdown code span, which is safe in a table too. Free with g_free. */
char *grid_quote_markdown(const char *text);

#endif
