/* Loops whose misses follow from the shape of the caches. The word given picks one. Each loop's
 * accesses are on a line of their own, and no other access comes between them. */
#include <stdint.h>
#include <valgrind/callgrind.h>

#include "probe.h"
#include "vgprof.h"

enum { LINE = 64, KB = 1024, MB = 1024 * KB };

typedef struct __attribute__((packed)) {
    uint64_t word;
} Unaligned;

static _Alignas(4096) volatile char memory[40 * MB];

FRAME void t_read(volatile char *start, long count, long stride, long rounds)
{
    for (long round = 0; round < rounds; round++)
        for (long i = 0; i < count; i++)
            (void)start[i * stride]; /* the read */
}

FRAME void t_write(volatile char *start, long count, long stride)
{
    for (long i = 0; i < count; i++)
        start[i * stride] = 1; /* the write */
}

/* Each word lies in two lines. */
FRAME void t_straddle(volatile char *start, long count)
{
    for (long i = 0; i < count; i++)
        (void)((volatile Unaligned *)(start + 2 * i * LINE + LINE - 4))->word; /* the straddle */
}

/* The first line is read between any two others, so it is never the least recently used. */
FRAME void t_keep_one(volatile char *start, long count, long stride)
{
    for (long i = 1; i <= count; i++) {
        (void)start[0];          /* the one kept */
        (void)start[i * stride]; /* the others */
    }
}

FRAME void t_fits(void)
{
    CALL(t_read(memory, 100, LINE, 10));
}

FRAME void t_spills(void)
{
    CALL(t_read(memory + MB, 1000, LINE, 10));
}

FRAME void t_regions(volatile char *start)
{
    for (long part = 1; part <= 2; part++) {
        VGPROF_REGION_BEGIN(part == 1 ? "t_short" : "t_long");
        for (long i = 0; i < 1000 * part; i++)
            start[part * MB + i * LINE] = 1; /* in a region */
        VGPROF_REGION_END();
    }
}

int main(int argc, char **argv)
{
    if (asked(argv, "read"))
        t_read(memory, atol(argv[2]), atol(argv[3]), atol(argv[4]));
    if (asked(argv, "write"))
        t_write(memory, 5000, LINE / 2);
    if (asked(argv, "straddle"))
        t_straddle(memory, 3000);
    if (asked(argv, "keep"))
        t_keep_one(memory, 500, 4 * KB);
    if (asked(argv, "stacks")) {
        t_fits();
        t_spills();
    }
    if (asked(argv, "regions"))
        t_regions(memory);
    if (asked(argv, "pause")) {
        VGPROF_STOP();
        t_read(memory, 100, LINE, 1);
        VGPROF_START();
        t_read(memory, 150, LINE, 1);
    }
    if (asked(argv, "restart")) {
        CALLGRIND_STOP_INSTRUMENTATION;
        t_read(memory, 100, LINE, 1);
        CALLGRIND_START_INSTRUMENTATION;
        t_read(memory, 150, LINE, 1);
    }
    if (asked(argv, "dumps")) {
        t_read(memory, 700, LINE, 1);
        VGPROF_DUMP("first");
        t_read(memory + MB, 300, LINE, 1);
    }
    return 0;
}
