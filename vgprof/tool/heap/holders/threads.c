#include "tool/heap/holders/threads.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/calls/parked.h"
#include "tool/calls/thread.h"
#include "tool/core/memory.h"
#include "tool/heap/holders/arrays.h"
#include "tool/heap/holders/territory.h"

typedef struct {
    Addr sp;
    Addr ip;
    SizeT red_zone;
    Addr thread_pointer;
    UWord general[ARCH_GENERAL_COUNT];
} Snapshot;

typedef enum { ABSENT, RUNNING, STOPPED_BY_EXIT } Phase;

enum { NO_SYSTEM_CALL = -1 };

typedef struct {
    Phase phase;
    Int system_call;
    /* The frames of `exit` lie over those of functions that have returned, and show their stale
     * pointers through every gap. So the thread is taken as it was at that call. */
    Snapshot at_exit_call;
    Snapshot last; /* these two are for STOPPED_BY_EXIT */
    LiveStack last_stack;
} ThreadNotes;

static Vector all_notes; /* ThreadNotes, by the core's id */

static Vector ended_thread_pointers; /* Addr */

static ThreadNotes *notes_on(ThreadId id)
{
    return VECTOR_REACH(&all_notes, ThreadNotes, id);
}

/* ---- Registers ---- */

static Snapshot snapshot_of(const Registers *registers, UInt wanted)
{
    Snapshot snapshot = {.sp = arch_sp(registers),
                         .ip = arch_ip(registers),
                         .thread_pointer = arch_register(registers, ARCH_THREAD_POINTER)};
    for (UInt i = 0; i < ARCH_GENERAL_COUNT; i++)
        if (wanted >> i & 1)
            snapshot.general[i] = arch_register(registers, ARCH_GENERAL + i * sizeof(UWord));
    return snapshot;
}

/* Only a function that makes no calls keeps values below the stack pointer. One that has made a
 * call has the return address there, and beyond it what the callee left. */
static Bool may_use_red_zone(const Registers *registers)
{
    const Addr ip = arch_ip(registers);
    const Addr below = arch_sp(registers) - sizeof(Addr);
    if (!core_can_read(ip, 1) || !core_can_read(below, sizeof(Addr)))
        return False;
    const Place place = code_locate(ip);
    return ip != place.start && *(const Addr *)below - place.start >= place.end - place.start;
}

static Snapshot take_snapshot(ThreadId id)
{
    Registers registers;
    VG_(get_shadow_regs_area)(id, (UChar *)&registers, 0, 0, sizeof registers);
    Snapshot snapshot = snapshot_of(&registers, ~0U);
    if (notes_on(id)->system_call == NO_SYSTEM_CALL && may_use_red_zone(&registers))
        snapshot.red_zone = VG_STACK_REDZONE_SZB;
    return snapshot;
}

/* ---- Stacks ---- */

Addr threads_stack_limit(Addr address)
{
    const NSegment *const segment = VG_(am_find_nsegment)(address);
    if (!segment || segment->kind != SkAnonC)
        return address;
    const Territory territory = territory_at(address);
    const Bool is_first = segment == VG_(am_find_nsegment)((Addr)VG_(client_envp));
    const Bool has_guard = territory.kind == TERRITORY_PROGRAM &&
                           territory.start < segment->start &&
                           !core_can_read(segment->start - 1, 1);
    return is_first || has_guard || territory.kind >= TERRITORY_STACK
               ? VG_MAX(segment->start, territory.start)
               : address;
}

/* It is empty if the thread is not on that stack, as on its way to a signal handler. */
static LiveStack describe_stack(Stack *stack, const Snapshot *snapshot)
{
    const Addr sp = snapshot->sp - snapshot->red_zone;
    LiveStack live = {sp, sp, snapshot->sp, snapshot->ip, {0}};
    if (!stack || stack_base(stack) <= sp ||
        VG_(am_find_nsegment)(sp) != VG_(am_find_nsegment)(stack_base(stack) - 1))
        return live;
    live.end = stack_base(stack);
    for (Addr top = live.end; top > sp;) {
        StackFrame frame = stack_frame_at(stack, top);
        top = frame.lowest ? frame.lowest - ARCH_CALL_PUSHES : sp;
        frame.lowest = VG_MAX(frame.lowest, sp);
        *VECTOR_REACH(&live.frames, StackFrame, live.frames.count) = frame;
    }
    return live;
}

static void add_stack(ThreadsState *state, LiveStack live)
{
    *VECTOR_REACH(&state->stacks, LiveStack, state->stacks.count) = live;
}

static void add_parked_stack(Stack *stack, Addr sp, Bool is_interrupted, void *state)
{
    add_stack(
        state,
        describe_stack(
            stack, &(Snapshot){.sp = sp, .red_zone = is_interrupted ? VG_STACK_REDZONE_SZB : 0}));
}

static LiveStack copy_stack(const LiveStack *live)
{
    LiveStack copy = *live;
    copy.frames = (Vector){0};
    for (UInt i = 0; i < live->frames.count; i++)
        *VECTOR_REACH(&copy.frames, StackFrame, i) = *VECTOR_AT(&live->frames, StackFrame, i);
    return copy;
}

