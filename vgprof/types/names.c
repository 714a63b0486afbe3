#include "config.h"

#include "types/names.h"

#include "names/brackets.h"
#include "symbols/demangle.h"

/* Deeper template arguments are left as they are. */
enum { NESTING_LIMIT = 100 };

static const struct {
    const char *written;
    const char *tidy;
} SPELLINGS[] = {
    {"std::__cxx11::", "std::"},
    {"std::__1::", "std::"},
    {"filesystem::__cxx11::", "filesystem::"},
    {"[abi:cxx11]", ""},
    {" *", "*"},
    {" &", "&"},
    {" [", "["},
    {"*const", "* const"},
    {"*volatile", "* volatile"},
    {" volatile const", " const volatile"},
    {"* __restrict__", "* restrict"},
    {"*__restrict", "* restrict"},
    {"__complex__ ", "_Complex "},
    {"long double _Complex", "_Complex long double"},
    {"double _Complex", "_Complex double"},
    {"float _Complex", "_Complex float"},
    {"decltype(nullptr)", "std::nullptr_t"},
};

static const char *const DEFAULT_ARGUMENTS[] = {
    "std::allocator<", "std::char_traits<", "std::default_delete<",
    "std::equal_to<",  "std::hash<",        "std::less<",
};

/* Those that have an alias for characters: std::basic_string<char> is std::string. */
static const char BASIC[] = "std::basic_";

/* The start of the last part of a qualified name. */
static const char *last_part(const char *name)
{
    for (const char *colon; *(colon = brackets_find_outside(name, ":"));)
        name = colon + 1;
    return name;
}

/* Splits the list that opens at `*at` with < or (, and moves past its end. */
static GPtrArray *take_arguments(const char **at)
{
    GPtrArray *const arguments = g_ptr_array_new_with_free_func(g_free);
    const char *const ends = **at == '(' ? ",)" : ",>";
    while (**at && **at != ends[1]) {
        const char *const start = *at + 1;
        *at = brackets_find_outside(start, ends);
        g_ptr_array_add(arguments, g_strstrip(g_strndup(start, *at - start)));
    }
    *at += **at == ends[1];
    return arguments;
}

static bool is_default(const char *argument, const char *first)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULT_ARGUMENTS); i++) {
        if (!g_str_has_prefix(argument, DEFAULT_ARGUMENTS[i]))
            continue;
        const char *const inner = argument + strlen(DEFAULT_ARGUMENTS[i]);
        const bool is_of_first =
            g_str_has_prefix(inner, first) && g_str_equal(inner + strlen(first), ">");
        return is_of_first || (i == 0 && g_str_has_prefix(inner, "std::pair<"));
    }
    return false;
}

static void append_list(GString *text, const char *brackets, const GPtrArray *items)
{
    g_string_append_c(text, brackets[0]);
    for (guint i = 0; i < items->len; i++)
        g_string_append(g_string_append(text, i ? ", " : ""), items->pdata[i]);
    g_string_append_c(text, brackets[1]);
}

/* Appends `arguments` to the name of the template, which starts at `start`. */
static void append_arguments(GString *text, size_t start, GPtrArray *arguments)
{
    const char *const stem = text->str + start;
    const char *const first = arguments->pdata[0];
    if (g_str_has_prefix(stem, "std::") && !g_str_equal(stem, "std::pair") &&
        !g_str_equal(stem, "std::tuple"))
        while (arguments->len > 1 && is_default(arguments->pdata[arguments->len - 1], first))
            g_ptr_array_set_size(arguments, (int)arguments->len - 1);
    if (g_str_has_prefix(stem, "boost::container::"))
        while (arguments->len > 1 && g_str_equal(arguments->pdata[arguments->len - 1], "void"))
            g_ptr_array_set_size(arguments, (int)arguments->len - 1);

    const bool is_wide = g_str_equal(first, "wchar_t");
    if (g_str_has_prefix(stem, BASIC) && arguments->len == 1 &&
        (is_wide || g_str_equal(first, "char"))) {
        g_string_erase(text, (gssize)(start + strlen("std::")), strlen("basic_"));
        g_string_insert(text, (gssize)(start + strlen("std::")), is_wide ? "w" : "");
        return;
    }
    append_list(text, "<>", arguments);
}

