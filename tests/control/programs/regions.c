/* Named regions, and the requests that switch counting. The argument chooses what to do. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vgprof.h>

#include "probe.h"

FRAME static void t_job(void)
{
    WORK(2);
    LEAK(100);
}

FRAME static void t_nested(void)
{
    WORK(1); /* before the regions */
    VGPROF_REGION_BEGIN("t_outer");
    WORK(3); /* in the outer region */
    LEAK(7);
    for (int i = 0; i < 2; i++) {
        VGPROF_REGION_BEGIN("t_inner");
        t_job();
        VGPROF_REGION_END();
    }
    VGPROF_REGION_END();
    CALL(t_job());
}

/* One line of code runs in two regions and in none. */
FRAME static void t_shared(void)
{
    static const char *const names[] = {NULL, "t_red", "t_blue", "t_blue", NULL, "t_blue"};
    for (volatile int i = 0; i < 6; i++) {
        if (names[i])
            VGPROF_REGION_BEGIN(names[i]);
        WORK(1); /* shared */
        if (names[i])
            VGPROF_REGION_END();
    }
}

FRAME static void begin(const char *name)
{
    VGPROF_REGION_BEGIN(name);
}

FRAME static void end(void)
{
    VGPROF_REGION_END();
}

FRAME static void t_wrapped(void)
{
    for (int i = 0; i < 3; i++) {
        begin("t_outer");
        WORK(1);
        begin("t_inner");
        t_job();
        end();
        end();
        WORK(2);
    }
}

static jmp_buf way_back;

FRAME static void t_leaps(void)
{
    VGPROF_REGION_BEGIN("t_left");
    WORK(1);
    longjmp(way_back, 1);
}

FRAME static void t_jumped(void)
{
    VGPROF_REGION_BEGIN("t_kept");
    if (!setjmp(way_back))
        t_leaps();
    t_job();
    VGPROF_REGION_END();
    WORK(1);
}

FRAME static void t_recursive(int depth)
{
    VGPROF_REGION_BEGIN("t_level");
    WORK(1);
    if (depth)
        t_recursive(depth - 1);
    VGPROF_REGION_END();
}

FRAME static void *t_worker(void *starts_another)
{
    pthread_t thread;
    t_job();
    if (starts_another)
        REQUIRE(!pthread_create(&thread, NULL, t_worker, NULL) && !pthread_join(thread, NULL));
    return NULL;
}

/* Runs t_job in a thread, in that thread's thread, in a child, and in a program that one execs. */
FRAME static void t_spawn(char *program)
{
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, t_worker, program) && !pthread_join(thread, NULL));
    const pid_t child = fork();
    if (!child) {
        t_job();
        execl(program, program, "job", NULL);
    }
    REQUIRE(waitpid(child, NULL, 0) == child);
}

FRAME static void t_family(char *program)
{
    pthread_t thread;
    VGPROF_REGION_BEGIN("t_with 2:3");
    t_spawn(program);
    VGPROF_REGION_END();
    REQUIRE(!pthread_create(&thread, NULL, t_worker, NULL) && !pthread_join(thread, NULL));
}

FRAME static void t_starts(void)
{
    WORK(5);
    VGPROF_START();
    WORK(1);
}

FRAME static void t_switched(void)
{
    t_job();
    VGPROF_STOP();
    t_job();
    t_starts();
    t_job();
    VGPROF_STOP();
    CALL(t_job());
}

FRAME static void *t_allocate(size_t size)
{
    void *block = malloc(size);
    KEEP(block);
    return block;
}

FRAME static void t_heap(void)
{
    void *const zeroed = t_allocate(1);
    VGPROF_ZERO();
    void *const counted = t_allocate(20);
    VGPROF_STOP();
    void *const uncounted = t_allocate(300);
    free(t_allocate(4000));
    free(counted);
    VGPROF_START();
    void *const kept = t_allocate(50000);
    VGPROF_DUMP("first");
    free(zeroed);
    free(uncounted);
    VGPROF_DUMP("second");
    free(kept);
}

static void make_wild_requests(void)
{
    const long page = sysconf(_SC_PAGESIZE);
    char *const edge =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(edge, 'x', page);
    REQUIRE(mprotect(edge + page, page, PROT_NONE) == 0);
    const char *const past_the_file = mmap(NULL, page, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
    const char *const texts[] = {NULL,          (char *)8, (char *)-1, edge + page - 3,
                                 past_the_file, "",        edge};
    VGPROF_REGION_END();
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        VGPROF_DUMP(texts[i]);
        VGPROF_REGION_BEGIN(texts[i]);
        WORK(1);
        VGPROF_REGION_END();
    }
}

int main(int argc, char **argv)
{
    if (asked(argv, "job"))
        t_job();
    if (asked(argv, "nested"))
        t_nested();
    if (asked(argv, "shared"))
        t_shared();
    if (asked(argv, "wrapped"))
        t_wrapped();
    if (asked(argv, "jumped"))
        t_jumped();
    if (asked(argv, "recursive"))
        t_recursive(4);
    if (asked(argv, "family"))
        t_family(argv[0]);
    if (asked(argv, "switched"))
        t_switched();
    if (asked(argv, "heap"))
        t_heap();
    if (asked(argv, "wild"))
        make_wild_requests();
    if (asked(argv, "ask"))
        printf("%d\n", VGPROF_IS_RUNNING());
    for (long i = asked(argv, "dumps") ? strtol(argv[argc - 1], NULL, 10) : 0; i > 0; i--) {
        t_job();
        VGPROF_DUMP(NULL);
    }
    return 0;
}
