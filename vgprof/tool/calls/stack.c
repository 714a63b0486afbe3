#include "tool/calls/stack.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>

#include "tool/base/inlining.h"
#include "tool/base/limit.h"
#include "tool/calls/stack_watches.h"

enum {
    FIRST_CAPACITY = 16,
    NEAR_TOP = 12,
    FINGERPRINT_FRAMES = 32,
    SAVED_REGISTER_WORDS = 24,
    DEPTH_LIMIT = 1 << 25,
    CACHE_LINE = 64,
};

struct Stack {
    StackLabels labels;
    /* While it runs, this and what translated code changes in `frames` are out of date. */
    NodeRef node;
    NodeRef root;
    Frames frames;
    UWord fingerprint;
    /* Memory that could be read when `mapping_changes` was this. */
    Addr readable_start;
    Addr readable_end;
    ULong mapping_changes;
    Frame first_frames[FIRST_CAPACITY];
    WatchList watches;
};

Frames running_frames;
Addr stack_floor;

static Stack *running;
static const StackObserver *observer;
static ULong mapping_changes;
static Stack *spare_stack; /* signal handlers and coroutines come and go in quick succession */

void stack_set_observer(const StackObserver *new_observer)
{
    observer = new_observer;
}

/* ---- Frames ---- */

static Addr tagged(Addr sp, FrameKind kind)
{
    return sp | (Addr)kind << FRAME_KIND_SHIFT;
}

static Addr sp_of(const Frame *frame)
{
    return frame->sp & ((1UL << FRAME_KIND_SHIFT) - 1);
}

static FrameKind kind_of(const Frame *frame)
{
    return frame->sp >> FRAME_KIND_SHIFT;
}

static UInt depth_of(const Frame *frame)
{
    return frame - running_frames.bottom;
}

/* ---- The frames of watches ---- */

WatchList *stack_watches(void)
{
    return &running->watches;
}

static void pop_spent_frames(void)
{
    while (kind_of(running_frames.top) == FRAME_SPENT)
        running_frames.top--;
}

UInt stack_push_watch_frame(Addr sp, Bool ends_late)
{
    if (ends_late)
        pop_spent_frames();
    stack_push(sp, FRAME_WATCH, NO_SITE);
    return depth_of(running_frames.top);
}

Bool stack_pop_lone_watch_frame(Addr sp)
{
    const Frame *const top = running_frames.top;
    const Addr entry_sp = sp - ARCH_CALL_PUSHES;
    if (UNLIKELY(top->sp != tagged(entry_sp, FRAME_WATCH) || top[-1].sp != entry_sp ||
                 stack_left_at()))
        return False;
    running_frames.top--;
    return True;
}

/* Makes the call that `function` has in progress return to the context before it. After a tail call
 * there is no way back, and `function` ends with the frame below. */
static void end_on_return(Frame *frame, UInt function)
{
    Frame *call = frame + 1;
    while (call <= running_frames.top && kind_of(call) == FRAME_SPENT)
        call++;
    if (call > running_frames.top || kind_of(call) != FRAME_PLAIN ||
        node_at(call->caller)->function != function) {
        frame->sp = tagged(sp_of(frame), FRAME_CANCELLED);
        return;
    }
    call->caller = frame->caller;
    frame->sp = tagged(sp_of(frame), FRAME_SPENT);
    if (observer)
        observer->postponed(depth_of(frame), depth_of(call));
}

void stack_cancel_watch_frame(UInt depth, UInt function)
{
    Frame *const frame = running_frames.bottom + depth;
    pop_spent_frames();
    if (frame != running_frames.top || tree_running()->function != function) {
        end_on_return(frame, function);
        return;
    }
    tree_move_to(node_at(running_frames.top--->caller));
    if (observer)
        observer->unwound(depth_of(running_frames.top));
}

/* ---- Stacks ---- */

Stack *stack_new(Node *root, Addr sp)
{
    Stack *const stack = spare_stack ? spare_stack : VG_(malloc)("vgprof.stack", sizeof *stack);
    spare_stack = NULL;
    Frame *const bottom = stack->first_frames;
    Frame *const last = bottom + FIRST_CAPACITY - 1;
    *stack = (Stack){
        .frames = {.top = bottom, .limit = last, .bottom = bottom, .last = last, .known_end = ~0UL},
        .node = node_ref(root),
        .root = node_ref(root)};
    *bottom = (Frame){tagged(sp, FRAME_BOTTOM), node_ref(root), NO_SITE};
    return stack;
}

