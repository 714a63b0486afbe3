/* One function with two inlined bodies, which two stacks use in different ways. */
#include <pthread.h>

#include "probe.h"

enum { LINE = 64 };

static _Alignas(4096) volatile char memory[1 << 20];

INLINED void t_count(long turns)
{
    for (long turn = 0; turn < turns; turn++)
        memory[0] = 1; /* counts */
}

INLINED void t_scan(long lines)
{
    for (long line = 1; line <= lines; line++)
        (void)memory[line * LINE]; /* scans */
}

FRAME void t_host(long turns, long lines)
{
    t_count(turns);
    t_scan(lines);
}

FRAME void t_counter(void)
{
    CALL(t_host(3000, 0));
}

FRAME void *t_scanner(void *unused)
{
    CALL(t_host(10, 2000));
    return unused;
}

int main(int argc, char **argv)
{
    t_counter();
    pthread_t thread;
    if (!asked(argv, "thread"))
        t_scanner(NULL);
    else if (pthread_create(&thread, NULL, t_scanner, NULL) == 0)
        pthread_join(thread, NULL);
    return 0;
}
