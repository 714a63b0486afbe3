// Ways to write an operator new. Whichever is chosen, t_keep leaves 300 bytes and t_drop none.
#include <new>

#include "probe.h"

#if defined(HEADER)
// delete is inlined, so only its call to free is seen, and that has another address.
FRAME void *operator new(size_t size)
{
    return static_cast<char *>(malloc(size + 16)) + 16;
}

__attribute__((always_inline)) inline void operator delete(void *block) noexcept
{
    free(static_cast<char *>(block) - 16);
}

#else
static char *next;

FRAME void *operator new(size_t size)
{
#if defined(STATIC_ARENA)
    alignas(16) static char arena[10000];
    next = next ? next : arena;
#elif defined(LAZY_ARENA)
    next = next ? next : static_cast<char *>(malloc(10000));
#endif
    next += 512;
    REQUIRE(size <= 512);
    return next - 512;
}

FRAME void operator delete(void *block) noexcept
{
    KEEP(block);
}
#endif

FRAME void t_prepare()
{
#if defined(PREPARED_ARENA)
    next = static_cast<char *>(malloc(10000));
#endif
}

FRAME void t_drop()
{
    CALL(operator delete(operator new(200)));
}

FRAME void t_keep()
{
    KEEP(new char[300]);
}

int main()
{
    t_prepare();
    t_drop();
    t_keep();
}
