/* Copies two functions into memory of its own, names them in a perf map, and calls them. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int Generated(int (*next)(void));

extern char __start_model[], __stop_model[];

__attribute__((section("model"), used)) static int call_next(int (*next)(void))
{
    return next() + 1;
}

static int leaf(void)
{
    return 0;
}

static FILE *map;

static void name(const char *code, const char *format)
{
    fprintf(map, format, (unsigned long)code, (unsigned long)(__stop_model - __start_model));
    fflush(map);
}

static void call(const char *code, int times)
{
    while (times--)
        ((Generated *)code)(leaf);
}

int main(void)
{
    char *const first =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *const second = first + 1024;
    memcpy(first, __start_model, __stop_model - __start_model);
    memcpy(second, __start_model, __stop_model - __start_model);
    __builtin___clear_cache(first, first + 4096);
    char path[32];
    sprintf(path, "/tmp/perf-%d.map", getpid());
    map = fopen(path, "w");

    name(first, "%lx %lx JS:*first shop.js:1\n");
    call(first, 2);
    call(second, 3);
    name(second, "\nno such line\n0x%lX 0x%lX  second");
    call(second, 4);
    name(second, " half\r\n");
    call(second, 5);
    name(first, "%lx %lx again\n");
    call(first, 6);
    return unlink(path);
}
