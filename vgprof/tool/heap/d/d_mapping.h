/* D's collector takes any word that points into its heap for a pointer. Valgrind would put that
 * heap at addresses that ordinary integers have, and garbage would stay that a native run frees. */
#ifndef VGPROF_TOOL_D_MAPPING_H
#define VGPROF_TOOL_D_MAPPING_H

#include <pub_tool_basics.h>

/* Where an mmap with these arguments is to go, if it may be for a pool of D's collector; or 0. */
Addr d_mapping_place(const UWord *arguments);

#endif
