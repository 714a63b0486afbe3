/* The grammar is that of "Name Mangling" in D's ABI specification, and the text is core.demangle's
 * without a function's attributes and return type. libiberty knows neither bare types nor one in
 * twenty of today's symbols, and puts no bound on what back references expand to. */
#include "config.h"

#include "symbols/demangle_d.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "symbols/long_name.h"

/* Back references let a short symbol stand for an endless or enormous name. */
enum { DEPTH_LIMIT = 500, WORK_LIMIT = 1 << 20 };

typedef struct {
    const char *start;
    const char *at;
    GString *text;
    unsigned depth;
    size_t work;
    bool is_skipping;      /* the text will be dropped, so references need not be followed */
    bool is_old;           /* within a template instance that has a length, as before DMD 2.077 */
    bool has_bare_numbers; /* with no "i" before them */
    bool
        has_enclosing_returns; /* the oldest symbols have the return types of enclosing functions */
} Parser;

typedef bool Rule(Parser *parser);

typedef struct {
    const char *code;
    const char *text;
} Word;

static const Word BASIC_TYPES[] = {
    {"a", "char"},      {"b", "bool"},   {"c", "creal"},   {"d", "double"},       {"e", "real"},
    {"f", "float"},     {"g", "byte"},   {"h", "ubyte"},   {"i", "int"},          {"j", "ireal"},
    {"k", "uint"},      {"l", "long"},   {"m", "ulong"},   {"n", "typeof(null)"}, {"o", "ifloat"},
    {"p", "idouble"},   {"q", "cfloat"}, {"r", "cdouble"}, {"s", "short"},        {"t", "ushort"},
    {"u", "wchar"},     {"v", "void"},   {"w", "dchar"},   {"zi", "cent"},        {"zk", "ucent"},
    {"Nn", "noreturn"}, {NULL, NULL},
};

static const Word MODIFIERS[] = {
    {"x", "const"}, {"y", "immutable"}, {"O", "shared"}, {"Ng", "inout"}, {NULL, NULL},
};

static const Word CONVENTIONS[] = {
    {"F", ""},
    {"U", "extern (C) "},
    {"W", "extern (Windows) "},
    {"R", "extern (C++) "},
    {"Y", "extern (Objective-C) "},
    {NULL, NULL},
};

static const Word ATTRIBUTES[] = {
    {"Na", "pure"},     {"Nb", "nothrow"}, {"Nc", "ref"},   {"Nd", "@property"},
    {"Ne", "@trusted"}, {"Nf", "@safe"},   {"Ni", "@nogc"}, {"Nj", "return"},
    {"Nl", "scope"},    {"Nm", "@live"},   {NULL, NULL},
};

static const Word STORAGE_CLASSES[] = {
    {"M", "scope "}, {"Nk", "return "}, {"I", "in "}, {"J", "out "},
    {"K", "ref "},   {"L", "lazy "},    {NULL, NULL},
};

static const Word PARAMETER_ENDS[] = {{"Z", ")"}, {"X", "...)"}, {"Y", ", ...)"}, {NULL, NULL}};

static const Word SPECIAL_REALS[] = {
    {"NAN", "real.nan"}, {"INF", "real.infinity"}, {"NINF", "-real.infinity"}, {NULL, NULL}};

static Rule parse_type, parse_qualified_name, parse_mangled_name;

/* ---- Pieces ---- */

/* True, so that it can be a link in a chain of rules. */
static bool put(Parser *parser, const char *text)
{
    g_string_append(parser->text, text);
    return true;
}

static bool take(Parser *parser, const char *code)
{
    if (*parser->at != *code || !g_str_has_prefix(parser->at, code))
        return false;
    parser->at += strlen(code);
    return true;
}

static const char *take_word(Parser *parser, const Word *words)
{
    for (; words->code; words++)
        if (take(parser, words->code))
            return words->text;
    return NULL;
}

static bool put_word(Parser *parser, const Word *words)
{
    const char *const word = take_word(parser, words);
    return word && put(parser, word);
}

static void take_words(Parser *parser, const Word *words, GString *into)
{
    for (const char *word; (word = take_word(parser, words)); parser->work++)
        g_string_append(g_string_append_c(into, ' '), word);
}

