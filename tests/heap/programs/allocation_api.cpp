// One function for each way to allocate and free. Build with -fno-builtin.
#include <malloc.h>
#include <new>

#include "probe.h"

static volatile size_t too_much = size_t(1) << 60;
static const std::align_val_t wide{256};

#define CASE(name, ...)                                                                            \
    FRAME void t_##name()                                                                          \
    {                                                                                              \
        CALL(__VA_ARGS__);                                                                         \
    }                                                                                              \
    static const int ran_##name = (t_##name(), 0)

FRAME void *t_seed(size_t size)
{
    return malloc(size);
}

CASE(malloc, LEAK(101));
CASE(empty, LEAK(0));
CASE(calloc, KEEP(calloc(3, 34)));
CASE(realloc_null, KEEP(realloc(nullptr, 103)));
CASE(reallocarray, KEEP(reallocarray(nullptr, 8, 13)));
CASE(posix_memalign, void *block; REQUIRE(posix_memalign(&block, 64, 105) == 0));
CASE(aligned_alloc, KEEP(aligned_alloc(64, 128)));
CASE(memalign, KEEP(memalign(128, 107)));
CASE(valloc, KEEP(valloc(108)));
CASE(pvalloc, KEEP(pvalloc(4096)));

CASE(grow, KEEP(realloc(t_seed(10), 9000)));
CASE(shrink, KEEP(realloc(t_seed(1000), 9)));
CASE(realloc_zero, KEEP(realloc(t_seed(100), 0)));
CASE(free_null, free(nullptr); operator delete(nullptr));

CASE(fail, LEAK(too_much); KEEP(calloc(too_much, 64));
     KEEP(reallocarray(nullptr, too_much, too_much)); KEEP(operator new(too_much, std::nothrow)));
CASE(fail_aligned, void *block = &block; REQUIRE(posix_memalign(&block, 3, 100) != 0));
CASE(fail_grow, REQUIRE(!realloc(malloc(200), too_much)));
CASE(
    fail_throwing, try { KEEP(operator new(too_much)); } catch (std::bad_alloc &) { LEAK(201); });

CASE(new, operator delete(operator new(1)); operator delete(operator new(2), 2);
     operator delete(operator new(4, std::nothrow), std::nothrow));
CASE(new_array, operator delete[](operator new[](1)); operator delete[](operator new[](2), 2);
     operator delete[](operator new[](4, std::nothrow), std::nothrow));
CASE(new_aligned, operator delete(operator new(1, wide), wide);
     operator delete(operator new(2, wide), 2, wide);
     operator delete(operator new(4, wide, std::nothrow), wide, std::nothrow));
CASE(new_aligned_array, operator delete[](operator new[](1, wide), wide);
     operator delete[](operator new[](2, wide), 2, wide);
     operator delete[](operator new[](4, wide, std::nothrow), wide, std::nothrow));

int main()
{
}
