#include "config.h"

#include "types/verdict.h"

#include "types/layout.h"

/* From the worst. */
typedef enum { FIT_NONE, FIT_ARRAY, FIT_FLEXIBLE, FIT_EXACT } Fit;

/* new[] stores the count before elements that have destructors, in one word or, to align them, two.
 */
static const uint64_t COOKIE_SIZES[] = {8, 16};

typedef struct {
    Catalog *catalog;
    const Clues *clues;
    GArray *list; /* the clues, with sizes shared among those of one name */
    TypesSizes sizes;
    uint64_t start; /* of the object or array in the block */
} Case;

static bool is_pointer_only(const Clue *clue)
{
    return clue->evidence >= EVIDENCE_VARIABLE;
}

static bool is_class(const Clue *clue)
{
    return !clue->type || layout_is_class(clue->type);
}

static bool is_byte(const Clue *clue)
{
    return clue->size == 1 && !is_class(clue) && layout_is_byte(clue->type);
}

static bool is_at_start(const Case *trial, const Clue *clue)
{
    return clue->is_anywhere || clue->offset == trial->start;
}

static bool includes(const Clue *outer, const Clue *inner)
{
    return outer->name == inner->name || layout_starts_with(outer->type, inner->name);
}

/* ---- Sizes ---- */

static bool is_exact(TypesSizes sizes, uint64_t start, uint64_t size)
{
    return size && sizes.smallest == sizes.largest && sizes.smallest == start + size;
}

static bool is_multiple(TypesSizes sizes, uint64_t start, uint64_t size)
{
    if (!size || sizes.smallest < start || sizes.step % size != 0)
        return false;
    /* Of the sizes in between, only their divisor is known. */
    return (sizes.smallest - start) % size == 0 && (sizes.largest - start) % size == 0 &&
           (start % size != 0 || sizes.common_divisor % size == 0);
}

static Fit fit_of(const Case *trial, const Clue *clue)
{
    const AllocationForm form = trial->clues->form;
    const TypesSizes sizes = trial->sizes;
    if (!is_at_start(trial, clue))
        return FIT_NONE;
    const bool is_one = is_exact(sizes, trial->start, clue->size);
    if (clue->is_anywhere && is_pointer_only(clue) && !is_one)
        return FIT_NONE;
    const uint64_t flexible = clue->size ? layout_flexible_offset(clue->type) : 0;
    const bool is_element = form == FORM_NEW_ARRAY || (form == FORM_MALLOC && is_byte(clue)) ||
                            (sizes.step && is_pointer_only(clue) && !flexible);
    if (is_one && !is_element)
        return FIT_EXACT;
    if (flexible && !is_element && sizes.smallest >= trial->start + flexible)
        return trial->clues->is_pooled ? FIT_NONE : FIT_FLEXIBLE;
    /* A new-expression has one size, and it is that of one object. */
    const bool may_be_array =
        is_one || (!trial->clues->is_pooled && (form != FORM_NEW || sizes.step) &&
                   (is_pointer_only(clue) || form == FORM_NEW_ARRAY));
    return may_be_array && is_multiple(sizes, trial->start, clue->size) ? FIT_ARRAY : FIT_NONE;
}

/* A unit may only declare a class that another defines. */
static void share_sizes(Case *trial)
{
    FOR_EACH_CLUE (clue, trial->list)
        FOR_EACH_CLUE (other, trial->list)
            if (clue->name == other->name && (!clue->size || !clue->type) && other->size) {
                clue->size = other->size;
                clue->type = other->type ? other->type : clue->type;
            }
    FOR_EACH_CLUE (clue, trial->list) {
        if (clue->size || is_pointer_only(clue) || !is_at_start(trial, clue))
            continue;
        g_autoptr(GPtrArray) classes =
            catalog_classes(trial->catalog, clue->function, trial->sizes.smallest - trial->start);
        for (guint i = 0; i < classes->len && !clue->size; i++) {
            g_autofree char *name = layout_name(classes->pdata[i]);
            if (g_str_equal(name, clue->name)) {
                clue->type = classes->pdata[i];
                clue->size = layout_size(clue->type);
            }
        }
    }
}

/* ---- Choosing ---- */

/* The clue that fits best, and among those the outermost; bytes only if there is nothing else. */
static const Clue *find_best(const Case *trial)
{
    const Clue *best = NULL;
    Fit best_fit = FIT_NONE;
    FOR_EACH_CLUE (clue, trial->list) {
        const Fit fit = fit_of(trial, clue);
        if (fit == FIT_NONE || fit < best_fit || (best && is_byte(clue) && !is_byte(best)))
            continue;
        if (fit > best_fit || (is_byte(best) && !is_byte(clue)) ||
            (clue->name == best->name ? clue->evidence < best->evidence : includes(clue, best))) {
            best = clue;
            best_fit = fit;
        }
    }
    return best;
}

/* Something else lies where a later element would: the first is only a header. */
static bool is_payload(const Case *trial, const Clue *other, const Clue *best)
{
    return fit_of(trial, best) == FIT_ARRAY && is_class(best) && !other->is_anywhere &&
           other->offset == trial->start + best->size && !includes(best, other);
}

