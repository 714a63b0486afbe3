#include "config.h"

#include "symbols/code.h"

#include "symbols/demangle.h"
#include "symbols/lists.h"

/* Lambdas and methods may be described inside functions and classes, which make up most of a unit.
 * So those are searched only when needed. */
typedef enum { SEARCH_OUTERMOST, SEARCH_FUNCTIONS, SEARCH_CLASSES } Search;

typedef struct {
    Die *root; /* of the split half, if there is one */
    RangeMap functions;
    GPtrArray *scopes; /* those in `functions` */
    Search searched;
    GHashTable *copies; /* declaration -> Die of a function with code; made at the first use */
} UnitIndex;

struct Code {
    Image *image;
    Image *debug_image;
    DebugInfo *info;
    bool has_listed_units;
    bool has_other_units;
    RangeMap listed_units;
    RangeMap other_units;
    GHashTable *indexes; /* Unit -> UnitIndex */
    GPtrArray *scopes;
};

static void free_index(void *data)
{
    UnitIndex *const index = data;
    range_map_clear(&index->functions);
    g_ptr_array_unref(index->scopes);
    g_clear_pointer(&index->copies, g_hash_table_unref);
    g_free(index);
}

static void free_scope(void *data)
{
    Scope *const scope = data;
    range_map_clear(&scope->inner);
    g_free(scope);
}

Code *code_new(Image *image, Image *debug_image)
{
    Code *const code = g_new0(Code, 1);
    code->image = image;
    code->debug_image = debug_image;
    code->info = debug_info_new(debug_image, image_path(image));
    code->indexes = g_hash_table_new_full(NULL, NULL, NULL, free_index);
    code->scopes = g_ptr_array_new_with_free_func(free_scope);
    return code;
}

void code_free(Code *code)
{
    g_ptr_array_unref(code->scopes);
    g_hash_table_unref(code->indexes);
    range_map_clear(&code->listed_units);
    range_map_clear(&code->other_units);
    debug_info_free(code->info);
    g_free(code);
}

DebugInfo *code_debug_info(const Code *code)
{
    return code->info;
}

Image *code_image(const Code *code)
{
    return code->image;
}

const char *code_symbol_at(Code *code, uint64_t address)
{
    const char *const symbol = image_symbol_at(code->debug_image, address);
    return symbol ? symbol : image_symbol_at(code->image, address);
}

/* C libraries give a function several names on purpose, such as strdup and __GI___strdup. */
static bool is_prefixed_form(const char *longer, const char *shorter)
{
    return g_str_has_suffix(longer, shorter) && (*longer == '_' || g_str_equal(longer, shorter));
}

/* In Rust's older symbols, only this hash tells the instances of a generic function apart. */
static bool have_different_hashes(const char *one, const char *other)
{
    enum { HASH_LENGTH = sizeof "17h0123456789abcdef" - 1 };
    const char *const hashes[] = {g_strrstr(one, "17h"), g_strrstr(other, "17h")};
    for (size_t i = 0; i < G_N_ELEMENTS(hashes); i++)
        if (!hashes[i] || strlen(hashes[i]) <= HASH_LENGTH || hashes[i][HASH_LENGTH] != 'E')
            return false;
    return strncmp(hashes[0], hashes[1], HASH_LENGTH) != 0;
}

bool code_is_folded(Code *code, uint64_t address)
{
    Image *const image =
        image_symbol_at(code->debug_image, address) ? code->debug_image : code->image;
    const GPtrArray *const aliases = image_aliases_at(image, address);
    const char *const symbol = image_symbol_at(image, address);
    g_autofree char *name = aliases ? symbols_demangle(symbol) : NULL;
    for (guint i = 0; aliases && i < aliases->len; i++) {
        g_autofree char *alias = symbols_demangle(aliases->pdata[i]);
        if ((!is_prefixed_form(name, alias) && !is_prefixed_form(alias, name)) ||
            have_different_hashes(symbol, aliases->pdata[i]))
            return true;
    }
    return false;
}

/* ---- Units ---- */

/* clang writes no .debug_aranges, and a program may be linked from the work of several compilers.
 */
static void map_other_units(Code *code)
{
    size_t count = 0;
    size_t read_count = 0;
    Unit *const units = debug_info_units(code->info, &count);
    for (size_t index = 0; index < count; index++) {
        Unit *const unit = &units[index];
        if (unit->is_listed)
            continue;
        list_map_ranges(die_root(unit), &code->other_units, unit);
        unit_close(unit);
        if (++read_count % IMAGE_UNITS_PER_DROP == 0)
            image_drop_pages(code->debug_image);
    }
}

static Unit *find_unit(Code *code, uint64_t address, uint64_t *end)
{
    if (!code->has_listed_units)
        debug_info_map_listed_units(code->info, &code->listed_units);
    code->has_listed_units = true;
    Unit *const unit = range_map_find(&code->listed_units, address, end);
    if (unit)
        return unit;
    if (!code->has_other_units)
        map_other_units(code);
    code->has_other_units = true;
    return range_map_find(&code->other_units, address, end);
}

