/* The name by which the core knows the tool. */
#ifndef VGPROF_TOOL_CORE_TOOL_NAME_H
#define VGPROF_TOOL_CORE_TOOL_NAME_H

#include <pub_tool_basics.h>

/* Makes options of the form --NAME:option apply to this tool. Call it before they are read. */
void core_set_tool_name(const HChar *name);

#endif
