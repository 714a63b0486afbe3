#include "tool/heap/nested_block.h"

#include <pub_tool_mallocfree.h>

#include "tool/heap/vtable.h"
#include "tool/heap/watcher.h"

/* The depth is bounded so that blocks which are never declared free cannot pile up in each other.
 */
enum { DEPTH_LIMIT = 8, BLOCKS_PER_ALLOCATION = 1000 };

typedef struct {
    Addr start;
    Addr end;
} Range;

/* The blocks of one depth never overlap. */
static OSet *levels[DEPTH_LIMIT + 1];

/* ---- Finding ---- */

static Word compare_with_block(const void *key, const void *element)
{
    const Addr address = *(const Addr *)key;
    const NestedBlock *const nested = element;
    return address < nested->start ? -1 : address >= nested_end(nested);
}

static NestedBlock *first_within(UInt depth, Range range)
{
    if (!levels[depth])
        return NULL;
    VG_(OSetGen_ResetIterAt)(levels[depth], &range.start);
    NestedBlock *const nested = VG_(OSetGen_Next)(levels[depth]);
    return nested && nested->start < range.end ? nested : NULL;
}

static NestedBlock *child_from(const NestedBlock *parent, Addr address)
{
    return parent->carved ? first_within(parent->depth + 1, (Range){address, nested_end(parent)})
                          : NULL;
}

Bool nested_is_in_use(void)
{
    return levels[0] != NULL;
}

NestedBlock *nested_after(Addr address)
{
    return first_within(0, (Range){address, ~0UL});
}

NestedBlock *nested_around(Addr address)
{
    NestedBlock *innermost = NULL;
    for (OSet **level = levels; *level && (!innermost || innermost->carved); level++) {
        NestedBlock *const nested = VG_(OSetGen_Lookup)(*level, &address);
        if (!nested)
            break;
        innermost = nested;
    }
    return innermost;
}

NestedBlock *nested_in_group(const BlockGroup *group, Addr address)
{
    for (NestedBlock *nested = nested_around(address); nested && nested->start == address;
         nested = nested->parent)
        if (nested->group == group)
            return nested;
    return NULL;
}

/* ---- Closing ---- */

void nested_move_to_group(NestedBlock *nested, BlockGroup *group)
{
    if (nested->group && (*nested->link = nested->next))
        nested->next->link = nested->link;
    nested->group = group;
    if (!group)
        return;
    nested->link = &group->first;
    if ((nested->next = group->first))
        nested->next->link = &nested->next;
    group->first = nested;
}

/* What an outer block begins with belongs to the first block inside it. */
static BlockState state_of(const NestedBlock *nested, const Usage *usage)
{
    const Bool shows_type = !nested->carved && nested->heap != RECORD_HEAP_GC;
    return (BlockState){nested->start, nested->block,
                        shows_type ? vtable_type_of(nested->start, nested->block.size) : 0,
                        nested->carved, nested->use ? usage : NULL};
}

void nested_close(NestedBlock *nested, const Node *node)
{
    if (node)
        HEAP_WATCHER_CALL(before_free, nested->start, nested->block.size);
    for (NestedBlock *child; (child = child_from(nested, nested->start));)
        nested_close(child, node);
    const NestedBlock *const parent = nested->parent;
    const Usage usage = access_close(nested->use, parent ? parent->use : 0);
    const BlockState state = state_of(nested, &usage);
    const Freeing freeing = accounting_freeing_by(node, clock_now());
    accounting_free(&state, &freeing, parent ? parent->carved : NULL);
    if (!parent && nested->heap == RECORD_HEAP_POOL)
        accounting_change_pool_memory(-(Long)nested->block.size);
    nested_move_to_group(nested, NULL);
    if (nested->carved)
        history_free_log(&nested->carved->history);
    VG_(free)(nested->carved);
    OSet *const level = levels[nested->depth];
    VG_(OSetGen_FreeNode)(level, VG_(OSetGen_Remove)(level, &nested->start));
}

