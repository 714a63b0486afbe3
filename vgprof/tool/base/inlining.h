/* For the few paths that run at every allocation and free, where the calls between small functions
 * would cost as much as their work. */
#ifndef VGPROF_TOOL_BASE_INLINING_H
#define VGPROF_TOOL_BASE_INLINING_H

/* All that the function calls is inlined into it; with link-time optimisation, from other files
 * too. */
#define FLATTENED __attribute__((flatten))

/* The exception: a function that such a path seldom reaches. */
#define OUT_OF_LINE __attribute__((noinline))

#endif
