/* fixed_addresses WAY START END: takes that range of addresses, in the way named, in the middle of
 * its work. A thread, a recursion and some blocks stay live meanwhile. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "probe.h"

enum { STEP = 16 << 20, RIGHTS = PROT_READ | PROT_WRITE };
enum { PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static pthread_barrier_t barrier;
static char **arguments;
static char *start;
static char *end;

static void take(char *at, size_t size)
{
    if (asked(arguments, "hint")) {
        REQUIRE(mmap(at, size, RIGHTS, PRIVATE, -1, 0) == at);
    } else if (asked(arguments, "mremap")) {
        void *const elsewhere = mmap((void *)(1UL << 33), size, RIGHTS, PRIVATE, -1, 0);
        REQUIRE(mremap(elsewhere, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, at) == at);
    } else if (asked(arguments, "shmat")) {
        const int id = shmget(IPC_PRIVATE, size, IPC_CREAT | SHM_NORESERVE | 0600);
        void *const attached = shmat(id, at, 0);
        shmctl(id, IPC_RMID, NULL);
        REQUIRE(attached == at);
    } else {
        REQUIRE(!asked(arguments, "munmap") || munmap(at, size) == 0);
        REQUIRE(mmap(at, size, RIGHTS, PRIVATE | MAP_FIXED, -1, 0) == at);
    }
}

FRAME void t_leaf(void)
{
    WORK(1);
    LEAK(100);
}

FRAME void t_take(void)
{
    const size_t size = asked(arguments, "steps") ? STEP : end - start;
    for (char *at = start; at < end; at += size)
        take(at, size);
    for (char *at = start; at < end; at += STEP)
        *at = 42;
}

FRAME void t_nest(int depth)
{
    void *const block = malloc(10);
    KEEP(block);
    t_leaf();
    if (depth)
        t_nest(depth - 1);
    else
        t_take();
    t_leaf();
    free(block);
}

FRAME void *t_thread(void *unused)
{
    t_leaf();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    CALL(t_leaf());
    return unused;
}

int main(int argc, char **argv)
{
    arguments = argv;
    start = (char *)strtoul(argv[2], NULL, 16);
    end = (char *)strtoul(argv[3], NULL, 16);
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, t_thread, NULL);
    pthread_barrier_wait(&barrier);
    t_nest(2);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
    for (const char *at = start; at < end; at += STEP)
        REQUIRE(at[0] == 42 && at[1] == 0);
    return 0;
}
