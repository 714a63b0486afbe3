/* The generated code, and the jumps between its blocks.
 *
 * The core still owns every translation: it keeps a stub that enters ours, and says when that is
 * discarded. Then each jump to the block is undone, so no block depends on another's bytes.
 * Memory is reused only all at once, between runs of generated code. A discarded block that is
 * running, or that a pending return leads back into, can therefore finish. New blocks are added
 * while generated code waits: that overwrites only a block's last jump, and no return leads into
 * that.
 *
 * A block has a *hot* part, and a *cold* one elsewhere for what seldom runs. If the hot part before
 * it ends by jumping to it, that jump is left out. To make this the rule, hot parts go into several
 * *lanes*: a callee takes the next lane, and what follows the call goes on in the caller's. */
#ifndef VGPROF_TOOL_CODEGEN_LINKER_H
#define VGPROF_TOOL_CODEGEN_LINKER_H

#include "tool/codegen/routines.h"

/* From `offset` in the hot part on, a word is `value`, or with no `is_set` what its home says.
 * A pinned word is its register plus `value`. */
typedef struct {
    UShort offset;
    UShort word : 15;
    UShort is_set : 1;
    Int value; /* for the program counter, less the block's `base` */
} LateWrite;

typedef struct Block {
    Addr address;
    Addr base;
    const UChar *code;
    struct Exit *entrances; /* that lead here now */
    const struct Block *previous_in_chunk;
    const LateWrite *late_writes;
    UInt late_write_count;
} Block;

/* The most that one part of a block may take. */
enum { LINKER_PART_LIMIT = 60 << 10 };

/* `translate` may add the block for an address that generated code has reached. */
void linker_init(RoutineTargets targets, void (*translate)(Addr address));

/* Whether so much is taken by discarded blocks that it is time to discard the rest, and clear. */
Bool linker_is_wasteful(void);
void linker_clear(void);

/* Puts the cursor at the hot part of a new block, whose parts take at most `size` bytes each. */
Block *linker_begin_block(Addr address, SizeT size);
void linker_swap_cursors(void);
void linker_end_block(Bool ends_with_call);

/* Room in the cold part, while the cursor is in the hot one. */
void *linker_allocate(SizeT size);

/* Each emits a branch to an address of the program. */
void linker_emit_jump(Addr target);
void linker_emit_branch(Condition condition, Addr target);
void linker_emit_call(Addr target);

/* For an address that VEX's back end has translated. */
void linker_add_foreign_block(Addr address);

Bool linker_has_block(Addr address);
void linker_discard(Addr address);

/* The block whose hot part holds a host address, or NULL. */
const Block *linker_block_around(Addr host_address);

#endif
