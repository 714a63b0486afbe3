/* The shadow stacks: the calls in progress on each machine stack, which is a thread's, a
 * coroutine's or a signal handler's. One stack runs at a time. Functions that take no stack act on
 * that one. */
#ifndef VGPROF_TOOL_CALLS_STACK_H
#define VGPROF_TOOL_CALLS_STACK_H

#include "tool/arch/arch.h"
#include "tool/calls/frame.h"
#include "tool/calls/parking.h"
#include "tool/calls/tree.h"

/* ---- Stacks ---- */

/* Whether control may be back in a stack, at `sp`. */
typedef Bool StackTest(Stack *stack, Addr sp, const void *context);

/* What others keep with a stack. It begins as zeros. */
typedef struct {
    Parking parking;
    Addr interrupted_at; /* for a signal handler's stack: the stack pointer that the signal found */
    Bool is_native;      /* the one that its thread began on */
    void *trail;         /* the observer's */
} StackLabels;

/* A stack whose first frame is at `sp`, and whose context is still `root`. */
Stack *stack_new(Node *root, Addr sp);

/* Ends the watches of a stack that is not running, and frees it. One that may have been parked goes
 * by way of parked_free. */
void stack_free(Stack *stack);

/* Asks the processor to load one that has long been unused, and will soon be looked at. */
void stack_prefetch(const Stack *stack);

/* NULL while no thread has one loaded. */
Stack *stack_running(void);

/* Makes `stack`, which may be NULL, the running one. Returns the one that was. */
Stack *stack_switch(Stack *stack);

StackLabels *stack_labels(Stack *stack);

/* The stack pointer of its first frame. */
Addr stack_base(const Stack *stack);

/* The context that owns the memory at `sp`, or NULL if that is above the first frame. */
const Node *stack_context_at(const Stack *stack, Addr sp);

/* The memory of one call, from `lowest` up to the stack pointer at its entry. */
typedef struct {
    Addr entry_sp;
    Addr lowest; /* the stack pointer at `site`; both are 0 in the innermost call */
    UInt site;   /* of the call that it is in */
    UInt function;
} StackFrame;

/* The call that owns the memory just below `top`, which is at most the stack's base. */
StackFrame stack_frame_at(const Stack *stack, Addr top);

/* Notes the return addresses in the memory of a stack that is not running. */
void stack_take_fingerprint(Stack *stack);
UWord stack_fingerprint(const Stack *stack);

/* Whether that memory holds them now. */
Bool stack_is_intact(Stack *stack);

/* Must be called when memory that could be read may no longer be. */
void stack_forget_mappings(void);

/* Moves a stack that is not running under this root, and tells whether it was under another. */
Bool stack_graft(Stack *stack, Node *root);

void stack_visit_nodes(Stack *stack, NodeVisitor *visit);

/* ---- The running stack ---- */

/* For heap/depth.h: the lowest stack pointer of late. A switch of stacks takes it away. */
extern Addr stack_floor;
#define STACK_NO_FLOOR (~0UL)

/* Where the stack pointer was when it was set to somewhere else; 0 if it is still here. While it is
 * not 0, every call and jump takes the slow path. Translated code sets it. */
Addr stack_left_at(void);
void stack_clear_left_at(void);

/* Its memory reaches down to just above `end`. That is known only of a thread's first stack. */
void stack_set_known_end(Addr end);

Addr stack_top_sp(void);
FrameKind stack_top_kind(void);
Bool stack_is_in_stub(void);

/* The highest stack pointer of a frame that is below `sp`, or 0. */
Addr stack_frame_below(Addr sp);

/* Pushes a frame whose caller is the running context. */
void stack_push(Addr sp, FrameKind kind, UInt site);

/* Takes off the frame that translated code has just pushed. */
void stack_take_back_push(void);

/* Counts a call from the running context, and moves to the callee's. The callee ends with the top
 * frame. `site` may be NULL. */
void stack_enter(const Site *site, Addr target, UInt function);

/* The same for a frame that goes on from elsewhere, and so is no call. */
void stack_enter_uncounted(UInt function);

/* Counts a call that runs no code, and returns the callee's context. */
const Node *stack_enter_and_return(const Site *site, UInt function);

/* Ends the calls whose frames are below `sp`. `returning` is NULL unless a return got there. */
void stack_unwind(Addr sp, const Registers *returning);

/* For a stub's frame on top: the site that led to the stub, or NULL; and whether its caller is the
 * running context, which it is unless the lazy binder runs. */
const Site *stack_stub_site(void);
Bool stack_stub_caller_is_running(void);

/* The stub has found its callee: goes back to the stub's caller. The frame of a call becomes a
 * plain one, and that of a jump goes. Tells whether it was a call. */
Bool stack_resolve_stub(void);

/* ---- Where a call pushes nothing ----
 *
 * There the stack pointer at a callee's entry is also the caller's, before and after the call. So a
 * frame at `sp` may or may not have ended when control arrives with `sp`. A caller that keeps its
 * return address in a register even has its own frame at `sp`. */

typedef Bool ContextTest(const Node *context, const void *argument);

/* The depth of the outermost call made at `sp` whose caller passes the test, or 0. */
UInt stack_find_call(const Stack *stack, Addr sp, ContextTest *test, const void *argument);

/* As stack_unwind, and also ends the call at that depth. */
void stack_end_call(UInt depth, Addr sp, const Registers *returning);

/* Ends the innermost call, for a return with the top frame's stack pointer. Says no if it is the
 * stack's first function that has returned. */
Bool stack_end_innermost_call(const Registers *returning);

/* ---- Following along ---- */

/* Is told of what C code does to the stacks. A depth is the index of a frame. */
typedef struct {
    void (*before_switch)(void);
    void (*entered)(UInt function, UInt depth, Bool is_call);
    /* What was entered at a greater depth has ended. */
    void (*unwound)(UInt depth);
    /* What was entered at the depth `from` will end with the frame at the greater depth `to`. */
    void (*postponed)(UInt from, UInt to);
    void (*before_free)(Stack *stack);
} StackObserver;

void stack_set_observer(const StackObserver *observer);

#endif
