#include "config.h"

#include "symbols/lines.h"

#include "symbols/line_program.h"

/* Rows of rising addresses. The last only marks the end. */
typedef struct {
    size_t count;
    LineRow rows[];
} Sequence;

typedef struct {
    Die *root;
    GPtrArray *files; /* as recorded, by the numbers that the unit uses */
    GPtrArray *paths; /* tidied; filled in as they are used */
    LineProgram program;
    RangeMap sequences;
    bool has_rows;
} Table;

struct Lines {
    DebugInfo *info;
    GHashTable *tables;     /* Unit -> Table */
    GHashTable *tidy_paths; /* many units name the same headers */
};

static void free_table(void *data)
{
    Table *const table = data;
    g_ptr_array_unref(table->files);
    g_ptr_array_unref(table->paths);
    range_map_clear(&table->sequences);
    g_free(table);
}

Lines *lines_new(DebugInfo *info)
{
    Lines *const lines = g_new(Lines, 1);
    *lines = (Lines){info, g_hash_table_new_full(NULL, NULL, NULL, free_table),
                     g_hash_table_new(NULL, NULL)};
    return lines;
}

void lines_free(Lines *lines)
{
    g_hash_table_unref(lines->tables);
    g_hash_table_unref(lines->tidy_paths);
    g_free(lines);
}

/* ---- Files ---- */

/* Units spell one file in many ways, and its functions must still come out as the same ones. */
static char *tidy_path(const char *path)
{
    if (g_path_is_absolute(path)) {
        /* Only the file system knows where ".." leads from a symbolic link. */
        char *const real = strstr(path, "/../") ? realpath(path, NULL) : NULL;
        return real ? real : g_canonicalize_filename(path, NULL);
    }
    /* A relative path stays so, as its directory is on the machine that built it. */
    static const char ANCHOR[] = "/\n/";
    g_autofree char *anchored = g_canonicalize_filename(path, ANCHOR);
    return g_strdup(g_str_has_prefix(anchored, ANCHOR) ? anchored + strlen(ANCHOR) : path);
}

static const char *path_of(Lines *lines, Table *table, uint64_t number)
{
    if (number >= table->files->len || !table->files->pdata[number])
        return NULL;
    if (!table->paths->pdata[number]) {
        void *const recorded = table->files->pdata[number];
        const char *path = g_hash_table_lookup(lines->tidy_paths, recorded);
        if (!path) {
            g_autofree char *tidy = tidy_path(recorded);
            path = debug_info_intern(lines->info, tidy);
            g_hash_table_insert(lines->tidy_paths, recorded, (void *)path);
        }
        table->paths->pdata[number] = (void *)path;
    }
    return table->paths->pdata[number];
}

/* libdwarf puts the unit's directory before any relative one, even if that is the unit's own. */
static const char *without_repeat(const char *path, const char *directory)
{
    const size_t length = directory && !g_path_is_absolute(directory) ? strlen(directory) : 0;
    const bool repeats = length && strncmp(path, directory, length) == 0 && path[length] == '/' &&
                         strncmp(path + length + 1, path, length + 1) == 0;
    return repeats ? path + length + 1 : path;
}

static void read_files(Lines *lines, Table *table)
{
    Unit *const unit = table->root->unit;
    /* The table's version need not be the unit's: the assembler may have written it. */
    if (table->program.version < 5)
        g_ptr_array_add(table->files, NULL);
    Dwarf_Die raw = die_raw(table->root);
    Dwarf_Error error = NULL;
    char **names = NULL;
    Dwarf_Signed count = 0;
    /* Debian 12's libdwarf joins these paths in static buffers. */
    static GMutex path_buffers;
    g_mutex_lock(&path_buffers);
    const bool is_read =
        raw && unit_check(unit, dwarf_srcfiles(raw, &names, &count, &error), &error);
    g_mutex_unlock(&path_buffers);
    if (!is_read)
        return;
    const char *const directory = die_string(table->root, DW_AT_comp_dir);
    for (Dwarf_Signed i = 0; i < count; i++) {
        const char *const path = without_repeat(names[i], directory);
        g_ptr_array_add(table->files, (void *)debug_info_intern(lines->info, path));
        dwarf_dealloc(unit->handle, names[i], DW_DLA_STRING);
    }
    dwarf_dealloc(unit->handle, names, DW_DLA_LIST);
    g_ptr_array_set_size(table->paths, (int)table->files->len);
}

