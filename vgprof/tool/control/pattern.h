/* The options that name functions, such as --toggle-collect, and which functions they name. */
#ifndef VGPROF_TOOL_PATTERN_H
#define VGPROF_TOOL_PATTERN_H

#include <pub_tool_basics.h>

typedef enum {
    PATTERN_TOGGLE_COLLECT = 1 << 0,
    PATTERN_DUMP_BEFORE = 1 << 1,
    PATTERN_DUMP_AFTER = 1 << 2,
    PATTERN_ZERO_BEFORE = 1 << 3,
    PATTERN_TRACE_REGION = 1 << 4,
} PatternUse;

/* Tells whether the argument is one of these options. It must outlive the run. */
Bool pattern_read_option(const HChar *argument);

/* Whether any pattern has one of these uses. */
Bool pattern_exists(UInt uses);

typedef struct {
    UInt uses; /* of the patterns that match */
    /* Demangled, if any matches. A function's clones have the same pointer here. */
    const HChar *name;
    /* The same pointer for functions that the same --toggle-collect options match, so that only the
     * outermost of them toggles. By callgrind's rule, each function has its own. */
    const HChar *toggles;
} PatternMatch;

/* By the rule of record/function_pattern.h. */
PatternMatch pattern_match(UInt function);

/* Of those that have matched in no process of the run so far. */
void pattern_warn_of_unmatched(void);

#endif
