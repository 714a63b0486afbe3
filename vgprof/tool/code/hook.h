/* The functions that the collector watches, found by their mangled names. */
#ifndef VGPROF_TOOL_HOOK_H
#define VGPROF_TOOL_HOOK_H

#include <pub_tool_basics.h>

#include "record/record.h"
#include "tool/arch/arch.h"

/* From this bit up, `shows` and `needs` may hold flags that only the collector knows. */
enum { HOOK_PRIVATE_FLAG = 1 << 16 };

/* Unlike 0, which is the parent of a root, this is the caller of no context. */
#define HOOK_NO_CALLER (~0UL)

/* A call whose hook would do no more than note that it was made. */
typedef struct {
    UWord caller;   /* the NodeRef of the context that makes it, or HOOK_NO_CALLER */
    UWord argument; /* its first */
    UWord *was_made;
} ExpectedCall;

typedef struct Hook {
    const HChar *symbol;
    /* Runs before the function's first instruction. NULL if the name only shows something. */
    void (*on_entry)(const struct Hook *hook, const Registers *registers);
    /* If this is set, `on_entry` does not run when the first argument equals the word there. */
    const UWord *ignored_argument;
    /* If this is set, `on_entry` does not run for that call, and `*was_made` becomes 1. */
    const ExpectedCall *expected;
    /* What it shows of the process that some object defines this: RecordProcessFlag. */
    UInt shows;
    /* It applies only in an object whose other definitions show this: RecordProcessFlag. */
    UInt needs;
    /* Which argument holds what, from 1; 0 if none does. */
    UChar pointer;
    UChar size;
    UChar count; /* multiplies the size */
    UChar pool;
    UChar slot;       /* points to where a block is stored */
    Bool is_ordinary; /* no allocator, so its instructions are not counted as one's */
    Bool is_local;    /* it goes before a hook of the same name, but only for a local symbol */
} Hook;

/* Adds a table of hooks, which must outlive the run. Call it before any object is read. */
void hook_register(const Hook *hooks, UInt count);

/* The hook for a symbol that an object defines, or NULL. */
const Hook *hook_for_definition(const HChar *symbol, Bool is_local);

/* Makes a section of this name, in any object, show something about the process. */
void hook_register_section(const HChar *name, UInt shows);
void hook_note_section(const HChar *name);

/* Notes something about the process. */
void hook_show(UInt flags);

/* All that has been shown so far. */
UInt hook_shown_flags(void);

#endif
