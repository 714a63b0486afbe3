#include "tool/core/tool_name.h"

extern const HChar *VG_(clo_toolname);

void core_set_tool_name(const HChar *name)
{
    VG_(clo_toolname) = name;
}
