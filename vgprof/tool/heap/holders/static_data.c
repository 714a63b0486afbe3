#include "tool/heap/holders/static_data.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/core/memory.h"
#include "tool/heap/holders/variables.h"

typedef struct {
    const Object *object;
    Addr bias;
    DataLayout layout;
} LoadedObject;

/* One thread's copy of the thread-local data of one object. */
typedef struct {
    const Object *object;
    Addr start;
    Addr end;
} ThreadShare;

static Addr word_at(Addr address)
{
    return core_can_read(address, sizeof(Addr)) ? *(const Addr *)address : 0;
}

/* Glibc numbers the objects that have such data as it loads them, and gives each thread a table
 * with two words for each. The word before the table is its length. The shares of the objects that
 * came with the program lie one after another, next to the thread pointer. Later ones are blocks.
 */
static void find_thread_shares(StaticData *data, Addr thread_pointer)
{
    enum { ENTRY_SIZE = 2 * sizeof(Addr), GREATEST_GAP = 4096 };
    const Addr table = word_at(thread_pointer + ARCH_DTV_OFFSET);
    const UWord length = word_at(table - ENTRY_SIZE);
    SizeT reach = 0;
    UWord module = 0;
    for (UInt id = 1; id <= object_count(); id++) {
        const SizeT size = variables_layout(object_with_id(id)).tls_size;
        if (!size)
            continue;
        const Addr start = ++module <= length ? word_at(table + module * ENTRY_SIZE) : 0;
        reach += size + GREATEST_GAP;
        if (VG_MAX(start, thread_pointer) - VG_MIN(start, thread_pointer) > reach)
            return;
        *VECTOR_REACH(&data->thread_shares, ThreadShare, data->thread_shares.count) =
            (ThreadShare){object_with_id(id), start, start + size};
    }
}

void static_data_init(StaticData *data, const Census *census, const Vector *thread_pointers)
{
    *data = (StaticData){census, thread_pointers, {0}, {0}};
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkFileC, &count);
    for (Int i = 0; i < count; i++) {
        const Mapping *const code =
            VG_(am_find_nsegment)(starts[i])->hasX ? object_mapping_at(starts[i]) : NULL;
        if (code && code->object)
            *VECTOR_REACH(&data->objects, LoadedObject, data->objects.count) =
                (LoadedObject){code->object, code->bias, variables_layout(code->object)};
    }
    VG_(free)(starts);
    for (UInt i = 0; i < thread_pointers->count; i++)
        if (*VECTOR_AT(thread_pointers, Addr, i))
            find_thread_shares(data, *VECTOR_AT(thread_pointers, Addr, i));
}

void static_data_release(StaticData *data)
{
    vector_release(&data->objects);
    vector_release(&data->thread_shares);
}

/* ---- What is where ---- */

static const LoadedObject *object_in(const StaticData *data, Addr start, Addr end)
{
    for (UInt i = 0; i < data->objects.count; i++) {
        const LoadedObject *const loaded = VECTOR_AT(&data->objects, LoadedObject, i);
        if (loaded->bias + loaded->layout.start < end && start < loaded->bias + loaded->layout.end)
            return loaded;
    }
    return NULL;
}

Bool static_data_is_programs(const StaticData *data, Addr start, Addr end)
{
    const LoadedObject *const owner = object_in(data, start, end);
    return owner && owner->object->record.flags & RECORD_OBJECT_PROGRAM;
}

static Bool has_thread_pointer(const StaticData *data, const Territory *territory)
{
    for (UInt i = 0; territory->kind != TERRITORY_UNKNOWN && i < data->thread_pointers->count;
         i++) {
        const Addr pointer = *VECTOR_AT(data->thread_pointers, Addr, i);
        if (territory->start <= pointer && pointer < territory->end)
            return True;
    }
    return False;
}

/* The last block that begins in the territory, or 0. */
static UInt last_block_in(const StaticData *data, const Territory *territory)
{
    UInt block = census_rank(data->census, territory->end - 1);
    while (census_outer(data->census, block))
        block = census_outer(data->census, block);
    return territory->kind != TERRITORY_UNKNOWN &&
                   data->census->blocks[block].start >= territory->start
               ? block
               : 0;
}

