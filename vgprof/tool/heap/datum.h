/* What an access is charged to. */
#ifndef VGPROF_TOOL_HEAP_DATUM_H
#define VGPROF_TOOL_HEAP_DATUM_H

#include <pub_tool_basics.h>

#include "record/access.h"

/* A block, a variable or a stack. */
typedef struct {
    Addr start; /* of its first element */
    SizeT size; /* of all its elements together; 0 if offsets do not matter */
    UInt owner; /* as in RecordAccess */
    UChar kind; /* RecordDataKind */
    UChar size_class;
} Datum;

#endif
