#include "tool/calls/thread.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/feature.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/parked.h"
#include "tool/calls/segment.h"
#include "tool/core/system.h"

enum { NAME_SIZE = 17, LEAST_ENDED_NODES = 1 << 15 };

typedef struct {
    UInt kernel_id;
    HChar name[NAME_SIZE];
} Identity;

Thread *running_thread;

static Thread *threads;   /* by the core's id */
static ThreadId id_limit; /* above all that have run */
static Vector identities; /* Identity, by number - 1 */
static Identity unnamed;  /* has the collector's own name, which threads inherit */

/* ---- The nodes of threads that have ended ----
 *
 * They will never count again. Once the tree holds little else it is written as a segment, since
 * using its memory again takes less time than touching more. */

static UInt nodes_before_turn;
static UInt ended_nodes;

static void end_turn(void)
{
    running_thread->node_count += tree_count() - nodes_before_turn;
    nodes_before_turn = tree_count();
}

static void give_up_nodes(void)
{
    end_turn();
    ended_nodes += running_thread->node_count;
    if (ended_nodes >= VG_MAX(LEAST_ENDED_NODES, tree_count() / 8 * 7))
        segment_ask_for_next();
}

static void restart_node_counts(void)
{
    for (Thread *thread = threads; thread < threads + id_limit; thread++)
        thread->node_count = 0;
    nodes_before_turn = tree_count();
    ended_nodes = 0;
}

/* ---- Threads ---- */

/* The kernel knows the name however it was set. A thread's own is much quicker to get. */
static void read_name(Identity *identity)
{
    if (identity->kernel_id == (UInt)VG_(gettid)()) {
        core_syscall(__NR_prctl, VKI_PR_GET_NAME, (UWord)identity->name, 0, 0);
        return;
    }
    HChar path[64];
    VG_(sprintf)(path, "/proc/self/task/%u/comm", identity->kernel_id);
    const Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0)
        return;
    const Int size = VG_(read)(fd, identity->name, NAME_SIZE);
    identity->name[size > 0 ? size - 1 : 0] = '\0';
    VG_(close)(fd);
}

static Identity *identity_of(const Thread *thread)
{
    return VECTOR_REACH(&identities, Identity, thread->number - 1);
}

void thread_create(ThreadId id)
{
    threads[id].coming_number = options.is_as_callgrind ? id : identities.count + 1;
    VECTOR_REACH(&identities, Identity, threads[id].coming_number - 1);
}

Bool thread_run(ThreadId id)
{
    Thread *const thread = &threads[id];
    if (running_thread && running_thread->id == id)
        return False;
    if (running_thread) {
        FEATURES_CALL(leave_thread);
        end_turn();
    }
    const Bool is_new = !thread->number;
    if (is_new) {
        thread->id = id;
        id_limit = VG_MAX(id_limit, id + 1);
        thread->number = thread->coming_number;
        identity_of(thread)->kernel_id = VG_(gettid)();
        thread->root = node_ref(tree_new_root(thread->number));
    }
    Stack *const previous = stack_switch(thread->stack);
    if (running_thread)
        running_thread->stack = previous;
    running_thread = thread;
    return is_new;
}

Stack *thread_stack(ThreadId id)
{
    return &threads[id] == running_thread ? stack_running() : threads[id].stack;
}

/* The core takes a new thread's stack to reach down to the start of its mapping. Without a guard
 * page there, the mapping may be a heap that holds other stacks too, as Go's does. */
Addr thread_stack_end(ThreadId id)
{
    const Addr end = VG_(thread_get_stack_max)(id) - VG_(thread_get_stack_size)(id);
    const NSegment *const below = VG_(am_find_nsegment)(end);
    const Bool has_guard = below && below->kind == SkAnonC && !below->hasR;
    return has_guard || threads[id].number == 1 ? end : ~0UL;
}

const Node *thread_context(ThreadId id)
{
    if (&threads[id] == running_thread)
        return stack_running() ? tree_running() : NULL;
    return threads[id].stack ? stack_context_at(threads[id].stack, 0) : NULL;
}

void thread_end(ThreadId id)
{
    if (!threads[id].number)
        return;
    thread_run(id);
    read_name(identity_of(running_thread));
    Stack *const stack = stack_switch(NULL);
    if (stack)
        parked_free(stack);
    give_up_nodes();
    *running_thread = (Thread){0};
    running_thread = NULL;
}

static void keep_only(ThreadId id)
{
    for (ThreadId other = 0; other < id_limit; other++)
        if (other != id)
            thread_end(other);
    thread_run(id);
    identity_of(running_thread)->kernel_id = VG_(gettid)();
}

static void visit_nodes(NodeVisitor *visit)
{
    for (Thread *thread = threads; thread < threads + id_limit; thread++) {
        Stack *const stack = thread_stack(thread - threads);
        visit(&thread->root);
        if (stack)
            stack_visit_nodes(stack, visit);
    }
}

static void record(void)
{
    for (const Thread *thread = threads; thread < threads + id_limit; thread++)
        if (thread->number)
            read_name(identity_of(thread));
    for (UInt i = 0; i < identities.count; i++) {
        const Identity *const identity = VECTOR_AT(&identities, Identity, i);
        const RecordThread record = {identity->kernel_id, i + 1};
        recorder_begin_chunk(RECORD_THREAD, &record, sizeof record);
        recorder_add_text(VG_STREQ(identity->name, unnamed.name) ? NULL : identity->name);
    }
}

void thread_init(void)
{
    static const Feature feature = {.record = record, .start_child = keep_only};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.visit_nodes = visit_nodes, .after_move = restart_node_counts});
    threads = VG_(calloc)("vgprof.thread", VG_N_THREADS, sizeof *threads);
    unnamed.kernel_id = VG_(gettid)();
    read_name(&unnamed);
}
