/* A block enters the table when its call returns, which may be after another thread has collected.
 * That is safe: the block is then in a register or on the stack, so the collection keeps it. */
#include "tool/heap/d/d_gc.h"

#include <pub_tool_libcbase.h>

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/calls/watch.h"
#include "tool/core/memory.h"
#include "tool/heap/access_filter.h"
#include "tool/heap/d/d_array.h"
#include "tool/heap/d/d_mapping.h"
#include "tool/heap/d/d_pools.h"
#include "tool/heap/d/d_type.h"
#include "tool/heap/d/d_type_hint.h"
#include "tool/heap/gc.h"
#include "tool/heap/heap.h"
#include "tool/heap/pools.h"
#include "tool/heap/watcher.h"

static WatchKind collector_watch;
static WatchKind pool_watch;

/* What a watch notes at the entry of a call. */
typedef struct {
    SizeT size;
    Addr pointer; /* the old block, or where the new one is to be stored */
    HeapBlock old;
    UInt type_name;
    UInt attributes;
} Call;

_Static_assert(sizeof(Call) <= sizeof((Watch *)NULL)->notes, "a call fits its watch");

/* Whether a collector that can be followed has made a pool. */
static Bool has_pools;

static void lose_track(void)
{
    hook_show(RECORD_GC_DEATHS_UNKNOWN);
}

/* ---- Allocating ---- */

static const Call *call_of(const Watch *watch)
{
    return (const Call *)watch->notes;
}

/* The attributes and the TypeInfo follow the size, which is argument number `first`. NULL for a
 * call inside another. */
static Call *begin_call(const Registers *registers, UInt first, Addr pointer, WatchEnd *on_exit)
{
    Watch *const watch = watch_begin_outermost(&collector_watch, arch_sp(registers), on_exit);
    if (!watch)
        return NULL;
    Call *const call = (Call *)watch->notes;
    call->size = arch_argument(registers, first);
    call->pointer = pointer;
    call->attributes = arch_argument(registers, first + 1);
    call->type_name =
        d_type_hint_name(call->size, call->attributes, arch_argument(registers, first + 2));
    return call;
}

static void add_block(OriginKey origin, Addr address, SizeT size)
{
    if (UNLIKELY(!has_pools)) {
        if (heap_find(RECORD_HEAP_C, address).birth)
            return; /* gc:manual has passed the call on to malloc */
        lose_track();
    }
    heap_allocate(origin, address, size);
}

static void add_new_block(const Watch *watch, Addr address)
{
    const Call *const call = call_of(watch);
    if (address)
        add_block((OriginKey){watch->node, call->type_name, RECORD_HEAP_GC, False}, address,
                  call->size);
}

/* `is_hidden` says that the size which was asked for leaves the prefix out. */
static void note_prefix(const Call *call, Addr block, Bool is_hidden)
{
    if (UNLIKELY(access_is_counted) &&
        (is_hidden || d_array_includes_prefix(call->size, call->attributes)))
        access_skip_prefix(block, gc_measure_prefix(block), is_hidden);
}

FLATTENED static void leave_allocate(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    const Addr address = registers ? arch_result(registers) : 0;
    const Addr start =
        address && has_pools ? d_array_new_block(address, call->size, call->attributes) : address;
    add_new_block(watch, start);
    note_prefix(call, start, start != address);
}

/* The runtime has just written its result there. */
FLATTENED static void leave_store(const Watch *watch, const Registers *registers)
{
    const Addr address = registers ? *(const Addr *)call_of(watch)->pointer : 0;
    add_new_block(watch, address);
    note_prefix(call_of(watch), address, False);
}

FLATTENED static void enter_allocate(const Hook *hook, const Registers *registers)
{
    (void)hook;
    begin_call(registers, 1, 0, leave_allocate);
}

