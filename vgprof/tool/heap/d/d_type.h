/* Reads D's TypeInfo objects in the program's memory. */
#ifndef VGPROF_TOOL_D_TYPE_H
#define VGPROF_TOOL_D_TYPE_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* The type name of blocks that stand to the type at `info` as `source` says. Any address will do:
 * the text is empty if there is no TypeInfo. */
UInt d_type_name(Addr info, RecordTypeSource source);

/* False for a TypeInfo that was built at run time. */
Bool d_type_is_compiled(Addr info);

/* Must be called when an object is unmapped. */
void d_type_forget(void);

#endif
