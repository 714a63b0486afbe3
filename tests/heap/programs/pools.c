/* Pools, declared in each of the ways there are. The first argument names the scene. */
#include <sys/mman.h>
#include <valgrind/valgrind.h>
#include <vgprof.h>

#include "probe.h"

enum { CHUNK = 10000 };

static char pool, other_pool;

FRAME char *t_chunk(void)
{
    return malloc(CHUNK);
}

FRAME void t_release(void *chunk)
{
    CALL(free(chunk));
}

FRAME void t_nodes(char *memory)
{
    for (size_t i = 0; i < 10; i++)
        VGPROF_POOL_ALLOC(&pool, memory + 100 * i, 100, "Node");
}

FRAME void t_typed(char *memory)
{
    t_nodes(memory);
    VGPROF_POOL_ALLOC(&pool, memory + 1000, 7, NULL);
    VGPROF_POOL_RESIZE(&pool, memory + 900, memory + 2000, 150);
    VGPROF_POOL_FREE(&pool, memory);
}

FRAME void t_reused(char *memory)
{
    for (int round = 0; round < 30; round++) {
        t_nodes(memory);
        VGPROF_POOL_FREE_ALL(&pool);
    }
}

FRAME void t_malloc_like(char *memory)
{
    VALGRIND_MALLOCLIKE_BLOCK(memory, 100, 0, 0);
    VALGRIND_MALLOCLIKE_BLOCK(memory + 500, 20, 8, 1);
    VALGRIND_RESIZEINPLACE_BLOCK(memory, 100, 300, 0);
    VALGRIND_FREELIKE_BLOCK(memory + 500, 8);
}

FRAME void t_mempool(char *memory)
{
    REQUIRE(!VALGRIND_MEMPOOL_EXISTS(&pool));
    VALGRIND_CREATE_MEMPOOL(&pool, 0, 0);
    for (size_t i = 0; i < 5; i++)
        VALGRIND_MEMPOOL_ALLOC(&pool, memory + 100 * i, 100);
    VALGRIND_MEMPOOL_FREE(&pool, memory + 400);
    VALGRIND_MEMPOOL_TRIM(&pool, memory + 100, 230); /* leaves 100, 100 and 30 */
    VALGRIND_MOVE_MEMPOOL(&pool, &other_pool);
    REQUIRE(!VALGRIND_MEMPOOL_EXISTS(&pool) && VALGRIND_MEMPOOL_EXISTS(&other_pool));
    VALGRIND_MEMPOOL_CHANGE(&other_pool, memory + 100, memory + 1000, 5);
    VALGRIND_CREATE_MEMPOOL(&pool, 0, 0);
    VALGRIND_MEMPOOL_ALLOC(&pool, memory + 2000, 1);
    VALGRIND_DESTROY_MEMPOOL(&pool);
}

FRAME void t_inner(char *memory)
{
    VALGRIND_MALLOCLIKE_BLOCK(memory, 60, 0, 0);
}

FRAME void t_meta(char *memory)
{
    VALGRIND_CREATE_MEMPOOL_EXT(&pool, 0, 0,
                                VALGRIND_MEMPOOL_METAPOOL | VALGRIND_MEMPOOL_AUTO_FREE);
    for (char *part = memory; part < memory + 2000; part += 1000) {
        VALGRIND_MEMPOOL_ALLOC(&pool, part, 1000);
        t_inner(part);
    }
    VALGRIND_MEMPOOL_FREE(&pool, memory);
}

FRAME void t_moved(char *memory)
{
    VALGRIND_CREATE_MEMPOOL(&pool, 0, 0);
    VALGRIND_MEMPOOL_ALLOC(&pool, memory, 100);
    const size_t old = (size_t)memory;
    KEEP(old);
    char *const larger = realloc(memory, 1000000);
    VALGRIND_MEMPOOL_CHANGE(&pool, old, larger, 100);
}

FRAME void t_elsewhere(void)
{
    static char fixed[CHUNK];
    char on_stack[1 << 20];
    char *const mapped = mmap(NULL, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VGPROF_POOL_ALLOC(&pool, fixed, 1, NULL);
    VGPROF_POOL_ALLOC(&pool, on_stack + 5000, 20, NULL);
    VGPROF_POOL_ALLOC(&pool, mapped, 300, NULL);
    VGPROF_POOL_ALLOC(&pool, mapped + 4096, 4000, NULL);
    CALL(munmap(mapped + 4096, 4096));
}

FRAME void t_wild(char *memory)
{
    const size_t words[] = {0, 1, 4096, 1UL << 46, -1UL};
    for (const size_t *a = words; a < words + 5; a++)
        for (const size_t *b = words; b < words + 5; b++) {
            VGPROF_POOL_ALLOC(*a, *b, *a, *b);
            VGPROF_POOL_FREE(*a, memory);
            VGPROF_POOL_RESIZE(*a, *b, *a, *b);
            VALGRIND_MEMPOOL_TRIM(*a, *b, *b);
            VALGRIND_MOVE_MEMPOOL(*a, *b);
            VALGRIND_RESIZEINPLACE_BLOCK(memory, *a, *b, 0);
            VALGRIND_FREELIKE_BLOCK(memory, *b);
            VALGRIND_DESTROY_MEMPOOL(*b);
        }
    VGPROF_POOL_ALLOC(&pool, memory + CHUNK - 1, 2, NULL);
    VGPROF_POOL_ALLOC(&pool, memory, -1UL, NULL);
    VGPROF_POOL_ALLOC(&pool, memory, 8, 1);
    VGPROF_POOL_FREE(&pool, memory);
    VGPROF_POOL_FREE(&pool, memory);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(char *memory);
    } scenes[] = {
        {"typed", t_typed}, {"reused", t_reused}, {"malloc_like", t_malloc_like},
        {"meta", t_meta},   {"moved", t_moved},   {"mempool", t_mempool},
        {"wild", t_wild},
    };
    if (argc > 1 && asked(argv, "elsewhere")) {
        CALL(t_elsewhere());
        return 0;
    }
    char *const memory = t_chunk();
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (asked(argv, scenes[i].name))
            scenes[i].run(memory);
    if (asked(argv, "release"))
        t_release(memory);
    return 0;
}
