/* The program's memory, at addresses that nothing vouches for. */
#ifndef VGPROF_TOOL_CLIENT_H
#define VGPROF_TOOL_CLIENT_H

#include <pub_tool_aspacemgr.h>
#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

static inline Bool client_can_read(Addr start, SizeT size)
{
    return start + size >= start && VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ);
}

#endif
