#include "tool/allocators.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

#include "tool/heap.h"
#include "tool/hook.h"
#include "tool/stack.h"

/* What a watch notes at the entry of a call. */
typedef struct {
    SizeT size;
    Addr pointer; /* the old block, or where the new one is to be stored */
    Block old;
} Call;

_Static_assert(sizeof(Call) <= sizeof((Watch *)NULL)->notes, "a call fits its watch");

static const Call *call_of(const Watch *watch)
{
    return (const Call *)watch->notes;
}

/* NULL for a call inside another. */
static Call *begin_call(const Hook *hook, const Registers *registers,
                        void (*on_exit)(const Watch *, const Registers *))
{
    Watch *const watch = stack_watch(WATCH_MALLOC, registers, on_exit);
    if (!watch)
        return NULL;
    Call *const call = (Call *)watch->notes;
    call->size = amd64_argument(registers, hook->size);
    if (hook->count &&
        __builtin_mul_overflow(call->size, amd64_argument(registers, hook->count), &call->size))
        call->size = ~0UL;
    if (hook->block)
        call->pointer = amd64_argument(registers, hook->block);
    return call;
}

static void add_block(const Watch *watch, Addr address, Bool is_resize)
{
    const OriginKey origin = {.node = watch->node, .heap = RECORD_HEAP_C, .is_resize = is_resize};
    if (address)
        heap_allocate(origin, address, call_of(watch)->size);
}

static void leave_allocate(const Watch *watch, const Registers *registers)
{
    if (registers)
        add_block(watch, amd64_result(registers), False);
}

static void leave_store(const Watch *watch, const Registers *registers)
{
    const Addr where = call_of(watch)->pointer;
    if (registers && (Int)amd64_result(registers) == 0 &&
        VG_(am_is_valid_for_client)(where, sizeof(Addr), VKI_PROT_READ))
        add_block(watch, *(const Addr *)where, False);
}

static void end_reallocation(const Watch *watch, Bool has_succeeded, Addr address)
{
    const Call *const call = call_of(watch);
    if (call->old.birth && has_succeeded)
        heap_retire(call->old, node_at(watch->node));
    else if (call->old.birth)
        heap_put_back(RECORD_HEAP_C, call->pointer, call->old);
    if (has_succeeded)
        add_block(watch, address, call->old.birth != 0);
}

/* For a size of 0, NULL says that the block was freed. */
static void leave_reallocate(const Watch *watch, const Registers *registers)
{
    const Addr address = registers ? amd64_result(registers) : 0;
    end_reallocation(watch, address || (registers && !call_of(watch)->size), address);
}

static void leave_resize(const Watch *watch, const Registers *registers)
{
    const Call *const call = call_of(watch);
    end_reallocation(watch, registers && amd64_result(registers) >= call->size, call->pointer);
}

static void enter_allocate(const Hook *hook, const Registers *registers)
{
    begin_call(hook, registers, leave_allocate);
}

static void enter_store(const Hook *hook, const Registers *registers)
{
    begin_call(hook, registers, leave_store);
}

static void take_old_block(Call *call)
{
    if (call)
        call->old = heap_take(RECORD_HEAP_C, call->pointer);
}

static void enter_reallocate(const Hook *hook, const Registers *registers)
{
    take_old_block(begin_call(hook, registers, leave_reallocate));
}

static void enter_resize(const Hook *hook, const Registers *registers)
{
    take_old_block(begin_call(hook, registers, leave_resize));
}

/* The outermost call takes the block, and any inside it find none. */
static void enter_free(const Hook *hook, const Registers *registers)
{
    heap_free(RECORD_HEAP_C, amd64_argument(registers, hook->block), cpu.node);
}

#define HOOK(name, enter, flags, a, b, c) {name, enter, flags, .block = a, .size = b, .count = c},
#define ALLOCATES(symbol, size, count)                                                             \
    HOOK(symbol, enter_allocate, RECORD_SAW_MALLOC, 0, size, count)
#define STORES(symbol, where, size) HOOK(symbol, enter_store, RECORD_SAW_MALLOC, where, size, 0)
#define REALLOCATES(symbol, block, size, count)                                                    \
    HOOK(symbol, enter_reallocate, RECORD_SAW_MALLOC, block, size, count)
#define RESIZES(symbol, block, size) HOOK(symbol, enter_resize, 0, block, size, 0)
#define FREES(symbol, block) HOOK(symbol, enter_free, 0, block, 0, 0)

static const Hook hooks[] = {
#include "tool/allocators.def"
};

void allocators_init(void)
{
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
