#include "tool/control/stand_in.h"

#include <pub_tool_basics.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_machine.h>
#include <pub_tool_xarray.h>

#include "tool/arch/arch.h"
#include "tool/base/options.h"
#include "tool/core/tool_name.h"

static Bool is_asked_for(void)
{
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++)
        if (VG_STREQ(*(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i),
                     SERVE_AS_CALLGRIND_OPTION))
            return True;
    return False;
}

/* Its size is 0 if the processor tells of none. */
static RecordCache find_cache(const VexCacheInfo *caches, VexCacheKind kind, UInt level)
{
    for (const VexCache *cache = caches->caches; cache < caches->caches + caches->num_caches;
         cache++)
        if (cache->kind == kind && cache->level == level && cache->assoc && cache->line_sizeB)
            return (RecordCache){cache->sizeB, cache->assoc, cache->line_sizeB};
    return (RecordCache){0};
}

/* The sets are cut down to a power of two, and the ways grow to keep about the same size. */
static RecordCache round_sets(RecordCache cache)
{
    const UInt sets = VG_MAX(cache.size / cache.ways / cache.line_size, 1);
    const UInt fewer = 1U << (31 - __builtin_clz(sets));
    const UInt ways = (cache.ways * sets + fewer / 2) / fewer;
    return (RecordCache){fewer * ways * cache.line_size, ways, cache.line_size};
}

static void take_host_caches(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    const VexCacheInfo *const caches = &host.hwcache_info;
    const RecordCache found[RECORD_CACHE_LEVELS] = {
        [RECORD_I1] = find_cache(caches, INSN_CACHE, 1),
        [RECORD_D1] = find_cache(caches, DATA_CACHE, 1),
        [RECORD_LL] = find_cache(caches, UNIFIED_CACHE, caches->num_levels),
    };
    const RecordCache assumed[RECORD_CACHE_LEVELS] = {
        ARCH_ASSUMED_FIRST_CACHE, ARCH_ASSUMED_FIRST_CACHE, {256 << 10, 8, 64}};
    const Bool is_known = found[RECORD_I1].size && found[RECORD_D1].size && found[RECORD_LL].size;
    for (UInt level = 0; level < RECORD_CACHE_LEVELS; level++)
        options.caches[level] = is_known ? round_sets(found[level]) : assumed[level];
}

void stand_in_set_defaults(void)
{
    if (!is_asked_for())
        return;
    core_set_tool_name("callgrind");
    options.is_as_callgrind = True;
    options.out_file = "callgrind.out.%p";
    options.counts_repetitions_by_vector = False;
    take_host_caches();
}
