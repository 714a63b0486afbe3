#include "tool/machine/first_level.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/core/memory.h"

void first_level_init(FirstLevel *cache, const RecordCache *shape)
{
    cache->geometry = geometry_of(shape);
    const SizeT line_count = geometry_line_count(&cache->geometry);
    cache->lines = core_map_pages(line_count * sizeof(CachedLine *));
    cache->refuges = core_map_pages(line_count * sizeof(CachedLine));
    first_level_empty(cache);
}

void first_level_empty(FirstLevel *cache)
{
    for (SizeT way = 0; way < geometry_line_count(&cache->geometry); way++) {
        if (cache->lines[way])
            *cache->lines[way] = cache->refuges[way] = (CachedLine){0};
        cache->lines[way] = &cache->refuges[way];
    }
}

static CachedLine **set_of(const FirstLevel *cache, Addr address)
{
    return cache->lines + geometry_set_start(&cache->geometry, address);
}

OUT_OF_LINE static void move_to_refuge(const FirstLevel *cache, const CachedLine *slot)
{
    CachedLine **way = set_of(cache, slot->address);
    while (*way != slot)
        way++;
    *way = &cache->refuges[way - cache->lines];
    **way = *slot;
}

/* The way that has the line, or else the least recently used. The loop has no branch to mispredict.
 */
static CachedLine **way_for(const FirstLevel *cache, Addr address)
{
    CachedLine **const set = set_of(cache, address);
    SizeT chosen = 0;
    ULong least = ~0ULL;
    for (SizeT way = 0; way < cache->geometry.ways; way++) {
        const ULong rank = (set[way]->time + 1) & -(ULong)(set[way]->address != address);
        chosen = rank < least ? way : chosen;
        least = VG_MIN(rank, least);
    }
    return set + chosen;
}

Bool first_level_misses(FirstLevel *cache, Addr address, ULong time)
{
    CachedLine *const slot = first_level_slot(cache, address);
    Bool has_missed = False;
    if (slot->address != address) {
        if (UNLIKELY(slot->address))
            move_to_refuge(cache, slot);
        CachedLine **const way = way_for(cache, address);
        has_missed = (*way)->address != address;
        (*way)->address = 0;
        *way = slot;
    }
    *slot = (CachedLine){address, time};
    return has_missed;
}
