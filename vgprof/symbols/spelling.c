#include "config.h"

#include "symbols/spelling.h"

#include "symbols/long_name.h"

/* Bounds the work and the recursion, since types can double at each level and damaged ones can
 * refer to themselves. A step is an entry, or so many bytes of a name. */
enum { STEP_LIMIT = 2000, BYTES_PER_STEP = 1 << 15 };

typedef struct {
    GString *text;
    int steps;
} Speller;

static void spell_type(Speller *speller, Die *type, const char *declarator);
static void spell_function(Speller *speller, Die *function);

/* gcc's words for built-in types and anonymous namespaces, each before any that it contains. */
static const struct {
    const char *recorded;
    const char *demangled;
} WORDS[] = {
    {"long long unsigned int", "unsigned long long"}, {"long long int", "long long"},
    {"long unsigned int", "unsigned long"},           {"long int", "long"},
    {"short unsigned int", "unsigned short"},         {"short int", "short"},
    {"__int128 unsigned", "unsigned __int128"},       {"{anonymous}", "(anonymous namespace)"},
};

/* An unfinished name gets a mark of its entry, since others may begin with the same text. */
static char *finish(Speller *speller, Die *die)
{
    if (speller->steps > STEP_LIMIT) {
        const Die *const declaration = die_declaration(die);
        long_name_append_mark(speller->text, declaration->unit->offset + declaration->offset);
    }
    g_autofree char *whole = g_string_free(speller->text, false);
    GString *const text = g_string_new(NULL);
    long_name_append(text, whole);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        g_string_replace(text, WORDS[i].recorded, WORDS[i].demangled, 0);
    return long_name_shorten(g_string_free(text, false));
}

