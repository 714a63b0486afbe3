#include "config.h"

#include "cli/disassembly.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "profile/addresses.h"
#include "symbols/demangle.h"
#include "symbols/image.h"
#include "types/arch/arch.h"

/* An instruction that ran. */
typedef struct {
    uint64_t address; /* 0 for the costs that are at no known one */
    uint32_t host;
    uint32_t location;
    uint32_t row; /* of its costs */
} Spot;

typedef struct {
    uint32_t function;
    uint64_t cost;
    const Spot *first;
    const Spot *end;
} Host;

typedef struct {
    const Disassembly *options;
    const Profile *profile;
    TABLE(Spot) spots;
    Columns costs;
    GHashTable *sources; /* a file's id -> SourceText */
} Listing;

/* ---- Choosing ---- */

/* The hosts of the functions that the patterns name. Free with g_free. */
static bool *choose_hosts(const Listing *listing, const uint32_t *hosts, GError **error)
{
    const Profile *profile = listing->profile;
    char *const *patterns = listing->options->patterns;
    g_autofree bool *chosen = g_new0(bool, profile->functions.count);
    for (uint32_t id = 1; !patterns && id < profile->functions.count; id++)
        chosen[id] = true;
    for (; patterns && *patterns; patterns++) {
        g_autofree bool *named = pattern_select(profile, PATTERN_FUNCTION, *patterns);
        if (!named) {
            g_autofree char *cause = input_explain_mismatch(profile, PATTERN_FUNCTION, *patterns);
            profile_refuse(error, "%s", cause);
            return NULL;
        }
        for (uint32_t id = 1; id < profile->scopes.count; id++)
            chosen[hosts[id]] |= named[profile->scopes.at[id].function];
    }
    return g_steal_pointer(&chosen);
}

static int compare_spots(const void *left, const void *right)
{
    const Spot *one = left;
    const Spot *other = right;
    if (one->host != other->host)
        return one->host < other->host ? -1 : 1;
    return (one->address > other->address) - (one->address < other->address);
}

static void gather_spots(Listing *listing, const uint32_t *hosts, const bool *chosen)
{
    const Profile *profile = listing->profile;
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        Spot spot = {profile->locations.at[line->location].address, hosts[line->scope],
                     line->location, 0};
        if (!chosen[spot.host])
            continue;
        spot.row = table_intern(&listing->spots.any, &spot);
        listing->spots.at[spot.row] = spot;
        columns_add_row(&listing->costs, spot.row, &profile->line_costs, id);
    }
    table_drop_index(&listing->spots.any);
    qsort(listing->spots.at + 1, listing->spots.count - 1, sizeof(Spot), compare_spots);
}

static int compare_hosts(const void *left, const void *right)
{
    const Host *one = left;
    const Host *other = right;
    return (one->cost < other->cost) - (one->cost > other->cost);
}

static GArray *list_hosts(const Listing *listing)
{
    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(Host));
    const Spot *const end = listing->spots.at + listing->spots.count;
    for (const Spot *spot = listing->spots.at + 1; spot < end;) {
        Host host = {.function = spot->host, .first = spot};
        for (; spot < end && spot->host == host.function; spot++)
            host.cost += columns_get(&listing->costs, listing->options->events.of[0], spot->row);
        host.end = spot;
        g_array_append_val(hosts, host);
    }
    g_array_sort(hosts, compare_hosts);
    return hosts;
}

/* ---- Printing ---- */

static void free_source(void *source)
{
    source_text_clear(source);
    g_free(source);
}

static const SourceText *read_source(const Listing *listing, uint32_t file)
{
    SourceText *source = g_hash_table_lookup(listing->sources, GUINT_TO_POINTER(file));
    if (source)
        return source;
    source = g_new(SourceText, 1);
    *source = source_text_read(&listing->options->search, listing->profile->files.at[file]);
    g_hash_table_insert(listing->sources, GUINT_TO_POINTER(file), source);
    if (source->problem && source->lines[0])
        terminal_wrap(stdout, TERMINAL_RED, "%s: %s", listing->profile->files.at[file],
                      source->problem);
    return source;
}

/* Takes over the texts. `spot` is NULL for a row with no costs. */
static void put_row(Grid *grid, const Listing *listing, const Spot *spot, char *address, char *text)
{
    const ViewEvents *events = &listing->options->events;
    for (uint32_t index = 0; index < events->count; index++) {
        const uint32_t event = events->of[index];
        const uint64_t cost = spot ? columns_get(&listing->costs, event, spot->row) : 0;
        grid_put(grid, listing->profile->events[event].name, GRID_FIGURE,
                 cost ? terminal_format_count(cost) : NULL);
    }
    grid_put(grid, "address", GRID_FIGURE, address);
    grid_put(grid, "instruction", GRID_PROSE, text);
    grid_style_row(grid, spot ? TERMINAL_PLAIN : TERMINAL_FAINT);
    grid_end_row(grid);
}

static void put_source(Grid *grid, const Listing *listing, const Spot *spot)
{
    const ProfileLocation *place = &listing->profile->locations.at[spot->location];
    char **lines = read_source(listing, place->file)->lines;
    g_autofree char *text =
        source_text_expand_tabs(place->line <= g_strv_length(lines) ? lines[place->line - 1] : "");
    g_autofree char *file = g_path_get_basename(listing->profile->files.at[place->file]);
    put_row(grid, listing, NULL, NULL,
            g_strchomp(g_strdup_printf("%s:%u  %s", file, place->line, g_strchug(text))));
}

