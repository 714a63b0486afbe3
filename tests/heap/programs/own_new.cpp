// Uses of the allocator that break under a profiler that replaces it.
#include <cstdint>
#include <malloc.h>
#include <new>

#include "probe.h"

static int own_calls;

FRAME void *operator new(size_t size)
{
    own_calls++;
    return malloc(size + 16);
}

FRAME void t_own_new()
{
    KEEP(new char[300]);
    REQUIRE(own_calls == 1);
}

FRAME void t_huge_alignment()
{
    const size_t size = 1 << 25;
    void *block = aligned_alloc(size, size);
    REQUIRE(block && reinterpret_cast<uintptr_t>(block) % size == 0);
    CALL(free(block));
}

FRAME void t_slack()
{
    REQUIRE(malloc_usable_size(malloc(1)) == 24);
}

int main()
{
    t_own_new();
    t_huge_alignment();
    t_slack();
}
