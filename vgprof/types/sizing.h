/* What the code shows of how a block's size came about. It tells an array from a header with a
 * payload, where the sizes alone fit both. */
#ifndef VGPROF_TYPES_SIZING_H
#define VGPROF_TYPES_SIZING_H

#include "types/held.h"

enum { SIZING_LIMIT = 12 };

/* `fixed` plus an unknown multiple of `stride`, which is 0 for a constant. */
typedef struct {
    uint64_t fixed;
    uint64_t stride;
} Term;

/* Different values, up to a limit. */
typedef struct {
    Term terms[SIZING_LIMIT];
    unsigned count;
} Terms;

void terms_add(Terms *terms, Held value);
void terms_add_all(Terms *terms, const Terms *more);

/* It starts as {0}. */
typedef struct {
    Terms operands;  /* the arguments that may be the size, or a factor of it */
    bool multiplies; /* the size is a product of such arguments */
    bool resizes;
    Terms stored;  /* constants that the function stores, among which may be a capacity */
    Terms indexed; /* the offsets in the block that it computes */
} Sizing;

/* Adds the operands of a call to `allocator` that had these arguments. */
void sizing_add_request(Sizing *sizing, const char *allocator, const Held *arguments);

/* The same for a call to the function `wrapper`, which may be NULL. */
void sizing_add_wrapped_request(Sizing *sizing, Die *wrapper, const Held *arguments);

/* Takes a wrapper's header off the operands so far. */
void sizing_subtract(Sizing *sizing, uint64_t header);

/* Whether all the operands are constants. */
bool sizing_is_fixed(const Sizing *sizing);

/* Whether the size was asked for as an unknown number of elements of this size. */
bool sizing_counts_elements(const Sizing *sizing, uint64_t element);

/* Whether it was asked for as `fixed` bytes and an unknown number of such elements. */
bool sizing_is_sum(const Sizing *sizing, uint64_t fixed, uint64_t element);

/* Whether the code indexes an array of such elements that begins at `start`. */
bool sizing_indexes(const Sizing *sizing, uint64_t element, uint64_t start);

/* Whether anything shows that the `length` bytes from `start` on are an array of such elements.
 * `length` is 0 if it varies. */
bool sizing_shows_array(const Sizing *sizing, uint64_t element, uint64_t start, uint64_t length);

/* Whether the size was asked for as at least `least` bytes, and an unknown number that need not be
 * a multiple of `element`. */
bool sizing_shows_payload(const Sizing *sizing, uint64_t element, uint64_t least);

/* Whether the size grows by whole elements, and so one of them is no header. */
bool sizing_grows_by(const Sizing *sizing, uint64_t element);

#endif
