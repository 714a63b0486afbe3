#include "config.h"

#include "symbolizer/fields.h"

#include <string.h>

#include "types/closures.h"
#include "types/layout.h"
#include "types/names.h"

enum { FRAME_LIMIT = 16, WORD = sizeof(uint64_t) };

#define D_CLOSURE "closure of "

struct Fields {
    const Naming *naming;
    Directory *directory;
};

Fields *fields_new(const Naming *naming)
{
    Fields *fields = g_new(Fields, 1);
    *fields = (Fields){naming, directory_new()};
    return fields;
}

void fields_free(Fields *fields)
{
    directory_free(fields->directory);
    g_free(fields);
}

Directory *fields_directory(const Fields *fields)
{
    return fields->directory;
}

/* ---- From a block's type to the class in it ---- */

typedef enum {
    FILLS,   /* the block, or is a header with data after it */
    REPEATS, /* up to the block's end */
    ENDS,    /* the block */
} Placement;

typedef struct {
    char *name; /* NULL if there is none */
    Placement placement;
} Payload;

static char *without_suffix(const char *name, const char *suffix)
{
    return g_str_has_suffix(name, suffix) ? g_strndup(name, strlen(name) - strlen(suffix)) : NULL;
}

static Payload find_stored(const char *container)
{
    g_auto(Template) name = template_parse(container);
    if (name.count && g_str_equal(name.stem, "std::shared_ptr"))
        return (Payload){g_strdup(name.arguments[0]), ENDS};
    const bool is_array = g_str_equal(name.stem, "std::vector") ||
                          g_str_equal(name.stem, "std::deque") || g_str_equal(name.stem, "Vec");
    return (Payload){is_array && name.count ? g_strdup(name.arguments[0]) : NULL, REPEATS};
}

/* "V[K]" */
static Payload find_mapped_value(const char *map)
{
    int depth = 0;
    for (size_t length = strlen(map); length-- > 0;) {
        depth += (map[length] == ']') - (map[length] == '[');
        if (depth == 0)
            return (Payload){g_strndup(map, length), ENDS};
    }
    return (Payload){0};
}

static Payload find_payload(const char *name, const char *node)
{
    if (node && g_str_has_suffix(name, " node"))
        return (Payload){g_strdup(node), FILLS};
    g_autofree char *container = without_suffix(name, " storage");
    g_autofree char *map = without_suffix(name, " entry");
    if (container || map)
        return container ? find_stored(container) : find_mapped_value(map);
    char *element = without_suffix(name, "[]");
    if (element)
        return (Payload){element, REPEATS};
    char *header = without_suffix(name, " + data");
    return (Payload){header ? header : g_strdup(name), FILLS};
}

/* ---- From its name to its description ---- */

static Die *find_unit(const Naming *naming, const RecordNode *node)
{
    const RecordFunction *function = naming->raw->functions.at[node->function].record;
    const OpenObject *object = naming->objects[function->object];
    SymbolsObject *symbols = object ? objects_symbols(object) : NULL;
    const uint32_t flags =
        naming->profile->functions.at[naming->functions[node->function].id].flags;
    const bool is_programs =
        symbols && naming->raw->objects.at[function->object].record->flags & RECORD_OBJECT_PROGRAM;
    return symbols && (is_programs || flags & PROFILE_FUNCTION_USER)
               ? code_locate(symbols_object_code(symbols), function->address).unit
               : NULL;
}

/* In C, units may have different structs of one name, so those on the stack come first. */
static Die *find_class(const Fields *fields, const RawSegment *segment, uint32_t allocator,
                       const char *name)
{
    Die *nearest = NULL;
    const RecordNode *node = raw_entry(&segment->nodes, allocator);
    for (int depth = 0; node->kind != RECORD_ROOT && depth < FRAME_LIMIT; depth++) {
        Die *unit = find_unit(fields->naming, node);
        Die *class = unit ? directory_find_in_unit(fields->directory, unit, name) : NULL;
        if (class)
            return class;
        nearest = nearest ? nearest : unit;
        node = raw_entry(&segment->nodes, node->parent);
    }
    return nearest ? directory_find_in_object(fields->directory, nearest, name) : NULL;
}

/* The function or inlined call that made the call of `node`; NULL without DWARF. */
static const Scope *find_calling_scope(const Naming *naming, const RecordNode *node)
{
    const RecordSite *site = node->site ? raw_entry(&naming->raw->sites, node->site) : NULL;
    const OpenObject *object = site ? naming->objects[site->object] : NULL;
    SymbolsObject *symbols = object ? objects_symbols(object) : NULL;
    return symbols ? code_locate(symbols_object_code(symbols), site->address).scope : NULL;
}

