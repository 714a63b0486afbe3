/* Puts hand-written host code into translations.
 *
 * Written as IR, a call's bookkeeping would go through VEX's optimiser and register allocator for
 * each site anew, and could hold no loop. So the IR has only a marker, one store that VEX leaves
 * alone, and a template from templates.S takes the place of the instruction made from it. */
#ifndef VGPROF_TOOL_FAST_PATH_H
#define VGPROF_TOOL_FAST_PATH_H

/* A hole is four bytes of a template that read HOLE_MARK plus the hole's number. */
#define HOLE_MARK 0x7A5A5A00
#define HOLE_INSTRUCTIONS 0
#define HOLE_COUNTER 1 /* as an offset from `cpu` */
#define HOLE_STRETCH 2
#define HOLE_SITE 3
#define HOLE_SLOT 4
#define HOLE_BODY_LOW 5 /* the addresses that a jump reaches without leaving its function */
#define HOLE_BODY_HIGH 6
#define HOLE_BODY_SIZE 7
#define HOLE_RARELY 8 /* of a branch to the cold part; filled when that is placed */
#define HOLE_ROUTINE 9
#define HOLE_COUNT 10

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

#include "tool/instrument/host_code.h"

typedef enum {
    FAST_POSITION, /* no code */
    FAST_COUNT_CLOCK,
    FAST_COUNT_STRETCH,
    FAST_NAME_STRETCH,
    FAST_ACCESS,
    FAST_STACK_ACCESS,
    /* The transfers, which must stand last in a block. Those that are not direct find their target
     * in the program counter. */
    FAST_DIRECT_CALL,
    FAST_PLT_CALL,
    FAST_INDIRECT_CALL,
    FAST_DIRECT_JUMP,
    FAST_PLT_JUMP,
    FAST_INDIRECT_JUMP,
    FAST_SLOW_CALL,
    FAST_SLOW_JUMP,
    FAST_SLOW_RETURN,
    FAST_RETURN,   /* goes on to its target by itself */
    FAST_DISPATCH, /* after a transfer that is not direct: goes on to its target */
    FAST_PATH_COUNT,
} FastPath;

typedef struct {
    FastPath path;
    UInt holes[HOLE_COUNT];
    GuestPosition position; /* if its address is not 0: where a fault after this is */
} Patch;

void fast_path_init(void);

/* Makes later translations heed cpu.mask and the trace. Tells whether earlier ones did not. */
Bool fast_path_use_scripted(void);

/* Must be called once for each block, before the first fast_path_add. */
void fast_path_begin_block(void);
void fast_path_add(IRSB *block, Patch patch);

/* If VEX has assembled a marker, adds its template to the host code instead, and says True. */
Bool fast_path_expand(const UChar *code, Int size);

#endif
#endif
