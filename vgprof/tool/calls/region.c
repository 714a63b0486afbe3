#include "tool/calls/region.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/calls/thread.h"
#include "tool/calls/watch.h"

typedef struct {
    VgHashNode link;
    const HChar *name;
    UInt host;
    UInt function;
} Region;

/* A region waits for the end of its host. The one note is the region's function. */
static WatchKind region_watch = {.ends_late = True};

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
    }
    return region->function;
}

static void host_ended(const Watch *watch, const Registers *returning);

static void open_here(const HChar *name, Bool is_call)
{
    const UInt function = function_for(name, code_host(tree_running()->function));
    watch_begin(&region_watch, stack_top_sp(), host_ended)->notes[0] = function;
    if (is_call)
        stack_enter(NULL, 0, function);
    else
        stack_enter_uncounted(function);
}

static void host_ended(const Watch *watch, const Registers *returning)
{
    if (returning)
        open_here(code_symbol(watch->notes[0]), False);
}

void region_begin(const HChar *name)
{
    open_here(text_intern(name), True);
}

void region_end(void)
{
    const Watch *const watch = watch_innermost(&region_watch);
    if (watch)
        watch_cancel(&region_watch, watch->notes[0]);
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
    static Vector open; /* UInt, the innermost first */
    const Watch *watch = id == VG_INVALID_THREADID ? NULL : watch_innermost(&region_watch);
    for (; watch; watch = watch->outer)
        *VECTOR_REACH(&open, UInt, open.count) = watch->notes[0];
    while (open.count)
        add_once(functions, *VECTOR_AT(&open, UInt, --open.count));
}

void region_create_thread(ThreadId parent, ThreadId child)
{
    list_open(parent, &inherited[child]);
}

void region_begin_stack(void)
{
    const Vector *const functions = &inherited[running_thread->id];
    for (UInt i = 0; i < functions->count; i++)
        stack_enter_uncounted(*VECTOR_AT(functions, UInt, i));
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
