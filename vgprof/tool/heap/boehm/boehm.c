#include "tool/heap/boehm/boehm.h"

#include <pub_tool_libcbase.h>

#include "tool/core/memory.h"
#include "tool/heap/access_filter.h"
#include "tool/heap/allocator_flags.h"
#include "tool/heap/boehm/boehm_sweep.h"
#include "tool/heap/heap.h"

/* For the collector's calls, and for the runs of finalizers inside them. */
static WatchKind call_watch;

/* What a watch notes at the entry of a call. */
typedef struct {
    SizeT size;
    Addr pointer; /* the old block, or where the result is to be stored */
    HeapBlock old;
    Bool runs_finalizers;
} Call;

_Static_assert(sizeof(Call) <= sizeof((Watch *)NULL)->notes, "a call fits its watch");

static Call *call_of(const Watch *watch)
{
    return (Call *)watch->notes;
}

/* ---- When a call ends ---- */

static void leave_collect(const Watch *watch, const Registers *registers)
{
    if (registers)
        boehm_sweep(node_at(watch->node), 0);
}

/* If the collector serves as malloc or operator new, the block is that call's. */
static void add_block(const Watch *watch, Addr address, SizeT size)
{
    const OriginKey origin = {watch->node, 0, RECORD_HEAP_GC, call_of(watch)->old.birth != 0};
    if (address && !watch_innermost(&heap_call_watch))
        heap_allocate(origin, address, size);
}

/* The call's result, or 0 if it did not return. */
static Addr end_call(const Watch *watch, const Registers *registers)
{
    if (!registers)
        return 0;
    boehm_sweep(node_at(watch->node), call_of(watch)->pointer ? 0 : arch_result(registers));
    return arch_result(registers);
}

static Addr read_word(Addr address)
{
    return core_can_read(address, sizeof(Addr)) ? *(const Addr *)address : 0;
}

static void leave_allocate(const Watch *watch, const Registers *registers)
{
    add_block(watch, end_call(watch, registers), call_of(watch)->size);
}

static void leave_duplicate(const Watch *watch, const Registers *registers)
{
    const Addr address = end_call(watch, registers);
    if (address)
        add_block(watch, address, VG_(strlen)((const HChar *)address) + 1);
}

static void leave_store(const Watch *watch, const Registers *registers)
{
    if ((Int)end_call(watch, registers) == 0 && registers)
        add_block(watch, read_word(call_of(watch)->pointer), call_of(watch)->size);
}

/* The blocks are linked through their first words. */
static void leave_allocate_many(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    const Addr result = end_call(watch, registers);
    for (Addr block = call->pointer && registers ? read_word(call->pointer) : result; block;
         block = read_word(block))
        add_block(watch, block, call->size);
}

/* For a size of 0, NULL says that the block was freed. */
static void leave_reallocate(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    const Addr address = end_call(watch, registers);
    const SizeT kept = address ? VG_MIN(call->size, (SizeT)call->old.size) : 0;
    if (call->old.birth && (address || (registers && !call->size)))
        heap_free_detached(call->old, node_at(watch->node), kept);
    else if (call->old.birth)
        heap_reattach(call->pointer, call->old);
    add_block(watch, address, call->size);
    access_write(address, kept);
}

/* ---- When a call begins ---- */

static Bool is_inside_collector(void)
{
    const Watch *const outer = watch_innermost(&call_watch);
    return outer && !call_of(outer)->runs_finalizers;
}

static UWord argument_or_zero(const Registers *registers, UInt number)
{
    return number ? arch_argument(registers, number) : 0;
}

/* NULL for a call that is another's own business. */
static Call *begin_call(const Hook *hook, const Registers *registers, WatchEnd *on_end)
{
    if (is_inside_collector())
        return NULL;
    boehm_sweep_follow(arch_ip(registers));
    Call *const call = call_of(watch_begin(&call_watch, arch_sp(registers), on_end));
    *call = (Call){.size = argument_or_zero(registers, hook->size) *
                           (hook->count ? arch_argument(registers, hook->count) : 1),
                   .pointer = argument_or_zero(registers, hook->pointer)};
    return call;
}