/* D's collector marks on threads of its own, which keep pointers from the last collection. */
static Bool is_marker_thread(const LiveStack *live)
{
    enum { OUTER_FRAMES = 8 };
    for (UInt i = 0; i < VG_MIN(live->frames.count, OUTER_FRAMES); i++) {
        const UInt function = VECTOR_AT(&live->frames, StackFrame, i)->function;
        const HChar *const symbol = function ? code_symbol(function) : NULL;
        if (symbol && VG_(strstr)(symbol, "3Gcx14scanBackground"))
            return True;
    }
    return False;
}

static Bool has_thread_stack(Addr thread_pointer)
{
    return territory_at(thread_pointer).kind == TERRITORY_STACK;
}

ThreadsState threads_capture(void)
{
    ThreadsState state = {0};
    for (ThreadId id = 0; id < all_notes.count; id++) {
        const ThreadNotes *const notes = notes_on(id);
        if (notes->phase == ABSENT)
            continue;
        const Snapshot snapshot = notes->phase == RUNNING ? take_snapshot(id) : notes->last;
        LiveStack live = notes->phase == RUNNING ? describe_stack(thread_stack(id), &snapshot)
                                                 : copy_stack(&notes->last_stack);
        const Bool is_marker = is_marker_thread(&live);
        if (is_marker)
            vector_release(&live.frames);
        add_stack(&state, live);
        if (!is_marker) {
            LiveRegisters *const registers =
                VECTOR_REACH(&state.registers, LiveRegisters, state.registers.count);
            registers->stack = state.stacks.count - 1;
            VG_(memcpy)(registers->general, snapshot.general, sizeof snapshot.general);
        }
        *VECTOR_REACH(&state.thread_pointers, Addr, state.thread_pointers.count) =
            snapshot.thread_pointer;
    }
    for (UInt i = 0; i < ended_thread_pointers.count; i++) {
        const Addr pointer = *VECTOR_AT(&ended_thread_pointers, Addr, i);
        if (has_thread_stack(pointer))
            *VECTOR_REACH(&state.thread_pointers, Addr, state.thread_pointers.count) = pointer;
    }
    parked_visit(add_parked_stack, &state);
    return state;
}

void threads_release(ThreadsState *state)
{
    for (UInt i = 0; i < state->stacks.count; i++)
        vector_release(&VECTOR_AT(&state->stacks, LiveStack, i)->frames);
    vector_release(&state->stacks);
    vector_release(&state->registers);
    vector_release(&state->thread_pointers);
}

/* ---- A thread's life ---- */

void threads_start(ThreadId id)
{
    *notes_on(id) = (ThreadNotes){.phase = RUNNING, .system_call = NO_SYSTEM_CALL};
}

void threads_enter_system_call(ThreadId id, UInt number, const UWord *arguments)
{
    (void)arguments;
    notes_on(id)->system_call = (Int)number;
}

void threads_leave_system_call(ThreadId id)
{
    /* The core lets these two return, and ends the thread afterwards. */
    Int *const number = &notes_on(id)->system_call;
    if (*number != __NR_exit && *number != __NR_exit_group)
        *number = NO_SYSTEM_CALL;
}

/* Libc keeps the stack for another thread. Its upper end has the thread's own data, which stays. */
static void retire_stack(const LiveStack *live)
{
    const Addr limit = threads_stack_limit(live->start);
    if (limit < live->start)
        territory_claim(limit, live->end, TERRITORY_DEAD_STACK);
}

static void retire_thread_pointer(Addr pointer)
{
    Addr *const pointers = ended_thread_pointers.items;
    UInt kept = 0;
    for (UInt i = 0; i < ended_thread_pointers.count; i++)
        if (pointers[i] != pointer && has_thread_stack(pointers[i]))
            pointers[kept++] = pointers[i];
    ended_thread_pointers.count = kept;
    *VECTOR_REACH(&ended_thread_pointers, Addr, kept) = pointer;
}

void threads_end(ThreadId id)
{
    ThreadNotes *const notes = notes_on(id);
    const Bool has_called_exit = notes->system_call == __NR_exit_group && notes->at_exit_call.sp;
    notes->last = has_called_exit ? notes->at_exit_call : take_snapshot(id);
    notes->last_stack = describe_stack(thread_stack(id), &notes->last);
    notes->phase = STOPPED_BY_EXIT;
    if (notes->system_call == __NR_exit) {
        retire_stack(&notes->last_stack);
        retire_thread_pointer(notes->last.thread_pointer);
        vector_release(&notes->last_stack.frames);
        notes->phase = ABSENT;
    }
}

void threads_keep_only(ThreadId id)
{
    for (ThreadId other = 0; other < all_notes.count; other++)
        if (other != id)
            notes_on(other)->phase = ABSENT;
}

static void enter_exit(const Hook *hook, const Registers *registers)
{
    (void)hook;
    ThreadNotes *const notes = notes_on(running_thread->id);
    if (!notes->at_exit_call.sp)
        notes->at_exit_call = snapshot_of(registers, ARCH_PRESERVED);
}

void threads_init(void)
{
    static const Hook hooks[] = {
        {"exit", enter_exit, .is_ordinary = True},
        {"quick_exit", enter_exit, .is_ordinary = True},
        {"_exit", enter_exit, .is_ordinary = True},
    };
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