/* An allocator may have mapped its memory unseen, as before its first call. */
Bool static_data_is_heap(const StaticData *data, const Territory *territory)
{
    const UInt block = last_block_in(data, territory);
    return (territory->kind == TERRITORY_ALLOCATOR ||
            (block && census_heap(data->census, block) != RECORD_HEAP_POOL)) &&
           !has_thread_pointer(data, territory) &&
           !object_in(data, territory->start, territory->end);
}

static Region region_of_variable(RootKind kind, const Object *object, Addr bias, Variable variable)
{
    RecordRoot record = {.kind = kind, .object = object->id};
    if (variable.symbol) {
        record.address = variable.start;
        record.size = variable.end - variable.start;
    }
    return (Region){bias + variable.start,
                    bias + variable.end,
                    {record, variable.symbol},
                    territory_is_allocator_library(object) ||
                        territory_is_allocator_symbol(variable.symbol),
                    False};
}

static void narrow(Region *region, Addr address, Addr start, Addr end)
{
    if (end <= address)
        region->start = VG_MAX(region->start, end);
    else
        region->end = VG_MIN(region->end, start);
}

Region static_data_region_at(const StaticData *data, Addr address)
{
    const LoadedObject *const owner = object_in(data, address, address + 1);
    if (owner)
        return region_of_variable(ROOT_GLOBAL, owner->object, owner->bias,
                                  variables_find_global(owner->object, address - owner->bias));

    const Territory territory = territory_at(address);
    Region region = {.start = territory.start,
                     .end = territory.end,
                     .root.record = {.kind = ROOT_MAPPING, .function = territory.function},
                     .has_pool = last_block_in(data, &territory) != 0};
    if (has_thread_pointer(data, &territory))
        region.root.record = (RecordRoot){.kind = ROOT_THREAD_LOCAL};
    for (UInt i = 0; i < data->objects.count; i++) {
        const LoadedObject *const loaded = VECTOR_AT(&data->objects, LoadedObject, i);
        const DataLayout *const layout = &loaded->layout;
        narrow(&region, address, loaded->bias + layout->start, loaded->bias + layout->end);
    }
    for (UInt i = 0; i < data->thread_shares.count; i++) {
        const ThreadShare *const share = VECTOR_AT(&data->thread_shares, ThreadShare, i);
        if (share->start <= address && address < share->end)
            return region_of_variable(
                ROOT_THREAD_LOCAL, share->object, share->start,
                variables_find_thread_local(share->object, address - share->start));
        narrow(&region, address, share->start, share->end);
    }
    return region;
}

/* ---- Pointers that do not count ---- */

static UInt allocating_object(const Census *census, UInt block)
{
    const Node *const allocator = node_at(origin_key(census_kind(census, block)->origin.id).node);
    const Node *const caller = node_at(allocator->parent);
    return caller && caller->parent ? code_describe(caller->function).object : 0;
}

/* Glibc points to a free chunk by its header, whose first word is the last of the block before.
 * This finds such pointers where no symbol tells which variable is the arena. */
static Bool is_glibc_chunk_pointer(const Census *census, const Region *region, Addr value,
                                   UInt target)
{
    if (region->root.symbol || region->root.record.kind != ROOT_GLOBAL)
        return False;
    const Object *const object = object_with_id(region->root.record.object);
    return value % (2 * sizeof(Addr)) == 0 && value > census->blocks[target].start &&
           value + sizeof(Addr) >= census_end(census, target) &&
           VG_(strstr)(object->path, "/libc.so");
}

Bool static_data_holds(const StaticData *data, const Region *region, Addr location, UInt target)
{
    const Census *const census = data->census;
    if (region->is_allocators)
        return territory_is_allocator_library(object_with_id(allocating_object(census, target)));
    /* Outside its blocks, a pool has what dead ones have left. */
    if (region->has_pool && census_heap(census, target) == RECORD_HEAP_POOL)
        return False;
    return !is_glibc_chunk_pointer(census, region, *(const Addr *)location, target);
}