#define ENTER(kind)                                                                                \
    static void enter_##kind(const Hook *hook, const Registers *registers)                         \
    {                                                                                              \
        begin_call(hook, registers, leave_##kind);                                                 \
    }

ENTER(allocate)
ENTER(allocate_many)
ENTER(duplicate)
ENTER(store)
ENTER(collect)

static void enter_reallocate(const Hook *hook, const Registers *registers)
{
    Call *const call = begin_call(hook, registers, leave_reallocate);
    if (call)
        call->old = heap_detach(RECORD_HEAP_GC, call->pointer);
}

static void enter_free(const Hook *hook, const Registers *registers)
{
    const Call *const call = begin_call(hook, registers, NULL);
    if (call)
        heap_free(RECORD_HEAP_GC, call->pointer, tree_running());
}

/* What finalizers allocate counts, and has no marks. */
static void enter_finalizers(const Hook *hook, const Registers *registers)
{
    (void)hook;
    const Watch *const outer = watch_innermost(&call_watch);
    boehm_sweep_follow(arch_ip(registers));
    boehm_sweep(outer ? node_at(outer->node) : tree_running(), 0);
    *call_of(watch_begin(&call_watch, arch_sp(registers), NULL)) = (Call){.runs_finalizers = True};
}

/* ---- The table ---- */

#define CALL(name, kind, ...) {"GC_" name, enter_##kind, .needs = IS_BOEHM, __VA_ARGS__},
#define WITH_DEBUG(name, ...) CALL(name, __VA_ARGS__) CALL("debug_" name, __VA_ARGS__)

/* clang-format off */
static const Hook hooks[] = {
    {"GC_gcollect", enter_collect, .shows = IS_BOEHM},
    WITH_DEBUG("malloc", allocate, .size = 1)
    WITH_DEBUG("malloc_atomic", allocate, .size = 1)
    WITH_DEBUG("malloc_uncollectable", allocate, .size = 1)
    WITH_DEBUG("malloc_atomic_uncollectable", allocate, .size = 1)
    WITH_DEBUG("malloc_ignore_off_page", allocate, .size = 1)
    WITH_DEBUG("malloc_atomic_ignore_off_page", allocate, .size = 1)
    WITH_DEBUG("malloc_stubborn", allocate, .size = 1)
    WITH_DEBUG("gcj_malloc", allocate, .size = 1)
    WITH_DEBUG("generic_or_special_malloc", allocate, .size = 1)
    WITH_DEBUG("strdup", duplicate, )
    WITH_DEBUG("strndup", duplicate, )
    WITH_DEBUG("realloc", reallocate, .pointer = 1, .size = 2)
    WITH_DEBUG("free", free, .pointer = 1)
    CALL("debug_malloc_replacement", allocate, .size = 1)
    CALL("debug_realloc_replacement", reallocate, .pointer = 1, .size = 2)
    CALL("malloc_kind", allocate, .size = 1)
    CALL("malloc_kind_global", allocate, .size = 1)
    CALL("generic_malloc", allocate, .size = 1)
    CALL("generic_malloc_ignore_off_page", allocate, .size = 1)
    CALL("generic_malloc_uncollectable", allocate, .size = 1)
    CALL("gcj_malloc_ignore_off_page", allocate, .size = 1)
    CALL("finalized_malloc", allocate, .size = 1)
    CALL("malloc_explicitly_typed", allocate, .size = 1)
    CALL("malloc_explicitly_typed_ignore_off_page", allocate, .size = 1)
    CALL("calloc_explicitly_typed", allocate, .count = 1, .size = 2)
    CALL("memalign", allocate, .size = 2)
    CALL("posix_memalign", store, .pointer = 1, .size = 3)
    CALL("malloc_many", allocate_many, .size = 1)
    CALL("generic_malloc_many", allocate_many, .size = 1, .pointer = 3)
    CALL("invoke_finalizers", finalizers, .is_ordinary = True)
    /* These may collect, or map memory for the heap. */
    CALL("init", collect, )
    CALL("expand_hp", collect, )
    CALL("gcollect_and_unmap", collect, )
    CALL("try_to_collect", collect, )
    CALL("collect_a_little", collect, )
    CALL("enable_incremental", collect, )
    CALL("start_incremental_collection", collect, )
    WITH_DEBUG("register_finalizer", collect, )
    WITH_DEBUG("register_finalizer_no_order", collect, )
    WITH_DEBUG("register_finalizer_ignore_self", collect, )
    WITH_DEBUG("register_finalizer_unreachable", collect, )
    CALL("register_disappearing_link", collect, )
    CALL("general_register_disappearing_link", collect, )
    CALL("register_long_link", collect, )
};
/* clang-format on */

void boehm_init(void)
{
    hook_register(hooks, sizeof hooks / sizeof *hooks);
    boehm_sweep_init();
    access_exempt("GC_mark_*");
    access_exempt("GC_push_*");
    access_exempt("*/libgc.so*"); /* which may be stripped */
}
