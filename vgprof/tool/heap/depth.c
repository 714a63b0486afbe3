#include "tool/heap/depth.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/calls/segment.h"
#include "tool/calls/thread.h"
#include "tool/heap/heap.h"
#include "tool/heap/timeline.h"

typedef struct Deepest {
    struct Deepest *next; /* these two are the hash table's */
    UWord key;            /* the thread's number and the stack's first function */
    NodeRef node;
    SizeT bytes;
} Deepest;

/* The stack that a thread was last seen on. */
typedef struct {
    Addr base;
    SizeT bytes;
} ThreadDepth;

ULong depth_deadline;

static VgHashTable *all_deepest;
static Deepest *deepest;  /* of the running stack; NULL if it is yet to be looked up */
static Vector threads;    /* ThreadDepth, by the core's id */
static ULong total_bytes; /* of `threads` */
static Bool is_dumping;

static Deepest *find_deepest(void)
{
    const Node *first = tree_running();
    while (node_at(first->parent)->kind != RECORD_ROOT)
        first = node_at(first->parent);
    const UWord key = (UWord)running_thread->number << 32 | first->function;
    Deepest *found = VG_(HT_lookup)(all_deepest, key);
    if (!found) {
        found = VG_(malloc)("vgprof.depth", sizeof *found);
        *found = (Deepest){.key = key};
        VG_(HT_add_node)(all_deepest, found);
    }
    return found;
}

static SizeT set_thread_depth(ThreadId id, Addr base, Addr sp)
{
    ThreadDepth *const thread = VECTOR_REACH(&threads, ThreadDepth, id);
    total_bytes -= thread->bytes;
    *thread = (ThreadDepth){base, base - VG_MIN(base, sp)};
    total_bytes += thread->bytes;
    return thread->bytes;
}

/* A thread that waits is no deeper than where it was last seen, but may be shallower. */
static void leave_thread(void)
{
    const ThreadId id = running_thread->id;
    const ThreadDepth seen = *VECTOR_REACH(&threads, ThreadDepth, id);
    set_thread_depth(id, seen.base, VG_MAX(VG_(get_SP)(id), seen.base - seen.bytes));
}

/* The shadow stack learns of a switch only at the next call, jump or return. */
static Bool is_on_running_stack(Addr sp)
{
    const ThreadId id = running_thread->id;
    return !stack_left_at() && tree_running()->kind != RECORD_ROOT &&
           (!stack_labels(stack_running())->is_native ||
            stack_base(stack_running()) - sp < VG_(thread_get_stack_size)(id) ||
            sp > stack_base(stack_running()));
}

static void extend_timeline(void)
{
    heap_settle();
    accounting_advance();
    timeline_fill_stacks(depth_deadline, total_bytes);
    depth_deadline = timeline_interval_end();
}

void depth_note(Addr old_sp, Addr sp)
{
    if (!is_on_running_stack(sp))
        return;
    const ThreadId id = running_thread->id;
    const Addr base = stack_base(stack_running());
    if (clock_now() >= depth_deadline) {
        set_thread_depth(id, base, is_on_running_stack(old_sp) ? old_sp : sp);
        extend_timeline();
    }
    if (!deepest || stack_floor == STACK_NO_FLOOR)
        deepest = find_deepest();
    stack_floor = sp;
    const SizeT bytes = set_thread_depth(id, base, sp);
    timeline_note_stacks(total_bytes);
    if (bytes > deepest->bytes) {
        deepest->bytes = bytes;
        deepest->node = node_ref(tree_running());
    }
}

static void end_thread(ThreadId id)
{
    set_thread_depth(id, 0, 0);
}

/* ---- Dumps ---- */

static void prepare_dump(void)
{
    if (running_thread)
        leave_thread();
    extend_timeline();
    is_dumping = True;
}

/* These figures do not add up over segments, so only a dump's last one has them. */
static void record_all(void)
{
    VG_(HT_ResetIter)(all_deepest);
    for (const Deepest *each; is_dumping && (each = VG_(HT_Next)(all_deepest));) {
        const RecordDepth record = {tree_number(node_at(each->node)), .bytes = each->bytes};
        if (record.bytes)
            recorder_add_item(RECORD_DEPTHS, &record, sizeof record);
    }
    is_dumping = False;
}

static void visit_nodes(NodeVisitor *visit)
{
    VG_(HT_ResetIter)(all_deepest);
    for (Deepest *each; (each = VG_(HT_Next)(all_deepest));)
        visit(&each->node);
}

static void zero(void)
{
    VG_(HT_destruct)(all_deepest, VG_(free));
    all_deepest = VG_(HT_construct)("vgprof.depth");
    deepest = NULL;
    depth_deadline = 0;
}

static void forget_threads(ThreadId id)
{
    (void)id;
    for (ThreadId each = 0; each < threads.count; each++)
        end_thread(each);
}

void depth_init(void)
{
    static const Feature feature = {.prepare_dump = prepare_dump,
                                    .zero = zero,
                                    .start_child = forget_threads,
                                    .leave_thread = leave_thread,
                                    .end_thread = end_thread};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.record = record_all, .visit_nodes = visit_nodes});
    all_deepest = VG_(HT_construct)("vgprof.depth");
    hook_show(RECORD_STACKS);
}
