/* For --access=yes: the bytes read and written in each block. access_paths.S reads this header too.
 *
 * An access belongs to the innermost block that holds its first byte, and counts as far as that
 * block goes. */
#ifndef VGPROF_TOOL_ACCESS_H
#define VGPROF_TOOL_ACCESS_H

/* The counters of one block. */
#define USE_END 0
#define USE_READ 8
#define USE_WRITTEN 16
#define USE_SIZE_BITS 5

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>

/* 0 stands for none, which is what every block has while accesses are not counted. */
typedef UInt UseId;

typedef struct {
    ULong read;
    ULong written;
    SizeT untouched;
    Bool is_idle; /* it has bytes, and all are untouched */
} Usage;

extern Bool access_is_counted;

/* Starts counting. Call it before any code is translated. */
void access_init(void);

/* `is_carved` says that the bytes are taken from another block. */
UseId access_open(Addr address, SizeT size, Bool is_carved);

/* That of the innermost block that begins at the address. */
UseId access_find(Addr address);

Usage access_usage(UseId use);

/* Gives the bytes back to `lender`, if there is one, as touched. */
Usage access_close(UseId use, UseId lender);

/* Makes a block that has been opened again as used as it was. */
void access_restore(UseId use, const Usage *usage);

void access_read(Addr address, SizeT size);
void access_write(Addr address, SizeT size);

/* Accesses through the stack pointer are passed over until a stack is known to be in a block. */
void access_note_stack(Addr sp);

/* Zeroes the counts. Touched bytes stay so. */
void access_zero(void);

#endif
#endif