static bool take_number(Parser *parser, uint64_t *number)
{
    if (!g_ascii_isdigit(*parser->at))
        return false;
    for (*number = 0; g_ascii_isdigit(*parser->at); parser->at++, parser->work++)
        *number = *number * 10 + (*parser->at - '0');
    return true;
}

/* Every cycle of rules goes through here. */
static bool descend(Parser *parser, Rule *rule)
{
    if (parser->depth == DEPTH_LIMIT || ++parser->work > WORK_LIMIT)
        return false;
    parser->depth++;
    const bool parsed = rule(parser);
    parser->depth--;
    return parsed;
}

static bool skip(Parser *parser, Rule *rule)
{
    const size_t length = parser->text->len;
    const bool was_skipping = parser->is_skipping;
    parser->is_skipping = true;
    const bool parsed = descend(parser, rule);
    parser->is_skipping = was_skipping;
    g_string_truncate(parser->text, length);
    return parsed;
}

/* Parses with `rule`, and puts its text at `position`, before what was put since. */
static bool insert(Parser *parser, size_t position, Rule *rule)
{
    g_autofree char *later = g_strdup(parser->text->str + position);
    parser->work += (parser->text->len - position) / 64;
    g_string_truncate(parser->text, position);
    return descend(parser, rule) && put(parser, later);
}

/* Where the back reference at the front leads, or NULL. Its distance is in base 26, and the last
 * digit is in lower case. */
static const char *find_target(const Parser *parser, const char **after)
{
    if (*parser->at != 'Q')
        return NULL;
    const size_t reach = parser->at - parser->start;
    size_t distance = 0;
    const char *digit = parser->at + 1;
    for (; g_ascii_isupper(*digit) && distance <= reach; digit++)
        distance = (distance + (*digit - 'A')) * 26;
    if (!g_ascii_islower(*digit))
        return NULL;
    distance += *digit - 'a';
    *after = digit + 1;
    return distance > 0 && distance <= reach ? parser->at - distance : NULL;
}

/* The first letter of what is at the front, or of what that refers to. */
static char peek(const Parser *parser)
{
    const char *const target = find_target(parser, &(const char *){NULL});
    return *(target ? target : parser->at);
}

/* Applies `rule` at the front, or where a back reference there leads. */
static bool follow(Parser *parser, Rule *rule)
{
    const char *after = NULL;
    const char *const target = find_target(parser, &after);
    if (!target)
        return descend(parser, rule);
    parser->at = target;
    const bool parsed = parser->is_skipping || descend(parser, rule);
    parser->at = after;
    return parsed;
}

/* ---- Values ---- */

static bool parse_value(Parser *parser, char type);

static bool parse_integer(Parser *parser, char type)
{
    uint64_t number = 0;
    if (!take_number(parser, &number))
        return false;
    if (type == 'b')
        return put(parser, number ? "true" : "false");
    if (type == 'a' && number < 0x80 && g_ascii_isprint(number))
        g_string_append_printf(parser->text, strchr("'\\", (int)number) ? "'\\%c'" : "'%c'",
                               (int)number);
    else if (type == 'a' || type == 'u' || type == 'w')
        g_string_append_printf(parser->text,
                               type == 'a'   ? "'\\x%02x'"
                               : type == 'u' ? "'\\u%04x'"
                                             : "'\\U%08x'",
                               (unsigned)number);
    else
        g_string_append_printf(parser->text, "%" G_GUINT64_FORMAT "%s%s", number,
                               type && strchr("htkm", type) ? "u" : "",
                               type == 'l' || type == 'm' ? "L" : "");
    return true;
}

static bool parse_real(Parser *parser)
{
    if (put_word(parser, SPECIAL_REALS))
        return true;
    put(parser, take(parser, "N") ? "-0x" : "0x");
    for (int i = 0; g_ascii_isxdigit(*parser->at); i++, parser->work++) {
        if (i == 1)
            put(parser, ".");
        g_string_append_c(parser->text, *parser->at++);
    }
    return take(parser, "P") && put(parser, take(parser, "N") ? "p-" : "p") &&
           parse_integer(parser, 'i');
}

