#include "tool/machine/cache.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/base/options.h"
#include "tool/calls/clock.h"
#include "tool/core/memory.h"

typedef enum { FETCH, READ, WRITE, ACCESS_KINDS } AccessKind;

ULong cache_time;
FirstLevel cache_of_code;
FirstLevel cache_of_data;
Column cache_reads;
Column cache_writes;

static struct {
    Addr *lines; /* the addresses of each set's lines, the most recently used first */
    SizeT size;  /* of that */
    Geometry geometry;
} last_level;

static Column first_level_columns[ACCESS_KINDS];
static Column last_level_columns[ACCESS_KINDS];
static void (*miss_observer)(const DataMiss *miss);

static void init_last_level(const RecordCache *shape)
{
    last_level.geometry = geometry_of(shape);
    last_level.size = geometry_line_count(&last_level.geometry) * sizeof(Addr);
    last_level.lines = core_map_pages(last_level.size);
}

void cache_init(void)
{
    first_level_init(&cache_of_code, &options.caches[RECORD_I1]);
    first_level_init(&cache_of_data, &options.caches[RECORD_D1]);
    init_last_level(&options.caches[RECORD_LL]);
    cache_reads = column_new("Dr");
    cache_writes = column_new("Dw");
    first_level_columns[FETCH] = column_new("I1mr");
    first_level_columns[READ] = column_new("D1mr");
    first_level_columns[WRITE] = column_new("D1mw");
    last_level_columns[FETCH] = column_new("ILmr");
    last_level_columns[READ] = column_new("DLmr");
    last_level_columns[WRITE] = column_new("DLmw");
}

void cache_empty(void)
{
    first_level_empty(&cache_of_code);
    first_level_empty(&cache_of_data);
    core_zero_memory(last_level.lines, last_level.size);
}

UInt cache_greatest_access(void)
{
    return 1U << VG_MIN(
               VG_MIN(cache_of_code.geometry.line_shift, cache_of_data.geometry.line_shift),
               last_level.geometry.line_shift);
}

void cache_observe_misses(void (*observer)(const DataMiss *miss))
{
    miss_observer = observer;
}

static Addr *last_level_set(Addr address)
{
    return last_level.lines + geometry_set_start(&last_level.geometry, address);
}

/* Puts the line first in its set, and moves the others down as far as where it was. */
static Bool last_level_misses(Addr line)
{
    Addr *way = last_level_set(line);
    const Addr *const end = way + last_level.geometry.ways;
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

static void go_to_last_level(Addr address, CacheProbe probe, AccessKind kind)
{
    const UWord line_size = 1UL << last_level.geometry.line_shift;
    Bool has_missed = False;
    for (Addr line = address & -line_size; line < address + probe.size; line += line_size)
        has_missed |= last_level_misses(line);
    if (!clock_is_counting())
        return;
    stretch_charge(probe.instruction, first_level_columns[kind]);
    if (has_missed)
        stretch_charge(probe.instruction, last_level_columns[kind]);
    if (miss_observer && kind != FETCH)
        miss_observer(
            &(DataMiss){address, probe.size, probe.instruction, kind == WRITE, has_missed});
}

static void simulate(FirstLevel *cache, Addr address, CacheProbe probe, AccessKind kind)
{
    __builtin_prefetch(last_level_set(address), 1);
    const UWord line_size = 1UL << cache->geometry.line_shift;
    ULong time = cache_time;
    Bool has_missed = False;
    for (Addr line = address & -line_size; line < address + probe.size; line += line_size)
        has_missed |= first_level_misses(cache, line, time++);
    if (has_missed)
        go_to_last_level(address, probe, kind);
}

FLATTENED void cache_fetch(Addr address, CacheProbe probe)
{
    simulate(&cache_of_code, address, probe, FETCH);
}

FLATTENED void cache_read(Addr address, CacheProbe probe)
{
    simulate(&cache_of_data, address, probe, READ);
}

FLATTENED void cache_write(Addr address, CacheProbe probe)
{
    simulate(&cache_of_data, address, probe, WRITE);
}
