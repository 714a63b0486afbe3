#include "tool/heap/mimalloc.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/calls/thread.h"
#include "tool/heap/allocator_flags.h"
#include "tool/heap/heap.h"
#include "tool/heap/pools.h"

/* A heap that the program has made, or a theap of one. A theap goes without notice, so each
 * function that returns one sets its handle anew. */
typedef struct {
    VgHashNode link;
    UWord pool;
} Handle;

static VgHashTable *handles;

Bool mimalloc_has_defaults;
static Vector default_pools;           /* UWord, by thread number */
static const Object *default_provider; /* libc's malloc may be in use beside it */

UWord mimalloc_pool_of(UWord heap)
{
    const Handle *const handle = VG_(HT_lookup)(handles, heap);
    return handle ? handle->pool : 0;
}

static void set_pool(UWord heap, UWord pool)
{
    VG_(free)(VG_(HT_remove)(handles, heap));
    if (!heap || !pool)
        return;
    Handle *const handle = VG_(malloc)("vgprof.mimalloc", sizeof *handle);
    *handle = (Handle){.link.key = heap, .pool = pool};
    VG_(HT_add_node)(handles, handle);
}

static const Object *object_at(Addr code)
{
    const Mapping *const mapping = object_mapping_at(code);
    return mapping ? mapping->object : NULL;
}

static UWord *thread_default(void)
{
    return VECTOR_REACH(&default_pools, UWord, running_thread->number);
}

OUT_OF_LINE UWord mimalloc_default_pool(Addr code)
{
    const UWord pool = *thread_default();
    return pool && object_at(code) == default_provider ? pool : 0;
}

/* ---- Hooks ---- */

static void leave_new_heap(const Watch *watch, const Registers *registers)
{
    (void)watch;
    if (registers)
        set_pool(arch_result(registers), arch_result(registers));
}

static void enter_new_heap(const Hook *hook, const Registers *registers)
{
    (void)hook;
    watch_begin_outermost(&heap_call_watch, arch_sp(registers), leave_new_heap);
}

static void leave_get_theap(const Watch *watch, const Registers *registers)
{
    if (registers)
        set_pool(arch_result(registers), watch->notes[0]);
}

static void watch_theap(const Registers *registers, UWord pool)
{
    Watch *const watch =
        watch_begin_outermost(&heap_call_watch, arch_sp(registers), leave_get_theap);
    if (watch)
        watch->notes[0] = pool;
}

static void enter_get_theap(const Hook *hook, const Registers *registers)
{
    watch_theap(registers, mimalloc_pool_of(arch_argument(registers, hook->pool)));
}

static void enter_get_default(const Hook *hook, const Registers *registers)
{
    (void)hook;
    watch_theap(registers, *thread_default());
}

/* It returns the previous default. */
static void enter_set_default(const Hook *hook, const Registers *registers)
{
    enter_get_default(hook, registers);
    *thread_default() = mimalloc_pool_of(arch_argument(registers, hook->pool));
    default_provider = object_at(arch_ip(registers));
    mimalloc_has_defaults = True;
}

/* Returns the heap's pool. A thread that had it as its default goes back to the main heap. */
static UWord forget_heap(const Hook *hook, const Registers *registers)
{
    const UWord pool = arch_argument(registers, hook->pool);
    for (UInt i = 0; i < default_pools.count; i++)
        if (*VECTOR_AT(&default_pools, UWord, i) == pool)
            *VECTOR_AT(&default_pools, UWord, i) = 0;
    set_pool(pool, 0);
    return pool;
}

static void enter_destroy(const Hook *hook, const Registers *registers)
{
    pool_destroy(forget_heap(hook, registers), tree_running());
}

/* The blocks go to a pool that no heap of the program can be taken for. */
static void enter_delete(const Hook *hook, const Registers *registers)
{
    pool_merge(forget_heap(hook, registers), (UWord)&handles);
}

#define IN_MIMALLOC .needs = IS_MIMALLOC

static const Hook hooks[] = {
    {"mi_heap_new", enter_new_heap, IN_MIMALLOC},
    {"mi_heap_new_ex", enter_new_heap, IN_MIMALLOC},
    {"mi_heap_new_in_arena", enter_new_heap, IN_MIMALLOC},
    {"mi_heap_theap", enter_get_theap, IN_MIMALLOC, .pool = 1},
    {"mi_theap_get_default", enter_get_default, IN_MIMALLOC},
    {"mi_heap_set_default", enter_set_default, IN_MIMALLOC, .pool = 1},
    {"mi_theap_set_default", enter_set_default, IN_MIMALLOC, .pool = 1},
    {"mi_heap_destroy", enter_destroy, IN_MIMALLOC, .pool = 1},
    {"mi_heap_delete", enter_delete, IN_MIMALLOC, .pool = 1},
};

void mimalloc_init(void)
{
    handles = VG_(HT_construct)("vgprof.mimalloc");
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
