#include "config.h"

#include "types/directory.h"

#include <string.h>

#include "types/d_spelling.h"
#include "types/layout.h"
#include "types/variables.h"

/* To spell a class takes long, so they are listed by their bare names. */
typedef struct {
    GHashTable *classes;   /* a bare name -> GPtrArray of Die */
    GHashTable *variables; /* see variable_key -> Die */
} Listing;

typedef struct {
    Listing listing; /* of the units that have been read */
    size_t next_unit;
} ObjectListing;

struct Directory {
    GHashTable *units;       /* a root -> Listing */
    GHashTable *objects;     /* DebugInfo -> ObjectListing */
    GHashTable *definitions; /* a declaration -> Die or NULL */
    GHashTable *spellings;   /* a class -> its name */
};

static void free_listing(void *data)
{
    Listing *const listing = data;
    g_hash_table_unref(listing->classes);
    g_hash_table_unref(listing->variables);
    g_free(listing);
}

Directory *directory_new(void)
{
    Directory *const directory = g_new(Directory, 1);
    *directory =
        (Directory){g_hash_table_new_full(NULL, NULL, NULL, free_listing),
                    g_hash_table_new_full(NULL, NULL, NULL, free_listing),
                    g_hash_table_new(NULL, NULL), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return directory;
}

void directory_free(Directory *directory)
{
    g_hash_table_unref(directory->units);
    g_hash_table_unref(directory->objects);
    g_hash_table_unref(directory->definitions);
    g_hash_table_unref(directory->spellings);
    g_free(directory);
}

/* ---- Names ---- */

char *directory_bare_name(const char *name)
{
    const char *start = name;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (strchr("<([", *at) != NULL) - (strchr(">)]", *at) != NULL);
        if (depth == 0 && (*at == '.' || *at == ':'))
            start = at + 1;
    }
    return g_strndup(start, strcspn(start, "<!"));
}

char *directory_spell(Die *class)
{
    if (die_language(class) != LANGUAGE_D)
        return layout_name(class);
    GString *name = g_string_new(NULL);
    for (Die *part = class; part && part->parent; part = part->parent) {
        const char *const own = die_name(part);
        if (own)
            g_string_prepend(name->len ? g_string_prepend_c(name, '.') : name, own);
        if (own && own[strcspn(own, ".!(")] == '.') /* DMD's names are whole already */
            break;
    }
    return g_string_free(name, FALSE);
}

/* ---- Listing ---- */

static void *variable_key(uint64_t address, bool is_thread_local)
{
    return GSIZE_TO_POINTER(2 * address + is_thread_local);
}

static void list_variable(const Listing *listing, Die *variable)
{
    Bytes location = die_value(variable, DW_AT_location).block;
    const unsigned last = location.size ? location.data[location.size - 1] : 0;
    const unsigned first = bytes_take_number(&location, 1);
    if ((last == DW_OP_form_tls_address || last == DW_OP_GNU_push_tls_address) &&
        first == DW_OP_const8u && location.size == sizeof(uint64_t) + 1) {
        const uint64_t offset = bytes_take_number(&location, sizeof offset);
        g_hash_table_insert(listing->variables, variable_key(offset, true), variable);
    } else if (first == DW_OP_addr || first == DW_OP_addrx || first == DW_OP_GNU_addr_index) {
        const Home home = variables_fixed_home(variable);
        if (home.kind == HOME_MEMORY)
            g_hash_table_insert(listing->variables, variable_key(home.offset, false), variable);
    }
}

static void list_class(const Listing *listing, Die *class)
{
    char *const name = directory_bare_name(die_name(class));
    GPtrArray *namesakes = g_hash_table_lookup(listing->classes, name);
    if (namesakes)
        g_free(name);
    else
        g_hash_table_insert(listing->classes, name, namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, class);
}

