#include "tool/heap/allocators.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/calls/watch.h"
#include "tool/core/memory.h"
#include "tool/heap/allocator_flags.h"
#include "tool/heap/heap.h"
#include "tool/heap/mimalloc.h"
#include "tool/heap/pools.h"
#include "tool/heap/watcher.h"

static WatchKind inner_call_watch;

/* What a watch notes at the entry of a call. */
typedef struct {
    SizeT size;
    /* The old block; or the caller's own buffer; or what malloc gave to operator new. */
    Addr pointer;
    UWord pool;
    HeapBlock old;
    union {
        Addr slot;          /* where the new block is to be stored */
        UWord calls_malloc; /* of an operator new */
    };
} Call;

_Static_assert(sizeof(Call) <= sizeof((Watch *)NULL)->notes, "a call fits its watch");

typedef void OnExit(const Watch *watch, const Registers *registers);

/* Bool, by function: an allocator may call it, but what it allocates is not that allocator's. */
static Vector is_callback;

/* The blocks that the program's own operator new has cut from a block of malloc's. */
static BlockGroup carved_by_new;

/* By the address that malloc gave to an operator new which returned a later one; the size is the
 * difference. It finds the block when operator delete is inlined, and only free is seen. */
static BlockTable headers;

/* The last block that was freed, unless one has been allocated since. The hooks ignore it, so that
 * only the first runs when a sized delete calls delete, and that calls free. */
static Addr just_freed;

/* Nearly every operator new only passes its size on to malloc. */
static ExpectedCall malloc_in_new = {.caller = HOOK_NO_CALLER};

static Call *call_of(const Watch *watch)
{
    return (Call *)watch->notes;
}

/* ---- When a call ends ---- */

/* The new block may have the address of one that was deleted. */
static OriginKey begin_block(const Watch *watch, Bool is_resize)
{
    just_freed = 0;
    return (OriginKey){.node = watch->node, .heap = RECORD_HEAP_C, .is_resize = is_resize};
}

OUT_OF_LINE static void add_to_pool(UWord pool, OriginKey origin, Addr address, SizeT size)
{
    heap_settle();
    if (!nested_open(origin, address, size, pool_blocks(pool)))
        heap_allocate(origin, address, size);
}

static void add_block(const Watch *watch, Addr address, SizeT size, Bool is_resize)
{
    const UWord pool = call_of(watch)->pool;
    if (UNLIKELY(!address))
        return;
    const OriginKey origin = begin_block(watch, is_resize);
    if (UNLIKELY(pool))
        add_to_pool(pool, origin, address, size);
    else
        heap_allocate(origin, address, size);
}

OUT_OF_LINE static void add_block_for_watcher(const Watch *watch, Addr address)
{
    heap_watcher->uninitialised(address, 0, call_of(watch)->size);
    add_block(watch, address, call_of(watch)->size, False);
}

static void add_uninitialised_block(const Watch *watch, Addr address)
{
    if (UNLIKELY(heap_watcher))
        add_block_for_watcher(watch, address);
    else
        add_block(watch, address, call_of(watch)->size, False);
}

FLATTENED static void leave_allocate(const Watch *watch, const Registers *registers)
{
    if (LIKELY(registers))
        add_uninitialised_block(watch, arch_result(registers));
}

static void add_string(const Watch *watch, Addr address)
{
    if (address && address != call_of(watch)->pointer)
        add_block(watch, address, VG_(strlen)((const HChar *)address) + 1, False);
}

static void leave_duplicate(const Watch *watch, const Registers *registers)
{
    if (registers)
        add_string(watch, arch_result(registers));
}

static void leave_duplicate_wide(const Watch *watch, const Registers *registers)
{
    static const UInt terminator;
    const SizeT width = hook_shown_flags() & HAS_WCHAR_T ? sizeof(UInt) : sizeof(UShort);
    const Addr address = registers ? arch_result(registers) : 0;
    SizeT size = 0;
    while (address && VG_(memcmp)((const void *)(address + size), &terminator, width) != 0)
        size += width;
    add_block(watch, address, size + width, False);
}

static Addr read_slot(Addr slot)
{
    return core_can_read(slot, sizeof(Addr)) ? *(const Addr *)slot : 0;
}

