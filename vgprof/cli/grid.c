#include "config.h"

#include "cli/grid.h"

#include <string.h>

#include "profile/short_name.h"

enum { GAP = 2, NARROWEST_TEXT = 10, NARROWEST_FUNCTION_OF_SITE = 5, NARROWEST_TYPE_BY_SITE = 20 };

typedef struct {
    char *title;
    GridKind kind;
    size_t width;
} Column;

struct Grid {
    GArray *columns;
    GPtrArray *cells;    /* clean text, row after row */
    GByteArray *styles;  /* of each finished row */
    TerminalStyle style; /* of the unfinished one */
};

static Column *get_column(const Grid *grid, guint index)
{
    return &g_array_index(grid->columns, Column, index);
}

Grid *grid_new(void)
{
    Grid *grid = g_new0(Grid, 1);
    grid->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    grid->cells = g_ptr_array_new_with_free_func(g_free);
    grid->styles = g_byte_array_new();
    return grid;
}

void grid_free(Grid *grid)
{
    for (guint index = 0; index < grid->columns->len; index++)
        g_free(get_column(grid, index)->title);
    g_array_unref(grid->columns);
    g_ptr_array_unref(grid->cells);
    g_byte_array_unref(grid->styles);
    g_free(grid);
}

void grid_put(Grid *grid, const char *title, GridKind kind, char *text)
{
    if (grid->styles->len == 0) {
        char *clean_title = terminal_clean(title);
        const Column added = {clean_title, kind, terminal_measure(clean_title)};
        g_array_append_val(grid->columns, added);
    }
    Column *column = get_column(grid, grid->cells->len - grid->styles->len * grid->columns->len);
    char *clean = terminal_clean(text ? text : "");
    g_free(text);
    column->width = MAX(column->width, terminal_measure(clean));
    g_ptr_array_add(grid->cells, clean);
}

void grid_style_row(Grid *grid, TerminalStyle style)
{
    grid->style = style;
}

void grid_end_row(Grid *grid)
{
    g_byte_array_append(grid->styles, &(guint8){grid->style}, 1);
    grid->style = TERMINAL_PLAIN;
    g_assert(grid->cells->len == grid->styles->len * grid->columns->len);
}

/* Row 0 is the titles. */
static const char *get_cell(const Grid *grid, guint row, guint column)
{
    if (row == 0)
        return get_column(grid, column)->title;
    return grid->cells->pdata[(row - 1) * grid->columns->len + column];
}

/* The " (file:line)" at the end of a site, or NULL. */
static const char *find_place(const char *site)
{
    const char *place = g_strrstr(site, " (");
    const char *colon = place ? strrchr(place, ':') : NULL;
    return colon && g_ascii_isdigit(colon[1]) && g_str_has_suffix(colon, ")") ? place : NULL;
}

/* Gives up no more of what means least than it must to fit in `width`. The result may not fit. */
static char *condense(const char *text, GridKind kind, size_t width)
{
    if (terminal_measure(text) <= width || kind < GRID_TYPE)
        return g_strdup(text);
    const char *place = kind == GRID_SITE ? find_place(text) : NULL;
    if (place && width < terminal_measure(place) + NARROWEST_FUNCTION_OF_SITE)
        return g_strndup(place + 2, strlen(place) - 3);

    g_autoptr(GString) name = g_string_new_len(text, place ? place - text : -1);
    const size_t room = width - (place ? terminal_measure(place) : 0);
    g_string_replace(name, "std::", "", 0);
    const bool collapses = kind != GRID_TYPE && terminal_measure(name->str) > room;
    g_autofree char *brief = collapses ? short_name_collapse(name->str) : g_strdup(name->str);
    if (!place)
        return g_steal_pointer(&brief);
    g_autofree char *fitted = terminal_shorten(brief, room, TERMINAL_CUT_END);
    return g_strconcat(fitted, place, NULL);
}

static char *fit_cell(const char *text, GridKind kind, size_t width)
{
    g_autofree char *condensed = condense(text, kind, width);
    const TerminalCut cut = kind == GRID_PATH ? TERMINAL_CUT_START : TERMINAL_CUT_MIDDLE;
    return terminal_shorten(condensed, width, kind == GRID_PROSE ? TERMINAL_CUT_END : cut);
}

/* Takes from the widest column that is above its floor, until `excess` is made up. Returns what is
 * left of it. */
static size_t narrow(size_t *widths, const size_t *floors, guint count, size_t excess)
{
    for (; excess; excess--) {
        size_t *widest = NULL;
        for (guint index = 0; index < count; index++)
            if (widths[index] > floors[index] && (!widest || widths[index] > *widest))
                widest = &widths[index];
        if (!widest)
            break;
        --*widest;
    }
    return excess;
}

/* The width that a column needs if its cells are condensed. A site keeps its function's name if
 * `keeps_function`, and otherwise only its file and line. */
