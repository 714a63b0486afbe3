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

#elif defined(NAMED)
#include "named_allocator.h"

#define CASES(X)                                                                                   \
    X(at_least, alloc_at_least(100).block)                                                         \
    X(aligned_at_least, aligned_alloc_at_least(16, 100).block)                                     \
    X(size_returning, sdallocx(alloc_at_least(7).block, 7, 0); __size_returning_new(100).block)    \
    X(hot_cold, _Znwm12__hot_cold_t(100, 1))                                                       \
    X(fallback_token, __alloc_token_9_malloc(100))                                                 \
    X(token, __alloc_token_1_calloc(25, 4))                                                        \
    X(sn_malloc, sn_free(sn_malloc(7)); sn_malloc(100))                                            \
    X(sn_reallocarr, void *p = sn_malloc(7); REQUIRE(!sn_reallocarr(&p, 25, 4)); p)                \
    X(sn_rust, sn_rust_dealloc(sn_rust_alloc(8, 7), 8, 7);                                         \
      sn_rust_realloc(sn_rust_alloc(8, 7), 8, 7, 100))

#else
#include <mimalloc.h>

static char *text_of_99(void)
{
    static char text[100];
    return memset(text, 'x', 99);
}

#if MI_MALLOC_VERSION >= 30200
#define SET_DEFAULT(heap) mi_theap_set_default(mi_heap_theap(heap))
#define RESTORE_DEFAULT mi_theap_set_default
#define LATER_CASES(X)                                                                             \
    X(ufree, size_t n; mi_ufree(mi_umalloc(7, &n), &n); mi_ucalloc(25, 4, &n))                     \
    X(urealloc, size_t n; mi_urealloc(mi_umalloc_small(7, &n), 100, &n, &n))                       \
    X(umalloc_aligned, size_t n; mi_free_small(mi_malloc_small(7));                                \
      mi_umalloc_aligned(100, 64, &n))                                                             \
    X(theap, mi_theap_t *t = mi_theap_get_default();                                               \
      mi_theap_realloc(t, mi_theap_malloc(t, 7), 100))                                             \
    X(theap_destroy, mi_heap_t *h = mi_heap_new(); KEEP(mi_theap_calloc(mi_heap_theap(h), 7, 1));  \
      mi_heap_destroy(h); mi_theap_zalloc(mi_theap_get_default(), 100))
#else
#define SET_DEFAULT mi_heap_set_default
#define RESTORE_DEFAULT mi_heap_set_default
#define LATER_CASES(X)
#endif

#define CASES(X)                                                                                   \
    X(zalloc, mi_zalloc(100))                                                                      \
    X(mallocn, mi_mallocn(25, 4))                                                                  \
    X(aligned, mi_calloc_aligned(25, 4, 256))                                                      \
    X(recalloc, mi_recalloc(mi_calloc(1, 7), 25, 4))                                               \
    X(expand, mi_expand(mi_malloc(98), 100))                                                       \
    X(failed_expand, void *p = mi_malloc(100); REQUIRE(!mi_expand(p, 9000)); p)                    \
    X(failed_reallocf, KEEP(mi_reallocf(mi_malloc(7), -1UL / 2)); mi_malloc_small(100))            \
    X(strdup, mi_strdup(text_of_99()))                                                             \
    X(strndup, char text[200]; mi_strndup(memset(text, 'x', 200), 99))                             \
    X(wcsdup, _Alignas(4) char text[100] = {0};                                                    \
      mi_wcsdup(memset(text, 'x', 100 - sizeof *mi_wcsdup(NULL))))                                 \
    X(realpath, char path[4096]; KEEP(mi_realpath("/", path)); mi_free(mi_realpath("/", NULL));    \
      mi_mbsdup((void *)text_of_99()))                                                             \
    X(dupenv, char *p; REQUIRE(!mi_dupenv_s(&p, NULL, "TEXT_OF_99")); p)                           \
    X(reallocarr, void *p = mi_malloc(7); REQUIRE(!mi_reallocarr(&p, 25, 4)); p)                   \
    X(aligned_recalloc, mi_aligned_recalloc(mi_zalloc(7), 25, 4, 64))                              \
    X(default_heap, mi_heap_t *h = mi_heap_new(); void *old = SET_DEFAULT(h); KEEP(mi_malloc(7));  \
      RESTORE_DEFAULT(old); void *p = mi_malloc(100); mi_heap_destroy(h); p)                       \
    LATER_CASES(X)                                                                                 \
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