static Bool has_stored(const Registers *registers)
{
    return registers && (Int)arch_result(registers) == 0;
}

static void leave_store(const Watch *watch, const Registers *registers)
{
    if (has_stored(registers))
        add_uninitialised_block(watch, read_slot(call_of(watch)->slot));
}

static void leave_store_duplicate(const Watch *watch, const Registers *registers)
{
    if (has_stored(registers))
        add_string(watch, read_slot(call_of(watch)->slot));
}

/* Whether the same operator new has handed out this block before, and it was deleted unseen. */
static Bool is_reused(const Watch *watch, Addr address, SizeT size)
{
    const HeapBlock old = heap_find(RECORD_HEAP_C, address);
    return old.birth && old.size <= size &&
           node_at(origin_key(block_origin(&old)).node)->function == node_at(watch->node)->function;
}

static Bool carve(const Watch *watch, Addr address, SizeT size)
{
    return !is_reused(watch, address, size) &&
           heap_prepare_carving(address, size, node_at(watch->node)) &&
           nested_open(begin_block(watch, False), address, size, &carved_by_new);
}

static Bool may_be_carved(const Call *call)
{
    return UNLIKELY(!call->calls_malloc) && !(hook_shown_flags() & IS_REPLACEMENT);
}

OUT_OF_LINE static void add_block_of_own_new(const Watch *watch, Addr address)
{
    const Call *const call = call_of(watch);
    if (may_be_carved(call) && carve(watch, address, call->size))
        return;
    add_uninitialised_block(watch, address);
    if (call->pointer && address > call->pointer)
        block_table_put(&headers, call->pointer, block_new(address - call->pointer, 0, 1));
}

static void expect_no_malloc(void)
{
    malloc_in_new.caller = HOOK_NO_CALLER;
}

FLATTENED static void leave_new(const Watch *watch, const Registers *registers)
{
    const Addr address = LIKELY(registers) ? arch_result(registers) : 0;
    expect_no_malloc();
    if (UNLIKELY(!address))
        return;
    if (UNLIKELY(may_be_carved(call_of(watch)) || call_of(watch)->pointer))
        add_block_of_own_new(watch, address);
    else
        add_uninitialised_block(watch, address);
}

static void leave_malloc_in_new(const Watch *watch, const Registers *registers)
{
    (void)watch;
    call_of(watch_innermost(&heap_call_watch))->pointer = registers ? arch_result(registers) : 0;
}

static void end_reallocation(const Watch *watch, Bool is_old_gone, Addr address)
{
    const Call *const call = call_of(watch);
    const SizeT kept = address ? VG_MIN(call->size, (SizeT)call->old.size) : 0;
    if (call->old.birth && is_old_gone)
        heap_free_detached(call->old, node_at(watch->node), kept);
    else if (call->old.birth)
        heap_reattach(call->pointer, call->old);
    if (call->old.birth || !call->pointer)
        HEAP_WATCHER_CALL(uninitialised, address, kept, call->size);
    add_block(watch, address, call->size, call->old.birth != 0);
    access_write(address, kept);
}

/* For a size of 0, NULL says that the block was freed. */
FLATTENED static void leave_reallocate(const Watch *watch, const Registers *registers)
{
    const Addr address = registers ? arch_result(registers) : 0;
    end_reallocation(watch, address || (registers && !call_of(watch)->size), address);
}

static void leave_reallocate_or_free(const Watch *watch, const Registers *registers)
{
    end_reallocation(watch, registers != NULL, registers ? arch_result(registers) : 0);
}

static void leave_store_reallocation(const Watch *watch, const Registers *registers)
{
    const Bool has_succeeded = has_stored(registers);
    end_reallocation(watch, has_succeeded, has_succeeded ? read_slot(call_of(watch)->slot) : 0);
}

static void leave_resize(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    const Bool has_succeeded = registers && arch_result(registers) >= call->size;
    end_reallocation(watch, has_succeeded, has_succeeded ? call->pointer : 0);
}

/* ---- When a call begins ---- */

