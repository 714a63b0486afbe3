/* For --access=yes: the bytes read and written in each block.
 *
 * An access belongs to the innermost block that holds its first byte, and counts as far as that
 * block goes. */
#ifndef VGPROF_TOOL_ACCESS_H
#define VGPROF_TOOL_ACCESS_H

#include "tool/heap/access_log.h"
#include "tool/heap/block_table.h"

/* 0 stands for none, which is what every block has while accesses are not counted. */
typedef UInt UseId;

/* Of one block, or the sums for several. */
typedef struct {
    ULong read;
    ULong written;
    SizeT untouched;
    ULong idle_blocks; /* which have bytes, and all are untouched */
} Usage;

extern Bool access_is_counted;

/* Starts counting, and with `is_by_data` what access_tally.h counts too. Call it before any code is
 * translated. */
void access_init(Bool is_by_data);

/* `is_carved` says that the bytes are taken from another block. */
UseId access_open(Addr address, HeapBlock block, Bool is_carved);

/* Opens a block that is not carved. A small one gets no id until one is asked for. */
void access_open_plain(Addr address, HeapBlock block);

/* That of the innermost block that begins at the address. */
UseId access_find(Addr address);

/* Says that the elements of the block that has just been opened there lie behind a prefix, whose
 * size is 0 or a power of two. `is_hidden` says that the block's size leaves the prefix out. */
void access_skip_prefix(Addr address, SizeT prefix, Bool is_hidden);

/* What that function was told of the block at the address, if it matters; otherwise 0. */
SizeT access_find_prefix(Addr address);

Usage access_usage(UseId use);

/* Gives the bytes back to `lender`, if there is one, as touched. */
Usage access_close(UseId use, UseId lender);

/* access_usage and access_close for the innermost block that begins at the address. The run must
 * count accesses. */
Usage access_usage_at(Addr address);
Usage access_close_at(Addr address);

/* Makes a block that has been opened again as used as it was. */
void access_restore(UseId use, const Usage *usage);

void access_read(Addr address, SizeT size);
void access_write(Addr address, SizeT size);

/* Counts what is in the log. It must be called before counting is switched on or off. */
void access_read_log(void);

/* Accesses through the stack pointer are passed over until a stack is known to be in a block. */
Bool access_counts_stacks(void);

#endif
