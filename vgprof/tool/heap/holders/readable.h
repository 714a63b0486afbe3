/* Goes through the program's memory without a fault, and without paying for pages never used. */
#ifndef VGPROF_TOOL_HOLDERS_READABLE_H
#define VGPROF_TOOL_HOLDERS_READABLE_H

#include <pub_tool_basics.h>

typedef void WordsVisitor(UWord *first, const UWord *end, void *context);

/* Visits, in order, the whole words of [start, end) that can be read and may be other than zero. */
void readable_visit(Addr start, Addr end, WordsVisitor *visit, void *context);

/* Must be called when memory is unmapped or its protection changes. */
void readable_forget(void);

#endif