static Bool is_under_callback(const Watch *outer)
{
    for (const Node *node = node_at(tree_running()->parent); node && node_ref(node) != outer->node;
         node = node_at(node->parent))
        if (node->function < is_callback.count && node->kind != RECORD_ROOT &&
            *VECTOR_AT(&is_callback, Bool, node->function))
            return True;
    return False;
}

/* The running function is an operator new, at work on that call. */
static void expect_malloc(Call *call)
{
    malloc_in_new = (ExpectedCall){node_ref(tree_running()), call->size, &call->calls_malloc};
}

/* A call inside another is the outer one's own business, unless a callback has made it. */
OUT_OF_LINE static Watch *watch_inner_call(const Registers *registers, SizeT size, OnExit *on_exit)
{
    const Watch *const outer = watch_innermost(&heap_call_watch);
    if (UNLIKELY(is_under_callback(outer)))
        return watch_begin_outermost(&inner_call_watch, arch_sp(registers), on_exit);
    if (outer->on_end != leave_new)
        return NULL;
    call_of(outer)->calls_malloc |= on_exit != leave_new;
    if (UNLIKELY(mimalloc_has_defaults))
        call_of(outer)->pool = mimalloc_default_pool(arch_ip(registers));
    else if (on_exit == leave_new)
        expect_malloc(call_of(outer));
    if (UNLIKELY(size != call_of(outer)->size) && on_exit == leave_allocate)
        watch_begin_outermost(&inner_call_watch, arch_sp(registers), leave_malloc_in_new);
    return NULL;
}

static inline UWord argument_or_zero(const Registers *registers, UInt number)
{
    return number ? arch_argument(registers, number) : 0;
}

static UWord pool_for(const Hook *hook, const Registers *registers)
{
    if (UNLIKELY(hook->pool))
        return mimalloc_pool_of(arch_argument(registers, hook->pool));
    return UNLIKELY(mimalloc_has_defaults) ? mimalloc_default_pool(arch_ip(registers)) : 0;
}

/* NULL for a call that does not count. */
static inline Call *begin_call(const Hook *hook, const Registers *registers, OnExit *on_exit)
{
    SizeT size = argument_or_zero(registers, hook->size);
    if (hook->count && __builtin_mul_overflow(size, arch_argument(registers, hook->count), &size))
        size = ~0UL;
    Watch *watch = watch_begin_outermost(&heap_call_watch, arch_sp(registers), on_exit);
    if (UNLIKELY(!watch) && !(watch = watch_inner_call(registers, size, on_exit)))
        return NULL;
    *call_of(watch) = (Call){.size = size,
                             .pointer = argument_or_zero(registers, hook->pointer),
                             .slot = argument_or_zero(registers, hook->slot),
                             .pool = pool_for(hook, registers)};
    return call_of(watch);
}

static void take_old_block(Call *call)
{
    if (!call)
        return;
    if (call->slot)
        call->pointer = read_slot(call->slot);
    call->old = heap_detach(RECORD_HEAP_C, call->pointer);
}