static Table *table_of(Lines *lines, Die *die)
{
    Die *const root = die_linked_root(die);
    if (!root)
        return NULL;
    Table *table = g_hash_table_lookup(lines->tables, root->unit);
    if (!table) {
        table = g_new(Table, 1);
        *table = (Table){.root = root, .files = g_ptr_array_new(), .paths = g_ptr_array_new()};
        const Value start = die_value(root, DW_AT_stmt_list);
        if (start.kind)
            table->program = line_program_start(
                bytes_skip(unit_section(root->unit, SECTION_LINE), start.number));
        g_hash_table_insert(lines->tables, root->unit, table);
        read_files(lines, table);
    }
    return table;
}

static const char *file_of(Lines *lines, Die *die, unsigned attribute)
{
    const Value number = die_value(die, attribute);
    Table *const table = number.kind == VALUE_NUMBER ? table_of(lines, die) : NULL;
    return table ? path_of(lines, table, number.number) : NULL;
}

SymbolsPlace lines_declaration_of(Lines *lines, Die *die)
{
    return (SymbolsPlace){file_of(lines, die_owner(die, DW_AT_decl_file), DW_AT_decl_file),
                          die_number(die_owner(die, DW_AT_decl_line), DW_AT_decl_line)};
}

SymbolsPlace lines_call_of(Lines *lines, Die *inlined_call)
{
    return (SymbolsPlace){file_of(lines, inlined_call, DW_AT_call_file),
                          die_number(inlined_call, DW_AT_call_line)};
}

/* ---- Rows ---- */

/* Of several rows at one address, the last describes the instruction. */
static void add_row(GArray *rows, LineRow row, bool is_end)
{
    LineRow *const last = rows->len ? &g_array_index(rows, LineRow, rows->len - 1) : NULL;
    if (last && last->address == row.address)
        *last = row;
    else if (!last || is_end || last->line != row.line || last->file != row.file)
        g_array_append_val(rows, row);
}

static void add_sequence(Lines *lines, Table *table, const GArray *rows)
{
    const size_t size = rows->len * sizeof(LineRow);
    Sequence *const sequence = debug_info_allocate(lines->info, sizeof(Sequence) + size);
    sequence->count = rows->len;
    memcpy(sequence->rows, rows->data, size);
    const Range range = {sequence->rows[0].address, sequence->rows[rows->len - 1].address};
    range_map_add(&table->sequences, range, sequence);
}

static void read_rows(Lines *lines, Table *table)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(LineRow));
    LineProgram program = table->program;
    LineRow row;
    bool is_end = false;
    while (line_program_next(&program, &row, &is_end)) {
        add_row(rows, row, is_end);
        if (is_end) {
            add_sequence(lines, table, rows);
            g_array_set_size(rows, 0);
        }
    }
    if (!program.rest.data && die_has(table->root, DW_AT_stmt_list))
        unit_report(table->root->unit, "a line table is damaged");
}

static int compare_address_with_row(const void *key, const void *element)
{
    const uint64_t address = *(const uint64_t *)key;
    const LineRow *const row = element;
    return address < row->address ? -1 : address >= row[1].address;
}

SymbolsPlace lines_find(Lines *lines, Die *die, uint64_t address, uint64_t *end)
{
    Table *const table = table_of(lines, die);
    if (!table)
        return (SymbolsPlace){0};
    if (!table->has_rows)
        read_rows(lines, table);
    table->has_rows = true;

    const Sequence *const sequence = range_map_find(&table->sequences, address, end);
    const LineRow *const row = sequence ? bsearch(&address, sequence->rows, sequence->count - 1,
                                                  sizeof(LineRow), compare_address_with_row)
                                        : NULL;
    if (!row)
        return (SymbolsPlace){0};
    *end = MIN(*end, row[1].address);
    return (SymbolsPlace){path_of(lines, table, row->file), row->line};
}
