// Wrappers for --alloc-fn to hide.
#include "probe.h"

extern "C" FRAME void *xmalloc(size_t size)
{
    void *const block = malloc(size);
    REQUIRE(block);
    return block;
}

namespace memory
{
template <typename T> FRAME T *make(size_t count)
{
    return static_cast<T *>(xmalloc(count * sizeof(T)));
}

INLINED void *inlined(size_t size)
{
    return malloc(size);
}

FRAME void release(void *block)
{
    CALL(free(block));
}
} // namespace memory

FRAME void t_direct()
{
    CALL(memory::release(xmalloc(10)));
}

FRAME void t_layered()
{
    KEEP(memory::make<int>(50));
}

FRAME void t_inlined()
{
    KEEP(memory::inlined(3000));
}

int main()
{
    t_direct();
    t_layered();
    t_inlined();
}