static bool parse_string(Parser *parser)
{
    const char width[] = {*parser->at++, '\0'};
    uint64_t length = 0;
    if (!take_number(parser, &length) || !take(parser, "_"))
        return false;
    put(parser, "\"");
    for (; length; length--, parser->at += 2, parser->work++) {
        if (!g_ascii_isxdigit(parser->at[0]) || !g_ascii_isxdigit(parser->at[1]))
            return false;
        const int byte =
            g_ascii_xdigit_value(parser->at[0]) * 16 + g_ascii_xdigit_value(parser->at[1]);
        g_string_append_printf(parser->text, g_ascii_isprint(byte) ? "%c" : "\\x%02x", byte);
    }
    return put(parser, "\"") && put(parser, *width == 'a' ? "" : width);
}

static bool parse_element(Parser *parser)
{
    return parse_value(parser, '\0');
}

static bool parse_pair(Parser *parser)
{
    return parse_element(parser) && put(parser, ":") && parse_element(parser);
}

static bool parse_counted(Parser *parser, const char *open, Rule *item, const char *close)
{
    uint64_t count = 0;
    bool parsed = take_number(parser, &count) && put(parser, open);
    for (uint64_t i = 0; parsed && i < count; i++)
        parsed = put(parser, i ? ", " : "") && descend(parser, item);
    return parsed && put(parser, close);
}

/* `type` is the first letter of the value's type, or 0 if that is not given. */
static bool parse_value(Parser *parser, char type)
{
    if (*parser->at && strchr("awd", *parser->at))
        return parse_string(parser);
    if (take(parser, "n"))
        return put(parser, "null");
    if (take(parser, "v"))
        return put(parser, "void");
    if (take(parser, "e"))
        return parse_real(parser);
    if (take(parser, "c"))
        return parse_real(parser) && take(parser, "c") && put(parser, "+") && parse_real(parser) &&
               put(parser, "i");
    if (take(parser, "A"))
        return parse_counted(parser, "[", type == 'H' ? parse_pair : parse_element, "]");
    if (take(parser, "S"))
        return parse_counted(parser, "(", parse_element, ")");
    if (take(parser, "f"))
        return descend(parser, parse_mangled_name);
    if (take(parser, "N"))
        put(parser, "-");
    else
        take(parser, "i");
    return parse_integer(parser, type);
}

/* ---- Functions and types ---- */

static bool parse_parameter(Parser *parser)
{
    while (put_word(parser, STORAGE_CLASSES))
        parser->work++;
    return parse_type(parser);
}

static bool parse_parameters(Parser *parser)
{
    put(parser, "(");
    for (bool is_first = true; !put_word(parser, PARAMETER_ENDS); is_first = false)
        if (!put(parser, is_first ? "" : ", ") || !parse_parameter(parser))
            return false;
    return true;
}

static bool parse_callable(Parser *parser, const char *keyword)
{
    if (!put_word(parser, CONVENTIONS))
        return false;
    const size_t start = parser->text->len;
    g_autoptr(GString) attributes = g_string_new(NULL);
    take_words(parser, ATTRIBUTES, attributes);
    return put(parser, keyword) && parse_parameters(parser) && put(parser, attributes->str) &&
           insert(parser, start, parse_type);
}

static bool parse_delegate(Parser *parser)
{
    return parse_callable(parser, " delegate");
}

static bool parse_plain_type(Parser *parser)
{
    const size_t start = parser->text->len;
    if (put_word(parser, BASIC_TYPES))
        return true;
    if (put_word(parser, MODIFIERS) || (take(parser, "Nh") && put(parser, "__vector")))
        return put(parser, "(") && parse_type(parser) && put(parser, ")");
    if (take(parser, "A"))
        return parse_type(parser) && put(parser, "[]");
    if (take(parser, "P"))
        return parse_type(parser) && put(parser, "*");
    if (take(parser, "G"))
        return put(parser, "[") && parse_integer(parser, 'i') && put(parser, "]") &&
               insert(parser, start, parse_type);
    if (take(parser, "H"))
        return put(parser, "[") && parse_type(parser) && put(parser, "]") &&
               insert(parser, start, parse_type);
    if (take(parser, "B"))
        return put(parser, "AliasSeq!") && parse_parameters(parser);
    if (take(parser, "D")) {
        g_autoptr(GString) modifiers = g_string_new(NULL);
        take_words(parser, MODIFIERS, modifiers);
        return follow(parser, parse_delegate) && put(parser, modifiers->str);
    }
    if (take(parser, "C") || take(parser, "S") || take(parser, "E") || take(parser, "T"))
        return parse_qualified_name(parser);
    return parse_callable(parser, " function");
}