/* Whether parentheses stand for a name, as in "(anonymous namespace)". */
static bool opens_name(const char *at)
{
    return g_str_has_prefix(at, "(anonymous ") || g_str_has_prefix(at, "(lambda at ") ||
           g_str_has_prefix(at, "(unnamed ");
}

/* A space comes before a declarator, and none before parameters: "int (*)(long)", "int(long)". */
static void append_parenthesized(GString *text, const GPtrArray *items)
{
    const char *const first = items->pdata[0];
    const char *const pointer = brackets_find_outside(first, "*& ");
    const bool is_declarator =
        *pointer && *pointer != ' ' && (pointer == first || pointer[-1] == ':');
    if (g_str_has_suffix(text->str, " "))
        g_string_truncate(text, text->len - 1);
    if (is_declarator && text->str[strspn(text->str, "*&")])
        g_string_append_c(text, ' ');
    append_list(text, "()", items);
}

/* Where the type begins that a qualifier at `at` belongs to. A class that is local to a conversion
 * has another type in its name, as in "A::operator char const*()::B". */
static const char *find_qualified_type(const char *text, const char *at)
{
    static const char CONVERSION[] = "::operator ";
    const char *const conversion = g_strrstr_len(text, at - text, CONVERSION);
    return conversion && brackets_find_outside(conversion, "(") > at
               ? conversion + strlen(CONVERSION)
               : text;
}

/* "char const*" becomes "const char*". A method's qualifiers stay behind its parameters. */
static void move_qualifiers_to_front(GString *text)
{
    static const char *const QUALIFIERS[] = {" const volatile", " const", " volatile"};
    for (const char *at = text->str; *(at = brackets_find_outside(at, "*&[ ")) == ' '; at++)
        for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++) {
            const size_t length = strlen(QUALIFIERS[i]);
            if (!g_str_has_prefix(at, QUALIFIERS[i]) || !strchr("*&[( ", at[length]))
                continue;
            const char *const type = find_qualified_type(text->str, at);
            if (at > type && at[-1] != ')' && !g_str_has_prefix(type, "const ")) {
                const gssize front = type - text->str;
                g_string_erase(text, at - text->str, (gssize)length);
                g_string_insert(g_string_insert_c(text, front, ' '), front, QUALIFIERS[i] + 1);
            }
            return;
        }
}

/* Reads 'a', '\n', '\012', '\xc8' and L'a'. Returns their end, or NULL. */
static const char *read_character(const char *text, gint64 *code)
{
    static const char LETTERS[] = "abtnvfr";
    const char *at = text + strspn(text, "LuU8");
    if (*at++ != '\'' || !*at)
        return NULL;
    char *end = (char *)at + 1;
    if (*at != '\\' || !at[1])
        *code = (guchar)*at;
    else if (g_ascii_isdigit(at[1]))
        *code = g_ascii_strtoll(at + 1, &end, 8);
    else if (strchr("xuU", at[1]))
        *code = g_ascii_strtoll(at + 2, &end, 16);
    else
        *code = strchr(LETTERS, *end++) ? '\a' + (strchr(LETTERS, at[1]) - LETTERS) : at[1];
    return *end == '\'' ? end + 1 : NULL;
}

/* Only some give an integer its type, as a suffix or a cast, so only a char keeps it. Returns NULL
 * if the argument is no integer. */
static char *tidy_integer(const char *argument)
{
    static const char *const CASTS[] = {
        "(char)",    "(signed char)", "(unsigned char)", "(short)",    "(unsigned short)",
        "(wchar_t)", "(char8_t)",     "(char16_t)",      "(char32_t)",
    };
    const char *value = argument;
    for (size_t i = 0; i < G_N_ELEMENTS(CASTS); i++)
        if (g_str_has_prefix(argument, CASTS[i]))
            value += strlen(CASTS[i]);
    const size_t digits = strspn(value, "-0123456789");
    const bool is_char = *argument == '\'' || g_str_has_prefix(argument, "(char)");
    gint64 code = g_ascii_strtoll(value, NULL, 10);
    const char *const end =
        digits ? value + digits + strspn(value + digits, "uUlL") : read_character(value, &code);
    if (!end || *end)
        return NULL;
    /* clang writes a negative signed char as its byte. */
    if (g_str_has_prefix(argument, "(signed char)") && code > G_MAXINT8)
        code -= G_MAXUINT8 + 1;
    if (!is_char)
        return digits ? g_strndup(value, digits) : g_strdup_printf("%" G_GINT64_FORMAT, code);
    const guchar byte = (guchar)code;
    return g_ascii_isprint(byte) && !strchr("'\\", byte) ? g_strdup_printf("'%c'", byte)
                                                         : g_strdup_printf("'\\x%02x'", byte);
}

