/* Maps known amounts of memory. The argument chooses how. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"
#include "vgprof.h"

#define MIB (1L << 20)

INLINED char *map(void *address, long size, int protection, int flags)
{
    char *const start = mmap(address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    REQUIRE(start != MAP_FAILED);
    return start;
}

#define MAPPER(name)                                                                               \
    FRAME static char *name(long size)                                                             \
    {                                                                                              \
        return map(NULL, size, PROT_READ | PROT_WRITE, 0);                                         \
    }

MAPPER(t_first)
MAPPER(t_second)
MAPPER(t_third)

FRAME static void t_cover(char *start, long size)
{
    map(start, size, PROT_READ, MAP_FIXED);
}

FRAME static char *t_remap(char *start, long old_size, long size)
{
    start = mremap(start, old_size, size, MREMAP_MAYMOVE);
    REQUIRE(start != MAP_FAILED);
    return start;
}

FRAME static void t_break(long change)
{
    REQUIRE(sbrk(change) != (void *)-1);
}

FRAME static void t_open(char *start, long size)
{
    REQUIRE(mprotect(start, size, PROT_READ | PROT_WRITE) == 0);
}

FRAME static void t_blocks(void)
{
    for (int i = 0; i < 100000; i++)
        LEAK(40);
}

static void *idle(void *argument)
{
    return argument;
}

FRAME static void t_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 16 * MIB);
    REQUIRE(pthread_create(&thread, &attributes, idle, NULL) == 0);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    (void)argc;
    if (asked(argv, "parts")) {
        char *const first = t_first(16 * MIB);
        char *const second = t_second(4 * MIB);
        munmap(first + MIB, 2 * MIB);
        munmap(first + 15 * MIB, MIB);
        munmap(second, 4 * MIB);
        t_cover(first + 2 * MIB, 3 * MIB);
        REQUIRE(munmap(first + 1, 8 * MIB) != 0);
        const int file = open(argv[0], O_RDONLY);
        REQUIRE(mmap(first + 8 * MIB, MIB, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) !=
                MAP_FAILED);
        t_third(1);
    }
    if (asked(argv, "remap")) {
        char *const first = t_first(4 * MIB);
        t_remap(t_remap(first + MIB, MIB, 10 * MIB), 10 * MIB, 2 * MIB);
    }
    if (asked(argv, "break")) {
        t_break(3 * MIB);
        t_break(-MIB - 100);
    }
    if (asked(argv, "reserve"))
        t_open(map(NULL, 1024 * MIB, PROT_NONE, 0) + MIB, 2 * MIB);
    if (asked(argv, "fork")) {
        char *const first = t_first(4 * MIB);
        if (fork() == 0) {
            t_second(2 * MIB);
            munmap(first, MIB);
            _exit(0);
        }
        wait(NULL);
    }
    if (asked(argv, "dumps")) {
        t_first(MIB);
        munmap(t_second(8 * MIB), 8 * MIB);
        VGPROF_DUMP("first");
        t_third(2 * MIB);
    }
    if (asked(argv, "touch")) {
        char *const first = t_first(32 * MIB);
        madvise(first, 32 * MIB, MADV_NOHUGEPAGE);
        memset(first, 1, 12 * MIB);
        munmap(first, 8 * MIB);
    }
    if (asked(argv, "blocks"))
        t_blocks();
    if (asked(argv, "trim")) {
        LEAK(1);
        munmap(t_first(MIB), MIB);
        LEAK(50000);
    }
    if (asked(argv, "thread"))
        t_thread();
    return 0;
}
