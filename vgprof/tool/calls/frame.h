/* The frames of the running stack, as translated code pushes and pops them. In C, only stack.c
 * reads or changes them. */
#ifndef VGPROF_TOOL_CALLS_FRAME_H
#define VGPROF_TOOL_CALLS_FRAME_H

#include "tool/calls/node.h"

/* Set in the high bits of a frame's `sp`, so that only a plain frame matches a return. */
typedef enum {
    FRAME_PLAIN,
    FRAME_BOTTOM,
    FRAME_STUB_CALL, /* a call to a stub, whose callee is not known yet */
    FRAME_STUB_JUMP, /* the same for a jump; it goes once the callee is known */
    FRAME_WATCH,     /* no call: it waits for the end of the one below */
    FRAME_CANCELLED, /* the same, but nothing waits: it only restores its caller */
    FRAME_SPENT,     /* the same, and the frame above it does even that */
} FrameKind;

enum { FRAME_KIND_SHIFT = 60 };

/* A stack pointer that is loaded with less than this below its old value is taken for alloca's. */
enum { SMALLEST_STACK = 2048 };

typedef struct {
    Addr sp; /* at the callee's entry; see stack.h for frames that share one */
    /* Translated code writes these two as one word, the same as the first of the edge it takes. */
    NodeRef caller;
    UInt site;
} Frame;

/* There is always room for one frame above `top`, so a call can push its frame before it looks. */
typedef struct {
    Frame *top;
    Frame *limit; /* a call or jump must take the slow path unless `top` is below this */
    Frame *bottom;
    Frame *last; /* that there is room for; it is the limit unless `left_at` is set */
    /* Where the stack pointer was when it was set to somewhere else; 0 if it is still here. */
    Addr left_at;
    /* The stack's memory is known to reach down to just above this address. */
    Addr known_end;
} Frames;

extern Frames running_frames;

#endif