static Die *find_closure_in(const Scope *scope, const char *name, uint64_t size)
{
    if (!g_str_has_prefix(name, D_CLOSURE))
        return closure_find_lambda(scope, name, size);
    g_autofree char *maker = directory_bare_name(name + strlen(D_CLOSURE));
    g_autofree char *function =
        directory_bare_name(die_name(scope->die) ? die_name(scope->die) : "");
    maker[strcspn(maker, "(")] = '\0';
    if (!g_str_equal(maker, function))
        return NULL;
    Die *frame = closure_find_frame(scope);
    return frame ? frame : scope->die;
}

/* A closure has no name to look up, so it is sought in the code that allocated it. */
static Die *find_closure(const Naming *naming, const RawSegment *segment, uint32_t allocator,
                         const char *name, uint64_t size)
{
    const RecordNode *node = raw_entry(&segment->nodes, allocator);
    for (int depth = 0; node->kind != RECORD_ROOT && depth < FRAME_LIMIT; depth++) {
        const RecordNode *caller = raw_entry(&segment->nodes, node->parent);
        const bool is_searched = caller->kind != RECORD_ROOT && find_unit(naming, caller);
        for (const Scope *scope = is_searched ? find_calling_scope(naming, node) : NULL; scope;
             scope = scope->outer) {
            Die *closure = find_closure_in(scope, name, size);
            if (closure)
                return closure;
        }
        node = caller;
    }
    return NULL;
}

/* If the size does not fit, something unknown may come first, and so no field is known. */
static BlockShape place_class(Die *class, Placement placement, bool is_header, bool is_collected,
                              uint64_t size)
{
    const bool is_of_d = is_collected && class && die_language(class) == LANGUAGE_D;
    const uint64_t own_size = layout_size(class);
    const uint64_t padded = (own_size + WORD - 1) / WORD * WORD;
    if (!own_size || size < own_size - (is_of_d ? own_size % WORD : 0))
        return (BlockShape){0};
    /* What an array or an entry has of a D class is a reference. */
    if (is_of_d && placement != FILLS && layout_has_base(class))
        return (BlockShape){0};
    if (placement == REPEATS) /* after the count that new[] may put first */
        return (BlockShape){class, is_of_d ? 0 : size % own_size, own_size};
    if (placement == ENDS)
        return (BlockShape){size >= padded ? class : NULL, (size - padded) / WORD * WORD, 0};
    const bool fits = size <= padded || is_of_d || is_header || layout_flexible_offset(class);
    return (BlockShape){fits ? class : NULL, 0, 0};
}

BlockShape fields_find_shape(Fields *fields, const RawSegment *segment, const RecordOrigin *origin,
                             BlockType type, uint64_t size)
{
    if (!type.type)
        return (BlockShape){0};
    const char *name = fields->naming->profile->types.at[type.type];
    if (g_str_has_prefix(name, D_CLOSURE) || g_str_has_suffix(name, "}"))
        return (BlockShape){find_closure(fields->naming, segment, origin->node, name, size), 0, 0};
    const Payload payload = find_payload(name, type.node);
    g_autofree char *class_name = payload.name;
    if (!class_name || !*class_name || strchr("*]", class_name[strlen(class_name) - 1]))
        return (BlockShape){0};
    BlockShape shape =
        place_class(find_class(fields, segment, origin->node, class_name), payload.placement,
                    g_str_has_suffix(name, " + data"), origin->heap == RECORD_HEAP_GC,
                    size - MIN(size, type.header_size));
    shape.start += shape.type ? type.header_size : 0;
    return shape;
}

static bool has_user_code(const Naming *naming, uint32_t object)
{
    const Profile *profile = naming->profile;
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (profile->functions.at[id].object == naming->object_ids[object] &&
            profile->functions.at[id].flags & PROFILE_FUNCTION_USER)
            return true;
    return false;
}

Die *fields_find_variable(const Fields *fields, uint32_t object, uint64_t address,
                          bool is_thread_local)
{
    const Naming *naming = fields->naming;
    SymbolsObject *symbols =
        naming->objects[object] ? objects_symbols(naming->objects[object]) : NULL;
    return symbols && has_user_code(naming, object)
               ? directory_find_variable(fields->directory, symbols_object_code(symbols), address,
                                         is_thread_local)
               : NULL;
}

Field fields_name(Fields *fields, const BlockShape *shape, uint64_t offset)
{
    if (!shape->type || offset < shape->start)
        return (Field){0};
    if (shape->type->tag == DW_TAG_subprogram || shape->type->tag == DW_TAG_inlined_subroutine) {
        const Capture capture = closure_find_capture(shape->type, offset);
        return capture.variable
                   ? field_in_capture(fields->directory, capture.variable, capture.offset)
                   : (Field){0};
    }
    offset -= shape->start;
    return field_at(fields->directory, shape->type,
                    shape->stride ? offset % shape->stride : offset);
}
