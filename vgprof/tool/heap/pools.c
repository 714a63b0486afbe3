#include "tool/heap/pools.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_clreq.h>
#include <pub_tool_hashtable.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>
#include <vgprof.h>

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/calls/request.h"
#include "tool/calls/thread.h"
#include "tool/heap/heap.h"
#include "tool/heap/type_name.h"

typedef struct {
    VgHashNode link;
    BlockGroup blocks;
} Pool;

/* That of VALGRIND_MALLOCLIKE_BLOCK, which several allocators may share. */
enum { ANONYMOUS = 0 };

static VgHashTable *pools;
static Bool has_requests;
static Bool has_wild_requests;

/* ---- Pools ---- */

BlockGroup *pool_blocks(UWord pool)
{
    Pool *found = VG_(HT_lookup)(pools, pool);
    if (!found) {
        found = VG_(malloc)("vgprof.pools", sizeof *found);
        *found = (Pool){.link.key = pool, .blocks.may_nest = pool == ANONYMOUS};
        VG_(HT_add_node)(pools, found);
    }
    return &found->blocks;
}

void pool_destroy(UWord pool, const Node *node)
{
    Pool *const found = VG_(HT_remove)(pools, pool);
    while (found && found->blocks.first)
        nested_close(found->blocks.first, node);
    VG_(free)(found);
}

void pool_merge(UWord pool, UWord heir)
{
    Pool *const found = VG_(HT_remove)(pools, pool);
    if (!found)
        return;
    BlockGroup *const blocks = pool_blocks(heir);
    while (found->blocks.first)
        nested_move_to_group(found->blocks.first, blocks);
    VG_(free)(found);
}

static NestedBlock *find_block(UWord pool, Addr address)
{
    const Pool *const found = VG_(HT_lookup)(pools, pool);
    return found ? nested_in_group(&found->blocks, address) : NULL;
}

static void unmap(Addr start, SizeT size)
{
    Addr next = start;
    for (NestedBlock *nested; (nested = nested_after(next)) && nested->start < start + size;) {
        next = nested_end(nested);
        if (nested->heap == RECORD_HEAP_POOL && nested->start >= start && stack_running())
            nested_close(nested, tree_running());
    }
}

/* ---- Blocks ---- */

/* A request is given the context of a call to an allocator, and so its line and inlined frames. */
static const Node *enter_request(Bool allocates)
{
    static const HChar *const names[] = {"[pool free]", "[pool allocation]"};
    static UInt functions[2];
    if (!functions[allocates])
        functions[allocates] = code_add_function(RECORD_ALLOCATOR, names[allocates]);
    has_requests = True;
    const Place place = code_locate(VG_(get_IP)(running_thread->id) - ARCH_REQUEST_LENGTH);
    return stack_enter_and_return(site_intern(&place, ARCH_REQUEST_LENGTH, False, SITE_DIRECT, 0),
                                  functions[allocates]);
}

/* The first thread's stack is mapped only as far as it has been used. */
static Bool is_mapped(Addr address, SizeT size)
{
    const Addr stack_top = VG_(thread_get_stack_max)(running_thread->id);
    const SizeT stack_size = VG_(thread_get_stack_size)(running_thread->id);
    if (size >> BLOCK_SIZE_BITS || address + size < address)
        return False;
    return VG_(am_is_valid_for_client)(address, VG_MAX(size, 1), VKI_PROT_NONE) ||
           (stack_top - address < stack_size && address + size <= stack_top);
}

static void add_block(UWord pool, OriginKey origin, Addr address, SizeT size)
{
    const Bool is_sound = is_mapped(address, size);
    if (is_sound)
        heap_prepare_carving(address, size, node_at(origin.node));
    has_wild_requests |= !is_sound || !nested_open(origin, address, size, pool_blocks(pool));
}

/* What an allocator that is being watched declares is its own block over again. */
static Bool is_in_allocator(void)
{
    return watch_innermost(&heap_call_watch) != NULL;
}

static UWord allocate(UWord pool, Addr address, SizeT size, UInt type_name)
{
    if (address && !is_in_allocator())
        add_block(pool,
                  (OriginKey){node_ref(enter_request(True)), type_name, RECORD_HEAP_POOL, False},
                  address, size);
    return 0;
}

static UWord release(UWord pool, Addr address)
{
    NestedBlock *const block = find_block(pool, address);
    if (block)
        nested_close(block, enter_request(False));
    return 0;
}

static void replace(UWord pool, NestedBlock *old, Addr address, SizeT size, const Node *node)
{
    const OriginKey origin = {node_ref(node), origin_key(block_origin(&old->block)).type_name,
                              RECORD_HEAP_POOL, True};
    const SizeT kept = VG_MIN(size, (SizeT)old->block.size);
    access_read(old->start, kept);
    nested_close(old, node);
    add_block(pool, origin, address, size);
    access_write(address, kept);
}

