/* From an address to the entries that describe the code there: its unit, its function and the
 * inlined calls around it. Each level is indexed when an address first leads into it. */
#ifndef VGPROF_SYMBOLS_CODE_H
#define VGPROF_SYMBOLS_CODE_H

#include "symbols/die.h"

typedef struct Code Code;

/* An out-of-line function, or a call inlined in `outer`. */
typedef struct Scope {
    Die *die;
    struct Scope *outer;
    void *note; /* for the owner of the Code */

    RangeMap inner; /* private, as is the next */
    bool is_indexed;
} Scope;

/* Whether `inner` is `outer` or is inlined in it. False if either is NULL. */
bool scope_encloses(const Scope *outer, const Scope *inner);

/* The out-of-line function that holds `scope`; NULL for NULL. */
const Scope *scope_outermost(const Scope *scope);

typedef struct {
    Die *unit;    /* NULL if no unit has the address */
    Scope *scope; /* the innermost; NULL if no function has it */
    uint64_t end; /* both hold from the address up to here */
} CodeLocation;

/* `image` has the instructions and `debug_image` the DWARF. They may be one, and are not owned. */
Code *code_new(Image *image, Image *debug_image);
void code_free(Code *code);

DebugInfo *code_debug_info(const Code *code);
Image *code_image(const Code *code);

CodeLocation code_locate(Code *code, uint64_t address);

/* The out-of-line function that holds `address`, or NULL. */
Die *code_function_at(Code *code, uint64_t address);

/* The symbol, in either image, of the function or variable that starts at `address`. Or NULL. */
const char *code_symbol_at(Code *code, uint64_t address);

/* Whether the compiler or the linker has merged different functions into the one that starts at
 * `address`. The DWARF describes only one of them. */
bool code_is_folded(Code *code, uint64_t address);

/* The address of an out-of-line copy of the function of `die` in the unit of `die`, or 0. */
uint64_t code_find_copy(Code *code, Die *die);

#endif
