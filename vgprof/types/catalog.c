#include "config.h"

#include "types/catalog.h"

#include "types/layout.h"
#include "types/variables.h"

typedef struct {
    RangeMap defined;     /* to the variables' Dies */
    GHashTable *declared; /* symbol -> Die */
} Globals;

struct Catalog {
    GHashTable *classes; /* a root or function -> GHashTable: size -> GPtrArray */
    GHashTable *aliases; /* a root or function -> GHashTable: name -> GPtrArray */
    GHashTable *globals; /* a root -> Globals */
};

static void free_globals(void *data)
{
    Globals *const globals = data;
    range_map_clear(&globals->defined);
    g_hash_table_unref(globals->declared);
    g_free(globals);
}

Catalog *catalog_new(void)
{
    Catalog *const catalog = g_new(Catalog, 1);
    catalog->classes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    catalog->aliases = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    catalog->globals = g_hash_table_new_full(NULL, NULL, NULL, free_globals);
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_hash_table_unref(catalog->classes);
    g_hash_table_unref(catalog->aliases);
    g_hash_table_unref(catalog->globals);
    g_free(catalog);
}

/* The standard library is most of a C++ unit. */
static bool is_own_namespace(Die *die)
{
    const char *const name = die->tag == DW_TAG_namespace ? die_name(die) : "std";
    return !name || !(g_str_equal(name, "std") || g_str_has_prefix(name, "__gnu"));
}

static void add_to_index(GHashTable *index, const void *key, Die *die)
{
    if (!g_hash_table_contains(index, key))
        g_hash_table_insert(index, (void *)key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(index, key), die);
}

static void add_classes(GHashTable *by_size, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        const bool is_class = die->tag == DW_TAG_structure_type || die->tag == DW_TAG_class_type;
        if (is_class)
            add_to_index(by_size, GSIZE_TO_POINTER(layout_size(die)), die);
        if (is_class || die->tag == DW_TAG_lexical_block || is_own_namespace(die))
            add_classes(by_size, die);
    }
}

static void add_aliases(GHashTable *by_name, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        const bool is_alias =
            die->tag == DW_TAG_typedef || die->tag == DW_TAG_template_type_parameter;
        if (is_alias && die_name(die))
            add_to_index(by_name, g_intern_string(die_name(die)), die);
        else if (layout_is_class(die) || die->tag == DW_TAG_lexical_block ||
                 die->tag == DW_TAG_namespace)
            add_aliases(by_name, die);
    }
}

/* What `add` files under `key`, in the function and in its unit. */
static GPtrArray *look_up(GHashTable *indexes, void (*add)(GHashTable *, Die *), Die *function,
                          const void *key)
{
    GPtrArray *const found = g_ptr_array_new();
    /* After link-time optimization, the types are in the unit of the function's origin. */
    function = die_source(function);
    Die *const parents[] = {function ? die_root(function->unit) : NULL, function};
    for (size_t i = 0; function && i < G_N_ELEMENTS(parents); i++) {
        GHashTable *index = g_hash_table_lookup(indexes, parents[i]);
        if (!index) {
            index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
            add(index, parents[i]);
            g_hash_table_insert(indexes, parents[i], index);
        }
        GPtrArray *const dies = g_hash_table_lookup(index, key);
        if (dies)
            g_ptr_array_extend(found, dies, NULL, NULL);
    }
    return found;
}

GPtrArray *catalog_classes(Catalog *catalog, Die *function, uint64_t size)
{
    return look_up(catalog->classes, add_classes, function, GSIZE_TO_POINTER(size));
}

GPtrArray *catalog_aliases(Catalog *catalog, Die *function, const char *name)
{
    return look_up(catalog->aliases, add_aliases, function, g_intern_string(name));
}

static void add_globals(Globals *globals, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        if (is_own_namespace(die))
            add_globals(globals, die);
        if (die->tag != DW_TAG_variable)
            continue;
        const Home home = variables_fixed_home(die);
        const char *const symbol = die_symbol(die) ? die_symbol(die) : die_name(die);
        if (home.kind == HOME_MEMORY && home.base == BASE_ZERO)
            range_map_add(&globals->defined, (Range){home.offset, home.offset + home.size}, die);
        else if (symbol && die_has(die, DW_AT_declaration))
            g_hash_table_insert(globals->declared, g_strdup(symbol), die);
    }
}

Die *catalog_global(Catalog *catalog, Code *code, Die *root, uint64_t address, uint64_t *start)
{
    Globals *globals = g_hash_table_lookup(catalog->globals, root);
    if (!globals) {
        globals = g_new0(Globals, 1);
        globals->declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        add_globals(globals, root);
        g_hash_table_insert(catalog->globals, root, globals);
    }
    Die *const defined = range_map_find(&globals->defined, address, &(uint64_t){0});
    *start = defined ? variables_fixed_home(defined).offset : address;
    if (defined)
        return die_type(defined);
    const char *const symbol = code_symbol_at(code, address);
    return symbol ? die_type(g_hash_table_lookup(globals->declared, symbol)) : NULL;
}
