#include "config.h"

#include "symbols/demangle_iberty.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>

#include "symbols/long_name.h"

enum { OPTIONS = DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT };

/* In components. A name has at least a byte for every two. */
enum { NAME_WEIGHT_LIMIT = 2 * LONG_NAME_LIMIT, ARGUMENT_WEIGHT_LIMIT = 40 };

/* Rust's names can only be shortened as text, so more of that is worth having. */
enum { RUST_TEXT_LIMIT = 64 * LONG_NAME_LIMIT };

typedef struct demangle_component Component;

/* ---- Printing ---- */

typedef struct {
    GString *text;
    size_t limit;
    jmp_buf full;
} Printer;

/* libiberty has no other way to stop a demangler, whose state is all on the stack. */
static void take_text(const char *text, size_t length, void *data)
{
    Printer *const printer = data;
    if (printer->text->len + length > printer->limit)
        longjmp(printer->full, 1);
    g_string_append_len(printer->text, text, (gssize)length);
}

typedef int Demangler(const char *symbol, int options, demangle_callbackref take, void *data);

/* Prints `tree`, or if that is NULL what `demangle` makes of `symbol`. */
static bool run_printer(Printer *printer, Component *tree, Demangler *demangle, const char *symbol)
{
    if (setjmp(printer->full))
        return false;
    return tree ? cplus_demangle_print_callback(OPTIONS, tree, take_text, printer)
                : demangle(symbol, OPTIONS, take_text, printer);
}

static char *print(size_t limit, Component *tree, Demangler *demangle, const char *symbol)
{
    Printer printer = {.text = g_string_new(NULL), .limit = limit};
    return g_string_free(printer.text, !run_printer(&printer, tree, demangle, symbol));
}

static char *print_tree(Component *tree)
{
    return print(LONG_NAME_LIMIT, tree, NULL, NULL);
}

char *demangle_rust_symbol(const char *symbol)
{
    return print(RUST_TEXT_LIMIT, NULL, rust_demangle_callback, symbol);
}

/* ---- C++'s trees, in which a repeated part is one node with several parents ---- */

typedef struct {
    Component *left;
    Component *right;
    long number;
    bool is_leaf;
} Parts;

static Parts parts_of(const Component *node)
{
    switch (node->type) {
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        return (Parts){.left = node->u.s_unary_num.sub, .number = node->u.s_unary_num.num};
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
        return (Parts){.number = node->u.s_number.number};
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return (Parts){.is_leaf = true};
    default: /* the layout of the kinds that later versions add is not known */
        return node->type > DEMANGLE_COMPONENT_THROW_SPEC
                   ? (Parts){.is_leaf = true}
                   : (Parts){.left = node->u.s_binary.left, .right = node->u.s_binary.right};
    }
}

/* What is left of `budget` after one for each component that printing would visit, or -1. */
static int spend(const Component *node, int budget)
{
    if (!node || budget < 0)
        return budget;
    const Parts parts = parts_of(node);
    return spend(parts.right, spend(parts.left, budget - 1));
}

typedef struct {
    GHashTable *hashes; /* Component -> its hash, from before any was replaced */
    GHashTable *visited;
    GPtrArray *memory;
} Pruner;

static uint64_t hash_tree(Pruner *pruner, Component *node)
{
    const uint64_t *const known = g_hash_table_lookup(pruner->hashes, node);
    if (!node || known)
        return node ? *known : 0;
    const Parts parts = parts_of(node);
    g_autofree char *text =
        parts.is_leaf
            ? print_tree(node)
            : g_strdup_printf("%d %ld %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, (int)node->type,
                              parts.number, hash_tree(pruner, parts.left),
                              hash_tree(pruner, parts.right));
    const uint64_t hash = text ? long_name_hash(text, strlen(text)) : 0;
    g_hash_table_insert(pruner->hashes, node, g_memdup2(&hash, sizeof hash));
    return hash;
}

static Component *mark_for(Pruner *pruner, Component *node)
{
    GString *const text = g_string_new(NULL);
    long_name_append_mark(text, hash_tree(pruner, node));
    Component *const mark = g_new0(Component, 1);
    cplus_demangle_fill_name(mark, text->str, (int)text->len);
    g_ptr_array_add(pruner->memory, mark);
    g_ptr_array_add(pruner->memory, g_string_free(text, false));
    return mark;
}

static bool is_list(const Component *node)
{
    return node->type == DEMANGLE_COMPONENT_TEMPLATE_ARGLIST ||
           node->type == DEMANGLE_COMPONENT_ARGLIST;
}

static bool is_modifier(const Component *node)
{
    return node->type == DEMANGLE_COMPONENT_POINTER || node->type == DEMANGLE_COMPONENT_CONST ||
           node->type == DEMANGLE_COMPONENT_REFERENCE ||
           node->type == DEMANGLE_COMPONENT_RVALUE_REFERENCE;
}

/* Replaces each heavy argument by a mark. Lists keep their lengths, since a function's parameters
 * refer to its template's arguments by number. */
static void prune(Pruner *pruner, Component *node)
{
    if (!node || !g_hash_table_add(pruner->visited, node))
        return;
    if (is_list(node)) {
        Component **argument = &node->u.s_binary.left;
        while (*argument && is_modifier(*argument))
            argument = &(*argument)->u.s_binary.left;
        if (*argument && !is_list(*argument) && spend(*argument, ARGUMENT_WEIGHT_LIMIT) < 0)
            *argument = mark_for(pruner, *argument);
    }
    const Parts parts = parts_of(node);
    prune(pruner, parts.left);
    prune(pruner, parts.right);
}

/* The printer searches for parameter packs without writing, so a limit on text is not enough. */
static bool is_light(const Component *tree)
{
    return spend(tree, NAME_WEIGHT_LIMIT) >= 0;
}

static char *print_pruned(Component *tree)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    Pruner pruner = {hashes, visited, memory};
    hash_tree(&pruner, tree);
    prune(&pruner, tree);
    return is_light(tree) ? print_tree(tree) : NULL;
}

/* The tree serves only for names that are too long, since libiberty makes none for some symbols
 * that it can print: those with one of the two spellings of a dependent name. */
char *demangle_cxx_symbol(const char *symbol)
{
    g_autofree void *components = NULL; /* from malloc, which is what g_free frees */
    Component *const tree = cplus_demangle_v3_components(symbol, OPTIONS, &components);
    char *const name =
        is_light(tree) ? print(LONG_NAME_LIMIT, NULL, cplus_demangle_v3_callback, symbol) : NULL;
    return name || !tree ? name : print_pruned(tree);
}