#define ENTER(kind, then)                                                                          \
    OUT_OF_LINE FLATTENED static void enter_##kind(const Hook *hook, const Registers *registers)   \
    {                                                                                              \
        then(begin_call(hook, registers, leave_##kind));                                           \
    }

ENTER(allocate, (void))
ENTER(new, (void))
ENTER(duplicate, (void))
ENTER(duplicate_wide, (void))
ENTER(store, (void))
ENTER(store_duplicate, (void))
ENTER(reallocate, take_old_block)
ENTER(reallocate_or_free, take_old_block)
ENTER(store_reallocation, take_old_block)
ENTER(resize, take_old_block)

/* Nearly all calls are to malloc or operator new, and inside no other. NULL for the rest. */
static Call *try_begin_call(const Registers *registers, OnExit *on_exit)
{
    Watch *const watch = UNLIKELY(mimalloc_has_defaults)
                             ? NULL
                             : watch_try_begin(&heap_call_watch, arch_sp(registers), on_exit);
    if (UNLIKELY(!watch))
        return NULL;
    *call_of(watch) = (Call){.size = arch_argument(registers, 1)};
    return call_of(watch);
}

FLATTENED static void enter_malloc(const Hook *hook, const Registers *registers)
{
    if (!try_begin_call(registers, leave_allocate))
        enter_allocate(hook, registers);
}

FLATTENED static void enter_operator_new(const Hook *hook, const Registers *registers)
{
    Call *const call = try_begin_call(registers, leave_new);
    if (call)
        expect_malloc(call);
    else
        enter_new(hook, registers);
}

/* ---- Freeing ---- */

OUT_OF_LINE static void free_block_or_header(Addr address)
{
    if (heap_free(RECORD_HEAP_C, address, tree_running()))
        return;
    const HeapBlock header = block_table_take(&headers, address);
    if (header.birth)
        heap_free(RECORD_HEAP_C, address + header.size, tree_running());
}

FLATTENED static void enter_free(const Hook *hook, const Registers *registers)
{
    (void)hook;
    const Addr address = arch_argument(registers, 1);
    just_freed = address;
    if (UNLIKELY(headers.spans))
        free_block_or_header(address);
    else if (LIKELY(address))
        heap_free_soon(address, tree_running());
}

/* The first block that is cut from another has the same address. */
OUT_OF_LINE static void delete_carved_block(const Hook *hook, const Registers *registers)
{
    NestedBlock *const carved = nested_in_group(&carved_by_new, arch_argument(registers, 1));
    if (carved)
        nested_close(carved, tree_running());
    else
        enter_free(hook, registers);
}

FLATTENED static void enter_delete(const Hook *hook, const Registers *registers)
{
    if (UNLIKELY(carved_by_new.first))
        delete_carved_block(hook, registers);
    else
        enter_free(hook, registers);
}

/* ---- Callbacks ---- */

static void enter_callback(const Hook *hook, const Registers *registers)
{
    (void)hook, (void)registers;
    *VECTOR_REACH(&is_callback, Bool, tree_running()->function) = True;
}

static void enter_set_handler(const Hook *hook, const Registers *registers)
{
    const Addr address = arch_argument(registers, hook->pointer);
    if (!core_can_read(address, 1))
        return;
    const Place handler = code_locate(address);
    *VECTOR_REACH(&is_callback, Bool, code_function(&handler)) = True;
}

/* ---- The table ---- */

#define ALLOCATES(symbol, ...) {symbol, enter_allocate, __VA_ARGS__},
#define MALLOCS(symbol, ...)                                                                       \
    {symbol, enter_malloc, .size = 1, .expected = &malloc_in_new, __VA_ARGS__},
#define NEWS(symbol, ...) {symbol, enter_operator_new, .size = 1, __VA_ARGS__},
#define DUPLICATES(symbol, ...) {symbol, enter_duplicate, __VA_ARGS__},
#define DUPLICATES_WIDE(symbol, ...) {symbol, enter_duplicate_wide, __VA_ARGS__},
#define STORES_DUPLICATE(symbol, ...) {symbol, enter_store_duplicate, __VA_ARGS__},
#define STORES_REALLOCATION(symbol, ...) {symbol, enter_store_reallocation, __VA_ARGS__},
#define STORES(symbol, ...) {symbol, enter_store, __VA_ARGS__},
#define REALLOCATES(symbol, ...) {symbol, enter_reallocate, __VA_ARGS__},
#define REALLOCATES_OR_FREES(symbol, ...) {symbol, enter_reallocate_or_free, __VA_ARGS__},
#define RESIZES(symbol, ...) {symbol, enter_resize, __VA_ARGS__},
#define FREES(symbol, ...) {symbol, enter_free, .ignored_argument = &just_freed, __VA_ARGS__},
#define DELETES(symbol) {symbol, enter_delete, .ignored_argument = &just_freed},
#define PROVES(symbol, flag) {symbol, NULL, .shows = (flag)},

static const Hook hooks[] = {
#include "tool/heap/allocators.def"
    {"_ZSt15set_new_handlerPFvvE", enter_set_handler, .pointer = 1, .is_ordinary = True},
    {"__cxa_allocate_exception", enter_callback, .is_ordinary = True},
};

void allocators_init(void)
{
    hook_register(hooks, sizeof hooks / sizeof *hooks);
    segment_add_user(&(NodeUser){.before_move = expect_no_malloc});
    mimalloc_init();
}