static bool contradicts(const Case *trial, const Clue *other, const Clue *best)
{
    if (is_payload(trial, other, best))
        return true;
    if (is_byte(other) || includes(best, other))
        return false;
    /* Memory in which other things lie is no array of numbers, and one that is cast to another
     * class only starts with what seemed to be its first element. */
    const bool is_array = fit_of(trial, best) == FIT_ARRAY;
    if (is_array && !is_class(best))
        return !other->is_anywhere || is_pointer_only(other);
    if (is_array && is_class(other) && !other->is_anywhere && is_at_start(trial, other))
        return true;
    if (other->size > trial->sizes.largest || !is_at_start(trial, other))
        return false;
    const bool may_be_whole = !other->size || fit_of(trial, other) >= fit_of(trial, best);
    /* What was constructed in the whole block is there, whatever pointers to it say. The blocks'
     * own vtable tells which of several constructors ran. */
    if (!is_pointer_only(best) && fit_of(trial, best) == FIT_EXACT)
        return !is_pointer_only(other) && may_be_whole && best->evidence != EVIDENCE_VTABLE;
    return may_be_whole;
}

/* Whether the unit has a class that would have left the same clues. A pointer to a base needs no
 * cast, C has its bases as first members, and an aggregate's members are constructed without it. */
static bool has_lookalike(const Case *trial, const Clue *best, bool has_pointer,
                          bool has_constructor)
{
    if ((has_pointer && has_constructor) || !is_class(best))
        return false;
    const bool is_array = trial->clues->form == FORM_NEW_ARRAY;
    const bool is_one_of_several = !is_array && fit_of(trial, best) == FIT_ARRAY;
    g_autoptr(GPtrArray) classes =
        catalog_classes(trial->catalog, best->function,
                        is_array ? best->size : trial->sizes.smallest - trial->start);
    for (guint i = 0; i < classes->len; i++) {
        Die *const class = classes->pdata[i];
        const bool is_suspect =
            has_constructor ? !layout_has_constructor(class) && !layout_is_polymorphic(class)
                            : is_one_of_several || layout_has_base(class);
        if (is_suspect && layout_wraps(class, best->name))
            return true;
    }
    return false;
}

static Verdict judge(const Case *trial)
{
    const Clue *const best = find_best(trial);
    if (!best)
        return (Verdict){0};
    bool has_pointer = false;
    bool has_constructor = false;
    FOR_EACH_CLUE (other, trial->list) {
        if (contradicts(trial, other, best))
            return (Verdict){0};
        if (other->name == best->name && is_at_start(trial, other)) {
            has_pointer |= is_pointer_only(other);
            has_constructor |= !is_pointer_only(other);
        }
    }
    const bool may_be_derived =
        trial->clues->form != FORM_NEW_ARRAY && layout_is_polymorphic(best->type);
    if ((may_be_derived && !has_constructor) ||
        has_lookalike(trial, best, has_pointer, has_constructor))
        return (Verdict){0};
    return (Verdict){best->name, fit_of(trial, best) == FIT_ARRAY, best->evidence};
}

static Verdict judge_settled(const Clues *clues, TypesSizes sizes)
{
    const Clue *const clue = &g_array_index(clues->list, Clue, 0);
    const uint64_t start = clues->header_size;
    bool fits = !clue->size || is_multiple(sizes, start, clue->size);
    for (size_t i = 0; clues->form == FORM_NEW_ARRAY && i < G_N_ELEMENTS(COOKIE_SIZES); i++)
        fits |= is_multiple(sizes, start + COOKIE_SIZES[i], clue->size);
    const bool is_array = clues->form == FORM_NEW_ARRAY || sizes.step ||
                          (clue->size && !is_exact(sizes, start, clue->size));
    return fits ? (Verdict){clue->name, is_array && !clues->is_final, clue->evidence}
                : (Verdict){0};
}

static bool has_clue_at(const Case *trial, uint64_t offset)
{
    FOR_EACH_CLUE (clue, trial->list)
        if (!clue->is_anywhere && clue->offset == offset && !is_byte(clue))
            return true;
    return false;
}

Verdict verdict_reach(Catalog *catalog, const Clues *clues, const Clue *seen, TypesSizes sizes)
{
    if (clues->is_settled)
        return judge_settled(clues, sizes);
    g_autoptr(GArray) list = g_array_copy(clues->list);
    if (seen && clues->header_size == 0)
        g_array_prepend_vals(list, seen, 1);
    Case trial = {catalog, clues, list, sizes, clues->header_size};
    if (clues->form == FORM_NEW_ARRAY && clues->may_have_cookie)
        for (size_t i = 0; i < G_N_ELEMENTS(COOKIE_SIZES) && !has_clue_at(&trial, trial.start); i++)
            if (has_clue_at(&trial, clues->header_size + COOKIE_SIZES[i]))
                trial.start = clues->header_size + COOKIE_SIZES[i];
    share_sizes(&trial);
    return judge(&trial);
}
