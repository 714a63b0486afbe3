#include "tool/heap/nest.h"

#include <pub_tool_mallocfree.h>

#include "tool/heap/block_type.h"

/* The depth is bounded so that blocks which are never declared free cannot pile up in each other.
 */
enum { DEPTH_LIMIT = 8, NESTS_PER_ALLOCATION = 1000 };

typedef struct {
    Addr start;
    Addr end;
} Range;

/* The blocks of one depth never overlap. */
static OSet *levels[DEPTH_LIMIT + 1];

/* ---- Finding ---- */

static Word compare_nests(const void *key, const void *element)
{
    const Addr address = *(const Addr *)key;
    const Nest *const nest = element;
    return address < nest->start ? -1 : address >= nest_end(nest);
}

static Nest *first_within(UInt depth, Range range)
{
    if (!levels[depth])
        return NULL;
    VG_(OSetGen_ResetIterAt)(levels[depth], &range.start);
    Nest *const nest = VG_(OSetGen_Next)(levels[depth]);
    return nest && nest->start < range.end ? nest : NULL;
}

static Nest *child_from(const Nest *parent, Addr address)
{
    return parent->loans ? first_within(parent->depth + 1, (Range){address, nest_end(parent)})
                         : NULL;
}

Nest *nest_after(Addr address)
{
    return first_within(0, (Range){address, ~0UL});
}

Nest *nest_around(Addr address)
{
    Nest *innermost = NULL;
    for (OSet **level = levels; *level && (!innermost || innermost->loans); level++) {
        Nest *const nest = VG_(OSetGen_Lookup)(*level, &address);
        if (!nest)
            break;
        innermost = nest;
    }
    return innermost;
}

Nest *nest_in_group(const NestGroup *group, Addr address)
{
    for (Nest *nest = nest_around(address); nest && nest->start == address; nest = nest->parent)
        if (nest->group == group)
            return nest;
    return NULL;
}

/* ---- Closing ---- */

void nest_move_to_group(Nest *nest, NestGroup *group)
{
    if (nest->group && (*nest->link = nest->next))
        nest->next->link = nest->link;
    nest->group = group;
    if (!group)
        return;
    nest->link = &group->first;
    if ((nest->next = group->first))
        nest->next->link = &nest->next;
    group->first = nest;
}

/* What a lender begins with belongs to the first block inside it. */
static LedgerEntry entry_for(const Nest *nest, const Usage *usage)
{
    const Bool shows_type = !nest->loans && nest->heap != RECORD_HEAP_GC;
    return (LedgerEntry){nest->start, nest->block,
                         shows_type ? block_type_observe(nest->start, nest->block.size) : 0,
                         nest->loans, nest->use ? usage : NULL};
}

void nest_close(Nest *nest, const Node *node)
{
    for (Nest *child; (child = child_from(nest, nest->start));)
        nest_close(child, node);
    const Nest *const parent = nest->parent;
    const Usage usage = access_close(nest->use, parent ? parent->use : 0);
    const LedgerEntry entry = entry_for(nest, &usage);
    ledger_close(&entry, node, parent ? parent->loans : NULL);
    nest_move_to_group(nest, NULL);
    VG_(free)(nest->loans);
    OSet *const level = levels[nest->depth];
    VG_(OSetGen_FreeNode)(level, VG_(OSetGen_Remove)(level, &nest->start));
}

/* ---- Opening ---- */

static Nest *add_nest(Nest nest)
{
    OSet **const level = &levels[nest.depth];
    if (!*level)
        *level = VG_(OSetGen_Create_With_Pool)(offsetof(Nest, start), compare_nests, VG_(malloc),
                                               "vgprof.nest", VG_(free), NESTS_PER_ALLOCATION,
                                               sizeof nest);
    Nest *const added = VG_(OSetGen_AllocNode)(*level, sizeof nest);
    *added = nest;
    VG_(OSetGen_Insert)(*level, added);
    return added;
}

void nest_adopt(RecordHeap heap, Addr address, Block block, const Node *node)
{
    const Nest nest = {.start = address, .block = block, .use = access_find(address), .heap = heap};
    for (Nest *stale; (stale = first_within(0, (Range){address, nest_end(&nest)}));)
        nest_close(stale, node);
    add_nest(nest);
}

static Bool can_hold(const Nest *nest, Addr address, SizeT size, const NestGroup *group)
{
    return address + VG_MAX(size, 1) <= nest->start + nest->block.size &&
           nest->depth + 1 < DEPTH_LIMIT &&
           (nest->group != group || (group->may_nest && size < nest->block.size));
}

Bool nest_open(OriginKey origin, Addr address, SizeT size, NestGroup *group)
{
    Nest *parent = nest_around(address);
    while (parent && !can_hold(parent, address, size, group))
        parent = parent->parent;
    const UInt depth = parent ? parent->depth + 1 : 0;
    const Range range = {address, address + VG_MAX(size, 1)};
    for (Nest *other; (other = first_within(depth, range));) {
        if (!other->group)
            return False;
        nest_close(other, node_at(origin.node));
    }
    if (parent && !parent->loans)
        parent->loans = VG_(calloc)("vgprof.nest", 1, sizeof(Loans));
    const Nest nest = {.start = address,
                       .block = ledger_open(origin, address, size, parent ? parent->loans : NULL),
                       .parent = parent,
                       .use = access_open(address, size, parent != NULL),
                       .depth = depth,
                       .heap = origin.heap};
    nest_move_to_group(add_nest(nest), group);
    return True;
}

/* ---- Dumps ---- */

/* Returns how many of its bytes are untouched, those of the blocks inside it included. */
static SizeT tally_live(const Nest *nest)
{
    Usage usage = access_usage(nest->use);
    const SizeT untouched = usage.untouched;
    for (const Nest *child = child_from(nest, nest->start); child;
         child = child_from(nest, nest_end(child)))
        usage.untouched -= tally_live(child);
    usage.is_idle &= !nest->loans;
    const LedgerEntry entry = entry_for(nest, &usage);
    ledger_tally_live(&entry);
    return untouched;
}

void nest_tally_live_blocks(void)
{
    for (const Nest *nest = nest_after(0); nest; nest = nest_after(nest_end(nest)))
        tally_live(nest);
}