static Die *find_full_root(Unit *unit)
{
    Die *const root = die_root(unit);
    const char *const path =
        die_string(root, unit->version >= 5 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    Unit *const half = path ? unit_find_split(unit, die_string(root, DW_AT_comp_dir), path) : NULL;
    return half ? die_root(half) : root;
}

/* ---- Functions ---- */

static Scope *add_scope(Code *code, Die *die, Scope *outer, RangeMap *map)
{
    Scope *scope = NULL;
    ListItem item;
    for (List list = list_of_ranges(die); list_next(&list, &item);) {
        if (!scope) {
            scope = g_new(Scope, 1);
            *scope = (Scope){.die = die, .outer = outer};
            g_ptr_array_add(code->scopes, scope);
        }
        range_map_add(map, item.range, scope);
    }
    return scope;
}

static bool is_namespace(const Die *die)
{
    return die->tag == DW_TAG_namespace || die->tag == DW_TAG_module;
}

static bool may_nest_functions(const Die *die)
{
    return die->tag == DW_TAG_subprogram || die->tag == DW_TAG_lexical_block ||
           die->tag == DW_TAG_structure_type || die->tag == DW_TAG_class_type ||
           die->tag == DW_TAG_union_type || die->tag == DW_TAG_enumeration_type;
}

static void add_function(Code *code, UnitIndex *index, Die *die)
{
    Scope *const scope = add_scope(code, die, NULL, &index->functions);
    if (scope)
        g_ptr_array_add(index->scopes, scope);
}

static void map_all_functions(Code *code, UnitIndex *index, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        if (die->tag == DW_TAG_subprogram)
            add_function(code, index, die);
        if (is_namespace(die) || may_nest_functions(die))
            map_all_functions(code, index, die);
    }
}

static void map_functions(Code *code, UnitIndex *index, Die *parent, Search search)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        const bool is_function = die->tag == DW_TAG_subprogram;
        if (is_namespace(die))
            map_functions(code, index, die, search);
        else if (search == SEARCH_OUTERMOST && is_function)
            add_function(code, index, die);
        else if (search == SEARCH_FUNCTIONS
                     ? is_function
                     : search == SEARCH_CLASSES && !is_function && may_nest_functions(die))
            map_all_functions(code, index, die);
    }
}

static UnitIndex *index_of(Code *code, Unit *unit)
{
    UnitIndex *index = g_hash_table_lookup(code->indexes, unit);
    if (!index) {
        index = g_new(UnitIndex, 1);
        *index = (UnitIndex){.root = find_full_root(unit), .scopes = g_ptr_array_new()};
        g_hash_table_insert(code->indexes, unit, index);
        map_functions(code, index, index->root, SEARCH_OUTERMOST);
    }
    return index;
}

static CodeLocation locate_function(Code *code, uint64_t address)
{
    CodeLocation location = {.end = UINT64_MAX};
    Unit *const unit = find_unit(code, address, &location.end);
    if (!unit)
        return location;
    UnitIndex *const index = index_of(code, unit);
    location.unit = index->root;
    location.scope = range_map_find(&index->functions, address, &location.end);
    while (!location.scope && index->searched < SEARCH_CLASSES) {
        map_functions(code, index, index->root, ++index->searched);
        location.scope = range_map_find(&index->functions, address, &location.end);
    }
    return location;
}

Die *code_function_at(Code *code, uint64_t address)
{
    const Scope *const scope = locate_function(code, address).scope;
    return scope ? scope->die : NULL;
}

static uint64_t start_of(Die *function)
{
    List list = list_of_ranges(function);
    ListItem first;
    return list_next(&list, &first) ? first.range.low : 0;
}

uint64_t code_find_copy(Code *code, Die *die)
{
    Die *const root = die_linked_root(die);
    if (!root || die->tag == DW_TAG_subprogram)
        return start_of(die);
    UnitIndex *const index = index_of(code, root->unit);
    if (!index->copies) {
        index->copies = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < index->scopes->len; i++) {
            Die *const copy = ((Scope *)index->scopes->pdata[i])->die;
            g_hash_table_insert(index->copies, die_declaration(copy), copy);
        }
    }
    Die *const declaration = die_declaration(die);
    uint64_t start = start_of(g_hash_table_lookup(index->copies, declaration));
    /* The copy of a local class's method is beside its declaration. */
    const bool is_in_class =
        !start && declaration->parent && may_nest_functions(declaration->parent);
    DIE_FOR_EACH_CHILD (sibling, is_in_class ? declaration->parent : NULL)
        if (!start && sibling->tag == DW_TAG_subprogram && !die_has(sibling, DW_AT_declaration) &&
            die_declaration(sibling) == declaration)
            start = start_of(sibling);
    return start;
}

/* ---- Inlined calls ---- */

static void map_inlined_calls(Code *code, Scope *scope, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        if (die->tag == DW_TAG_inlined_subroutine)
            add_scope(code, die, scope, &scope->inner);
        else if (die->tag == DW_TAG_lexical_block)
            map_inlined_calls(code, scope, die);
    }
}

CodeLocation code_locate(Code *code, uint64_t address)
{
    CodeLocation location = locate_function(code, address);
    for (Scope *scope = location.scope; scope;
         scope = range_map_find(&scope->inner, address, &location.end)) {
        if (!scope->is_indexed)
            map_inlined_calls(code, scope, scope->die);
        scope->is_indexed = true;
        location.scope = scope;
    }
    return location;
}

bool scope_encloses(const Scope *outer, const Scope *inner)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner;
}

const Scope *scope_outermost(const Scope *scope)
{
    while (scope && scope->outer)
        scope = scope->outer;
    return scope;
}