static void list_children(const Listing *listing, Die *parent)
{
    DIE_FOR_EACH_CHILD (die, parent) {
        const bool is_class = die->tag == DW_TAG_structure_type || die->tag == DW_TAG_class_type ||
                              die->tag == DW_TAG_union_type;
        const bool is_only_name = die->tag == DW_TAG_typedef && layout_plain(die) == die;
        if (die->tag == DW_TAG_variable)
            list_variable(listing, die);
        else if ((is_only_name || (is_class && !die_has(die, DW_AT_declaration))) && die_name(die))
            list_class(listing, die);
        if (is_class || die->tag == DW_TAG_namespace || die->tag == DW_TAG_module ||
            die->tag == DW_TAG_lexical_block ||
            (die->tag == DW_TAG_subprogram && die_tag(parent) != DW_TAG_class_type &&
             die_tag(parent) != DW_TAG_structure_type))
            list_children(listing, die);
    }
}

/* The result is an ObjectListing. */
static void *find_listing(GHashTable *listings, void *key, bool *is_new)
{
    ObjectListing *found = g_hash_table_lookup(listings, key);
    *is_new = !found;
    if (found)
        return found;
    found = g_new0(ObjectListing, 1);
    found->listing = (Listing){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(listings, key, found);
    return found;
}

/* False if all have been read. */
static bool list_next_unit(ObjectListing *object, DebugInfo *info)
{
    size_t count = 0;
    Unit *const units = debug_info_units(info, &count);
    if (object->next_unit == count)
        return false;
    Unit *const unit = &units[object->next_unit++];
    const bool was_open = unit->handle != NULL;
    list_children(&object->listing, die_root(unit));
    if (!was_open)
        unit_close(unit);
    return true;
}

/* ---- Finding ---- */

/* D's compilers spell the arguments of a template in their own ways, and may leave out the scope.
 */
static bool has_name(Directory *directory, Die *class, const char *name, bool is_alone)
{
    char *spelled = g_hash_table_lookup(directory->spellings, class);
    if (!spelled)
        g_hash_table_insert(directory->spellings, class, spelled = directory_spell(class));
    if (die_language(class) != LANGUAGE_D)
        return g_str_equal(spelled, name);
    return d_spellings_agree(spelled, name) ||
           (is_alone && !strchr(name, '!') && !strchr(spelled, '.'));
}

/* `next` is the first of the classes with that bare name that has not been tried. */
static Die *search(Directory *directory, const Listing *listing, const char *name, guint *next)
{
    g_autofree char *bare = directory_bare_name(name);
    const GPtrArray *const namesakes = g_hash_table_lookup(listing->classes, bare);
    for (; namesakes && *next < namesakes->len; ++*next)
        if (has_name(directory, namesakes->pdata[*next], name, namesakes->len == 1))
            return namesakes->pdata[*next];
    return NULL;
}

Die *directory_find_in_unit(Directory *directory, Die *root, const char *name)
{
    bool is_new = false;
    const Listing *const listing = find_listing(directory->units, root, &is_new);
    if (is_new)
        list_children(listing, root);
    return search(directory, listing, name, &(guint){0});
}

Die *directory_find_in_object(Directory *directory, Die *root, const char *name)
{
    DebugInfo *const info = root->unit->info;
    ObjectListing *const object = find_listing(directory->objects, info, &(bool){false});
    guint next = 0;
    Die *found = NULL;
    while (!(found = search(directory, &object->listing, name, &next)) &&
           list_next_unit(object, info)) {
    }
    return found;
}

Die *directory_define(Directory *directory, Die *type)
{
    type = layout_definition(type);
    if (!layout_is_class(type) || !die_has(type, DW_AT_declaration))
        return type;
    void *definition = NULL;
    if (!g_hash_table_lookup_extended(directory->definitions, type, NULL, &definition)) {
        g_autofree char *name = directory_spell(type);
        definition =
            layout_definition(directory_find_in_object(directory, die_root(type->unit), name));
        g_hash_table_insert(directory->definitions, type, definition);
    }
    return definition ? definition : type;
}

Die *directory_find_variable(Directory *directory, Code *code, uint64_t address,
                             bool is_thread_local)
{
    DebugInfo *const info = code_debug_info(code);
    ObjectListing *const object = find_listing(directory->objects, info, &(bool){false});
    const void *const key = variable_key(address, is_thread_local);
    Die *found = NULL;
    while (!(found = g_hash_table_lookup(object->listing.variables, key)) &&
           list_next_unit(object, info)) {
    }
    return found;
}