static bool parse_type(Parser *parser)
{
    return follow(parser, parse_plain_type);
}

/* ---- Names ---- */

static bool parse_identifier(Parser *parser)
{
    if (take(parser, "0"))
        return put(parser, "__anonymous");
    uint64_t length = 0;
    if (!take_number(parser, &length) || strnlen(parser->at, length) < length)
        return false;
    g_string_append_len(parser->text, parser->at, (gssize)length);
    parser->at += length;
    parser->work += length;
    return true;
}

/* Tries `rule` on the `length` bytes at `start`. If it does not take just those, nothing changes.
 */
static bool try_exactly(Parser *parser, const char *start, uint64_t length, Rule *rule)
{
    const char *const before = parser->at;
    const size_t text_length = parser->text->len;
    parser->at = start;
    if (descend(parser, rule) && (uint64_t)(parser->at - start) == length)
        return true;
    parser->at = before;
    g_string_truncate(parser->text, text_length);
    return false;
}

static bool parse_alias(Parser *parser)
{
    return g_str_has_prefix(parser->at, "_D") ? parse_mangled_name(parser)
                                              : parse_qualified_name(parser);
}

/* Its length runs into that of its first identifier: 213std is 21 bytes that begin with 3std. */
static bool parse_old_alias(Parser *parser)
{
    uint64_t length = 0;
    for (const char *digit = parser->at; g_ascii_isdigit(*digit) && parser->work <= WORK_LIMIT;
         digit++) {
        length = length * 10 + (*digit - '0');
        if (try_exactly(parser, digit + 1, length, parse_alias))
            return true;
    }
    return false;
}

static Rule parse_symbol;

/* The oldest symbols have a number directly after its enum's name, where it looks like the length
 * of one more part. A real part is followed by another digit. */
static bool parse_enum_before_digits(Parser *parser)
{
    if (!take(parser, "E") || !descend(parser, parse_symbol))
        return false;
    const char *end = parser->at;
    while (*end != '0' && descend(parser, parse_symbol) && g_ascii_isdigit(*parser->at))
        end = parser->at;
    parser->at = end;
    return true;
}

static bool parse_template_argument(Parser *parser)
{
    take(parser, "H"); /* it matched a specialization */
    if (take(parser, "T"))
        return parse_type(parser);
    if (take(parser, "X"))
        return parse_identifier(parser);
    if (take(parser, "S"))
        return (parser->is_old && parse_old_alias(parser)) || parse_alias(parser);
    if (!take(parser, "V"))
        return false;
    const char type = peek(parser);
    const char *const type_start = parser->at;
    if (!skip(parser,
              type == 'E' && parser->has_bare_numbers ? parse_enum_before_digits : parse_type))
        return false;
    if (*parser->at == 'S' && !parser->is_skipping) { /* a struct's literal shows its type */
        parser->at = type_start;
        if (!parse_type(parser))
            return false;
    }
    return parse_value(parser, type);
}

static bool is_at_template(const Parser *parser)
{
    return g_str_has_prefix(parser->at, "__T") || g_str_has_prefix(parser->at, "__U");
}

static bool is_at_symbol(const Parser *parser)
{
    return is_at_template(parser) || g_ascii_isdigit(peek(parser));
}

static bool parse_template(Parser *parser)
{
    parser->at += strlen("__T");
    bool parsed = follow(parser, parse_identifier) && put(parser, "!(");
    for (bool is_first = true; parsed && !take(parser, "Z"); is_first = false)
        parsed = put(parser, is_first ? "" : ", ") && descend(parser, parse_template_argument);
    return parsed && put(parser, ")");
}

/* An old template instance is spelled as an identifier is, after its length. */
static bool parse_old_template(Parser *parser)
{
    Parser ahead = *parser;
    uint64_t length = 0;
    if (!take_number(&ahead, &length) || !is_at_template(&ahead))
        return false;
    parser->is_old = true;
    bool parsed = try_exactly(parser, ahead.at, length, parse_template);
    if (!parsed && !parser->has_bare_numbers) {
        parser->has_bare_numbers = true;
        parsed = try_exactly(parser, ahead.at, length, parse_template);
        parser->has_bare_numbers = false;
    }
    parser->is_old = ahead.is_old;
    return parsed;
}

