/* What an access is charged to. See access_tally.h for the period. */
#ifndef VGPROF_TOOL_HEAP_DATUM_H
#define VGPROF_TOOL_HEAP_DATUM_H

#include <pub_tool_basics.h>

#include "record/access.h"

/* A block, a variable or a stack. */
typedef struct {
    Addr start;
    UInt owner;    /* as in RecordAccess */
    UShort period; /* 0 if offsets do not matter */
    UChar kind;    /* RecordDataKind */
    UChar size_class;
} Datum;

/* `size` is that of all its elements together. */
UShort datum_period(SizeT size);

#endif
