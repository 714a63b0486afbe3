#include "tool/machine/cache.h"

#include <pub_tool_libcbase.h>

#include "tool/base/options.h"
#include "tool/calls/clock.h"
#include "tool/core/memory.h"
#include "tool/core/reservation.h"

typedef enum { FETCH, READ, WRITE, ACCESS_KINDS } AccessKind;

Cache cache_of_code;
Cache cache_of_data;
Column cache_reads;
Column cache_writes;

static Cache last_level;
static Column first_level_misses[ACCESS_KINDS];
static Column last_level_misses[ACCESS_KINDS];
static void (*miss_observer)(const DataMiss *miss);

static SizeT bytes_for_lines(const Cache *cache)
{
    return (cache->set_mask + 1UL) << cache->set_shift;
}

static Cache new_cache(const RecordCache *shape)
{
    Cache cache = {.set_shift = 64 - __builtin_clzl(shape->ways * sizeof(Addr) - 1),
                   .set_mask = shape->size / shape->line_size / shape->ways - 1,
                   .line_shift = __builtin_ctz(shape->line_size),
                   .ways = shape->ways};
    cache.lines = core_map_pages(bytes_for_lines(&cache));
    return cache;
}

void cache_init(void)
{
    cache_of_code = new_cache(&options.caches[RECORD_I1]);
    cache_of_data = new_cache(&options.caches[RECORD_D1]);
    last_level = new_cache(&options.caches[RECORD_LL]);
    cache_reads = column_new("Dr");
    cache_writes = column_new("Dw");
    first_level_misses[FETCH] = column_new("I1mr");
    first_level_misses[READ] = column_new("D1mr");
    first_level_misses[WRITE] = column_new("D1mw");
    last_level_misses[FETCH] = column_new("ILmr");
    last_level_misses[READ] = column_new("DLmr");
    last_level_misses[WRITE] = column_new("DLmw");
}

void cache_empty(void)
{
    const Cache *const caches[] = {&cache_of_code, &cache_of_data, &last_level};
    for (UInt i = 0; i < RECORD_CACHE_LEVELS; i++)
        core_zero_memory(caches[i]->lines, bytes_for_lines(caches[i]));
}

UInt cache_greatest_access(void)
{
    return 1U << VG_MIN(VG_MIN(cache_of_code.line_shift, cache_of_data.line_shift),
                        last_level.line_shift);
}

void cache_observe_misses(void (*observer)(const DataMiss *miss))
{
    miss_observer = observer;
}

/* Puts the line first in its set, and moves the others down as far as where it was. */
static inline Bool line_misses(const Cache *cache, Addr line)
{
    Addr *way = cache_set_of(cache, line);
    const Addr *const end = way + cache->ways;
    Addr moving = line;
    do {
        const Addr found = *way;
        *way = moving;
        if (found == line)
            return False;
        moving = found;
    } while (++way < end);
    return True;
}

static inline Bool misses(const Cache *cache, Addr address, UInt size)
{
    const UWord line_size = 1UL << cache->line_shift;
    Addr line = address & -line_size;
    Bool has_missed = line_misses(cache, line);
    while (UNLIKELY((line += line_size) < address + size))
        has_missed |= line_misses(cache, line);
    return has_missed;
}

__attribute__((noinline)) static void go_to_last_level(Addr address, CacheProbe probe,
                                                       AccessKind kind)
{
    const Bool has_missed = misses(&last_level, address, probe.size);
    if (!clock_is_counting())
        return;
    stretch_charge(probe.instruction, first_level_misses[kind]);
    if (has_missed)
        stretch_charge(probe.instruction, last_level_misses[kind]);
    if (miss_observer && kind != FETCH)
        miss_observer(
            &(DataMiss){address, probe.size, probe.instruction, kind == WRITE, has_missed});
}

void cache_fetch(Addr address, CacheProbe probe)
{
    if (misses(&cache_of_code, address, probe.size))
        go_to_last_level(address, probe, FETCH);
}

void cache_read(Addr address, CacheProbe probe)
{
    if (misses(&cache_of_data, address, probe.size))
        go_to_last_level(address, probe, READ);
}

void cache_write(Addr address, CacheProbe probe)
{
    if (misses(&cache_of_data, address, probe.size))
        go_to_last_level(address, probe, WRITE);
}
