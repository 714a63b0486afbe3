#include "config.h"

#include "types/d_spelling.h"

#include <glib.h>
#include <string.h>

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character & 0x80;
}

static const char *skip_word(const char *at)
{
    while (is_word_character(*at))
        at++;
    return at;
}

static void append_word(GString *plain, const char *start, const char *end)
{
    static const char *const aliases[][2] = {{"string", "immutable char []"},
                                             {"wstring", "immutable wchar []"},
                                             {"dstring", "immutable dchar []"}};
    g_autofree char *word = g_strndup(start, end - start);
    if (g_ascii_isdigit(*word))
        word[strspn(word, "0123456789")] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(word, aliases[i][0])) {
            g_string_append(plain, aliases[i][1]);
            return;
        }
    g_string_append_printf(plain, "%s ", word);
}

/* Leaves out punctuation, the suffixes of numbers, the scopes of a template's arguments, and the
 * member that has its template's name. */
static char *simplify(const char *name)
{
    GString *plain = g_string_new(NULL);
    g_autoptr(GPtrArray) templates = g_ptr_array_new_with_free_func(g_free);
    int depth = 0;
    for (const char *at = name, *end; *at; at = end) {
        end = MAX(skip_word(at), at + 1);
        depth += (*at == '(') - (*at == ')');
        if (strchr("[]*", *at))
            g_string_append_c(plain, *at);
        if (!is_word_character(*at) || (depth > 0 && *end == '.'))
            continue;
        g_autofree char *word = g_strndup(at, end - at);
        if (*end == '!')
            g_ptr_array_add(templates, g_strdup(word));
        else if (at > name && at[-1] == '.' &&
                 g_ptr_array_find_with_equal_func(templates, word, g_str_equal, NULL))
            continue;
        append_word(plain, at, end);
    }
    return g_string_free(plain, FALSE);
}

bool d_spellings_agree(const char *one, const char *other)
{
    g_autofree char *plain = simplify(one);
    g_autofree char *other_plain = simplify(other);
    return g_str_equal(plain, other_plain);
}
