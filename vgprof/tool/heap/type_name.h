/* What the collector knows of blocks' types, for the symbolizer to make names of. */
#ifndef VGPROF_TOOL_TYPE_NAME_H
#define VGPROF_TOOL_TYPE_NAME_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* The id, from 1, which equal records with equal texts share. `text` is copied. */
UInt type_name_intern(RecordTypeName record, const HChar *text);

const HChar *type_name_text(UInt id);

void type_name_record_all(void);

#endif
