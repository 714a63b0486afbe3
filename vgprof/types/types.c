#include "config.h"

#include "types/types.h"

#include "types/callers.h"
#include "types/library.h"
#include "types/verdict.h"

static const char *const EVIDENCE_NAMES[EVIDENCE_COUNT] = {
    [EVIDENCE_LIBRARY] = "library function",
    [EVIDENCE_ALLOCATOR] = "allocator",
    [EVIDENCE_COMPILER] = "compiler",
    [EVIDENCE_DESTRUCTOR] = "virtual destructor",
    [EVIDENCE_VTABLE] = "vtable",
    [EVIDENCE_CONSTRUCTOR] = "constructor",
    [EVIDENCE_VARIABLE] = "variable",
    [EVIDENCE_FIELD] = "field",
    [EVIDENCE_RESULT] = "return type",
};

static const struct {
    const char *before;
    const char *bounds;
    const char *after;
} EXTENTS[] = {
    [EXTENT_ONE] = {"", "", ""},
    [EXTENT_ARRAY] = {"", "[]", ""},
    [EXTENT_HEADER] = {"", "", " + data"},
    [EXTENT_ARRAY_AND_DATA] = {"", "[]", " + data"},
    [EXTENT_DATA_AND_ARRAY] = {"data + ", "[]", ""},
};

/* Stacks that begin alike, from the allocator outward. A branch ends where the frames so far were
 * all that the examination looked at. */
typedef struct {
    Clues clues;       /* at an end, where `list` is set */
    GHashTable *outer; /* elsewhere: the next frame's key -> Branch */
} Branch;

/* All that a verdict depends on. */
typedef struct {
    const Clues *clues;
    const PolymorphicClass *seen;
    TypesSizes sizes;
} Question;

struct Typer {
    Knowledge knowledge;
    Callers *callers;
    GHashTable *allocators; /* symbol -> Branch */
    GHashTable *owners;  /* a type of node -> its name in its container; NULL if it has several */
    GHashTable *answers; /* Question as GBytes -> TypesAnswer */
};

static void free_branch(void *data)
{
    Branch *const branch = data;
    g_clear_pointer(&branch->clues.list, g_array_unref);
    g_clear_pointer(&branch->outer, g_hash_table_unref);
    g_free(branch);
}

Typer *typer_new(void)
{
    Typer *const typer = g_new(Typer, 1);
    typer->knowledge = (Knowledge){variables_new(), catalog_new(), vtables_new(), routes_new()};
    typer->callers = callers_new(&typer->knowledge);
    typer->allocators = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_branch);
    typer->owners = g_hash_table_new(NULL, NULL);
    typer->answers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    return typer;
}

void typer_free(Typer *typer)
{
    callers_free(typer->callers);
    variables_free(typer->knowledge.variables);
    catalog_free(typer->knowledge.catalog);
    vtables_free(typer->knowledge.vtables);
    routes_free(typer->knowledge.routes);
    g_hash_table_unref(typer->allocators);
    g_hash_table_unref(typer->owners);
    g_hash_table_unref(typer->answers);
    g_free(typer);
}

/* ---- Stacks ---- */

/* A stack may lack the frames of the container, which the node's other stacks have. */
static void note_owner(Typer *typer, const char *node, const char *name)
{
    void *known = NULL;
    const bool differs =
        g_hash_table_lookup_extended(typer->owners, node, NULL, &known) && known != name;
    g_hash_table_insert(typer->owners, (void *)node, differs ? NULL : (void *)name);
}

static Clues examine(Typer *typer, Trail *trail)
{
    const char *const allocator = trail->stack->allocator;
    Clues clues = {.form = g_str_has_prefix(allocator, "_Zna")   ? FORM_NEW_ARRAY
                           : g_str_has_prefix(allocator, "_Znw") ? FORM_NEW
                                                                 : FORM_MALLOC,
                   .is_aligned = strstr(allocator, "align_val_t"),
                   .list = g_array_new(false, false, sizeof(Clue))};
    if (!library_identify(trail, &clues))
        callers_gather(typer->callers, trail, &clues);
    if (clues.node)
        note_owner(typer, clues.node, g_array_index(clues.list, Clue, 0).name);
    return clues;
}

