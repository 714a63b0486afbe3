/* The functions that the collector watches, found by their mangled names. */
#ifndef VGPROF_TOOL_HOOK_H
#define VGPROF_TOOL_HOOK_H

#include <pub_tool_basics.h>

#include "record/record.h"
#include "tool/amd64.h"

typedef struct Hook {
    const HChar *symbol;
    /* Runs before the function's first instruction. */
    void (*on_entry)(const struct Hook *hook, const Registers *registers);
    /* What it shows of the process that some object defines this: RecordProcessFlag. */
    UInt shows;
    /* Which argument holds what, from 1; 0 if none does. */
    UChar block;
    UChar size;
    UChar count; /* multiplies the size */
    /* It applies only in an object whose other definitions show this: RecordProcessFlag. */
    UInt needs;
    Bool is_ordinary; /* no allocator, so its instructions are not counted as one's */
} Hook;

/* Adds a table of hooks, which must outlive the run. Call it before any object is read. */
void hook_register(const Hook *hooks, UInt count);

/* The hook for a symbol that an object defines, or NULL. */
const Hook *hook_for_definition(const HChar *symbol);

/* Notes something about the process that no definition shows. */
void hook_show(RecordProcessFlag flag);

/* All that has been shown so far. */
UInt hook_shown_flags(void);

#endif
