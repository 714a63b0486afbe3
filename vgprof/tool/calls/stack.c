#include "tool/calls/stack.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>

#include "tool/base/limit.h"

_Static_assert(sizeof(Frame) == FRAME_SIZE && offsetof(Frame, caller) == FRAME_KEY, "see cpu.h");

enum { FIRST_CAPACITY = 16, FINGERPRINT_FRAMES = 32, DEPTH_LIMIT = 1 << 25 };

Stack *running_stack;

static Addr tagged(Addr sp, FrameTag tag)
{
    return sp | (Addr)tag << FRAME_TAG_SHIFT;
}

Stack *stack_new(Node *root, Addr sp)
{
    Stack *const stack = VG_(malloc)("vgprof.stack", sizeof *stack);
    *stack = (Stack){.frames = VG_(malloc)("vgprof.stack", FIRST_CAPACITY * sizeof(Frame)),
                     .capacity = FIRST_CAPACITY,
                     .root = node_ref(root),
                     .node = node_ref(root)};
    stack->frames[0] = (Frame){tagged(sp, FRAME_BOTTOM), node_ref(root), NO_SITE};
    return stack;
}

static void end_watch(Watch *watch, const Registers *registers)
{
    watch->on_exit(watch, registers);
    watch->node = 0;
}

static void (*before_freeing)(Stack *stack);

void stack_call_before_freeing(void (*prepare)(Stack *stack))
{
    before_freeing = prepare;
}

void stack_free(Stack *stack)
{
    before_freeing(stack);
    for (UInt kind = 0; kind < WATCH_KIND_COUNT; kind++)
        if (stack->watches[kind].node)
            end_watch(&stack->watches[kind], NULL);
    VG_(free)(stack->frames);
    VG_(free)(stack);
}

static void save_if_running(Stack *stack)
{
    if (stack && stack == running_stack) {
        stack->top = cpu.top - stack->frames;
        stack->node = node_ref(cpu.node);
    }
}

void stack_set_left(Addr sp)
{
    running_stack->left_at = sp;
    cpu.limit = sp ? NULL : running_stack->frames + running_stack->capacity - 1;
}

Stack *stack_switch(Stack *stack)
{
    Stack *const previous = running_stack;
    save_if_running(previous);
    running_stack = stack;
    tree_move_to(stack ? node_at(stack->node) : tree_nowhere());
    if (stack) {
        cpu.top = stack->frames + stack->top;
        stack_set_left(stack->left_at);
    }
    return previous;
}

static void grow(Stack *stack)
{
    if (stack->capacity == DEPTH_LIMIT)
        limit_reached("nested calls", DEPTH_LIMIT);
    save_if_running(stack);
    stack->capacity *= 2;
    stack->frames = VG_(realloc)("vgprof.stack", stack->frames, stack->capacity * sizeof(Frame));
    cpu.top = stack->frames + stack->top;
    stack_set_left(stack->left_at);
}

void stack_push(Addr sp, FrameTag tag, UInt site)
{
    if (UNLIKELY(cpu.top == running_stack->frames + running_stack->capacity - 1))
        grow(running_stack);
    *++cpu.top = (Frame){tagged(sp, tag), node_ref(cpu.node), site};
}

void stack_unwind(Addr sp, const Registers *registers)
{
    while (frame_sp(cpu.top) < sp && frame_tag(cpu.top) != FRAME_BOTTOM) {
        const Frame *const frame = cpu.top--;
        if (frame_tag(frame) == FRAME_WATCH) {
            const Bool returned = frame_sp(frame) + AMD64_RETURN_ADDRESS_SIZE == sp;
            end_watch(&running_stack->watches[frame->site], returned ? registers : NULL);
        } else {
            tree_move_to(node_at(frame->caller));
        }
    }
}

const Node *stack_context_at(Stack *stack, Addr sp)
{
    save_if_running(stack);
    UInt low = 0;
    UInt high = stack->top + 1;
    while (low < high) {
        const UInt middle = low + (high - low) / 2;
        if (frame_sp(&stack->frames[middle]) >= sp)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? NULL : node_at(low > stack->top ? stack->node : stack->frames[low].caller);
}

static UWord read_fingerprint(const Stack *stack)
{
    const UInt first = stack->top > FINGERPRINT_FRAMES ? stack->top - FINGERPRINT_FRAMES : 1;
    if (first > stack->top)
        return 0;
    const Addr low = frame_sp(&stack->frames[stack->top]);
    const Addr high = frame_sp(&stack->frames[first]);
    if (high < low || !VG_(am_is_valid_for_client)(low, high - low + sizeof(Addr), VKI_PROT_READ))
        return 0;
    UWord fingerprint = 0;
    for (UInt i = first; i <= stack->top; i++) {
        const Addr slot = frame_sp(&stack->frames[i]);
        if (low <= slot && slot <= high)
            fingerprint = fingerprint * SPREAD_MULTIPLIER + *(const Addr *)slot;
    }
    return fingerprint;
}

void stack_take_fingerprint(Stack *stack)
{
    stack->fingerprint = read_fingerprint(stack);
}

Bool stack_is_intact(const Stack *stack)
{
    return stack->fingerprint == read_fingerprint(stack);
}

Watch *stack_watch(WatchKind kind, const Registers *registers,
                   void (*on_exit)(const Watch *, const Registers *))
{
    Watch *const watch = &running_stack->watches[kind];
    if (watch->node)
        return NULL;
    watch->on_exit = on_exit;
    watch->node = node_ref(cpu.node);
    stack_push(amd64_sp(registers), FRAME_WATCH, kind);
    return watch;
}

void stack_ignore_exit(const Watch *watch, const Registers *registers)
{
    (void)watch, (void)registers;
}

void stack_visit_nodes(Stack *stack, NodeVisitor *visit)
{
    save_if_running(stack);
    visit(&stack->root);
    for (UInt i = 0; i <= stack->top; i++)
        visit(&stack->frames[i].caller);
    visit(&stack->node);
    for (UInt kind = 0; kind < WATCH_KIND_COUNT; kind++)
        visit(&stack->watches[kind].node);
}

static Graft graft;

static void graft_node(NodeRef *ref)
{
    if (*ref)
        *ref = node_ref(tree_graft(&graft, node_at(*ref)));
}

void stack_graft(Stack *stack, Node *root)
{
    graft = (Graft){.root = root};
    stack_visit_nodes(stack, graft_node);
}
