/* Lays out the host code of each translation, so that its usual path is short and straight.
 *
 * VEX leaves a block by storing the program counter and jumping, with a branch around each exit,
 * and stores the program counter again before each access to memory in case that faults. That
 * costs more than all of the counting. Here a translation becomes
 *
 *     hot    the block's work, and one branch for each exit: to the next translation, once chained
 *     cold   VEX's exits as they were, and the rare halves of templates
 *     table  for faults: which instruction of the program each piece of the hot part belongs to */
#ifndef VGPROF_TOOL_HOST_CODE_H
#define VGPROF_TOOL_HOST_CODE_H

/* The size of the test at a translation's start that lets other threads have their turn. */
#define HOST_CODE_ENTRY_SIZE 9

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>

#include <libvex.h>

#include "tool/arch/amd64.h"

/* An offset past the registers. A value that the IR puts there is computed, and not stored. */
enum { HOST_CODE_SINK = sizeof(Registers) };

/* Called around each translation of the block that the program reaches at `address`. */
void host_code_begin(const VexTranslateArgs *arguments, Addr address);
void host_code_end(void);

/* Whether the translation may jump to others without returning to the core. */
Bool host_code_may_chain(void);

/* Takes an instruction that VEX has assembled. */
void host_code_add_instruction(const UChar *code, Int size);

/* Adds code to the hot part as it is, and returns its offset there. */
Int host_code_add_hot(const UChar *code, Int size);

/* Adds code to the cold part, which ends by jumping to `resume`. The branches whose last four bytes
 * are at `branches` are pointed at it. Offsets count from the next byte of the hot part. */
void host_code_add_cold(const UChar *code, Int size, const UChar *branches, UInt branch_count,
                        Int resume);

/* A place in the program, and the stretch that is running there. */
typedef struct {
    Addr address;
    UInt stretch;
} GuestPosition;

/* A fault from here on in the hot part is at that position. */
void host_code_mark(GuestPosition position);

/* `host_address` must be in the hot part of a translation. */
GuestPosition host_code_position_at(Addr host_address);

/* `exit` is what VEX's chaining would patch. They say False, and do nothing, if `target` is out of
 * a branch's reach, or if the exit was not chained here. */
Bool host_code_chain(UChar *exit, const UChar *target);
Bool host_code_unchain(UChar *exit);

#endif
#endif
