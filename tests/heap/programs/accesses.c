/* Each function allocates its own blocks, and uses them in a way that is known. */
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <ucontext.h>
#include <unistd.h>
#include <vgprof.h>

#include "probe.h"

#define AT(Type, block, offset) (*(volatile Type *)((char *)(block) + (offset)))
#ifdef __aarch64__
#define LOAD_VECTOR(address)                                                                       \
    __asm__ volatile("ldr q0, [%0]; str q0, %1" : : "r"(address), "m"(sink) : "v0", "memory")
#else
#define LOAD_VECTOR(address)                                                                       \
    __asm__ volatile("movups (%0), %%xmm0\n"                                                       \
                     "movups %%xmm0, %1"                                                           \
                     :                                                                             \
                     : "r"(address), "m"(sink)                                                     \
                     : "xmm0", "memory")
#endif

static volatile uint64_t sink[4];

FRAME void t_never(void)
{
    LEAK(1000);
    KEEP(calloc(100, 1));
}

FRAME void t_sizes(void)
{
    void *const block = malloc(100);
    AT(uint8_t, block, 0) = 1;
    AT(uint16_t, block, 2) = 1;
    AT(uint32_t, block, 4) = 1;
    AT(uint64_t, block, 8) = 1;
    for (int i = 0; i < 10; i++)
        sink[0] = AT(uint64_t, block, 8);
    LOAD_VECTOR(block + 57);
    __sync_bool_compare_and_swap((int *)block + 20, 0, 1);
    free(block);
}

FRAME void t_atomics(void)
{
    long *const block = malloc(16);
    __atomic_fetch_add(block, 1, __ATOMIC_SEQ_CST);
    KEEP(__atomic_exchange_n(block + 1, 1, __ATOMIC_SEQ_CST));
    free(block);
}

FRAME void t_values_unused(void)
{
    void *const block = malloc(24);
    KEEP(AT(uint64_t, block, 0));
    KEEP(AT(uint64_t, block, 8));
    KEEP(AT(uint64_t, block, 16));
}

FRAME void t_past_the_end(void)
{
    char *const block = malloc(5);
    LOAD_VECTOR(block + 2);
    sink[0] = AT(uint8_t, block, 5);
}

FRAME void t_after_free(void)
{
    volatile size_t address = (size_t)malloc(64);
    AT(uint8_t, address, 40) = 1;
    free((void *)address);
    sink[0] = AT(uint8_t, address, 40);
    LEAK(64);
}

/* Its accesses cross every boundary that the collector's own tables have. */
FRAME void t_large(void)
{
    char *const block = malloc(64 << 20);
    for (size_t edge = ((size_t)block >> 22) + 1; edge < ((size_t)block >> 22) + 11; edge++)
        AT(uint64_t, edge << 22, -3) = 1;
    free(block);
}

FRAME void t_system_calls(void)
{
    char *const path = malloc(20);
    for (int i = 0; i < 10; i++)
        AT(char, path, i) = "/dev/zero"[i];
    const int fd = open(path, O_RDWR);
    char *const buffer = malloc(1000);
    REQUIRE(read(fd, buffer, 300) == 300 && write(fd, buffer + 100, 250) == 250);
}

/* The kernel refuses a pointer with a tag in its high bits. */
FRAME void t_tagged(void)
{
    int ends[2];
    char *const block = malloc(24);
    AT(uint16_t, block, 0) = 1;
    REQUIRE(pipe(ends) == 0 && write(ends[1], block + (1L << 54), 8) == -1);
}

FRAME void t_realloc(void)
{
    static volatile size_t too_much = -1UL / 4;
    char *block = malloc(10);
    AT(uint64_t, block, 0) = 1;
    REQUIRE(!realloc(block, too_much));
    block = realloc(block, 500000);
    AT(uint8_t, block, 400000) = 1;
}

FRAME void t_piece(char *address, size_t size)
{
    VGPROF_POOL_ALLOC(NULL, address, size, NULL);
}