FLATTENED static void enter_store(const Hook *hook, const Registers *registers)
{
    (void)hook;
    /* The result's buffer may take the place of the first argument. */
    const UInt first = ARCH_RESULT_BUFFER == ARCH_FIRST_ARGUMENT ? 2 : 1;
    begin_call(registers, first, arch_register(registers, ARCH_RESULT_BUFFER), leave_store);
}

/* ---- Resizing ---- */

static void replace_block(const Watch *watch, Addr address)
{
    const Call *const call = call_of(watch);
    const OriginKey origin = {watch->node, call->type_name, RECORD_HEAP_GC, True};
    const SizeT kept = VG_MIN(call->size, (SizeT)call->old.size);
    heap_free_detached(call->old, node_at(watch->node), kept);
    if (address)
        add_block(origin, address, call->size);
    access_write(address, kept);
}

/* For a size of 0, NULL says that the block was freed. As for the runtime, the new block's type is
 * the one that this call gives, if any. */
static void leave_reallocate(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    const Addr address = registers ? arch_result(registers) : 0;
    if (!call->old.birth)
        add_new_block(watch, address);
    else if (address || (registers && !call->size))
        replace_block(watch, address);
    else
        heap_reattach(call->pointer, call->old);
}

static void enter_reallocate(const Hook *hook, const Registers *registers)
{
    (void)hook;
    Call *const call = begin_call(registers, 2, arch_argument(registers, 1), leave_reallocate);
    if (call)
        call->old = heap_detach(RECORD_HEAP_GC, call->pointer);
}

/* The result is the block's new size, or 0. The watch's first two notes may be the block. */
static void leave_extend(const Watch *watch, const Registers *registers)
{
    const SizeT size = registers ? arch_result(registers) : 0;
    for (UInt i = 0; size && i < 2; i++) {
        const Addr address = d_array_extended_block(watch->notes[i]);
        if (address) {
            const HeapBlock old = heap_find(RECORD_HEAP_GC, address);
            const UInt type_name = origin_key(block_origin(&old)).type_name;
            const SizeT prefix = access_find_prefix(address);
            heap_extend((OriginKey){watch->node, type_name, RECORD_HEAP_GC, True}, address, size);
            access_skip_prefix(address, prefix, False);
            return;
        }
    }
}

static void watch_extension(const Registers *registers, UInt argument, UInt other_argument)
{
    Watch *const watch = watch_begin_outermost(&collector_watch, arch_sp(registers), leave_extend);
    if (watch) {
        watch->notes[0] = arch_argument(registers, argument);
        watch->notes[1] = arch_argument(registers, other_argument);
    }
}

static void enter_extend(const Hook *hook, const Registers *registers)
{
    watch_extension(registers, hook->pointer, hook->pointer);
}

/* After `this` come the block, two sizes and a TypeInfo, but DMD passes them in reverse order. A
 * TypeInfo is never a large block, so there is no need to know the compiler. */
static void enter_extend_method(const Hook *hook, const Registers *registers)
{
    (void)hook;
    watch_extension(registers, 2, 5);
}

/* ---- Freeing ---- */

/* Returns the outermost of the collector's calls, which may be the one being entered. */
static const Node *enter_outermost(const Registers *registers)
{
    watch_begin_outermost(&collector_watch, arch_sp(registers), NULL);
    return node_at(watch_innermost(&collector_watch)->node);
}

static void enter_collect(const Hook *hook, const Registers *registers)
{
    (void)hook;
    enter_outermost(registers);
}

static void enter_terminate(const Hook *hook, const Registers *registers)
{
    HEAP_WATCHER_CALL(before_runtime_end);
    enter_collect(hook, registers);
}

/* The runtime ignores this call from a finalizer. */
static void enter_free(const Hook *hook, const Registers *registers)
{
    if (!watch_innermost(&collector_watch))
        heap_free(RECORD_HEAP_GC, arch_argument(registers, hook->pointer), tree_running());
}

