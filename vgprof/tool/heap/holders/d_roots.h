/* What a D program has registered with its collector. Memory of the C heap holds a GC block only if
 * it is so registered: the collector looks at no other. */
#ifndef VGPROF_TOOL_HOLDERS_D_ROOTS_H
#define VGPROF_TOOL_HOLDERS_D_ROOTS_H

#include <pub_tool_basics.h>

void d_roots_init(void);

/* Whether GC.addRange has been given the word at this address. */
Bool d_roots_cover(Addr location);

/* A pointer that was given to GC.addRoot comes as a range of no size. */
typedef void DRootVisitor(Addr start, SizeT size, void *context);
void d_roots_visit(DRootVisitor *visit, void *context);

#endif