/* Three pieces share eight bytes. */
FRAME void t_chunk(void)
{
    char *const chunk = malloc(100000);
    t_piece(chunk + 9, 2);
    t_piece(chunk + 11, 1);
    t_piece(chunk + 13, 50000);
    for (int i = 8; i < 16; i++)
        AT(uint8_t, chunk, i) = 1;
    sink[0] = AT(uint32_t, chunk, 30000);
    VGPROF_POOL_FREE(NULL, chunk + 9);
    sink[0] = AT(uint16_t, chunk, 9);
}

/* Straight code, whose accesses lie around a block's start and end, and in no order. */
FRAME void t_neighbours(void)
{
    char *const block = malloc(13);
    __asm__ volatile("" : : "r"(block) : "memory");
    sink[0] = AT(uint32_t, block, 4);
    sink[0] = AT(uint64_t, block, -4);
    AT(uint8_t, block, 1) = 1;
    sink[0] = AT(uint64_t, block, 10);
    sink[0] = AT(uint8_t, block, 14);
}

FRAME void t_inner(char *address, size_t size)
{
    VGPROF_POOL_ALLOC(NULL, address, size, NULL);
}

FRAME void write_three_bytes(char *first)
{
    AT(uint8_t, first, 0) = 1;
    AT(uint8_t, first, 9) = 1;
    AT(uint8_t, first, 20) = 1;
}

/* The middle one of three writes lands in a piece, but only the second time. */
FRAME void t_outer(void)
{
    char *const chunk = malloc(48);
    write_three_bytes(chunk);
    t_inner(chunk + 8, 8);
    write_three_bytes(chunk);
}

static sigjmp_buf after_fault;

static void leave_fault(int number)
{
    siglongjmp(after_fault, number);
}

FRAME void t_interrupted(char *nowhere)
{
    char *const block = malloc(16);
    signal(SIGSEGV, leave_fault);
    if (sigsetjmp(after_fault, 1))
        return;
    AT(uint8_t, block, 0) = 1;
    AT(uint16_t, block, 2) = 1;
    AT(uint8_t, nowhere, 0) = 1;
    AT(uint64_t, block, 8) = 1;
}

/* More accesses than any narrow counter holds. */
FRAME void t_hot(void)
{
    char *const block = malloc(40);
    for (int i = 0; i < 600000; i++)
        AT(uint64_t, block, 24) = AT(uint32_t, block, 20);
    for (int i = 0; i < 600000; i++)
        LOAD_VECTOR(block + 32);
}

static _Alignas(4096) char pages[8][4096];

#define TOUCH(page) AT(uint16_t, pages[page], 2) = 1
FRAME void touch_pages(void)
{
    TOUCH(0), TOUCH(1), TOUCH(2), TOUCH(3), TOUCH(4), TOUCH(5), TOUCH(6), TOUCH(7);
}

/* Code that has run already names addresses which then become blocks, one after another. */
FRAME void t_static(void)
{
    for (int page = 0; page < 8; page++) {
        touch_pages();
        VGPROF_POOL_ALLOC(NULL, pages[page], 10, NULL);
    }
    touch_pages();
}

static ucontext_t caller, fiber;

static void on_fiber(void)
{
    volatile char local[1000];
    for (int i = 0; i < 100; i++)
        local[0] = 1;
    KEEP(local);
}

static void run_fiber(void (*body)(void), void *stack)
{
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = 65536};
    fiber.uc_link = &caller;
    makecontext(&fiber, body, 0);
    swapcontext(&caller, &fiber);
}

FRAME void t_stack(void)
{
    run_fiber(on_fiber, malloc(65536));
}

static void allocate_on_fiber(void)
{
    for (int i = 0; i < 1000; i++)
        free(malloc(5000));
}

FRAME void t_allocators_stack(void)
{
    run_fiber(allocate_on_fiber, malloc(65536));
}

int main(void)
{
    t_never();
    t_sizes();
    t_atomics();
    t_values_unused();
    t_past_the_end();
    t_after_free();
    t_large();
    t_system_calls();
    t_tagged();
    t_realloc();
    t_chunk();
    t_neighbours();
    t_outer();
    t_interrupted(NULL);
    t_hot();
    t_static();
    t_stack();
    t_allocators_stack();
    return 0;
}
