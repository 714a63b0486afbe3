/* The entry points that only one allocator has. Each function leaves 100 bytes live, in one block.
 */
#include "probe.h"

#define CASE(name, ...)                                                                            \
    FRAME void t_##name(void)                                                                      \
    {                                                                                              \
        KEEP(({ __VA_ARGS__; }));                                                                  \
    }
#define RUN(name, ...) t_##name();

#if defined(JEMALLOC)
#include <jemalloc/jemalloc.h>

#define CASES(X)                                                                                   \
    X(mallocx, mallocx(100, MALLOCX_ALIGN(64) | MALLOCX_ZERO))                                     \
    X(rallocx, rallocx(mallocx(7, 0), 100, 0))                                                     \
    X(xallocx, void *p = mallocx(98, 0); REQUIRE(xallocx(p, 100, 0, 0) >= 100); p)                 \
    X(failed_xallocx, void *p = mallocx(100, 0); REQUIRE(xallocx(p, 9000, 0, 0) < 9000); p)        \
    X(dallocx, dallocx(mallocx(7, 0), 0); malloc(100))                                             \
    X(sdallocx, sdallocx(malloc(7), 7, 0); malloc(100))

#elif defined(TCMALLOC)
void *tc_malloc(size_t), *tc_calloc(size_t, size_t), *tc_realloc(void *, size_t), *tc_new(size_t);
void *tc_memalign(size_t, size_t), *tc_malloc_skip_new_handler(size_t), *tc_newarray(size_t);
void tc_free(void *), tc_free_sized(void *, size_t), tc_delete(void *), tc_cfree(void *);

#define CASES(X)                                                                                   \
    X(calloc, tc_calloc(25, 4))                                                                    \
    X(realloc, tc_realloc(tc_malloc(7), 100))                                                      \
    X(memalign, tc_memalign(64, 100))                                                              \
    X(skip_new_handler, tc_malloc_skip_new_handler(100))                                           \
    X(free, tc_free(malloc(7)); tc_free_sized(malloc(70), 70); tc_cfree(malloc(700)); malloc(100)) \
    X(new, tc_delete(tc_new(7)); tc_newarray(100))

#else
#include <mimalloc.h>

#define CASES(X)                                                                                   \
    X(zalloc, mi_zalloc(100))                                                                      \
    X(mallocn, mi_mallocn(25, 4))                                                                  \
    X(aligned, mi_calloc_aligned(25, 4, 256))                                                      \
    X(recalloc, mi_recalloc(mi_calloc(1, 7), 25, 4))                                               \
    X(expand, mi_expand(mi_malloc(98), 100))                                                       \
    X(failed_expand, void *p = mi_malloc(100); REQUIRE(!mi_expand(p, 9000)); p)                    \
    X(failed_reallocf, KEEP(mi_reallocf(mi_malloc(7), -1UL / 2)); mi_malloc_small(100))            \
    X(strdup, char text[100] = {0}; mi_strdup(memset(text, 'x', 99)))                              \
    X(strndup, char text[200]; mi_strndup(memset(text, 'x', 200), 99))                             \
    X(free_size, mi_free_size(mi_new(7), 7); mi_new_n(25, 4))                                      \
    X(heap, mi_heap_t *h = mi_heap_new(); mi_free(mi_heap_malloc(h, 70));                          \
      mi_heap_realloc(h, mi_heap_zalloc(h, 7), 100))                                               \
    X(heap_destroy, mi_heap_t *h = mi_heap_new(); KEEP(mi_heap_malloc(h, 7));                      \
      KEEP(mi_heap_calloc(h, 7, 10)); mi_heap_destroy(h); malloc(100))                             \
    X(heap_delete, mi_heap_t *h = mi_heap_new(); void *p = mi_heap_malloc(h, 100);                 \
      mi_heap_delete(h); mi_heap_destroy(mi_heap_new()); p)
#endif

CASES(CASE)

int main(void)
{
    CASES(RUN)
    return 0;
}