static char *tidy_nested(const char *type, int depth)
{
    char *const integer = tidy_integer(type);
    if (integer)
        return integer;

    GString *const text = g_string_new(NULL);
    size_t start = 0;
    for (const char *at = type; *at;) {
        const size_t opaque = brackets_measure_opaque(type, at);
        if (opaque) {
            g_string_append_len(text, at, (gssize)opaque);
            at += opaque;
            start = at[-1] == ' ' ? text->len : start;
            continue;
        }
        const char bracket = *at;
        if ((bracket != '<' && (bracket != '(' || opens_name(at))) || depth == NESTING_LIMIT) {
            g_string_append_c(text, *at);
            if (strchr(" (", *at++))
                start = text->len;
            continue;
        }
        g_autoptr(GPtrArray) arguments = take_arguments(&at);
        for (guint i = 0; i < arguments->len; i++) {
            g_autofree char *written = arguments->pdata[i];
            arguments->pdata[i] = tidy_nested(written, depth + 1);
        }
        if (bracket == '<')
            append_arguments(text, start, arguments);
        else
            append_parenthesized(text, arguments);
    }
    move_qualifiers_to_front(text);
    return g_string_free(text, false);
}

/* abseil's is named after its release, or after the distribution. */
static void drop_abseil_namespace(GString *text)
{
    for (char *at = text->str; (at = strstr(at, "absl::"));) {
        at += strlen("absl::");
        const char *const end = strstr(at, "::");
        if (end && (g_str_has_prefix(at, "lts_") || g_str_has_prefix(at, "debian")))
            g_string_erase(text, at - text->str, end + strlen("::") - at);
    }
}

char *name_tidy(const char *type)
{
    g_autoptr(GString) text = g_string_new(type);
    drop_abseil_namespace(text);
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++)
        g_string_replace(text, SPELLINGS[i].written, SPELLINGS[i].tidy, 0);
    return tidy_nested(text->str, 0);
}

Template template_parse(const char *name)
{
    const char *const open = brackets_find_outside(last_part(name), "<");
    const char *end = open;
    GPtrArray *const arguments = take_arguments(&end);
    if (*end) /* a pointer to one, say */
        g_ptr_array_set_size(arguments, 0);
    const guint count = arguments->len;
    g_ptr_array_add(arguments, NULL);
    return (Template){count ? g_strndup(name, open - name) : g_strdup(name),
                      (char **)g_ptr_array_free(arguments, false), count};
}

void template_clear(Template *name)
{
    g_free(name->stem);
    g_strfreev(name->arguments);
}

Member member_parse(const char *function)
{
    const char *const start = symbols_skip_return_type(function);
    const char *own = start;
    /* The name of an operator may have any brackets. */
    for (const char *colon;
         !g_str_has_prefix(own, "operator") && *(colon = brackets_find_outside(own, ":"));)
        own = colon + 1;
    g_autofree char *scope = g_strndup(start, MAX(own - start - (gssize)strlen("::"), 0));
    return (Member){name_tidy(scope), g_strndup(own, strcspn(own, "<(["))};
}

void member_clear(Member *member)
{
    g_free(member->scope);
    g_free(member->stem);
}

bool member_is_constructor(const Member *member)
{
    const char *const class = last_part(member->scope);
    const bool is_alias = g_str_has_prefix(member->scope, "std::") &&
                          g_str_has_prefix(member->stem, "basic_") &&
                          g_str_equal(class + (*class == 'w'), member->stem + strlen("basic_"));
    return is_alias || (*member->stem && strcspn(class, "<") == strlen(member->stem) &&
                        g_str_has_prefix(class, member->stem));
}