/* ---- Opening ---- */

static NestedBlock *add_to_level(NestedBlock nested)
{
    OSet **const level = &levels[nested.depth];
    if (!*level)
        *level = VG_(OSetGen_Create_With_Pool)(offsetof(NestedBlock, start), compare_with_block,
                                               VG_(malloc), "vgprof.nested_block", VG_(free),
                                               BLOCKS_PER_ALLOCATION, sizeof nested);
    NestedBlock *const added = VG_(OSetGen_AllocNode)(*level, sizeof nested);
    *added = nested;
    VG_(OSetGen_Insert)(*level, added);
    return added;
}

void nested_adopt(RecordHeap heap, Addr address, HeapBlock block, const Node *node)
{
    const NestedBlock nested = {
        .start = address, .block = block, .use = access_find(address), .heap = heap};
    for (NestedBlock *stale; (stale = first_within(0, (Range){address, nested_end(&nested)}));)
        nested_close(stale, node);
    add_to_level(nested);
}

static Bool can_hold(const NestedBlock *nested, Addr address, SizeT size, const BlockGroup *group)
{
    return address + VG_MAX(size, 1) <= nested->start + nested->block.size &&
           nested->depth + 1 < DEPTH_LIMIT &&
           (nested->group != group || (group->may_nest && size < nested->block.size));
}

Bool nested_open(OriginKey origin, Addr address, SizeT size, BlockGroup *group)
{
    HEAP_WATCHER_CALL(before_allocation, address, size, origin.is_resize);
    NestedBlock *parent = nested_around(address);
    while (parent && !can_hold(parent, address, size, group))
        parent = parent->parent;
    const UInt depth = parent ? parent->depth + 1 : 0;
    const Range range = {address, address + VG_MAX(size, 1)};
    for (NestedBlock *other; (other = first_within(depth, range));) {
        if (!other->group)
            return False;
        nested_close(other, node_at(origin.node));
    }
    if (parent && !parent->carved)
        parent->carved = VG_(calloc)("vgprof.nested_block", 1, sizeof(CarvedBytes));
    if (!parent && origin.heap == RECORD_HEAP_POOL)
        accounting_change_pool_memory((Long)size);
    const HeapBlock block =
        accounting_allocate(origin, address, size, parent ? parent->carved : NULL, clock_now());
    const NestedBlock nested = {.start = address,
                                .block = block,
                                .parent = parent,
                                .use = access_open(address, block, parent != NULL),
                                .depth = depth,
                                .heap = origin.heap};
    nested_move_to_group(add_to_level(nested), group);
    return True;
}

/* ---- Dumps ---- */

/* Returns how many of its bytes are untouched, those of the blocks inside it included. */
static SizeT tally_live(const NestedBlock *nested)
{
    Usage usage = access_usage(nested->use);
    const SizeT untouched = usage.untouched;
    for (const NestedBlock *child = child_from(nested, nested->start); child;
         child = child_from(nested, nested_end(child)))
        usage.untouched -= tally_live(child);
    if (nested->carved)
        usage.idle_blocks = 0;
    const BlockState state = state_of(nested, &usage);
    accounting_tally_live(&state);
    return untouched;
}

void nested_tally_live_blocks(void)
{
    for (const NestedBlock *nested = nested_after(0); nested;
         nested = nested_after(nested_end(nested)))
        tally_live(nested);
}

static void visit_within(UInt depth, Range range, LiveBlockVisitor *visit, void *context)
{
    for (const NestedBlock *nested; (nested = first_within(depth, range));) {
        const BlockState state = state_of(nested, NULL);
        visit(&state, nested->is_detached, context);
        range.start = nested_end(nested);
        if (nested->carved)
            visit_within(depth + 1, (Range){nested->start, range.start}, visit, context);
    }
}

void nested_visit_live_blocks(LiveBlockVisitor *visit, void *context)
{
    visit_within(0, (Range){0, ~0UL}, visit, context);
}
