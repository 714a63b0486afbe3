/* Entry points of Google's tcmalloc and of snmalloc, neither of which Debian has, over a plain
 * arena. */
#include "probe.h"

typedef struct {
    void *block;
    size_t size;
} SizedBlock;

INLINED void *take(size_t size)
{
    static _Alignas(16) char arena[1 << 16];
    static size_t used;
    void *const block = arena + used;
    used += (size + 15) / 16 * 16;
    return block;
}

#define RETURNS(type, name, parameters, ...)                                                       \
    FRAME type name parameters                                                                     \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

RETURNS(void *, TCMallocInternalMalloc, (size_t size), take(size))
RETURNS(SizedBlock, alloc_at_least, (size_t size), (SizedBlock){take(size), size})
RETURNS(SizedBlock, aligned_alloc_at_least, (size_t alignment, size_t size),
        (SizedBlock){take(size), size})
RETURNS(SizedBlock, __size_returning_new, (size_t size), (SizedBlock){take(size), size})
RETURNS(void *, _Znwm12__hot_cold_t, (size_t size, char heat), take(size))
RETURNS(void *, __alloc_token_1_calloc, (size_t count, size_t size), take(count *size))
RETURNS(void *, __alloc_token_9_malloc, (size_t size), take(size))
RETURNS(int, sdallocx, (void *block, size_t size, int flags), 0)
RETURNS(void *, sn_malloc, (size_t size), take(size))
RETURNS(int, sn_free, (void *block), 0)
RETURNS(int, sn_reallocarr, (void **block, size_t count, size_t size),
        !(*block = take(count * size)))
RETURNS(void *, sn_rust_alloc, (size_t alignment, size_t size), take(size))
RETURNS(void *, sn_rust_realloc, (void *block, size_t alignment, size_t old_size, size_t size),
        take(size))
RETURNS(int, sn_rust_dealloc, (void *block, size_t alignment, size_t size), 0)
