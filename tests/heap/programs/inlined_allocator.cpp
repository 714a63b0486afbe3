// An operator new and an operator delete of which some are inlined. FROM_MALLOC builds them on
// malloc; otherwise they have one block to give.
#include <new>

#include "probe.h"

#define ALWAYS __attribute__((always_inline)) inline

alignas(16) static char arena[100];
static volatile int balance;

NEW void *operator new(size_t size)
{
    balance = balance + 1;
#ifdef FROM_MALLOC
    return malloc(size);
#else
    return arena;
#endif
}

DELETE void operator delete(void *block) noexcept
{
    balance = balance - 1;
    KEEP(block);
#ifdef FROM_MALLOC
    free(block);
#endif
}

int main()
{
    for (int i = 0; i < 3; i++) {
        void *const block = operator new(sizeof arena);
        KEEP(block);
        operator delete(block);
    }
}
