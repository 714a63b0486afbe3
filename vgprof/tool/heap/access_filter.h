/* Which accesses are no use of any block, as far as that is known when code is translated. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_FILTER_H
#define VGPROF_TOOL_HEAP_ACCESS_FILTER_H

#include "tool/code/code.h"

/* Accesses by code whose symbol or object's path matches are no use of a block, as a collector's
 * scans are not. The pattern has * and ?, and must outlive the run. */
void access_exempt(const HChar *pattern);
Bool access_is_exempt(const Place *place);

/* Whether the code there touches no block, because it keeps the books of glibc's malloc. That is so
 * only until a stack is found in a block, and then all translations are discarded. */
Bool access_avoids_blocks(const Place *place);

/* Whether a translation may leave out the accesses that begin at a fixed address. If a block is
 * ever opened in that page, all translations are discarded. */
Bool access_may_pass_over(Addr address);

#endif
