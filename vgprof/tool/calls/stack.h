/* The calls in progress on one machine stack: a thread's, a coroutine's or a signal handler's.
 * One stack runs at a time, and `cpu` holds its top. */
#ifndef VGPROF_TOOL_STACK_H
#define VGPROF_TOOL_STACK_H

#include "tool/arch/amd64.h"
#include "tool/base/vector.h"
#include "tool/calls/tree.h"

/* Set in the high bits of a frame's `sp`, so that no return matches it on the fast path. */
typedef enum {
    FRAME_PLAIN,
    FRAME_BOTTOM,
    FRAME_STUB_CALL, /* a call to a stub, whose callee is not known yet */
    FRAME_STUB_JUMP, /* the same for a jump; it goes once the callee is known */
    FRAME_WATCH,     /* no call: it waits for the end of the one below. `site` is a WatchKind */
    FRAME_MARK,      /* the same, for mark.h */
} FrameTag;

enum { FRAME_TAG_SHIFT = 60 };

typedef struct Frame {
    Addr sp; /* at the callee's entry */
    NodeRef caller;
    UInt site;
} Frame;

static inline Addr frame_sp(const Frame *frame)
{
    return frame->sp & ((1UL << FRAME_TAG_SHIFT) - 1);
}

static inline FrameTag frame_tag(const Frame *frame)
{
    return frame->sp >> FRAME_TAG_SHIFT;
}

/* A stack has at most one watched call of each kind: the outermost. */
typedef enum {
    WATCH_MALLOC,
    WATCH_INNER_MALLOC,
    WATCH_D_GC,
    WATCH_D_CLUE,
    WATCH_D_POOL,
    WATCH_KIND_COUNT
} WatchKind;

typedef struct Watch {
    /* Runs when the call ends. `registers` is NULL if it did not return, as when it threw. */
    void (*on_exit)(const struct Watch *watch, const Registers *registers);
    NodeRef node;   /* the watched function's */
    UWord notes[6]; /* for the watcher */
} Watch;

typedef struct Stack {
    Frame *frames;
    UInt capacity;
    NodeRef root;
    /* These two are out of date while the stack runs. */
    UInt top;
    NodeRef node;
    /* Where the stack pointer was when it was set to somewhere else; 0 if it is still here. */
    Addr left_at;
    /* For a signal handler's stack: the stack pointer that the signal found. */
    Addr interrupted_at;
    UWord fingerprint; /* see stack_take_fingerprint */
    Bool is_native;    /* the one that its thread began on */
    Watch watches[WATCH_KIND_COUNT];
    Vector marks;        /* see mark.h */
    struct Trail *trail; /* see trace.h */
} Stack;

typedef Bool StackTest(Stack *stack, Addr sp, const void *context);

/* NULL while no thread has one loaded. */
extern Stack *running_stack;

/* A stack whose first frame is at `sp`, and whose context is still `root`. */
Stack *stack_new(Node *root, Addr sp);

/* Ends the watches of a stack that is not running, and frees it. */
void stack_free(Stack *stack);

/* `prepare` must free the marks and the trail. */
void stack_call_before_freeing(void (*prepare)(Stack *stack));

/* Makes `stack`, which may be NULL, the running one. Returns the one that was. */
Stack *stack_switch(Stack *stack);

/* Sets the running stack's `left_at`, and keeps the fast path away while it is not 0. */
void stack_set_left(Addr sp);

/* Pushes a frame whose caller is the running context. */
void stack_push(Addr sp, FrameTag tag, UInt site);

/* Ends the calls whose frames are below `sp`. `registers` is NULL unless a return got there. */
void stack_unwind(Addr sp, const Registers *registers);

/* The context that owns the memory at `sp`, or NULL if that is above the first frame. */
const Node *stack_context_at(Stack *stack, Addr sp);

/* Notes the return addresses in the memory of a stack that is not running. */
void stack_take_fingerprint(Stack *stack);

/* Whether that memory holds them now. */
Bool stack_is_intact(const Stack *stack);

/* Begins to watch the function that is being entered. NULL if one of that kind is watched. */
Watch *stack_watch(WatchKind kind, const Registers *registers,
                   void (*on_exit)(const Watch *, const Registers *));

/* An `on_exit` for a watch that only marks its call as being in progress. */
void stack_ignore_exit(const Watch *watch, const Registers *registers);

/* Moves a stack that is not running under another thread's root. */
void stack_graft(Stack *stack, Node *root);

void stack_visit_nodes(Stack *stack, NodeVisitor *visit);

#endif