/* The old block is gone already if the memory around it has been through realloc. */
static UWord resize(UWord pool, Addr old_address, Addr address, SizeT size)
{
    NestedBlock *const old = find_block(pool, old_address);
    if (old && is_mapped(address, size))
        replace(pool, old, address, size, enter_request(True));
    else if (old)
        has_wild_requests = True;
    else if (pool != ANONYMOUS && VG_(HT_lookup)(pools, pool))
        allocate(pool, address, size, 0);
    return 0;
}

/* ---- Requests ---- */

static UWord serve_typed_allocation(const UWord *words)
{
    const HChar *const type = request_text(words[4], words[5]);
    const RecordTypeName declared = {.source = RECORD_TYPE_DECLARED};
    return allocate(words[1], words[2], words[3], type ? type_name_intern(declared, type) : 0);
}

static UWord serve_allocation(const UWord *words)
{
    return allocate(words[1], words[2], words[3], 0);
}

static UWord serve_free(const UWord *words)
{
    return release(words[1], words[2]);
}

static UWord serve_change(const UWord *words)
{
    return resize(words[1], words[2], words[3], words[4]);
}

static UWord serve_create(const UWord *words)
{
    pool_blocks(words[1]);
    return 0;
}

static UWord serve_destroy(const UWord *words)
{
    pool_destroy(words[1], enter_request(False));
    return 0;
}

static UWord serve_move(const UWord *words)
{
    pool_merge(words[1], words[2]);
    return 0;
}

static UWord serve_exists(const UWord *words)
{
    return VG_(HT_lookup)(pools, words[1]) != NULL;
}

/* Keeps what is inside a range. The blocks wait in a group of their own, since each step may free
 * others. */
static UWord serve_trim(const UWord *words)
{
    Pool *const pool = VG_(HT_lookup)(pools, words[1]);
    if (!pool)
        return 0;
    const Addr start = words[2];
    const Addr end = start + VG_MIN(words[3], ~start);
    const Node *const node = enter_request(False);
    BlockGroup waiting = {0};
    while (pool->blocks.first)
        nested_move_to_group(pool->blocks.first, &waiting);
    for (NestedBlock *block; (block = waiting.first);) {
        const Addr first = VG_MAX(block->start, start);
        const Addr last = VG_MIN(block->start + block->block.size, end);
        if (block->start >= start && block->start + block->block.size <= end)
            nested_move_to_group(block, &pool->blocks);
        else if (first < last)
            replace(words[1], block, first, last - first, node);
        else
            nested_close(block, node);
    }
    return 0;
}

static UWord serve_malloc_like(const UWord *words)
{
    return allocate(ANONYMOUS, words[1], words[2], 0);
}

static UWord serve_resize_in_place(const UWord *words)
{
    return resize(ANONYMOUS, words[1], words[1], words[3]);
}

static UWord serve_free_like(const UWord *words)
{
    return release(ANONYMOUS, words[1]);
}

static const Request requests[] = {
    {VGPROF_REQUEST_POOL_ALLOC, serve_typed_allocation},
    {VGPROF_REQUEST_POOL_FREE, serve_free},
    {VGPROF_REQUEST_POOL_RESIZE, serve_change},
    {VGPROF_REQUEST_POOL_FREE_ALL, serve_destroy},
    {VG_USERREQ__MALLOCLIKE_BLOCK, serve_malloc_like},
    {VG_USERREQ__RESIZEINPLACE_BLOCK, serve_resize_in_place},
    {VG_USERREQ__FREELIKE_BLOCK, serve_free_like},
    {VG_USERREQ__CREATE_MEMPOOL, serve_create},
    {VG_USERREQ__DESTROY_MEMPOOL, serve_destroy},
    {VG_USERREQ__MEMPOOL_ALLOC, serve_allocation},
    {VG_USERREQ__MEMPOOL_FREE, serve_free},
    {VG_USERREQ__MEMPOOL_TRIM, serve_trim},
    {VG_USERREQ__MOVE_MEMPOOL, serve_move},
    {VG_USERREQ__MEMPOOL_CHANGE, serve_change},
    {VG_USERREQ__MEMPOOL_EXISTS, serve_exists},
};

static void record(void)
{
    if (has_wild_requests)
        recorder_add_text_chunk(RECORD_NOTE,
                                "Some pool blocks were left out: they were declared in memory that "
                                "is not mapped, or across the end of a heap block.");
    has_wild_requests = False;
}

Bool pools_have_requests(void)
{
    return has_requests;
}

void pools_init(void)
{
    static const Feature feature = {.record = record, .unmap = unmap};
    feature_register(&feature);
    pools = VG_(HT_construct)("vgprof.pools");
    request_register(requests, sizeof requests / sizeof *requests);
}
