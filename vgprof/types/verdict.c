#include "config.h"

#include "types/verdict.h"

#include "types/layout.h"
#include "types/new_expression.h"

/* From the worst. */
typedef enum { FIT_NONE, FIT_HEADER, FIT_ARRAY, FIT_FLEXIBLE, FIT_EXACT } Fit;

/* new[] stores the count before elements that have destructors, in a word that is padded to their
 * alignment. */
static uint64_t largest_cookie(const Clues *clues)
{
    enum { USUAL_ALIGNMENT = 16, ALIGNMENT_LIMIT = 4096 };
    return clues->form != FORM_NEW_ARRAY ? 0
           : clues->is_aligned           ? ALIGNMENT_LIMIT
                                         : USUAL_ALIGNMENT;
}

typedef struct {
    Catalog *catalog;
    const Clues *clues;
    GArray *list; /* the clues, with sizes shared among those of one name */
    TypesSizes sizes;
    AllocationForm form;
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
    return outer->name == inner->name || layout_starts_with(outer->type, inner->name) ||
           layout_extends(outer->type, inner->type);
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

/* Something else lies where a second element would. */
static bool has_payload(const Case *trial, const Clue *clue)
{
    FOR_EACH_CLUE (other, trial->list)
        if (!other->is_anywhere && other->offset == trial->start + clue->size &&
            !includes(clue, other))
            return true;
    return false;
}

static bool has_later_element(const Case *trial, const Clue *clue)
{
    FOR_EACH_CLUE (other, trial->list)
        if (other->name == clue->name && !other->is_anywhere &&
            (int64_t)(other->offset - trial->start) > 0 &&
            (other->offset - trial->start) % clue->size == 0)
            return true;
    return false;
}

/* Whether the clue's type is that of an array's elements, given that the sizes are its multiples.
 */
static bool is_element(const Case *trial, const Clue *clue)
{
    const Sizing *const sizing = &trial->clues->sizing;
    const TypesSizes sizes = trial->sizes;
    const bool is_one = is_exact(sizes, trial->start, clue->size);
    if (trial->form == FORM_NEW_ARRAY)
        return !trial->clues->is_pooled || is_one;
    if (is_byte(clue))
        return (trial->form == FORM_MALLOC || sizes.step || !is_one) && !clue->is_partial &&
               !trial->clues->is_pooled;
    const bool is_counted = sizing_counts_elements(sizing, clue->size);
    if (is_one && (is_counted || !sizes.step))
        return is_counted;
    /* A table of pointers may have its rows in the same block. */
    if (trial->clues->is_pooled ||
        (trial->clues->points_into_itself && layout_is_pointer(clue->type)))
        return false;
    const uint64_t length = sizes.smallest == sizes.largest ? sizes.smallest - trial->start : 0;
    const bool is_shown = sizing_shows_array(sizing, clue->size, trial->start, length) ||
                          has_later_element(trial, clue);
    /* A new-expression has one size, and it is that of one object. */
    if (trial->form == FORM_NEW && !sizes.step && !is_counted)
        return false;
    if (is_class(clue))
        return is_shown && !has_payload(trial, clue);
    /* One number is hardly ever a header. */
    return is_shown || (!clue->is_partial && !sizing_shows_payload(sizing, clue->size, 1));
}

/* Whether the clue's class is followed by data that it does not declare. */
static bool is_header(const Case *trial, const Clue *clue)
{
    const Sizing *const sizing = &trial->clues->sizing;
    const TypesSizes sizes = trial->sizes;
    if (!is_class(clue) || !clue->size || clue->is_anywhere || clue->is_partial ||
        clue->evidence == EVIDENCE_VTABLE || trial->clues->is_pooled ||
        trial->form == FORM_NEW_ARRAY || sizing_grows_by(sizing, clue->size) ||
        sizing_shows_array(sizing, clue->size, trial->start, 0))
        return false;
    /* The data may take the place of the last members. */
    if (sizes.smallest < trial->start + clue->size)
        return sizing_shows_payload(sizing, clue->size, MAX(clue->size / 4, 2));
    const bool varies = sizing_shows_payload(sizing, clue->size, clue->size / 2 + 1);
    if (is_exact(sizes, trial->start, clue->size))
        return varies && sizes.step;
    return varies || ((trial->form == FORM_MALLOC || sizes.step) &&
                      (!is_multiple(sizes, trial->start, clue->size) || has_payload(trial, clue)));
}

static Fit fit_of(const Case *trial, const Clue *clue)
{
    const TypesSizes sizes = trial->sizes;
    const bool is_one = is_exact(sizes, trial->start, clue->size);
    if (!is_at_start(trial, clue) || (clue->is_anywhere && is_pointer_only(clue) && !is_one))
        return FIT_NONE;
    const uint64_t flexible = clue->size ? layout_flexible_offset(clue->type) : 0;
    /* A struct that fits any size is no better for fitting the size of a block from another branch.
     */
    if (flexible && trial->form != FORM_NEW_ARRAY) {
        if (is_one && !(clue->is_partial && sizes.step))
            return FIT_EXACT;
        const bool fits = sizes.smallest >= trial->start + flexible;
        return fits && !clue->is_partial && !trial->clues->is_pooled ? FIT_FLEXIBLE : FIT_NONE;
    }
    if (is_multiple(sizes, trial->start, clue->size) && is_element(trial, clue))
        return FIT_ARRAY;
    if (is_header(trial, clue))
        return FIT_HEADER;
    return is_one && !(is_byte(clue) && trial->form == FORM_MALLOC) ? FIT_EXACT : FIT_NONE;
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

static bool is_written(const Case *trial, const Clue *clue)
{
    const Clues *const clues = trial->clues;
    return clues->written &&
           new_expressions_name(clues->written, clue, trial->catalog, clues->writer);
}

/* Of the members of a union, the one that the source asks for rules out the others. */
static void drop_other_members(Case *trial)
{
    bool has_written = false;
    FOR_EACH_CLUE (clue, trial->list)
        has_written |= clue->is_choice && is_written(trial, clue);
    for (guint i = trial->list->len; has_written && i-- > 0;) {
        Clue *const clue = &g_array_index(trial->list, Clue, i);
        if (clue->is_choice && is_written(trial, clue))
            clue->is_partial = false;
        else if (clue->is_choice)
            g_array_remove_index(trial->list, i);
    }
}

/* A derived class that adds nothing may have left no trace in the binary, unless it has a vtable.
 */
static bool is_denied_by_source(const Case *trial, const Clue *best)
{
    return trial->clues->form != FORM_NEW_ARRAY && trial->clues->written && is_class(best) &&
           !layout_is_polymorphic(best->type) && best->evidence != EVIDENCE_VTABLE &&
           !is_written(trial, best);
}

/* Any memory fits bytes, and much of it fits numbers. */
static int rank_of(const Case *trial, const Clue *clue)
{
    const Fit fit = fit_of(trial, clue);
    if (fit == FIT_NONE)
        return 0;
    return is_byte(clue) ? 1 : fit == FIT_ARRAY && !is_class(clue) ? 2 : 2 + (int)fit;
}

static bool is_preferred(const Case *trial, const Clue *clue, const Clue *rival)
{
    if (clue->name == rival->name)
        return clue->is_partial == rival->is_partial ? clue->evidence < rival->evidence
                                                     : rival->is_partial;
    /* A new-expression makes one type, whichever way its objects go. */
    if (trial->form == FORM_MALLOC && clue->is_partial != rival->is_partial)
        return rival->is_partial;
    return includes(clue, rival);
}

/* The clue that fits best, and among those the outermost. */
static const Clue *find_best(const Case *trial)
{
    const Clue *best = NULL;
    int best_rank = 0;
    FOR_EACH_CLUE (clue, trial->list) {
        const int rank = rank_of(trial, clue);
        if (rank > best_rank || (best && rank == best_rank && is_preferred(trial, clue, best))) {
            best = clue;
            best_rank = rank;
        }
    }
    return best;
}

static bool contradicts(const Case *trial, const Clue *other, const Clue *best)
{
    const Fit fit = fit_of(trial, best);
    /* Which member of a union was meant shows only if the others do not fit. */
    if (is_byte(other))
        return other->is_choice && best->is_choice && !is_byte(best) &&
               !(is_class(best) && fit == FIT_EXACT);
    if (includes(best, other) || (other->is_choice && !best->is_choice) ||
        (other->is_choice && other->size > trial->sizes.largest))
        return false;
    if (other->is_choice && best->is_choice && fit == FIT_ARRAY && other->size &&
        !is_multiple(trial->sizes, trial->start, other->size) &&
        !layout_flexible_offset(other->type) &&
        sizing_shows_array(&trial->clues->sizing, best->size, trial->start, 0))
        return false;
    /* The branch may have run for other blocks only. */
    if (other->is_partial && !best->is_partial && fit > FIT_ARRAY && trial->form == FORM_MALLOC &&
        !includes(other, best))
        return false;
    /* Memory in which other things lie is no array of numbers, and one that is cast to another
     * class only starts with what seemed to be its first element or its header. */
    if (fit == FIT_ARRAY && !is_class(best))
        return !other->is_anywhere || is_pointer_only(other);
    if (fit <= FIT_ARRAY && is_class(other) && !other->is_anywhere && is_at_start(trial, other))
        return true;
    if (other->size > trial->sizes.largest || !is_at_start(trial, other))
        return false;
    const bool may_be_whole = !other->size || fit_of(trial, other) >= fit;
    /* What was constructed in the whole block is there, whatever pointers to it say. The blocks'
     * own vtable tells which of several constructors ran. */
    if (!is_pointer_only(best) && fit == FIT_EXACT)
        return !is_pointer_only(other) && may_be_whole && best->evidence != EVIDENCE_VTABLE;
    return may_be_whole;
}

/* Whether the unit has a class that would have left the same clues. A pointer to a base needs no
 * cast, C has its bases as first members, and an aggregate's members are constructed without it. */
static bool has_lookalike(const Case *trial, const Clue *best, bool has_pointer,
                          bool has_constructor)
{
    const bool is_header = fit_of(trial, best) == FIT_HEADER;
    if (is_header ? sizing_shows_payload(&trial->clues->sizing, best->size, 1)
                  : (has_pointer && has_constructor) || !is_class(best))
        return false;
    const bool is_array = fit_of(trial, best) == FIT_ARRAY;
    g_autoptr(GPtrArray) classes =
        catalog_classes(trial->catalog, best->function,
                        is_array ? best->size : trial->sizes.smallest - trial->start);
    for (guint i = 0; i < classes->len; i++) {
        Die *const class = classes->pdata[i];
        const bool is_suspect = is_header || (has_constructor ? !layout_has_constructor(class) &&
                                                                    !layout_is_polymorphic(class)
                                                              : layout_has_base(class));
        if (is_suspect && (layout_wraps(class, best->name) || layout_extends(class, best->type)))
            return true;
    }
    return false;
}

/* Whether a class that only some blocks are cast to has a sibling of its size: one with the header
 * that all the blocks have. */
static bool has_sibling(const Case *trial, const Clue *best)
{
    g_autoptr(GPtrArray) classes = catalog_classes(trial->catalog, best->function, best->size);
    FOR_EACH_CLUE (header, trial->list) {
        if (header->size >= best->size || !is_class(header) || !is_at_start(trial, header))
            continue;
        for (guint i = 0; i < classes->len; i++) {
            g_autofree char *name = layout_name(classes->pdata[i]);
            const Clue sibling = {.name = g_intern_string(name), .type = classes->pdata[i]};
            if (sibling.name != best->name && includes(&sibling, header))
                return true;
        }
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
    const bool may_be_derived = trial->form != FORM_NEW_ARRAY && layout_is_polymorphic(best->type);
    if ((may_be_derived && !has_constructor) ||
        (best->is_partial && !best->is_choice && trial->form == FORM_MALLOC &&
         has_sibling(trial, best)) ||
        has_lookalike(trial, best, has_pointer, has_constructor) ||
        is_denied_by_source(trial, best))
        return (Verdict){0};
    const Fit fit = fit_of(trial, best);
    const Extent extent = fit == FIT_ARRAY    ? EXTENT_ARRAY
                          : fit == FIT_HEADER ? EXTENT_HEADER
                                              : EXTENT_ONE;
    return (Verdict){best->name, extent, best->evidence};
}

static Verdict judge_settled(const Clues *clues, TypesSizes sizes)
{
    const Clue *const clue = &g_array_index(clues->list, Clue, 0);
    const uint64_t start = clues->header_size;
    bool fits = !clue->size || is_multiple(sizes, start, clue->size);
    for (uint64_t cookie = sizeof(uint64_t); cookie <= largest_cookie(clues); cookie *= 2)
        fits |= is_multiple(sizes, start + cookie, clue->size);
    const bool is_array = clues->form == FORM_NEW_ARRAY || sizes.step ||
                          (clue->size && !is_exact(sizes, start, clue->size));
    return fits ? (Verdict){clue->name, is_array && !clues->is_final ? EXTENT_ARRAY : EXTENT_ONE,
                            clue->evidence}
                : (Verdict){0};
}

static bool has_clue_at(const Case *trial, uint64_t offset, bool counts_choices)
{
    FOR_EACH_CLUE (clue, trial->list)
        if (!clue->is_anywhere && clue->offset == offset && !is_byte(clue) &&
            (counts_choices || !clue->is_choice))
            return true;
    return false;
}

/* The size of the count that new[] has put before the elements, or 0. The clue of a variable that
 * was optimized away is a choice, and is at the block's start even then. */
static uint64_t find_cookie(const Case *trial)
{
    if (!(trial->clues->may_have_cookie || trial->clues->is_aligned) ||
        has_clue_at(trial, trial->start, false))
        return 0;
    const bool counts_choices = !has_clue_at(trial, trial->start, true);
    for (uint64_t cookie = sizeof(uint64_t); cookie <= largest_cookie(trial->clues); cookie *= 2)
        if (has_clue_at(trial, trial->start + cookie, counts_choices))
            return cookie;
    return 0;
}

/* An array that shares its block with data of no known type. */
static Verdict judge_partial_array(const Case *trial)
{
    const Sizing *const sizing = &trial->clues->sizing;
    const Clue *first = NULL;
    FOR_EACH_CLUE (clue, trial->list)
        if (!is_byte(clue) && !clue->is_anywhere &&
            (!first || clue->offset < first->offset ||
             (clue->offset == first->offset && includes(clue, first))))
            first = clue;
    if (!first || !first->size || first->is_partial || trial->clues->is_pooled ||
        trial->form != FORM_MALLOC || first->offset + first->size > trial->sizes.smallest)
        return (Verdict){0};
    FOR_EACH_CLUE (clue, trial->list)
        if (!is_byte(clue) && clue->offset == first->offset && !clue->is_anywhere &&
            !includes(first, clue))
            return (Verdict){0};
    const uint64_t lead = first->offset - trial->start;
    if (lead == 0 && sizing_indexes(sizing, first->size, trial->start) &&
        (trial->clues->points_into_itself || !is_multiple(trial->sizes, trial->start, first->size)))
        return (Verdict){first->name, EXTENT_ARRAY_AND_DATA, first->evidence};
    if (lead > 0 && sizing_is_sum(sizing, lead, first->size))
        return (Verdict){first->name, EXTENT_DATA_AND_ARRAY, first->evidence};
    return (Verdict){0};
}

/* new char[n] is used as malloc is, so its form says nothing of a class that is put there. */
static bool is_raw_array(const Case *trial)
{
    bool has_bytes = trial->clues->fallback.extent == EXTENT_ARRAY;
    bool has_class = false;
    FOR_EACH_CLUE (clue, trial->list) {
        if (clue->is_anywhere || clue->offset != trial->start)
            continue;
        has_bytes |= is_byte(clue) && !clue->is_choice;
        has_class |= is_class(clue);
        if (is_class(clue) && clue->size &&
            sizing_shows_payload(&trial->clues->sizing, clue->size, clue->size / 2 + 1) &&
            !sizing_grows_by(&trial->clues->sizing, clue->size))
            return true;
    }
    return has_bytes && has_class;
}

Verdict verdict_reach(Catalog *catalog, const Clues *clues, const Clue *seen, TypesSizes sizes)
{
    if (clues->is_settled)
        return judge_settled(clues, sizes);
    g_autoptr(GArray) list = g_array_copy(clues->list);
    if (seen && clues->header_size == 0)
        g_array_prepend_vals(list, seen, 1);
    Case trial = {catalog, clues, list, sizes, clues->form, clues->header_size};
    trial.start += find_cookie(&trial);
    share_sizes(&trial);
    drop_other_members(&trial);
    if ((trial.form == FORM_NEW_ARRAY || clues->fallback.extent == EXTENT_ARRAY) &&
        is_raw_array(&trial))
        trial.form = FORM_MALLOC;
    Verdict verdict = judge(&trial);
    if (!verdict.name)
        verdict = judge_partial_array(&trial);
    return verdict.name ? verdict : clues->fallback;
}
