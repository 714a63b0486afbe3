#include "config.h"

#include "types/vtables.h"

#include "symbols/demangle.h"
#include "types/layout.h"
#include "types/names.h"
#include "types/walk.h"

enum { SLOT_LIMIT = 1000, DESTRUCTOR_BUDGET = 500 };

/* What a function does with the object that it is called on. */
typedef struct {
    bool deletes_it;
    bool may_delete_others;
    uint64_t size;                 /* that it passes to operator delete, or 0 */
    const PolymorphicClass *owner; /* the only class that has it in a vtable */
    bool owner_was_sought;
} Method;

typedef struct {
    GHashTable *classes; /* address -> PolymorphicClass or NULL */
    GHashTable *methods; /* entry -> Method */
} Known;

struct Vtables {
    GHashTable *known; /* Code -> Known */
};

static void free_class(void *data)
{
    PolymorphicClass *const class = data;
    if (class)
        g_free(class->name);
    g_free(class);
}

static void free_known(void *data)
{
    Known *const known = data;
    g_hash_table_unref(known->classes);
    g_hash_table_unref(known->methods);
    g_free(known);
}

Vtables *vtables_new(void)
{
    Vtables *const vtables = g_new(Vtables, 1);
    vtables->known = g_hash_table_new_full(NULL, NULL, NULL, free_known);
    return vtables;
}

void vtables_free(Vtables *vtables)
{
    g_hash_table_unref(vtables->known);
    g_free(vtables);
}

static Known *known_in(Vtables *vtables, Code *code)
{
    Known *known = g_hash_table_lookup(vtables->known, code);
    if (!known) {
        known = g_new(Known, 1);
        known->classes = g_hash_table_new_full(NULL, NULL, NULL, free_class);
        known->methods = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(vtables->known, code, known);
    }
    return known;
}

/* ---- Deleting destructors ---- */

static void note_delete(Method *method, const char *symbol, Machine *machine)
{
    const Held block = *machine_argument(machine, 0);
    const Held size = *machine_argument(machine, 1);
    /* A thunk is called on a part of the object, after its start. */
    const bool is_single = g_str_has_prefix(symbol, "_ZdlPv") || g_str_equal(symbol, "GC_free");
    const bool is_own =
        is_single && block.kind == HELD_BLOCK && !block.is_indexed && (int64_t)block.offset <= 0;
    method->deletes_it |= is_own;
    method->may_delete_others |= !is_own;
    if (is_own && g_str_has_prefix(symbol, "_ZdlPvm") && held_is_constant(size))
        method->size = size.offset;
}

static void examine_method(Method *method, Code *code, uint64_t entry)
{
    Machine start = machine_at_entry(code, entry, NULL);
    *machine_argument(&start, 0) = (Held){.kind = HELD_BLOCK};
    g_autoptr(Walk) walk = walk_new(code, &start, DESTRUCTOR_BUDGET);
    unsigned steps = 0;
    for (Machine *machine; (machine = walk_advance(walk)); steps++) {
        const Step step = walk_execute(walk);
        if (step.kind != STEP_CALL && step.kind != STEP_TAIL_CALL)
            continue;
        const char *const symbol = step.callee.symbol ? step.callee.symbol : "";
        if (g_str_has_prefix(symbol, "_Zd") || g_str_equal(symbol, "free") ||
            g_str_equal(symbol, "GC_free"))
            note_delete(method, symbol, machine);
        machine_return_from_call(machine);
    }
    method->may_delete_others |= steps == DESTRUCTOR_BUDGET;
}

static Method *method_at(Vtables *vtables, Code *code, uint64_t entry)
{
    GHashTable *const methods = known_in(vtables, code)->methods;
    Method *method = g_hash_table_lookup(methods, GSIZE_TO_POINTER(entry));
    if (!method) {
        method = g_new0(Method, 1);
        const char *const symbol = code_symbol_at(code, entry);
        if (!symbol || strstr(symbol, "D0Ev"))
            examine_method(method, code, entry);
        g_hash_table_insert(methods, GSIZE_TO_POINTER(entry), method);
    }
    return method;
}

/* ---- Vtables ---- */

static bool is_function(Code *code, ImagePointer slot)
{
    return slot.address ? image_is_code(code_image(code), slot.address)
                        : slot.symbol && !g_str_has_prefix(slot.symbol, "_ZT");
}

