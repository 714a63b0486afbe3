/* Each t_lose_ function loses every block that it allocates, and each t_keep_ function none. The
 * argument says how the program ends. */
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "probe.h"
#include "vgprof.h"

struct link {
    struct link *next;
    struct link *other;
    char rest[32];
};

void *volatile kept[16];
__thread void *volatile kept_by_thread;

FRAME void t_lose_one(void)
{
    LEAK(100);
}

FRAME void t_lose_ring(void)
{
    struct link *const first = calloc(1, sizeof *first);
    struct link *last = first;
    for (int i = 1; i < 5; i++)
        last = last->next = calloc(1, sizeof *last);
    last->next = first;
    KEEP(first);
}

FRAME void t_keep_ring(void)
{
    struct link *const first = kept[0] = calloc(1, sizeof *first);
    first->next = calloc(1, sizeof *first);
    first->next->next = first;
}

FRAME void t_keep_by_interior_pointer(void)
{
    kept[1] = (char *)malloc(200) + 199;
    kept[2] = malloc(0);
}

FRAME void t_lose_past_the_end(void)
{
    kept[3] = (char *)malloc(208) + 208;
}

FRAME void t_keep_in_thread_local(void)
{
    kept_by_thread = malloc(300);
}

FRAME void t_keep_in_mapping(void)
{
    void **const page = mmap(NULL, 1 << 24, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    page[1000000] = malloc(400);
    KEEP(page);
}

FRAME void *t_lose_to_freed_owner(void)
{
    return malloc(500);
}

/* The second owner is freed too, and its memory comes back as a block that no one writes. */
FRAME void t_keep_unwritten(void)
{
    void *volatile *const one = malloc(600);
    void *volatile *const other = malloc(700);
    one[20] = t_lose_to_freed_owner();
    other[20] = t_lose_to_freed_owner();
    free((void *)one);
    free((void *)other);
    kept[4] = malloc(700);
}

FRAME void t_keep_in_slack(void)
{
    void **const block = kept[5] = malloc(9);
    block[malloc_usable_size(block) / sizeof(void *) - 1] = malloc(800);
    kept[5] = realloc(block, 2000);
    void **const other = kept[6] = malloc(9);
    other[malloc_usable_size(other) / sizeof(void *) - 1] = malloc(800);
}

/* Glibc's pointer to the rest of its heap leads into the last word of this block. */
FRAME void t_lose_last_in_heap(void)
{
    LEAK(40008);
}

/* ---- Threads and coroutines ---- */

static int is_ready[2];

FRAME void *t_keep_on_waiting_thread(void *unused)
{
    void *volatile block = malloc(900);
    REQUIRE(write(is_ready[1], "", 1) == 1);
    pause();
    return block ? unused : NULL;
}

FRAME void *t_lose_on_ended_thread(void *unused)
{
    void *volatile blocks[100];
    blocks[0] = malloc(1000);
    return blocks[0] ? unused : NULL;
}

static ucontext_t outside, coroutine;

FRAME void t_lose_below_coroutine(void)
{
    void *volatile blocks[100];
    blocks[0] = malloc(1100);
    KEEP(blocks);
}

FRAME void t_keep_on_coroutine(void)
{
    void *volatile block = malloc(1200);
    t_lose_below_coroutine();
    KEEP(kept[7] = calloc(1, 1));
    swapcontext(&coroutine, &outside);
    KEEP(block);
}

FRAME void start_others(void)
{
    pthread_t waiting, ending;
    REQUIRE(pipe(is_ready) == 0);
    pthread_create(&waiting, NULL, t_keep_on_waiting_thread, NULL);
    REQUIRE(read(is_ready[0], &(char){0}, 1) == 1);
    pthread_create(&ending, NULL, t_lose_on_ended_thread, NULL);
    pthread_join(ending, NULL);

    getcontext(&coroutine);
    coroutine.uc_stack.ss_size = 1 << 20;
    coroutine.uc_stack.ss_sp =
        mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    makecontext(&coroutine, t_keep_on_coroutine, 0);
    swapcontext(&outside, &coroutine);
}

/* ---- Ends ---- */

FRAME void t_lose_all_over_the_stack(void)
{
    void *volatile copies[500];
    void *const block = malloc(1300);
    for (int i = 0; i < 500; i++)
        copies[i] = block;
    KEEP(copies);
}

FRAME void t_keep_through_exit(void)
{
    void *volatile block = malloc(1400);
    t_lose_all_over_the_stack();
    exit(block == NULL);
}

FRAME void t_keep_in_inherited_block(void)
{
    ((struct link *)kept[0])->other = malloc(1500);
}

int main(int argc, char **argv)
{
    if (asked(argv, "exit"))
        t_keep_through_exit();
    t_keep_ring();
    if (asked(argv, "fork")) {
        if (fork())
            return wait(NULL) < 0;
        t_keep_in_inherited_block();
        t_lose_one();
        return 0;
    }
    start_others();
    t_lose_one();
    t_lose_ring();
    t_keep_by_interior_pointer();
    t_lose_past_the_end();
    t_keep_in_thread_local();
    t_keep_in_mapping();
    t_keep_unwritten();
    t_keep_in_slack();
    t_lose_last_in_heap();
    t_lose_all_over_the_stack();
    return argc > 9;
}
