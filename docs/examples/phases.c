/* A job with two phases, for docs/scripting.md. With an argument it does that many rounds; without,
 * one for each line of its input. */
#include <stdio.h>
#include <stdlib.h>
#include <vgprof.h>

enum { COUNT = 1000 };

static long *history[COUNT];

__attribute__((noinline)) static long *load(long seed)
{
    long *numbers = malloc(COUNT * sizeof *numbers);
    for (long i = 0; i < COUNT; i++)
        numbers[i] = (seed + i) * 7919 % COUNT;
    return numbers;
}

static int compare(const void *left, const void *right)
{
    return (int)(*(const long *)left - *(const long *)right);
}

__attribute__((noinline)) static void do_round(long round)
{
    VGPROF_REGION_BEGIN("reading");
    long *numbers = load(round);
    VGPROF_REGION_END();

    VGPROF_REGION_BEGIN("sorting");
    qsort(numbers, COUNT, sizeof *numbers, compare);
    VGPROF_REGION_END();

    free(history[round % COUNT]);
    history[round % COUNT] = numbers;
}

int main(int argc, char **argv)
{
    char line[80];
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    for (long round = 0; rounds ? round < rounds : fgets(line, sizeof line, stdin) != NULL;
         round++) {
        do_round(round);
        if (!rounds && (puts("done") < 0 || fflush(stdout)))
            return 1;
    }
    return 0;
}
