/* The brackets in a demangled name of C++, D or Rust: (), [], {} and <>.
 *
 * Not every such character is a bracket. Those of `operator<`, of `->` and of a literal are not,
 * and neither is a `<` or `>` within other brackets than angles, where it may be a comparison. A
 * name may be malformed or cut short; then a search ends at the end of the text. */
#ifndef VGPROF_NAMES_BRACKETS_H
#define VGPROF_NAMES_BRACKETS_H

#include <stddef.h>

/* The length of the text at `at` in which brackets mean nothing, or 0 if none begins there. The
 * name begins at `start`. */
size_t brackets_measure_opaque(const char *start, const char *at);

/* The bracket that closes the one at `open`. */
const char *brackets_find_closing(const char *open);

/* What follows that bracket. */
const char *brackets_skip(const char *open);

/* The first of the characters `wanted` that is outside all brackets. It may be a bracket itself. */
const char *brackets_find_outside(const char *text, const char *wanted);

#endif