/* The mangled type of the class, from its type_info or else from the vtable's symbol. */
static const char *find_mangled_class(Code *code, uint64_t address)
{
    Image *const image = code_image(code);
    const ImagePointer info = image_pointer_at(image, address - WORD_SIZE);
    if (info.symbol)
        return g_str_has_prefix(info.symbol, "_ZTI") ? info.symbol + strlen("_ZTI") : NULL;
    if (!info.address) {
        const char *const symbol = code_symbol_at(code, address - 2 * WORD_SIZE);
        return symbol && g_str_has_prefix(symbol, "_ZTV") ? symbol + strlen("_ZTV") : NULL;
    }
    const uint64_t name = image_pointer_at(image, info.address + WORD_SIZE).address;
    const char *const text = name ? bytes_as_string(image_contents_at(image, name)) : NULL;
    return text && *text == '*' ? text + 1 : text; /* gcc marks a local class so */
}

static char *name_class(Code *code, uint64_t address)
{
    static const char PREFIX[] = "typeinfo for ";
    const char *const mangled = find_mangled_class(code, address);
    if (!mangled || !(g_ascii_isdigit(*mangled) || (*mangled && strchr("NSZ", *mangled))))
        return NULL;
    g_autofree char *symbol = g_strconcat("_ZTI", mangled, NULL);
    g_autofree char *name = symbols_demangle(symbol);
    return g_str_has_prefix(name, PREFIX) ? name_tidy(name + strlen(PREFIX)) : NULL;
}

/* DWARF's spelling is taken where there is one, since other evidence for the class will have it. */
static void adopt_description(PolymorphicClass *class, Code *code, uint64_t method)
{
    Die *const function = code_function_at(code, method);
    Die *const declaration = die_declaration(function);
    Die *const type = declaration ? declaration->parent : NULL;
    if (!layout_is_class(type) || !layout_size(type))
        return;
    g_autofree char *name = layout_name(type);
    /* The address may have several symbols, as when a destructor only calls its base's. */
    const char *const symbol =
        die_symbol(function) ? die_symbol(function) : code_symbol_at(code, method);
    g_autofree char *demangled = symbols_demangle(symbol ? symbol : "");
    g_auto(Member) member = member_parse(demangled);
    if (!g_str_equal(name, class->name) && !g_str_equal(member.scope, class->name))
        return;
    g_free(class->name);
    *class = (PolymorphicClass){g_steal_pointer(&name), layout_size(type), type};
}

static PolymorphicClass *describe(Vtables *vtables, Code *code, uint64_t address)
{
    Image *const image = code_image(code);
    char *const name =
        is_function(code, image_pointer_at(image, address)) ? name_class(code, address) : NULL;
    if (!name)
        return NULL;
    PolymorphicClass *const class = g_new(PolymorphicClass, 1);
    *class = (PolymorphicClass){.name = name};
    for (int i = 0; i < SLOT_LIMIT && !class->type; i++) {
        const ImagePointer slot = image_pointer_at(image, address + i * WORD_SIZE);
        if (!is_function(code, slot))
            break;
        if (slot.address && !class->size)
            class->size = method_at(vtables, code, slot.address)->size;
        if (slot.address)
            adopt_description(class, code, slot.address);
    }
    return class;
}

const PolymorphicClass *vtables_class_at(Vtables *vtables, Code *code, uint64_t address)
{
    GHashTable *const classes = known_in(vtables, code)->classes;
    void *class = NULL;
    if (!g_hash_table_lookup_extended(classes, GSIZE_TO_POINTER(address), NULL, &class)) {
        class = describe(vtables, code, address);
        g_hash_table_insert(classes, GSIZE_TO_POINTER(address), class);
    }
    return class;
}

/* Compilers and linkers merge equal functions, so a destructor's symbol does not settle it. */
static const PolymorphicClass *find_owner(Vtables *vtables, Code *code, uint64_t entry)
{
    Image *const image = code_image(code);
    const PolymorphicClass *owner = NULL;
    g_autoptr(GArray) holders = image_list_holders(image, entry);
    for (guint index = 0; index < holders->len; index++) {
        uint64_t start = g_array_index(holders, uint64_t, index);
        for (int i = 0;
             i < SLOT_LIMIT && is_function(code, image_pointer_at(image, start - WORD_SIZE)); i++)
            start -= WORD_SIZE;
        const PolymorphicClass *const class = vtables_class_at(vtables, code, start);
        if (!class || (owner && !g_str_equal(owner->name, class->name)))
            return NULL;
        owner = class;
    }
    return owner;
}

const PolymorphicClass *vtables_class_deleted_by(Vtables *vtables, Code *code, uint64_t entry,
                                                 bool by_tail_call, uint64_t size)
{
    Method *const method = method_at(vtables, code, entry);
    if (!method->deletes_it || (method->may_delete_others && !by_tail_call))
        return NULL;
    if (!method->owner_was_sought)
        method->owner = find_owner(vtables, code, entry);
    method->owner_was_sought = true;
    const PolymorphicClass *const owner = method->owner;
    return owner && (!owner->size || owner->size == size) ? owner : NULL;
}