static size_t measure_condensed(const Grid *grid, guint column, bool keeps_function)
{
    const GridKind kind = get_column(grid, column)->kind;
    size_t width = 0;
    for (guint row = 0; row <= grid->styles->len; row++) {
        const char *cell = get_cell(grid, row, column);
        const char *place = kind == GRID_SITE && keeps_function ? find_place(cell) : NULL;
        g_autofree char *name = g_strndup(cell, place ? (size_t)(place - cell) : strlen(cell));
        g_autofree char *brief = condense(name, place ? GRID_FUNCTION : kind, 0);
        width = MAX(width, terminal_measure(brief) + (place ? terminal_measure(place) : 0));
    }
    return width;
}

/* Cells are condensed before any is cut, and a long type is cut before the site beside it. */
static size_t *fit_columns(const Grid *grid, size_t limit)
{
    const guint count = grid->columns->len;
    size_t *widths = g_new0(size_t, count);
    size_t total = GAP * (count - 1);
    for (guint index = 0; index < count; index++)
        total += widths[index] = get_column(grid, index)->width;
    if (!limit || total <= limit)
        return widths;

    g_autofree size_t *floors = g_new0(size_t, count);
    bool has_sites = false;
    for (guint index = 0; index < count; index++) {
        floors[index] = measure_condensed(grid, index, true);
        has_sites |= get_column(grid, index)->kind == GRID_SITE;
    }
    size_t excess = narrow(widths, floors, count, total - limit);
    for (guint index = 0; has_sites && index < count; index++)
        if (get_column(grid, index)->kind == GRID_TYPE)
            floors[index] = MIN(floors[index], NARROWEST_TYPE_BY_SITE);
    excess = narrow(widths, floors, count, excess);
    for (guint index = 0; index < count; index++)
        if (get_column(grid, index)->kind == GRID_SITE)
            floors[index] = measure_condensed(grid, index, false);
    excess = narrow(widths, floors, count, excess);
    /* Last of all the file and line. */
    for (guint index = 0; index < count; index++)
        if (get_column(grid, index)->kind != GRID_FIGURE &&
            get_column(grid, index)->kind != GRID_SITE)
            floors[index] = NARROWEST_TEXT;
    excess = narrow(widths, floors, count, excess);
    for (guint index = 0; index < count; index++)
        if (get_column(grid, index)->kind != GRID_FIGURE)
            floors[index] = NARROWEST_TEXT;
    narrow(widths, floors, count, excess);
    return widths;
}

void grid_print(const Grid *grid, FILE *stream)
{
    if (grid->styles->len == 0)
        return;
    g_autofree size_t *widths = fit_columns(grid, terminal_count_columns(stream));
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint row = 0; row <= grid->styles->len; row++) {
        g_string_truncate(line, 0);
        size_t owed = 0; /* spaces, which are written only if text follows */
        for (guint index = 0; index < grid->columns->len; index++) {
            const GridKind kind = get_column(grid, index)->kind;
            g_autofree char *text = fit_cell(get_cell(grid, row, index), kind, widths[index]);
            const size_t padding = widths[index] - terminal_measure(text);
            for (owed += kind == GRID_FIGURE ? padding : 0; *text && owed; owed--)
                g_string_append_c(line, ' ');
            g_string_append(line, text);
            owed += GAP + (kind == GRID_FIGURE ? 0 : padding);
        }
        terminal_write(stream, row ? grid->styles->data[row - 1] : TERMINAL_BOLD, line->str);
        fputc('\n', stream);
    }
}

char *grid_quote_markdown(const char *text)
{
    g_autofree char *clean = terminal_clean(text);
    g_autoptr(GString) body = g_string_new(clean);
    g_string_replace(body, "|", "\\|", 0);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(body->str, fence->str))
        g_string_append_c(fence, '`');
    const char *space = fence->len > 1 ? " " : "";
    return g_strconcat(fence->str, space, body->str, space, fence->str, NULL);
}

void grid_print_markdown(const Grid *grid, FILE *stream)
{
    for (guint row = 0; grid->styles->len && row <= grid->styles->len; row++) {
        for (guint index = 0; index < grid->columns->len; index++) {
            const char *text = get_cell(grid, row, index);
            const bool is_quoted = row && *text && get_column(grid, index)->kind != GRID_FIGURE;
            g_autofree char *cell = is_quoted ? grid_quote_markdown(text) : g_strdup(text);
            fprintf(stream, "| %s ", cell);
        }
        fputs("|\n", stream);
        for (guint index = 0; row == 0 && index < grid->columns->len; index++)
            fputs(get_column(grid, index)->kind == GRID_FIGURE ? "| ---: " : "| --- ", stream);
        if (row == 0)
            fputs("|\n", stream);
    }
}
