/* Which function an address belongs to. Functions are numbered from 1 as they first run. */
#ifndef VGPROF_TOOL_CODE_H
#define VGPROF_TOOL_CODE_H

#include "tool/code/object.h"

/* What is at one address. */
typedef struct {
    Addr address;
    Addr start; /* the part or gap around it, at run time; empty in unnamed generated code */
    Addr end;
    Addr bias;
    Object *object; /* NULL in generated code */
    Part *part;     /* NULL there unless a perf map names it, and in a gap between parts */
} Place;

Place code_locate(Addr address);

/* Must be called when a range is mapped or unmapped. Tells whether a file's code was there. */
Bool code_forget(Addr start, SizeT size);

static inline Bool place_is_stub(const Place *place)
{
    return place->part && place->part->kind == PART_STUB;
}

static inline Bool place_is_gap(const Place *place)
{
    return place->object && !place->part;
}

/* Whether a thunk begins there, which may be in the middle of a function. */
Bool place_is_thunk(const Place *place);

/* Whether a function begins there. */
Bool place_is_entry(const Place *place);

/* The function that the code there belongs to, or 0 if that is not known: in a stub, a gap, or a
 * part that has not run yet and may be a cold one. */
UInt code_known_function(const Place *place);

/* The function that control enters on arriving there. A gap gets one for each such address. */
UInt code_function(const Place *place);

typedef enum {
    JUMP_PLAIN,        /* as most tail calls are */
    JUMP_BRANCH,       /* conditional, or into the middle of a part */
    JUMP_WITHIN_FRAME, /* with the function's frame still on the stack */
} JumpForm;

/* Makes the part at `target` a piece of the function that jumps there from `source`, if it is a
 * cold part. Without symbols that takes more than a plain jump. Tells whether it did. */
Bool code_adopt_cold_part(const Place *source, const Place *target, JumpForm form);

/* Whether control may come back to `function` at this place, as after a longjmp or a throw. A
 * region stands for its host. */
Bool code_may_continue(const Place *place, UInt function);

/* Notes that it has, which shows whose cold part the place is in. */
void code_continue(const Place *place, UInt function);

/* Whether any generated code has run in the range, or on both sides of it. */
Bool code_may_have_been_generated(Addr start, SizeT size);

/* Whether it is a watched entry point that allocates, frees or collects. */
Bool code_is_allocator(UInt function);

/* A function that has no code. The name must outlive the run. */
UInt code_add_function(RecordFunctionKind kind, const HChar *name);

/* See region.h. The host may be 0. */
UInt code_add_region(const HChar *name, UInt host);
Bool code_is_region(UInt function);

/* The function whose code runs in a context of this one: itself, unless it is a region. */
UInt code_host(UInt function);

Bool code_has_dwarf(UInt function);
RecordFunction code_describe(UInt function);

/* Mangled; NULL if it has none. */
const HChar *code_symbol(UInt function);

void code_init(void);

#endif