static bool is_class(const Die *die)
{
    const unsigned tag = die_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

bool spelling_keeps_typedef(Die *alias)
{
    Die *const type = die_tag(alias) == DW_TAG_typedef ? die_type(alias) : NULL;
    return type && (is_class(type) ? !die_name(type) : g_strcmp0(die_name(alias), "wchar_t") == 0);
}

uint64_t spelling_length_of(Die *dimension)
{
    const Value bound = die_value(dimension, DW_AT_upper_bound);
    return bound.kind == VALUE_NUMBER ? bound.number + 1 : die_number(dimension, DW_AT_count);
}

/* Spells the type of a parameter, pointer or the like, where having none means void. */
static void spell_type_of(Speller *speller, Die *die, const char *declarator)
{
    if (die_owner(die, DW_AT_type))
        spell_type(speller, die_type(die), declarator);
    else
        g_string_append_printf(speller->text, "void%s", declarator);
}

static Die *without_qualifiers(Die *type)
{
    for (int i = 0; i < 2; i++)
        if (die_tag(type) == DW_TAG_const_type || die_tag(type) == DW_TAG_volatile_type ||
            die_tag(type) == DW_TAG_restrict_type)
            type = die_type(type);
    return type;
}

static void spell_parameters_in(Speller *speller, Die *parent, size_t start, bool *is_const)
{
    DIE_FOR_EACH_CHILD (child, parent) {
        if (child->tag == DW_TAG_GNU_formal_parameter_pack)
            spell_parameters_in(speller, child, start, is_const);
        if (child->tag != DW_TAG_formal_parameter && child->tag != DW_TAG_unspecified_parameters)
            continue;
        Die *const type = without_qualifiers(die_type(child));
        if (die_owner(child, DW_AT_artificial)) {
            *is_const |= die_tag(die_type(type)) == DW_TAG_const_type;
            continue;
        }
        if (speller->text->len > start)
            g_string_append(speller->text, ", ");
        if (child->tag == DW_TAG_unspecified_parameters)
            g_string_append(speller->text, "...");
        else
            spell_type(speller, type, "");
    }
}

/* Returns whether the function is a const method. */
static bool spell_parameters(Speller *speller, Die *function)
{
    bool is_const = false;
    g_string_append_c(speller->text, '(');
    spell_parameters_in(speller, function, speller->text->len, &is_const);
    g_string_append_c(speller->text, ')');
    return is_const;
}

/* The demangler's number for a lambda is not in the DWARF. Its place tells it from others. */
static void spell_unnamed_class(Speller *speller, Die *class)
{
    DIE_FOR_EACH_CHILD (member, class) {
        const char *const name = member->tag == DW_TAG_subprogram ? die_name(member) : NULL;
        if (name && g_str_has_prefix(name, "operator()")) {
            g_string_append(speller->text, "{lambda");
            spell_parameters(speller, member);
            g_string_append_c(speller->text, '}');
            return;
        }
    }
    g_string_append(speller->text, "{unnamed type}");
}

static void spell_qualified(Speller *speller, Die *die);

static void spell_scope_of(Speller *speller, Die *die)
{
    Die *scope = die_declaration(die)->parent;
    while (die_tag(scope) == DW_TAG_lexical_block)
        scope = scope->parent;
    if (die_language(die) == LANGUAGE_C)
        return;
    if (die_tag(scope) == DW_TAG_subprogram)
        spell_function(speller, scope);
    else if (die_tag(scope) == DW_TAG_namespace || is_class(scope))
        spell_qualified(speller, scope);
    else
        return;
    g_string_append(speller->text, "::");
}

static void spell_qualified(Speller *speller, Die *die)
{
    if (++speller->steps > STEP_LIMIT)
        return;
    const char *const name = die_name(die);
    /* gcc declares a coroutine's frame inside a function that takes it as its parameter. */
    if (name && g_str_has_suffix(name, ".Frame") && die_tag(die->parent) == DW_TAG_subprogram) {
        spell_qualified(speller, die->parent);
        g_string_append(speller->text, " coroutine frame");
        return;
    }
    spell_scope_of(speller, die);
    if (name) {
        long_name_append(speller->text, name);
        speller->steps += (int)MIN(strlen(name) / BYTES_PER_STEP, STEP_LIMIT);
    } else if (die->tag == DW_TAG_namespace) {
        g_string_append(speller->text, "(anonymous namespace)");
    } else if (is_class(die)) {
        spell_unnamed_class(speller, die);
    } else {
        g_string_append_c(speller->text, '?');
    }
}

static void spell_function(Speller *speller, Die *function)
{
    Die *const declaration = die_declaration(function);
    spell_qualified(speller, declaration);
    /* main and extern "C" functions are known by their bare names. */
    const bool is_bare =
        die_number(declaration, DW_AT_external) && !die_symbol(function) && declaration->depth == 1;
    if (speller->steps <= STEP_LIMIT && !is_bare && spell_parameters(speller, declaration))
        g_string_append(speller->text, " const");
}

/* Spells an array or function type, whose bounds or parameters follow the declarator. */
static void spell_suffixed(Speller *speller, Die *type, const char *declarator)
{
    g_autoptr(GString) longer = g_string_new(" ");
    if (*declarator)
        g_string_append_printf(longer, "(%s)%s", declarator,
                               type->tag == DW_TAG_array_type ? " " : "");
    Speller suffix = {longer, speller->steps};
    if (type->tag == DW_TAG_subroutine_type)
        spell_parameters(&suffix, type);
    DIE_FOR_EACH_CHILD (child, type) {
        if (child->tag != DW_TAG_subrange_type)
            continue;
        const uint64_t count = spelling_length_of(child);
        g_string_append_c(longer, '[');
        if (count)
            g_string_append_printf(longer, "%" G_GUINT64_FORMAT, count);
        g_string_append_c(longer, ']');
    }
    speller->steps = suffix.steps;
    spell_type_of(speller, type, longer->str);
}

static void spell_member_pointer(Speller *speller, Die *type, const char *declarator)
{
    const bool is_method = die_tag(die_type(type)) == DW_TAG_subroutine_type;
    g_autoptr(GString) longer = g_string_new(is_method ? "" : " ");
    Speller owner = {longer, speller->steps};
    spell_type(&owner, die_reference(type, DW_AT_containing_type), "::*");
    speller->steps = owner.steps;
    spell_type_of(speller, type, g_string_append(longer, declarator)->str);
}

static const char *modifier_of(const Die *type)
{
    switch (type->tag) {
    case DW_TAG_pointer_type:
        return "*";
    case DW_TAG_reference_type:
        return "&";
    case DW_TAG_rvalue_reference_type:
        return "&&";
    case DW_TAG_const_type:
        return " const";
    case DW_TAG_volatile_type:
        return " volatile";
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
    case DW_TAG_typedef:
        return "";
    default:
        return NULL;
    }
}

/* `declarator` is what the types around this one have to follow it, such as " const*". */
static void spell_type(Speller *speller, Die *type, const char *declarator)
{
    if (!type || ++speller->steps > STEP_LIMIT) {
        g_string_append_c(speller->text, '?');
        return;
    }
    const char *const modifier = modifier_of(type);
    if (modifier && !spelling_keeps_typedef(type)) {
        g_autofree char *longer = g_strconcat(modifier, declarator, NULL);
        spell_type_of(speller, type, longer);
    } else if (type->tag == DW_TAG_ptr_to_member_type) {
        spell_member_pointer(speller, type, declarator);
    } else if (type->tag == DW_TAG_array_type || type->tag == DW_TAG_subroutine_type) {
        spell_suffixed(speller, type, declarator);
    } else {
        spell_qualified(speller, type);
        g_string_append(speller->text, declarator);
    }
}

char *spelling_of_type(Die *type)
{
    Speller speller = {g_string_new(NULL), 0};
    spell_type(&speller, type, "");
    return finish(&speller, type);
}

char *spelling_of_function(Die *function)
{
    Speller speller = {g_string_new(NULL), 0};
    spell_function(&speller, function);
    return finish(&speller, function);
}
