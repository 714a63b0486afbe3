/* Keeps a limit on the address space (RLIMIT_AS) that the program sets for itself from the kernel,
 * which would count the collector's memory too and refuse it more. The limit is applied here
 * instead, to the program's own mappings. A limit from before Valgrind started stays in force. */
#ifndef VGPROF_TOOL_CORE_ADDRESS_LIMIT_H
#define VGPROF_TOOL_CORE_ADDRESS_LIMIT_H

#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

/* Takes what core_address_limit gave before the exec of this program, or else -1 for both. */
void core_start_address_limit(Long soft, Long hard);

/* As the program sees it. */
struct vki_rlimit core_address_limit(void);

/* Has the next exec tell the kernel, for a program that runs natively. */
void core_impose_address_limit(void);

#endif
