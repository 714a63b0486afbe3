#include "config.h"

#include "symbols/object.h"

#include "symbols/code.h"
#include "symbols/demangle.h"
#include "symbols/lines.h"
#include "symbols/long_name.h"
#include "symbols/spelling.h"

struct SymbolsObject {
    Image *image;
    Image *debug_image; /* NULL if the DWARF is in `image` */
    Code *code;
    DebugInfo *info;
    Lines *lines;
    GHashTable *functions; /* Die -> SymbolsFunction, since one is inlined in many places */
};

SymbolsObject *symbols_object_open(const char *path, const char *debug_path,
                                   const RecordObject *stamps, GError **error)
{
    Image *const image = image_open(path, &stamps->file, error);
    if (!image)
        return NULL;
    Image *const debug_image =
        *debug_path ? image_open(debug_path, &stamps->debug_file, error) : NULL;
    if (*debug_path && !debug_image) {
        image_close(image);
        return NULL;
    }
    SymbolsObject *const object = g_new(SymbolsObject, 1);
    object->image = image;
    object->debug_image = debug_image;
    object->code = code_new(image, debug_image ? debug_image : image);
    object->info = code_debug_info(object->code);
    object->lines = lines_new(object->info);
    object->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return object;
}

void symbols_object_close(SymbolsObject *object)
{
    if (!object)
        return;
    g_hash_table_unref(object->functions);
    lines_free(object->lines);
    code_free(object->code);
    image_close(object->debug_image);
    image_close(object->image);
    g_free(object);
}

Code *symbols_object_code(SymbolsObject *object)
{
    return object->code;
}

const char *symbols_object_problem(const SymbolsObject *object)
{
    return debug_info_problem(object->info);
}

/* ---- Functions ---- */

/* The names of the modules, types and functions around a D entry, and its own. */
static char *qualify_in_d(Die *die)
{
    Die *outer = die->parent;
    while (die_tag(outer) == DW_TAG_lexical_block)
        outer = outer->parent;
    const char *const name = die_name(die) ? die_name(die) : "__anonymous";
    if (!outer || !outer->parent)
        return g_strdup(name);
    g_autofree char *prefix =
        die_symbol(outer) ? symbols_demangle(die_symbol(outer)) : qualify_in_d(outer);
    return long_name_shorten(g_strjoin(".", prefix, name, NULL));
}

/* gcc records no symbol for a C++ or D function that is local to its unit. */
static char *name_local_function(SymbolsObject *object, Die *instance, const char *bare_name)
{
    const uint64_t copy = code_find_copy(object->code, instance);
    const char *const symbol = copy ? code_symbol_at(object->code, copy) : NULL;
    if (symbol) {
        g_autofree char *name = symbols_demangle(symbol);
        /* Identical functions may have been folded, and share an address. */
        g_autofree char *stem = g_strndup(bare_name, strcspn(bare_name, "<! "));
        if (strstr(name, stem))
            return g_steal_pointer(&name);
    }
    return die_language(instance) == LANGUAGE_D ? qualify_in_d(die_declaration(instance))
                                                : spelling_of_function(instance);
}

static char *name_function(SymbolsObject *object, Die *instance)
{
    const char *const symbol = die_symbol(instance);
    const char *const name = die_name(instance);
    /* In C a symbol of another name is an assembler label, such as glibc's __GI_ aliases. */
    if (symbol) {
        g_autofree char *demangled = symbols_demangle(symbol);
        if (!name || !g_str_equal(demangled, symbol))
            return g_steal_pointer(&demangled);
    }
    /* The demangler gives up on a few symbols, such as those of some conversion templates. */
    if (name && symbol && g_str_has_prefix(symbol, "_Z"))
        return spelling_of_function(instance);
    if (!name || symbol)
        return g_strdup(name);
    const Language language = die_language(instance);
    return language == LANGUAGE_CXX || language == LANGUAGE_D
               ? name_local_function(object, instance, name)
               : g_strdup(name);
}

/* gcc gives no place to a function that it makes itself, such as a lambda's. The inlined and the
 * out-of-line copies must still get the same. */
static SymbolsPlace place_function(SymbolsObject *object, Die *instance)
{
    SymbolsPlace place = lines_declaration_of(object->lines, instance);
    Die *const scope = place.file ? NULL : die_declaration(instance)->parent;
    if (die_tag(scope) == DW_TAG_structure_type || die_tag(scope) == DW_TAG_class_type)
        place = lines_declaration_of(object->lines, scope);
    const uint64_t copy = place.file ? 0 : code_find_copy(object->code, instance);
    return copy ? lines_find(object->lines, instance, copy, &(uint64_t){0}) : place;
}

static SymbolsFunction describe_function(SymbolsObject *object, Die *instance)
{
    Die *const key = die_source(instance);
    SymbolsFunction *function = g_hash_table_lookup(object->functions, key);
    if (!function) {
        g_autofree char *name = long_name_shorten(name_function(object, instance));
        function = g_new(SymbolsFunction, 1);
        function->name = debug_info_intern(object->info, name);
        function->declared = place_function(object, instance);
        g_hash_table_insert(object->functions, key, function);
    }
    return *function;
}

SymbolsFunction symbols_object_function(SymbolsObject *object, uint64_t address)
{
    Die *const die = code_function_at(object->code, address);
    SymbolsFunction function = die ? describe_function(object, die) : (SymbolsFunction){0};
    if (!function.declared.file)
        function.declared = symbols_object_locate(object, address).place;
    return function;
}

SymbolsPlace symbols_object_declaration(SymbolsObject *object, Die *die)
{
    return lines_declaration_of(object->lines, die);
}

/* ---- Inlined calls ---- */

/* gcc may split a function and inline the part again, which it records as a call of the function
 * to itself from the very place of its declaration. */
static bool is_rejoined_part(const Scope *scope)
{
    Die *const call = scope->die;
    return die_declaration(call) == die_declaration(scope->outer->die) &&
           die_number(call, DW_AT_call_line) ==
               die_number(die_owner(call, DW_AT_decl_line), DW_AT_decl_line) &&
           die_number(call, DW_AT_call_column) ==
               die_number(die_owner(call, DW_AT_decl_column), DW_AT_decl_column);
}

/* What a scope's note holds. A scope that is no frame of its own has that of its outer scope. */
typedef struct {
    const SymbolsInline *frame;
    SymbolsInline own;
} FrameNote;

static const SymbolsInline *frame_of(SymbolsObject *object, Scope *scope)
{
    if (!scope || !scope->outer)
        return NULL;
    if (!scope->note) {
        FrameNote *const note = debug_info_allocate(object->info, sizeof(FrameNote));
        note->frame = frame_of(object, scope->outer);
        note->own = (SymbolsInline){note->frame, describe_function(object, scope->die),
                                    lines_call_of(object->lines, scope->die), scope};
        if (note->own.function.name && !is_rejoined_part(scope))
            note->frame = &note->own;
        scope->note = note;
    }
    return ((const FrameNote *)scope->note)->frame;
}

SymbolsLocation symbols_object_locate(SymbolsObject *object, uint64_t address)
{
    const CodeLocation found = code_locate(object->code, address);
    SymbolsLocation location = {.inlined = frame_of(object, found.scope), .end = found.end};
    location.place = lines_find(object->lines, found.unit, address, &location.end);
    return location;
}
