#include "tool/calls/region.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/text.h"
#include "tool/calls/mark.h"
#include "tool/calls/share.h"
#include "tool/calls/thread.h"
#include "tool/control/trace.h"

typedef struct {
    VgHashNode link;
    const HChar *name;
    UInt host;
    UInt function;
} Region;

/* The `site` of a region's frame that nothing needs any more. */
enum { SPENT = 0 };

static VgHashTable *regions;
/* UInt: functions, by the core's id of the thread. VG_INVALID_THREADID has the process's. */
static Vector *inherited;

void region_init(void)
{
    regions = VG_(HT_construct)("vgprof.region");
    inherited = VG_(calloc)("vgprof.region", VG_N_THREADS, sizeof *inherited);
}

static Word compare_regions(const void *left, const void *right)
{
    const Region *const a = left;
    const Region *const b = right;
    return a->name != b->name || a->host != b->host;
}

/* `name` is from text_intern. */
static UInt function_for(const HChar *name, UInt host)
{
    const Region wanted = {.link.key = (UWord)name * 31 + host, .name = name, .host = host};
    Region *region = VG_(HT_gen_lookup)(regions, &wanted, compare_regions);
    if (!region) {
        region = VG_(perm_malloc)(sizeof *region, _Alignof(Region));
        *region = wanted;
        region->function = code_add_region(name, host);
        VG_(HT_add_node)(regions, region);
        if (host)
            share_begin(host);
    }
    return region->function;
}

static Bool is_spent(const Frame *frame)
{
    return frame_tag(frame) == FRAME_MARK && frame->site == SPENT;
}

static void pop_spent_frames(void)
{
    while (is_spent(cpu.top))
        cpu.top--;
}

static void host_ended(UInt function, MarkEnd end);

static void open_here(const HChar *name, Bool is_call)
{
    const UInt function = function_for(name, code_host(cpu.node->function));
    pop_spent_frames();
    mark_push(function, host_ended);
    if (is_call)
        tree_enter(NULL, 0, function);
    else
        tree_enter_uncounted(function);
    trace_enter(is_call);
}

static void host_ended(UInt function, MarkEnd end)
{
    if (end == MARK_RETURNED)
        open_here(code_symbol(function), False);
}

void region_begin(const HChar *name)
{
    open_here(text_intern(name), True);
}

/* Makes the call that the region has in progress return to the host. After a tail call there is no
 * way back, and the region ends with the host. */
static void end_on_return(Frame *frame, UInt function)
{
    Frame *call = frame + 1;
    while (call <= cpu.top && is_spent(call))
        call++;
    if (call > cpu.top || frame_tag(call) != FRAME_PLAIN ||
        node_at(call->caller)->function != function)
        return;
    call->caller = frame->caller;
    frame->site = SPENT;
    trace_move_end(frame, call);
}

void region_end(void)
{
    UInt index = running_stack->marks.count;
    while (index && mark_at(index - 1)->on_end != host_ended)
        index--;
    if (!index)
        return;
    const Mark mark = *mark_at(index - 1);
    mark_remove(index - 1);
    pop_spent_frames();
    Frame *const frame = running_stack->frames + mark.frame;
    if (frame == cpu.top && cpu.node->function == mark.function) {
        tree_move_to(node_at(cpu.top--->caller));
        trace_unwind_to(cpu.top);
    } else {
        end_on_return(frame, mark.function);
    }
}

/* ---- Threads and processes ---- */

static void add_once(Vector *functions, UInt function)
{
    for (UInt i = 0; i < functions->count; i++)
        if (code_symbol(*VECTOR_AT(functions, UInt, i)) == code_symbol(function))
            return;
    *VECTOR_REACH(functions, UInt, functions->count) = function;
}

static void list_open(ThreadId id, Vector *functions)
{
    functions->count = 0;
    for (UInt i = 0; i < inherited[id].count; i++)
        add_once(functions, *VECTOR_AT(&inherited[id], UInt, i));
    for (UInt i = 0; id != VG_INVALID_THREADID && i < running_stack->marks.count; i++)
        if (mark_at(i)->on_end == host_ended)
            add_once(functions, mark_at(i)->function);
}

void region_create_thread(ThreadId parent, ThreadId child)
{
    list_open(parent, &inherited[child]);
}

void region_begin_stack(void)
{
    const Vector *const functions = &inherited[running_thread->id];
    for (UInt i = 0; i < functions->count; i++) {
        tree_enter_uncounted(*VECTOR_AT(functions, UInt, i));
        trace_enter(False);
    }
}

void region_visit_open(void (*visit)(const HChar *name))
{
    static Vector functions; /* UInt */
    list_open(running_thread->id, &functions);
    for (UInt i = 0; i < functions.count; i++)
        visit(code_symbol(*VECTOR_AT(&functions, UInt, i)));
}

void region_inherit(const HChar *name)
{
    add_once(&inherited[VG_INVALID_THREADID], function_for(text_intern(name), 0));
}