OUT_OF_LINE void stack_free(Stack *stack)
{
    watch_list_drop(&stack->watches);
    if (observer)
        observer->before_free(stack);
    if (stack->frames.bottom != stack->first_frames)
        VG_(free)(stack->frames.bottom);
    if (spare_stack)
        VG_(free)(spare_stack);
    spare_stack = stack;
}

void stack_prefetch(const Stack *stack)
{
    for (SizeT offset = 0; offset < sizeof *stack; offset += CACHE_LINE)
        __builtin_prefetch((const UChar *)stack + offset);
}

Stack *stack_running(void)
{
    return running;
}

static const Frames *frames_of(const Stack *stack)
{
    return stack == running ? &running_frames : &stack->frames;
}

static Node *context_of(const Stack *stack)
{
    return stack == running ? tree_running() : node_at(stack->node);
}

Stack *stack_switch(Stack *stack)
{
    if (UNLIKELY(observer))
        observer->before_switch();
    Stack *const previous = running;
    if (previous) {
        previous->frames.top = running_frames.top;
        previous->frames.limit = running_frames.limit;
        previous->frames.left_at = running_frames.left_at;
        previous->node = node_ref(tree_running());
    }
    running = stack;
    stack_floor = STACK_NO_FLOOR;
    tree_move_to(stack ? node_at(stack->node) : tree_nowhere());
    if (stack)
        running_frames = stack->frames;
    return previous;
}

StackLabels *stack_labels(Stack *stack)
{
    return &stack->labels;
}

Addr stack_base(const Stack *stack)
{
    return sp_of(stack->frames.bottom);
}

