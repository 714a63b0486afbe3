/* Ten rounds of equal length, in which each site's live bytes follow a known course. */
#include "probe.h"
#include "vgprof.h"

enum { ROUNDS = 10 };

typedef struct {
    long payload[125];
} Entry;

FRAME static void t_leak(void)
{
    Entry *const entry = malloc(sizeof *entry);
    entry->payload[0] = 1;
    KEEP(entry);
}

FRAME static void t_slow_leak(void)
{
    LEAK(10);
}

FRAME static void t_cache(void)
{
    LEAK(100000);
}

FRAME static char *t_buffer(void)
{
    return malloc(50000);
}

FRAME static char *t_arena(void)
{
    return malloc(8000);
}

FRAME static void t_carve(char *arena, int index)
{
    VGPROF_POOL_ALLOC(arena, arena + 1000 * index, 1000, "Piece");
}

int main(int argc, char **argv)
{
    (void)argc;
    char *const arena = t_arena();
    for (int round = 0; round < ROUNDS; round++) {
        t_leak();
        t_slow_leak();
        if (round < 3)
            t_cache();
        char *const buffer = round % 2 ? t_buffer() : NULL;
        if (round < 4)
            t_carve(arena, round);
        if (round == 6)
            VGPROF_POOL_FREE_ALL(arena);
        WORK(50);
        if (asked(argv, "dump"))
            VGPROF_DUMP("round");
        free(buffer);
    }
    free(arena);
    return 0;
}
