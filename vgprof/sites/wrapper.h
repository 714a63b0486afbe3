/* Whether a function, at one of its calls, only allocates or frees for its caller.
 *
 * A stack is judged from the allocator outward. Each frame that passes gives the Convention by
 * which the next one called it. docs/heap.md has the rules. */
#ifndef VGPROF_SITES_WRAPPER_H
#define VGPROF_SITES_WRAPPER_H

#include "sites/dataflow.h"

typedef struct {
    Code *code;
    const char *symbol; /* "" if it has none */
    uint64_t entry;
    bool is_library;
    uint64_t site; /* of the call; 0 if it is unknown, and then the callee tells */
    ImagePointer callee;
    Convention convention; /* of the callee */
    bool frees;
    bool is_request; /* the call stands for a pool's request, and has no arguments to follow */
} WrapperCall;

/* That of an allocator's entry point. */
Convention wrapper_convention_of(const char *allocator, bool frees);

/* Whether the function that has the real frame is a wrapper. If so it sets `convention`, and if not
 * it clears it. */
bool wrapper_judge_frame(const WrapperCall *call, Convention *convention);

/* The same question for one of the inlined calls around the site. */
bool wrapper_judge_inlined(const WrapperCall *call, const Scope *scope);

#endif