/* The first frame whose stack pointer is below `sp`; past the top if there is none. */
static Frame *first_frame_below(const Frames *frames, Addr sp)
{
    Frame *high = frames->top + 1;
    Frame *low = frames->bottom;
    /* Control mostly comes back near the top. */
    for (UInt step = 0; step < NEAR_TOP && high > low; step++, high--)
        if (sp_of(high - 1) >= sp)
            return high;
    while (low < high) {
        Frame *const middle = low + (high - low) / 2;
        if (sp_of(middle) >= sp)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Node *stack_context_at(const Stack *stack, Addr sp)
{
    const Frames *const frames = frames_of(stack);
    const Frame *const below = first_frame_below(frames, sp);
    return below == frames->bottom ? NULL
           : below > frames->top   ? context_of(stack)
                                   : node_at(below->caller);
}

StackFrame stack_frame_at(const Stack *stack, Addr top)
{
    const Frame *const below = first_frame_below(frames_of(stack), top);
    const Node *const context = stack_context_at(stack, top);
    StackFrame frame = {.entry_sp = sp_of(below - 1),
                        .function = context->parent ? code_host(context->function) : 0};
    if (below <= frames_of(stack)->top) {
        frame.lowest = sp_of(below) + ARCH_CALL_PUSHES;
        frame.site = below->site;
    }
    return frame;
}

/* The return address of a call that pushed nothing, which the callee has saved near one end of its
 * part of the stack. 0 if it is not found. */
static Addr saved_return_address(const Frame *call, const Frame *top)
{
    const Frame *next = call;
    while (next < top && sp_of(next) == sp_of(call))
        next++;
    if (call->site == NO_SITE || sp_of(next) < sp_of(top))
        return 0;
    const Site *const site = site_numbered(call->site);
    const Addr *const words = (const Addr *)sp_of(next);
    const Word count = (const Addr *)sp_of(call) - words;
    for (Word i = 0; i < VG_MIN(count, SAVED_REGISTER_WORDS); i++) {
        if (words[count - 1 - i] - site->part_start <= site->part_size)
            return words[count - 1 - i];
        if (words[i] - site->part_start <= site->part_size)
            return words[i];
    }
    return 0;
}

void stack_forget_mappings(void)
{
    mapping_changes++;
}

static Bool can_read(Stack *stack, Addr start, Addr end)
{
    if (stack->mapping_changes == mapping_changes && start >= stack->readable_start &&
        end <= stack->readable_end)
        return True;
    if (!VG_(am_is_valid_for_client)(start, end - start, VKI_PROT_READ))
        return False;
    stack->readable_start = VG_PGROUNDDN(start);
    stack->readable_end = VG_PGROUNDUP(end);
    stack->mapping_changes = mapping_changes;
    return True;
}

static UWord read_fingerprint(Stack *stack)
{
    const Frame *const top = stack->frames.top;
    const Frame *const bottom = stack->frames.bottom;
    if (top == bottom)
        return 0;
    const Frame *frame = top - bottom > FINGERPRINT_FRAMES ? top - FINGERPRINT_FRAMES : bottom + 1;
    const Addr low = sp_of(top);
    const Addr high = sp_of(frame);
    if (high < low || !can_read(stack, low, high + sizeof(Addr)))
        return 0;
    UWord fingerprint = 0;
    for (; frame <= top; frame++) {
        const Addr slot = sp_of(frame);
        if (slot - low <= high - low)
            fingerprint =
                fingerprint * 0x9E3779B1 +
                (ARCH_CALL_PUSHES > 0 ? *(const Addr *)slot : saved_return_address(frame, top));
    }
    return fingerprint;
}

void stack_take_fingerprint(Stack *stack)
{
    stack->fingerprint = read_fingerprint(stack);
}

UWord stack_fingerprint(const Stack *stack)
{
    return stack->fingerprint;
}

Bool stack_is_intact(Stack *stack)
{
    return stack->fingerprint == read_fingerprint(stack);
}

OUT_OF_LINE void stack_visit_nodes(Stack *stack, NodeVisitor *visit)
{
    visit(&stack->root);
    for (Frame *frame = stack->frames.bottom; frame <= frames_of(stack)->top; frame++)
        visit(&frame->caller);
    stack->node = node_ref(context_of(stack));
    visit(&stack->node);
    watch_list_visit_nodes(&stack->watches, visit);
}

static Graft graft;

OUT_OF_LINE static void graft_node(NodeRef *ref)
{
    *ref = node_ref(tree_graft(&graft, node_at(*ref)));
}

Bool stack_graft(Stack *stack, Node *root)
{
    if (LIKELY(stack->root == node_ref(root)))
        return False;
    graft = (Graft){.root = root};
    stack_visit_nodes(stack, graft_node);
    return True;
}

/* ---- The running stack ---- */

Addr stack_left_at(void)
{
    return running_frames.left_at;
}

void stack_clear_left_at(void)
{
    running_frames.left_at = 0;
    running_frames.limit = running_frames.last;
}

void stack_set_known_end(Addr end)
{
    running_frames.known_end = running->frames.known_end = end;
}

Addr stack_top_sp(void)
{
    return sp_of(running_frames.top);
}

FrameKind stack_top_kind(void)
{
    return kind_of(running_frames.top);
}

Bool stack_is_in_stub(void)
{
    return stack_top_kind() == FRAME_STUB_CALL || stack_top_kind() == FRAME_STUB_JUMP;
}

Addr stack_frame_below(Addr sp)
{
    const Frame *const below = first_frame_below(&running_frames, sp);
    return below > running_frames.top ? 0 : sp_of(below);
}

OUT_OF_LINE static void grow(void)
{
    Frames *const frames = &running_frames;
    const SizeT capacity = depth_of(frames->last) + 1;
    if (capacity >= limit_lowered(DEPTH_LIMIT))
        limit_reached("nested calls", capacity);
    const UInt depth = depth_of(frames->top);
    const SizeT size = capacity * sizeof(Frame);
    frames->bottom = frames->bottom == running->first_frames
                         ? VG_(memcpy)(VG_(malloc)("vgprof.stack", 2 * size), frames->bottom, size)
                         : VG_(realloc)("vgprof.stack", frames->bottom, 2 * size);
    frames->top = frames->bottom + depth;
    frames->last = frames->bottom + 2 * capacity - 1;
    frames->limit = frames->left_at ? NULL : frames->last;
    running->frames = *frames;
}

Bool stack_has_room(void)
{
    return running_frames.top + 1 < running_frames.last;
}

void stack_push(Addr sp, FrameKind kind, UInt site)
{
    if (UNLIKELY(!stack_has_room()))
        grow();
    *++running_frames.top = (Frame){tagged(sp, kind), node_ref(tree_running()), site};
}

void stack_take_back_push(void)
{
    running_frames.top--;
}

static void tell_entered(UInt function, Bool is_call)
{
    if (UNLIKELY(observer))
        observer->entered(function, depth_of(running_frames.top), is_call);
}

void stack_enter(const Site *site, Addr target, UInt function)
{
    tree_enter(site, target, function);
    tell_entered(function, True);
}

void stack_enter_uncounted(UInt function)
{
    tree_enter_uncounted(function);
    tell_entered(function, False);
}

const Node *stack_enter_and_return(const Site *site, UInt function)
{
    Node *const caller = tree_running();
    tree_enter(site, 0, function);
    const Node *const callee = tree_running();
    if (UNLIKELY(observer)) {
        observer->entered(function, depth_of(running_frames.top) + 1, True);
        observer->unwound(depth_of(running_frames.top));
    }
    tree_move_to(caller);
    return callee;
}

/* Also ends the frames from the depth `first` up, unless that is 0. */
__attribute__((always_inline)) static inline void unwind(Addr sp, UInt first,
                                                         const Registers *returning)
{
    Watch *late = NULL; /* the outermost first */
    while ((sp_of(running_frames.top) < sp || (first && depth_of(running_frames.top) >= first)) &&
           kind_of(running_frames.top) != FRAME_BOTTOM) {
        const Frame *const frame = running_frames.top--;
        if (kind_of(frame) == FRAME_WATCH) {
            const Registers *const own = sp_of(frame) + ARCH_CALL_PUSHES == sp ? returning : NULL;
            if (!watch_list_top_ends_late(&running->watches)) {
                watch_list_end_top(&running->watches, own);
                continue;
            }
            watch_list_postpone_top(&running->watches, &late, own);
        }
        tree_move_to(node_at(frame->caller));
    }
    if (UNLIKELY(observer))
        observer->unwound(depth_of(running_frames.top));
    watch_list_end_late(late);
}

void stack_unwind(Addr sp, const Registers *returning)
{
    unwind(sp, 0, returning);
}

const Site *stack_stub_site(void)
{
    return running_frames.top->site == NO_SITE ? NULL : site_numbered(running_frames.top->site);
}

Bool stack_stub_caller_is_running(void)
{
    return running_frames.top->caller == node_ref(tree_running());
}

Bool stack_resolve_stub(void)
{
    Frame *const frame = running_frames.top;
    const Bool is_call = kind_of(frame) == FRAME_STUB_CALL;
    tree_move_to(node_at(frame->caller));
    if (UNLIKELY(observer))
        observer->unwound(depth_of(frame) - 1);
    frame->sp = sp_of(frame);
    running_frames.top -= !is_call;
    return is_call;
}

/* ---- Where a call pushes nothing ---- */

static Bool is_call(const Frame *frame)
{
    return kind_of(frame) == FRAME_PLAIN || kind_of(frame) == FRAME_STUB_CALL;
}

UInt stack_find_call(const Stack *stack, Addr sp, ContextTest *test, const void *argument)
{
    const Frames *const frames = frames_of(stack);
    const Frame *frame = first_frame_below(frames, sp + 1);
    for (; frame <= frames->top && sp_of(frame) == sp; frame++)
        if (is_call(frame) && test(node_at(frame->caller), argument))
            return frame - frames->bottom;
    return 0;
}

void stack_end_call(UInt depth, Addr sp, const Registers *returning)
{
    unwind(sp, depth, returning);
}

Bool stack_end_innermost_call(const Registers *returning)
{
    const Addr sp = stack_top_sp();
    const Frame *frame = running_frames.top;
    while (!is_call(frame) && frame > running_frames.bottom && sp_of(frame - 1) == sp)
        frame--;
    const UInt depth = depth_of(frame);
    stack_end_call(VG_MAX(depth, 1), sp, returning);
    return depth > 0;
}
