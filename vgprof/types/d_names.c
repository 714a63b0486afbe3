#include "config.h"

#include "types/d_names.h"

#include <glib.h>
#include <stdbool.h>

#include "names/brackets.h"
#include "symbols/demangle_d.h"

/* Each has the array's type as its first argument. */
static const char *const ARRAY_TEMPLATES[] = {
    "std.array.Appender!(",
    "std.array.InPlaceAppender!(",
    "core.internal.array.capacity._d_arraysetlengthT!(",
};

static const struct {
    const char *start;
    const char *end;
    const char *part;
} MAP_TEMPLATES[] = {
    {"core.internal.newaa.Entry!(", ").Entry", "entry"},
    {"core.internal.newaa.Bucket!(", ").Bucket[]", "buckets"},
    {"core.internal.newaa.Impl!(", ").Impl", "header"},
};

static const char *const QUALIFIERS[] = {"const(", "immutable(", "shared(", "inout("};

/* The comma or bracket that ends the argument at the front, or NULL. */
static const char *find_argument_end(const char *text)
{
    const char *end = brackets_find_outside(text, ",)]");
    return *end ? end : NULL;
}

static size_t qualifier_length(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++)
        if (g_str_has_prefix(text, QUALIFIERS[i]))
            return strlen(QUALIFIERS[i]);
    return 0;
}

/* A copy of the type in [start, end), without the qualifiers that cover all of it. */
static char *copy_unqualified(const char *start, const char *end)
{
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++) {
        const size_t length = qualifier_length(start);
        if (length && find_argument_end(start + length) == end - 1) {
            start += length;
            end--;
        }
    }
    g_autofree char *type = g_strndup(start, end - start);
    return demangle_d_use_aliases(type);
}

char *d_names_array_of(const char *function)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ARRAY_TEMPLATES); i++) {
        if (!g_str_has_prefix(function, ARRAY_TEMPLATES[i]))
            continue;
        const char *const start = function + strlen(ARRAY_TEMPLATES[i]);
        const char *const end = find_argument_end(start);
        if (!end || end - start < 3 || strncmp(end - 2, "[]", 2) != 0)
            return NULL;
        g_autofree char *element = copy_unqualified(start, end - 2);
        return g_strconcat(element, "[]", NULL);
    }
    return NULL;
}

/* The template's first arguments are the array's type and that of its innermost elements. */
char *d_names_table_of_rows(const char *function)
{
    const char *const start = function + strlen(D_NAMES_NESTED_ARRAY_TEMPLATE);
    const char *const comma = find_argument_end(start);
    const char *const element = comma && g_str_has_prefix(comma, ", ") ? comma + 2 : NULL;
    const char *const end = element ? find_argument_end(element) : NULL;
    return end && comma - start == end - element + (ptrdiff_t)strlen("[][]")
               ? copy_unqualified(start, comma)
               : NULL;
}

char *d_names_map_part(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(MAP_TEMPLATES); i++) {
        if (!g_str_has_prefix(type, MAP_TEMPLATES[i].start))
            continue;
        const char *const key = type + strlen(MAP_TEMPLATES[i].start);
        const char *const comma = find_argument_end(key);
        const char *const value = comma && g_str_has_prefix(comma, ", ") ? comma + 2 : NULL;
        const char *const end = value ? find_argument_end(value) : NULL;
        if (!end || !g_str_equal(end, MAP_TEMPLATES[i].end))
            return NULL;
        g_autofree char *key_type = copy_unqualified(key, comma);
        g_autofree char *value_type = g_strndup(value, end - value);
        return g_strdup_printf("%s[%s] %s", value_type, key_type, MAP_TEMPLATES[i].part);
    }
    return NULL;
}
