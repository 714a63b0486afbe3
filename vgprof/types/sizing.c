#include "config.h"

#include "types/sizing.h"

#include "types/allocator.h"
#include "types/arch/arch.h"

/* Smaller numbers are stored for too many other reasons. */
enum { LEAST_CAPACITY = 4 };

#define FOR_EACH_TERM(term, list)                                                                  \
    for (const Term *(term) = (list)->terms; (term) < (list)->terms + (list)->count; (term)++)

static void add_term(Terms *terms, uint64_t fixed, uint64_t stride)
{
    FOR_EACH_TERM (term, terms)
        if (term->fixed == fixed && term->stride == stride)
            return;
    if (terms->count < SIZING_LIMIT)
        terms->terms[terms->count++] = (Term){fixed, stride};
}

void terms_add(Terms *terms, Held value)
{
    add_term(terms, value.offset, held_stride(value));
}

void terms_add_all(Terms *terms, const Terms *more)
{
    FOR_EACH_TERM (term, more)
        add_term(terms, term->fixed, term->stride);
}

/* ---- Requests ---- */

static void add_operand(Sizing *sizing, Held value)
{
    if (!held_is_pointer(value))
        terms_add(&sizing->operands, value);
    sizing->multiplies |= value.is_product;
}

void sizing_add_request(Sizing *sizing, const char *allocator, const Held *arguments)
{
    const AllocatorForm form = allocator_form_of(allocator);
    sizing->resizes = strstr(allocator, "realloc");
    const Held *const size = &arguments[form.size];
    if (!form.has_factor) {
        add_operand(sizing, *size);
    } else if (held_is_constant(size[0]) && held_is_constant(size[1])) {
        add_operand(sizing, size[0]);
        add_operand(sizing, size[1]);
        sizing->multiplies = true;
    } else {
        Held product = held_multiply(size[0], size[1]);
        /* calloc(n + 1, size) asks for elements, and not for a header and elements. */
        const Held factor = held_is_constant(size[0]) ? size[0] : size[1];
        if (held_is_constant(factor) && factor.offset > 1)
            product = (Held){.stride = (int64_t)factor.offset};
        add_operand(sizing, product);
    }
}

void sizing_add_wrapped_request(Sizing *sizing, Die *wrapper, const Held *arguments)
{
    unsigned position = 0;
    /* The compiler may have dropped parameters, so their types cannot be matched by position. */
    DIE_FOR_EACH_CHILD (child, die_source(wrapper))
        if (child->tag == DW_TAG_formal_parameter && position < ARGUMENT_LIMIT)
            add_operand(sizing, arguments[position++]);
}

void sizing_subtract(Sizing *sizing, uint64_t header)
{
    for (unsigned i = 0; i < sizing->operands.count; i++)
        sizing->operands.terms[i].fixed -= header;
}

/* ---- Questions ---- */

static bool has_constant(const Terms *terms, uint64_t number)
{
    FOR_EACH_TERM (term, terms)
        if (!term->stride && term->fixed == number)
            return true;
    return false;
}

bool sizing_is_fixed(const Sizing *sizing)
{
    FOR_EACH_TERM (term, &sizing->operands)
        if (term->stride)
            return false;
    return true;
}

bool sizing_counts_elements(const Sizing *sizing, uint64_t element)
{
    /* Room for n + 1 elements looks just like a header and n items of its size, and room for n + 2
     * like a choice between two structs. Only an array grows in such steps, though. */
    FOR_EACH_TERM (term, &sizing->operands)
        if (element && term->stride && term->stride % element == 0 &&
            ((int64_t)term->fixed <= 0 || sizing->resizes) &&
            (int64_t)term->fixed % (int64_t)MIN(element, INT64_MAX) == 0)
            return true;
    return false;
}

bool sizing_is_sum(const Sizing *sizing, uint64_t fixed, uint64_t element)
{
    FOR_EACH_TERM (term, &sizing->operands)
        if (term->fixed == fixed && term->stride == element)
            return true;
    return false;
}

bool sizing_indexes(const Sizing *sizing, uint64_t element, uint64_t start)
{
    /* The fixed part is within the first element, or for an index of n - 1 just before it. */
    FOR_EACH_TERM (term, &sizing->indexed)
        if (term->stride % element == 0 && term->fixed - start + element < 2 * element)
            return true;
    return false;
}

bool sizing_shows_array(const Sizing *sizing, uint64_t element, uint64_t start, uint64_t length)
{
    if (sizing_counts_elements(sizing, element) ||
        (sizing->multiplies && has_constant(&sizing->operands, element)))
        return true;
    return sizing_indexes(sizing, element, start) ||
           (length / element >= LEAST_CAPACITY && has_constant(&sizing->stored, length / element));
}

bool sizing_shows_payload(const Sizing *sizing, uint64_t element, uint64_t least)
{
    FOR_EACH_TERM (term, &sizing->operands)
        if (term->stride % element != 0 && (int64_t)term->fixed >= (int64_t)least)
            return !sizing_counts_elements(sizing, element);
    return false;
}

bool sizing_grows_by(const Sizing *sizing, uint64_t element)
{
    FOR_EACH_TERM (term, &sizing->operands)
        if (term->stride && term->stride % element == 0 && term->fixed != element)
            return true;
    return false;
}
