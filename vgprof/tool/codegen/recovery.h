/* Makes the program's registers exact after a fault in generated code.
 *
 * At an instruction that may fault, every word is in its pinned register or in its home, except
 * for those that were written *late*: to a table beside the block. That has a constant for a word
 * in memory, and for a pinned word what its register lacks. The program counter is always late. */
#ifndef VGPROF_TOOL_CODEGEN_RECOVERY_H
#define VGPROF_TOOL_CODEGEN_RECOVERY_H

#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

#include "tool/codegen/linker.h"

/* `base` is the address of the block's first instruction. */
void recovery_begin_block(Block *block, Addr base);
void recovery_end_block(void);

/* Tells whether the table can hold that number. If so, it counts from the cursor on. */
Bool recovery_write_late(Int word, Long value);

/* The word's register, or else its home, is right from the cursor on. */
void recovery_note_store(Int word);

/* Emits stores for what has been written late, before code that has no table. They change no
 * register. */
void recovery_emit_late_writes(void);

/* For the core, before it decides whether a fault only asks for more stack. If it does, the host's
 * instruction runs again, and nothing else has changed. */
void recovery_show_stack_pointer(const struct vki_ucontext *context);

/* Before a fault is delivered. Both do nothing for one outside the hot part of a block. */
void recovery_restore(const struct vki_ucontext *context);

#endif
