/* The state that translated code updates as it runs. templates.S reads this header too, and has
 * the offsets of the structures that it touches from here.
 *
 * Valgrind runs one thread at a time, under its lock, which guards all of the collector's state. */
#ifndef VGPROF_TOOL_CPU_H
#define VGPROF_TOOL_CPU_H

#define CPU_CLOCK 0
#define CPU_NODE 8
#define CPU_TOP 16
#define CPU_LIMIT 24
#define CPU_MASK 32
#define CPU_STRETCH 40

#define NODE_KEY 16
#define NODE_TARGET 24
#define NODE_INSTRUCTIONS 32
#define NODE_CALLS 40
#define NODE_NEXT 48
#define NODE_CONTEXT 52

#define FRAME_SP 0
#define FRAME_KEY 8
#define FRAME_SIZE 16

#define GUEST_SP 48
#define GUEST_IP 184

/* The children that one site has through a pointer are spread over slots by their addresses. */
#define SPREAD_MULTIPLIER 0x61C88647
#define SPREAD_SHIFT 22
#define SPREAD_MASK 0x3CC

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>

typedef struct {
    ULong clock;         /* instructions run, by all threads */
    struct Node *node;   /* the running context */
    struct Frame *top;   /* of the running stack */
    struct Frame *limit; /* calls and jumps take the slow path unless `top` is below this */
    ULong mask;          /* all ones while counting is on, else 0 */
    UInt stretch;        /* the running one, where a fault would not be in its own host code */
} Cpu;

extern Cpu cpu;

#endif
#endif
