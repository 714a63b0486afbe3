/* Allocates, frees, carves and accesses at random, and prints the figures that must result. Its
 * argument is the seed. It keeps its own accounts in static memory, a byte at a time. */
#include <stdio.h>
#include <vgprof.h>

#include "probe.h"

enum { SLOTS = 3000, LARGEST = 9000, CHUNK = 20000, STEPS = 60000 };

typedef struct {
    char *start;
    size_t size;
    char *marks; /* of its bytes that have been touched */
    struct Account {
        size_t allocated, read, written, untouched;
    } * account;
} Block;

static struct Account heap, pool;
static size_t live, peak, lent, most_lent;
static Block blocks[SLOTS], chunk, pieces[CHUNK];
static Block *owners[CHUNK];
static char marks[SLOTS][LARGEST], chunk_marks[CHUNK];

static size_t below(size_t limit)
{
    return (size_t)random() % limit;
}

static size_t any_size(void)
{
    return 1 + below(below(20) ? 70 : LARGEST);
}

static void touch(const Block *block, size_t offset)
{
    static volatile size_t sink[2];
    const size_t size = 1UL << below(5);
    const size_t inside = size < block->size - offset ? size : block->size - offset;
    char *const at = block->start + offset;
    if (size == 16) {
#ifdef __aarch64__
        __asm__ volatile("ldr q0, [%1]; str q0, %0" : "=m"(sink) : "r"(at) : "v0");
#else
        __asm__ volatile("movups (%1), %%xmm0; movups %%xmm0, %0" : "=m"(sink) : "r"(at) : "xmm0");
#endif
        block->account->read += inside;
    } else if (size == inside) {
        if (size == 1)
            *(volatile char *)at = 0;
        else if (size == 2)
            *(volatile short *)at = 0;
        else if (size == 4)
            *(volatile int *)at = 0;
        else
            *(volatile long *)at = 0;
        block->account->written += size;
    } else {
        return;
    }
    memset(block->marks + offset, 1, inside);
}

static void count_untouched(const Block *block)
{
    for (size_t i = 0; i < block->size; i++)
        block->account->untouched += !block->marks[i];
}

static void step_in_heap(size_t slot)
{
    Block *const block = &blocks[slot];
    if (!block->start) {
        const size_t size = any_size();
        *block = (Block){malloc(size), size, memset(marks[slot], 0, size), &heap};
        heap.allocated += size;
        live += size;
        peak = live > peak ? live : peak;
    } else if (below(3)) {
        touch(block, below(block->size));
    } else {
        count_untouched(block);
        live -= block->size;
        free(block->start);
        *block = (Block){0};
    }
}

static void set_owner(const Block *piece, Block *owner)
{
    memset(piece->marks, !owner, piece->size);
    for (size_t i = 0; i < piece->size; i++)
        owners[piece->start - chunk.start + i] = owner;
}

static void step_in_pool(size_t offset)
{
    Block *const owner = owners[offset];
    if (below(3)) {
        touch(owner ? owner : &chunk,
              owner ? (size_t)(chunk.start + offset - owner->start) : offset);
    } else if (owner) {
        VGPROF_POOL_FREE(&pool, owner->start);
        count_untouched(owner);
        set_owner(owner, NULL);
        lent -= owner->size;
    } else {
        size_t size = 1;
        for (size_t wanted = any_size(); size < wanted && offset + size < CHUNK; size++)
            if (owners[offset + size])
                break;
        pieces[offset] = (Block){chunk.start + offset, size, chunk_marks + offset, &pool};
        VGPROF_POOL_ALLOC(&pool, chunk.start + offset, size, NULL);
        set_owner(&pieces[offset], &pieces[offset]);
        pool.allocated += size;
        lent += size;
        most_lent = lent > most_lent ? lent : most_lent;
    }
}

FRAME void t_run(void)
{
    chunk = (Block){malloc(CHUNK), CHUNK, chunk_marks, &heap};
    live = CHUNK;
    for (int step = 0; step < STEPS; step++) {
        step_in_heap(below(SLOTS));
        if (step < STEPS / 30)
            step_in_pool(below(CHUNK));
    }
    heap.allocated += CHUNK - most_lent;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (blocks[slot].start)
            count_untouched(&blocks[slot]);
    for (size_t i = 0; i < CHUNK; i++)
        (owners[i] ? &pool : &heap)->untouched += !chunk_marks[i];
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    srandom(argc > 1 ? strtoul(argv[1], NULL, 10) : 0);
    t_run();
    printf("%zu %zu %zu %zu %zu\n", heap.allocated, live - lent, heap.read, heap.written,
           heap.untouched);
    printf("%zu %zu %zu %zu %zu\n", pool.allocated, lent, pool.read, pool.written, pool.untouched);
    printf("%zu\n", peak);
    return 0;
}
