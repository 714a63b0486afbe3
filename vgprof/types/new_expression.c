#include "config.h"

#include "types/new_expression.h"

#include "types/layout.h"

struct NewExpressions {
    GHashTable *files; /* path -> GHashTable: line -> GStrv */
};

NewExpressions *new_expressions_new(void)
{
    NewExpressions *const expressions = g_new(NewExpressions, 1);
    expressions->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return expressions;
}

void new_expressions_free(NewExpressions *expressions)
{
    g_hash_table_unref(expressions->files);
    g_free(expressions);
}

/* ---- Reading the source ---- */

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character & 0x80;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r");
}

/* `text` is at an opening bracket. */
static const char *skip_brackets(const char *text, char closing)
{
    const char opening = *text++;
    for (unsigned depth = 1; *text && depth; text++)
        depth += (*text == opening) - (*text == closing);
    return text;
}

static bool is_named_like_macro(const char *name)
{
    return strchr(name, '_') && !strpbrk(name, G_CSET_a_2_z);
}

/* `text` follows the keyword. NULL if no type is named there. */
static char *read_type(const char *text)
{
    static const char *const QUALIFIERS[] = {"const", "volatile", NULL};
    static const char *const DEDUCED[] = {"", "auto", "decltype", "typeof", "__typeof__", NULL};
    g_autoptr(GString) name = g_string_new(NULL);
    text = skip_spaces(text);
    if (*text == '(')
        text = skip_brackets(text, ')');
    for (;;) {
        const char *const start = text = skip_spaces(text);
        while (is_in_word(*text))
            text++;
        g_autofree char *word = g_strndup(start, text - start);
        if (*word && !g_strv_contains(QUALIFIERS, word))
            g_string_assign(name, word);
        else if (*word)
            continue;
        else if (*text == '<')
            text = skip_brackets(text, '>');
        else if (g_str_has_prefix(text, "::"))
            text += strlen("::");
        else if (*text == '*')
            g_string_append_c(name, *text++);
        else
            break;
    }
    /* The type may go on in the next line. */
    return !*text || g_strv_contains(DEDUCED, name->str) ? NULL : g_strdup(name->str);
}

static GStrv read_line(const char *line)
{
    g_autoptr(GStrvBuilder) names = NULL;
    const char *const comment = strstr(line, "//");
    for (const char *at = line; (at = strstr(at, "new")) && (!comment || at < comment); at++) {
        const char *const after = at + strlen("new");
        if ((at > line && is_in_word(at[-1])) || is_in_word(*after))
            continue;
        g_autofree char *name = read_type(after);
        if (!name || is_named_like_macro(name))
            return NULL;
        if (!names)
            names = g_strv_builder_new();
        g_strv_builder_add(names, name);
    }
    return names ? g_strv_builder_end(names) : NULL;
}

static GHashTable *read_file(const char *path)
{
    GHashTable *const lines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
    g_autofree char *text = NULL;
    /* A relative path is of the machine that built the program. */
    if (g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    char *rest = text;
    for (unsigned number = 1; rest; number++) {
        char **const names = read_line(strsep(&rest, "\n"));
        if (names)
            g_hash_table_insert(lines, GUINT_TO_POINTER(number), names);
    }
    return lines;
}

const char *const *new_expressions_at(NewExpressions *expressions, SymbolsPlace place)
{
    if (!place.file || !place.line)
        return NULL;
    GHashTable *lines = g_hash_table_lookup(expressions->files, place.file);
    if (!lines)
        g_hash_table_insert(expressions->files, g_strdup(place.file),
                            lines = read_file(place.file));
    return g_hash_table_lookup(lines, GUINT_TO_POINTER(place.line));
}

/* ---- Comparing with the DWARF ---- */

static bool has_last_name(const char *type, const char *name)
{
    /* The scope of a local class has brackets that end a type in the source. */
    const char *const scope_end = g_strrstr(type, ")::");
    const bool is_local = scope_end && !memchr(type, '<', scope_end - type);
    g_autofree char *whole = g_strconcat(is_local ? scope_end + 1 : type, ";", NULL);
    g_autofree char *last = read_type(whole);
    return g_strcmp0(last, name) == 0;
}

static bool is_alias(const char *name, const Clue *clue, Catalog *catalog, Die *function)
{
    g_autofree char *stem = g_strndup(name, strcspn(name, "*"));
    g_autoptr(GPtrArray) aliases = catalog_aliases(catalog, function, stem);
    for (guint i = 0; i < aliases->len; i++) {
        g_autofree char *target = layout_name(die_type(aliases->pdata[i]));
        g_autofree char *whole = g_strconcat(target, name + strlen(stem), NULL);
        if (g_str_equal(whole, clue->name))
            return true;
    }
    return false;
}

bool new_expressions_name(const char *const *names, const Clue *clue, Catalog *catalog,
                          Die *function)
{
    const char *const own_name = die_name(clue->type);
    for (const char *const *name = names; *name; name++)
        if (has_last_name(clue->name, *name) || (own_name && has_last_name(own_name, *name)))
            return true;
    for (const char *const *name = names; *name; name++)
        if (is_alias(*name, clue, catalog, function))
            return true;
    return false;
}