/* GC.runFinalizers frees each block that it finalizes. In a sweep the block has gone already. */
static void enter_finalize(const Hook *hook, const Registers *registers)
{
    const Addr address = arch_argument(registers, hook->pointer);
    const Node *const node = enter_outermost(registers);
    if (!heap_free(RECORD_HEAP_GC, address, node))
        heap_free(RECORD_HEAP_GC, d_array_block_around(address), node);
}

static void enter_sweep(const Hook *hook, const Registers *registers)
{
    (void)hook;
    const Node *const node = enter_outermost(registers);
    heap_settle();
    if (!(hook_shown_flags() & RECORD_GC_DEATHS_UNKNOWN) &&
        !d_pools_sweep(arch_argument(registers, 1), node))
        lose_track();
}

static void leave_new_pool(const Watch *watch, const Registers *registers)
{
    const Addr pool = registers ? arch_result(registers) : 0;
    if (pool && d_pools_add(watch->notes[0], pool, node_at(watch->node)))
        has_pools = True;
    else if (pool)
        lose_track();
}

static void enter_new_pool(const Hook *hook, const Registers *registers)
{
    (void)hook;
    Watch *const watch = watch_begin_outermost(&pool_watch, arch_sp(registers), leave_new_pool);
    if (watch)
        watch->notes[0] = arch_argument(registers, 1);
}

/* ---- The table ---- */

#define CONSERVATIVE "_D4core8internal2gc4impl12conservativeQw"
/* Other languages' runtimes have a gc_malloc or a gc_free too, but only D's has a gc_qalloc. */
#define IN_D .needs = RECORD_SAW_GC

static const Hook hooks[] = {
    {"gc_qalloc", enter_store, .shows = RECORD_SAW_GC},
    {"gc_malloc", enter_allocate, IN_D},
    {"gc_calloc", enter_allocate, IN_D},
    {"gc_realloc", enter_reallocate, IN_D},
    {"gc_extend", enter_extend, IN_D, .pointer = 1},
    {CONSERVATIVE "14ConservativeGC6extendMFNbPvmmxC8TypeInfoZm", enter_extend_method, IN_D},
    {"gc_free", enter_free, IN_D, .pointer = 1},
    {"rt_finalizeFromGC", enter_finalize, IN_D, .pointer = 1},
    {CONSERVATIVE "3Gcx5sweepMFNbZm", enter_sweep, .shows = RECORD_SAW_GC_SWEEP},
    {CONSERVATIVE "3Gcx7newPoolMFNbmbZPSQChQCfQBzQBzQBxQCi4Pool", enter_new_pool,
     .needs = RECORD_SAW_GC_SWEEP},
    /* These are watched so that their instructions count as the allocator's. */
    {"gc_collect", enter_collect, IN_D},
    {"gc_term", enter_terminate, IN_D},
    {"gc_runFinalizers", enter_collect, IN_D},
    {CONSERVATIVE "3Gcx11fullcollectMFNbbbZm", enter_collect, IN_D},
    {CONSERVATIVE "3Gcx11fullcollectMFNbbbbZm", enter_collect, IN_D},
    {CONSERVATIVE "3Gcx14scanBackgroundMFNbZv", enter_collect, IN_D},
};

static void place_mapping(const UWord *arguments)
{
    const Addr start = d_mapping_place(arguments);
    if (start)
        core_place_next_mapping(start);
}

/* The functions of include/vgprof.d that declare blocks are no sites. */
static void record(void)
{
    if (pools_have_requests())
        recorder_add_text_chunk(RECORD_ALLOC_FN, "*vgprof.vgprofPool*");
}

void d_gc_init(void)
{
    static const Feature feature = {
        .record = record, .unmap_code = d_type_forget, .before_mmap = place_mapping};
    feature_register(&feature);
    /* The list of a program's modules, which stripping leaves. */
    hook_register_section("minfo", RECORD_SAW_D);
    hook_register_section("__minfo", RECORD_SAW_D);
    access_exempt("_D4core8internal2gc4impl*");
    access_exempt("_D2gc4impl*");
    hook_register(hooks, sizeof hooks / sizeof *hooks);
    d_type_hint_init();
}