static Branch *grow(Branch *branch, const TypesFrame *frame)
{
    if (!branch->outer)
        branch->outer = g_hash_table_new_full(NULL, NULL, NULL, free_branch);
    void *const key = GSIZE_TO_POINTER(frame ? frame->key : 0);
    Branch *next = g_hash_table_lookup(branch->outer, key);
    if (!next)
        g_hash_table_insert(branch->outer, key, next = g_new0(Branch, 1));
    return next;
}

const Clues *typer_examine(Typer *typer, const TypesStack *stack)
{
    Branch *branch = g_hash_table_lookup(typer->allocators, stack->allocator);
    if (!branch)
        g_hash_table_insert(typer->allocators, g_strdup(stack->allocator),
                            branch = g_new0(Branch, 1));
    Trail trail;
    trail.stack = stack;
    trail.read_count = trail.used_count = 0;
    unsigned depth = 0;
    while (branch->outer)
        branch = grow(branch, trail_frame(&trail, depth++));
    if (!branch->clues.list) {
        const Clues clues = examine(typer, &trail);
        while (depth < trail.used_count)
            branch = grow(branch, trail_frame(&trail, depth++));
        branch->clues = clues;
    }
    return &branch->clues;
}

/* ---- Blocks ---- */

static TypesAnswer announce(Verdict verdict)
{
    if (!verdict.name)
        return (TypesAnswer){0};
    g_autofree char *name = library_rename(verdict.name);
    /* The unknown dimension is the first: int[][3]. */
    const char *const last_argument = strrchr(name, '>');
    const char *const tail = last_argument ? last_argument : name;
    const int stem = (int)(tail - name + strcspn(tail, "["));
    g_autofree char *whole =
        g_strdup_printf("%s%.*s%s%s%s", EXTENTS[verdict.extent].before, stem, name,
                        EXTENTS[verdict.extent].bounds, name + stem, EXTENTS[verdict.extent].after);
    return (TypesAnswer){g_intern_string(whole), EVIDENCE_NAMES[verdict.evidence], NULL, 0};
}

static TypesAnswer answer(Typer *typer, const Question *question)
{
    const PolymorphicClass *const class = question->seen;
    Clue seen = {EVIDENCE_VTABLE, .name = class ? g_intern_string(class->name) : NULL};
    if (!question->clues)
        return announce((Verdict){seen.name, EXTENT_ONE, EVIDENCE_DESTRUCTOR});
    if (class) {
        seen.type = class->type;
        seen.size = class->size;
    }
    const Clues *const clues = question->clues;
    const Verdict verdict =
        verdict_reach(typer->knowledge.catalog, clues, class ? &seen : NULL, question->sizes);
    g_autofree char *owned = clues->container && verdict.name && clues->form == FORM_NEW
                                 ? library_name_in(clues->container, verdict.name)
                                 : NULL;
    const char *const name = owned ? owned : g_hash_table_lookup(typer->owners, verdict.name);
    return announce(name ? (Verdict){name, EXTENT_ONE, EVIDENCE_ALLOCATOR} : verdict);
}

TypesAnswer typer_decide(Typer *typer, const Clues *clues, const TypesBlocks *blocks)
{
    Vtables *const vtables = typer->knowledge.vtables;
    const TypesSizes sizes = blocks->sizes;
    const TypesFrame *const freer = &blocks->freer;
    Question question = {clues, NULL, sizes};

    /* A freed block's vtable may be a base's, which its destructor has put there. */
    if (blocks->vtable_object && !clues->is_settled && blocks->are_intact) {
        question.seen =
            vtables_class_at(vtables, symbols_object_code(blocks->vtable_object), blocks->vtable);
    } else if (blocks->vtable_object && !clues->is_settled && freer->object &&
               sizes.smallest == sizes.largest) {
        question.seen = vtables_class_deleted_by(vtables, symbols_object_code(freer->object),
                                                 freer->entry, freer->site.is_jump, sizes.smallest);
        question.clues = question.seen ? NULL : clues;
    }

    g_autoptr(GBytes) key = g_bytes_new(&question, sizeof question);
    TypesAnswer *known = g_hash_table_lookup(typer->answers, key);
    if (!known) {
        known = g_new(TypesAnswer, 1);
        *known = answer(typer, &question);
        known->node = question.clues ? question.clues->node : NULL;
        known->header_size = question.clues ? question.clues->header_size : 0;
        g_hash_table_insert(typer->answers, g_bytes_ref(key), known);
    }
    return *known;
}