/* Sets `end` to where the instruction ends. Free with g_free. */
static char *describe_instruction(Image *image, uint64_t address, uint64_t *end)
{
    const Architecture *architecture = architecture_of(image ? image_machine(image) : 0);
    const Bytes code = image ? image_contents_at(image, address) : (Bytes){0};
    Instruction instruction = {0};
    if (!architecture->decode || !architecture->decode(code, address, &instruction)) {
        *end = 0;
        return g_strdup("  (unknown)");
    }
    *end = instruction.end;
    g_autofree char *text = architecture->spell(code, address);
    const Operand *target = &instruction.destination;
    const char *symbol = target->kind == OPERAND_VALUE && operand_is_fixed(*target)
                             ? image_symbol_at(image, target->number)
                             : NULL;
    g_autofree char *name = symbol ? symbols_demangle(symbol) : NULL;
    return g_strconcat("  ", text, name ? "  ; " : NULL, name, NULL);
}

/* NULL, after saying why, if its bytes may not be those that ran. */
static Image *open_object(const Listing *listing, const Host *host)
{
    const Profile *profile = listing->profile;
    const char *path = profile->objects.at[profile->functions.at[host->function].object].path;
    if (!path || !host->end[-1].address)
        return NULL;
    struct stat facts;
    if (stat(path, &facts) == 0 && facts.st_mtime > listing->options->search.written) {
        terminal_wrap(stdout, TERMINAL_RED,
                      "%s is newer than the profile, so its instructions are not shown.", path);
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    Image *image = image_open(path, NULL, &error);
    if (!image)
        terminal_wrap(stdout, TERMINAL_RED, "%s", error->message);
    return image;
}

static void print_host(const Listing *listing, const Host *host)
{
    const View *view = listing->options->view;
    const uint32_t event = listing->options->events.of[0];
    g_autofree char *name = terminal_clean(view->names[host->function]);
    g_autofree char *share = terminal_format_share(host->cost, view->totals.of[event]);
    putchar('\n');
    terminal_print(stdout, TERMINAL_BOLD, "%s: %s of %s", name, share,
                   view->profile->events[event].name);
    Image *image = open_object(listing, host);
    g_autoptr(Grid) grid = grid_new();
    ProfileLocation shown = {0};
    uint64_t end = 0;
    for (const Spot *spot = host->first; spot < host->end; spot++) {
        const ProfileLocation *place = &listing->profile->locations.at[spot->location];
        if (!spot->address) {
            put_row(grid, listing, spot, NULL, g_strdup("(at no known instruction)"));
            continue;
        }
        if (end && spot->address > end)
            put_row(grid, listing, NULL, g_strdup("..."), NULL);
        if (place->file && place->line && (place->file != shown.file || place->line != shown.line))
            put_source(grid, listing, spot);
        shown = *place;
        put_row(grid, listing, spot, g_strdup_printf("%" PRIx64, spot->address),
                describe_instruction(image, spot->address, &end));
    }
    grid_print(grid, stdout);
    image_close(image);
}

static bool require_instructions(const Disassembly *disassembly, GError **error)
{
    const View *view = disassembly->view;
    if (!view_require_stacks(view, "--asm", error))
        return false;
    if (!addresses_are_known(view->profile))
        return profile_refuse(error, "%s: --asm needs a run with --dump-instr=yes", view->name);
    for (uint32_t index = 0; index < disassembly->events.count; index++) {
        const uint32_t event = disassembly->events.of[index];
        if (!profile_is_code_event(view->profile, event))
            return profile_refuse(error, "--asm shows the costs of code, and %s is one of blocks",
                                  view->profile->events[event].name);
        if (!view_require_known(view, event, error))
            return false;
    }
    return true;
}

bool disassembly_print(const Disassembly *disassembly, GError **error)
{
    if (!require_instructions(disassembly, error))
        return false;
    Listing listing = {.options = disassembly, .profile = disassembly->view->profile};
    g_autofree uint32_t *scope_hosts = profile_scope_hosts(listing.profile);
    g_autofree bool *chosen = choose_hosts(&listing, scope_hosts, error);
    if (!chosen)
        return false;
    g_autoptr(GHashTable) sources = g_hash_table_new_full(NULL, NULL, NULL, free_source);
    listing.sources = sources;
    TABLE_INIT(listing.spots, offsetof(Spot, location));
    gather_spots(&listing, scope_hosts, chosen);
    g_autoptr(GArray) hosts = list_hosts(&listing);

    view_print_head(disassembly->view, &disassembly->events);
    for (guint index = 0; index < MIN(hosts->len, disassembly->top); index++)
        print_host(&listing, &g_array_index(hosts, Host, index));
    if (hosts->len > disassembly->top) {
        g_autofree char *more =
            terminal_format_many(hosts->len - disassembly->top, "more function");
        putchar('\n');
        terminal_print(stdout, TERMINAL_FAINT, "%s; --function=NAME or --top=N shows others", more);
    }
    table_clear(&listing.spots.any);
    columns_clear(&listing.costs);
    return true;
}
