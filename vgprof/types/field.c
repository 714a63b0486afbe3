#include "config.h"

#include "types/field.h"

#include <string.h>

#include "types/closures.h"
#include "types/layout.h"

/* Damaged types may contain themselves. */
enum { STEP_LIMIT = 500 };

typedef struct {
    Directory *directory;
    GString *name;
    int steps;
    bool is_captured; /* the name starts with a variable */
} Descent;

void field_clear(Field *field)
{
    g_clear_pointer(&field->name, g_free);
}

/* A slice, a delegate or an associative array, which D's compilers describe as structs. */
static bool is_built_into_d(Die *class)
{
    const char *const first = die_name(die_first_child(class));
    const char *const second = die_name(die_next_sibling(die_first_child(class)));
    const char *const name = die_name(class);
    return die_language(class) == LANGUAGE_D &&
           ((name && g_str_has_suffix(name, "]")) || g_strcmp0(second, "funcptr") == 0 ||
            (g_strcmp0(first, "length") == 0 && g_strcmp0(second, "ptr") == 0));
}

bool field_is_users(Die *class)
{
    static const char *const prefixes[] = {"boost::", "absl::", "alloc::", "hashbrown::"};
    g_autofree char *name = directory_spell(class);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return false;
    return !is_built_into_d(class) && !language_has_function(name);
}

Die *field_find_buffered_type(Die *class)
{
    const char *const name = die_name(class);
    DIE_FOR_EACH_CHILD (child, name && g_str_has_prefix(name, "__aligned_") ? class : NULL)
        if (child->tag == DW_TAG_template_type_parameter)
            return die_type(child);
    return NULL;
}

/* Its numbers are the values of registers, which may well be pointers. */
static bool saves_registers(Die *named_class)
{
    static const char *const names[] = {"mcontext_t", "sigcontext", "__jmp_buf_tag", NULL};
    return die_name(named_class) && g_strv_contains(names, die_name(named_class));
}

static bool covers(const Descent *descent, Die *class, Die *child, uint64_t offset, uint64_t *start)
{
    if (!layout_find_offset(child, start) || offset < *start)
        return false;
    return offset - *start < layout_size(directory_define(descent->directory, die_type(child))) ||
           (*start && die_tag(layout_definition(die_type(child))) == DW_TAG_array_type &&
            *start == layout_flexible_offset(class));
}

static void append_member(Descent *descent, Die *named_class, Die *member)
{
    const bool is_closure = closure_is_class(named_class);
    const char *const name = is_closure ? closure_name_capture(member) : die_name(member);
    if (!descent->name->len)
        descent->is_captured = is_closure;
    if (!descent->name->len && !is_closure && die_name(named_class)) {
        g_autofree char *class = directory_bare_name(die_name(named_class));
        g_string_append(descent->name, class);
    }
    if (name)
        g_string_append_printf(descent->name, descent->name->len ? ".%s" : "%s", name);
}

static FieldContent descend(Descent *descent, Die *type, uint64_t offset, Die *outer_class);

/* Several members may cover the offset: those of a union, and empty ones. The one that is a pointer
 * gives the name. */
static FieldContent enter_class(Descent *descent, Die *class, Die *named_class, uint64_t offset)
{
    const size_t length = descent->name->len;
    const bool names_members = field_is_users(named_class);
    g_autofree char *first_name = NULL;
    FieldContent content = FIELD_UNKNOWN;
    DIE_FOR_EACH_CHILD (child, class) {
        uint64_t start = 0;
        if (!covers(descent, class, child, offset, &start))
            continue;
        const bool is_named = child->tag == DW_TAG_member && die_name(child);
        if (is_named && names_members)
            append_member(descent, named_class, child);
        const FieldContent inner =
            descend(descent, die_type(child), offset - start,
                    is_named || child->tag != DW_TAG_member ? NULL : named_class);
        if (inner == FIELD_POINTER)
            return inner;
        if (descent->name->len > length || inner == FIELD_NUMBER) {
            content = first_name ? MIN(content, inner) : inner;
            first_name = first_name ? first_name : g_strdup(descent->name->str);
        }
        g_string_truncate(descent->name, length);
    }
    if (first_name)
        g_string_assign(descent->name, first_name);
    return content;
}

static FieldContent enter_array(Descent *descent, Die *array, uint64_t offset)
{
    Die *const element = directory_define(descent->directory, die_type(array));
    if (!layout_size(element) || layout_is_byte(element))
        return FIELD_UNKNOWN;
    if (descent->name->len && !g_str_has_suffix(descent->name->str, "[]"))
        g_string_append(descent->name, "[]");
    return descend(descent, element, offset % layout_size(element), NULL);
}

/* `outer_class` is the one whose anonymous member this is, or NULL. */
static FieldContent descend(Descent *descent, Die *type, uint64_t offset, Die *outer_class)
{
    Die *const definition = directory_define(descent->directory, type);
    if (++descent->steps > STEP_LIMIT)
        return FIELD_UNKNOWN;
    if (layout_is_pointer(definition))
        return FIELD_POINTER;
    if (die_tag(definition) == DW_TAG_array_type)
        return enter_array(descent, definition, offset);
    if (die_tag(definition) == DW_TAG_base_type || die_tag(definition) == DW_TAG_enumeration_type)
        return FIELD_NUMBER;
    if (!layout_is_class(definition))
        return FIELD_UNKNOWN;
    Die *const buffered = field_find_buffered_type(definition);
    if (buffered)
        return descend(descent, buffered, offset, NULL);
    Die *const named_class = die_name(definition) ? definition : layout_plain(type);
    if (saves_registers(named_class))
        return FIELD_UNKNOWN;
    return enter_class(descent, definition, outer_class ? outer_class : named_class, offset);
}

static Field find_field(Descent descent, Die *type, uint64_t offset)
{
    const FieldContent content = descend(&descent, type, offset, NULL);
    if (descent.name->len && descent.is_captured)
        g_string_append(descent.name, " (captured)");
    return (Field){g_string_free(descent.name, descent.name->len == 0), content};
}

Field field_at(Directory *directory, Die *type, uint64_t offset)
{
    return find_field((Descent){directory, g_string_new(NULL), 0, false}, type, offset);
}

Field field_in_capture(Directory *directory, Die *variable, uint64_t offset)
{
    return find_field((Descent){directory, g_string_new(die_name(variable)), 0, true},
                      die_type(variable), offset);
}