static bool parse_symbol(Parser *parser)
{
    if (is_at_template(parser))
        return parse_template(parser);
    return parse_old_template(parser) || follow(parser, parse_identifier);
}

/* What tells a function from its overloads. */
static bool parse_signature(Parser *parser)
{
    if (!take_word(parser, CONVENTIONS))
        return false;
    while (take_word(parser, ATTRIBUTES))
        parser->work++;
    return parse_parameters(parser);
}

/* A function that encloses a symbol has its signature in that symbol's name. Only by trying can it
 * be told from what may follow a name. */
static void parse_enclosing_signature(Parser *parser)
{
    const char *const start = parser->at;
    const size_t length = parser->text->len;
    if (take(parser, "M"))
        while (take_word(parser, MODIFIERS))
            parser->work++;
    if (descend(parser, parse_signature) &&
        (!parser->has_enclosing_returns || skip(parser, parse_type)) && is_at_symbol(parser))
        return;
    parser->at = start;
    g_string_truncate(parser->text, length);
}

static bool parse_qualified_name(Parser *parser)
{
    while (parse_symbol(parser)) {
        parse_enclosing_signature(parser);
        if (!is_at_symbol(parser))
            return true;
        put(parser, ".");
    }
    return false;
}

static bool parse_own_signature(Parser *parser)
{
    return parse_signature(parser) && skip(parser, parse_type);
}

/* What follows _D. */
static bool parse_declaration(Parser *parser)
{
    if (!parse_qualified_name(parser))
        return false;
    if (take(parser, "Z") || *parser->at == '\0') /* the compiler's own data has no type */
        return true;
    g_autoptr(GString) modifiers = g_string_new(NULL);
    if (take(parser, "M"))
        take_words(parser, MODIFIERS, modifiers);
    const char type = peek(parser);
    if (!type || !strchr("FUWRY", type))
        return skip(parser, parse_type);
    return follow(parser, parse_own_signature) && put(parser, modifiers->str);
}

static bool parse_mangled_name(Parser *parser)
{
    return take(parser, "_D") && parse_declaration(parser);
}

/* LDC writes a thunk as _DThn16_NAME, and GDC as _DTi16_DNAME. */
static bool parse_linker_symbol(Parser *parser)
{
    if (take(parser, "_Dmain"))
        return put(parser, "D main");
    if (!take(parser, "_DThn") && !take(parser, "_DTi"))
        return parse_mangled_name(parser);
    return take_number(parser, &(uint64_t){0}) && (take(parser, "_D") || take(parser, "_")) &&
           put(parser, "thunk to ") && parse_declaration(parser);
}

static char *parse_whole(const char *mangled, Rule *rule, bool has_enclosing_returns)
{
    Parser parser = {.start = mangled,
                     .at = mangled,
                     .text = g_string_new(NULL),
                     .has_enclosing_returns = has_enclosing_returns};
    const bool parsed = rule(&parser) && *parser.at == '\0' && parser.work <= WORK_LIMIT;
    return g_string_free(parser.text, !parsed);
}

char *demangle_d_symbol(const char *symbol)
{
    /* Compilers number local symbols and copies after a dot. */
    g_autofree char *stem = g_strndup(symbol, strcspn(symbol, "."));
    char *const name = parse_whole(stem, parse_linker_symbol, false);
    return name ? name : parse_whole(stem, parse_linker_symbol, true);
}

char *demangle_d_use_aliases(const char *type)
{
    static const Word ALIASES[] = {{"immutable(char)[]", "string"},
                                   {"immutable(wchar)[]", "wstring"},
                                   {"immutable(dchar)[]", "dstring"}};
    GString *const name = g_string_new(type);
    for (size_t i = 0; i < G_N_ELEMENTS(ALIASES); i++)
        g_string_replace(name, ALIASES[i].code, ALIASES[i].text, 0);
    return g_string_free(name, false);
}

char *demangle_d_type(const char *mangled)
{
    g_autofree char *plain = parse_whole(mangled, parse_type, false);
    plain = long_name_shorten(plain);
    return plain ? demangle_d_use_aliases(plain) : NULL;
}
