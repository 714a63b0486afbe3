#include "names/brackets.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* The length of a C++ operator's name at `at`, whose brackets open and close nothing; or 0. */
static size_t measure_operator(const char *start, const char *at)
{
    static const char keyword[] = "operator";
    if (*at != 'o' || !g_str_has_prefix(at, keyword) ||
        (at > start && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
        return 0;
    const char *symbol = at + strlen(keyword);
    static const char *const bracketed[] = {
        "()", "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "->", "<", ">", " ", "\"\" "};
    for (size_t index = 0; index < G_N_ELEMENTS(bracketed); index++)
        if (g_str_has_prefix(symbol, bracketed[index])) {
            const size_t length = strlen(keyword) + strlen(bracketed[index]);
            return length + g_str_has_prefix(at + length, " <");
        }
    return 0;
}

/* Literals are among D's template arguments. */
static size_t measure_string(const char *at)
{
    const char *end = at + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return *end ? (size_t)(end + 1 - at) : 1;
}

size_t brackets_measure_opaque(const char *start, const char *at)
{
    switch (*at) {
    case '\'':
        return at[1] && at[2] == '\'' ? 3 : 0;
    case '-':
        return at[1] == '>' ? 2 : 0;
    case '"':
        return measure_string(at);
    case 'o':
        return measure_operator(start, at);
    default:
        return 0;
    }
}

static bool opens_group(char character)
{
    return character == '(' || character == '[' || character == '{';
}

const char *brackets_find_closing(const char *open)
{
    size_t groups = 0;
    size_t angles = 0;
    const char *at = open;
    while (*at) {
        const size_t opaque = brackets_measure_opaque(open, at);
        if (opaque) {
            at += opaque;
            continue;
        }
        if (opens_group(*at))
            groups++;
        else if (groups)
            groups -= *at == ')' || *at == ']' || *at == '}';
        else
            angles += (*at == '<') - (*at == '>');
        if (!groups && !angles)
            break;
        at++;
    }
    return at;
}

const char *brackets_skip(const char *open)
{
    const char *closing = brackets_find_closing(open);
    return *closing ? closing + 1 : closing;
}

const char *brackets_find_outside(const char *text, const char *wanted)
{
    const char *at = text;
    while (*at) {
        const size_t opaque = brackets_measure_opaque(text, at);
        if (opaque)
            at += opaque;
        else if (strchr(wanted, *at))
            break;
        else
            at = *at == '<' || opens_group(*at) ? brackets_skip(at) : at + 1;
    }
    return at;
}
