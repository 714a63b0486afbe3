/* Moves the collector's reservations away from the addresses that the program asks for. */
#ifndef VGPROF_TOOL_CONTROL_ADDRESSES_H
#define VGPROF_TOOL_CONTROL_ADDRESSES_H

#include <pub_tool_basics.h>

/* Call it before each system call of the program. It may move nodes. */
void addresses_make_way(UInt number, const UWord *arguments);

#endif
