#include "tool/heap/d/d_array.h"

#include <pub_tool_libcbase.h>

#include "tool/heap/d/d_pools.h"
#include "tool/heap/gc.h"
#include "tool/heap/heap.h"

enum { GREATEST_PREFIX = 1 << 22, LARGEST_SMALL_BLOCK = D_PAGE_SIZE / 2 };

/* This field of the attributes is 0, or one more than the logarithm of the alignment. */
enum { ALIGNMENT_SHIFT = 8, ALIGNMENT_MASK = 0x1F };

/* The prefixes that have more than the least size, by the start of their block. */
static BlockTable wide_prefixes;

/* The other blocks that are this large begin at a multiple of half a page, so none of them can be
 * taken for an array behind its prefix. */
static Bool may_have_prefix(SizeT size, SizeT prefix)
{
    return size + prefix > LARGEST_SMALL_BLOCK;
}

Addr d_array_new_block(Addr address, SizeT size, UInt attributes)
{
    const SizeT alignment = 1UL << (attributes >> ALIGNMENT_SHIFT & ALIGNMENT_MASK) >> 1;
    const SizeT prefix = VG_MAX(alignment, D_LEAST_PREFIX);
    const Bool has_prefix = attributes & D_APPENDABLE && may_have_prefix(size, prefix) &&
                            (address - prefix) % D_PAGE_SIZE == 0;
    if (!has_prefix)
        return address;
    if (prefix > D_LEAST_PREFIX)
        block_table_put(&wide_prefixes, address - prefix, block_new(prefix, 0, 1));
    else if (wide_prefixes.largest)
        block_table_take(&wide_prefixes, address - prefix);
    return address - prefix;
}

Bool d_array_includes_prefix(SizeT size, UInt attributes)
{
    return attributes & D_APPENDABLE && may_have_prefix(size, 0);
}

SizeT gc_measure_prefix(Addr block)
{
    const SizeT wide = wide_prefixes.largest ? block_table_get(&wide_prefixes, block).size : 0;
    return VG_MAX(wide, D_LEAST_PREFIX);
}

Addr d_array_block_around(Addr address)
{
    for (SizeT prefix = D_LEAST_PREFIX; prefix <= GREATEST_PREFIX && !(address % prefix);
         prefix *= 2)
        if ((address - prefix) % D_PAGE_SIZE == 0 &&
            heap_find(RECORD_HEAP_GC, address - prefix).size > prefix)
            return address - prefix;
    return 0;
}

Addr d_array_extended_block(Addr address)
{
    const Addr page = VG_ROUNDDN(address, D_PAGE_SIZE);
    const HeapBlock block = heap_find(RECORD_HEAP_GC, page);
    return block.birth && block.size > LARGEST_SMALL_BLOCK / 2 ? page : 0;
}
