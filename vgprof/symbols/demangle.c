#include "config.h"

#include "symbols/demangle.h"

#include <glib.h>

#include "names/brackets.h"
#include "symbols/language.h"
#include "symbols/long_name.h"

/* The words with which gcc and LLVM begin the suffix of a copy or a piece of a function. */
static const char *const CLONE_WORDS[] = {
    "isra", "constprop", "part",   "cold",        "lto_priv", "localalias",
    "llvm", "__uniq",    "__part", "specialized", "argprom",  "argelim",
};

static const char *find_suffix(const char *symbol, const char *word)
{
    for (const char *dot = symbol; *dot && (dot = strchr(dot + 1, '.'));) {
        /* Rust's older symbols write :: as two dots. */
        if (dot[-1] == '.' || !g_str_has_prefix(dot + 1, word))
            continue;
        const char after = dot[1 + strlen(word)];
        if (after == '\0' || after == '.' || after == '@')
            return dot;
    }
    return NULL;
}

bool symbols_is_split_part(const char *symbol)
{
    return find_suffix(symbol, "part");
}

static size_t stem_length(const char *symbol)
{
    size_t length = *symbol ? 1 + strcspn(symbol + 1, "@") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(CLONE_WORDS); i++) {
        const char *const suffix = find_suffix(symbol, CLONE_WORDS[i]);
        if (suffix)
            length = MIN(length, (size_t)(suffix - symbol));
    }
    return length;
}

/* The C++ demangler takes about 100 bytes of stack for each byte of a symbol. Its own limit, of
 * about a thousand bytes, is one that real templates pass. */
enum { SYMBOL_LENGTH_LIMIT = 16384 };

char *symbols_demangle_variable(const char *symbol)
{
    char *const name = symbols_demangle(symbol);
    char *const dot = strrchr(name, '.');
    if (dot && dot > name && g_ascii_isdigit(dot[1]))
        *dot = '\0';
    return name;
}

char *symbols_demangle_whole(const char *symbol)
{
    if (strlen(symbol) > SYMBOL_LENGTH_LIMIT)
        return NULL;
    char *name = NULL;
    for (Language language = 0; !name && language < LANGUAGE_COUNT; language++)
        name = languages[language].demangle ? languages[language].demangle(symbol) : NULL;
    return long_name_shorten(name);
}

char *symbols_demangle(const char *symbol)
{
    g_autofree char *stem = g_strndup(symbol, stem_length(symbol));
    char *const name = symbols_demangle_whole(stem);
    return name ? name : long_name_shorten(g_steal_pointer(&stem));
}

/* It ends at a space that is outside all brackets and before the parameters. */
const char *symbols_skip_return_type(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at; at = strchr("<(", *at) ? brackets_skip(at) : at + 1) {
        if (g_str_has_prefix(at, "operator") && (at == start || at[-1] == ':'))
            break;
        if (*at == '(' && at > start && at[-1] != ':')
            break;
        if (*at == ' ')
            start = at + 1;
    }
    return start;
}
