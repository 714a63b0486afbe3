/* Opens a raw record and checks it, so that no reader has to: every reference is in range and of
 * the kind that record.h promises, and the costs can be added. */
#ifndef VGPROF_SYMBOLIZER_RAW_OPEN_H
#define VGPROF_SYMBOLIZER_RAW_OPEN_H

#include "symbolizer/raw.h"

/* These return NULL, and the cause, unless the whole record is sound. */
RawRecord *raw_open(const char *path, GError **error);
/* `bytes` is aligned to RECORD_ALIGNMENT, and outlives the result. */
RawRecord *raw_parse(const char *bytes, size_t size, GError **error);

#endif
