/* Uses of threads, chosen by the argument. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

#include "probe.h"

enum { TOGETHER = 50 };
static pthread_barrier_t barrier;

static pthread_t start(void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 16);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, body, argument) == 0);
    return thread;
}

FRAME void t_job(void)
{
    WORK(1);
    LEAK(100);
}

FRAME void t_meet(void)
{
    pthread_barrier_wait(&barrier);
    CALL(t_job());
}

FRAME void *t_together(void *unused)
{
    t_meet();
    t_meet();
    return NULL;
}

FRAME void *t_named(void *jobs)
{
    char name[16];
    sprintf(name, "worker-%ld", (long)jobs);
    pthread_setname_np(pthread_self(), name);
    for (long job = 0; job < (long)jobs; job++)
        t_job();
    return NULL;
}

FRAME void t_cleanup(void *unused)
{
    WORK(2);
}

FRAME void t_exit(void)
{
    t_job();
    pthread_exit(NULL);
}

FRAME void *t_leaver(void *unused)
{
    pthread_cleanup_push(t_cleanup, NULL);
    t_exit();
    pthread_cleanup_pop(0);
    return NULL;
}

FRAME void *t_produce(size_t size)
{
    return malloc(size);
}

FRAME void *t_consume(void *block)
{
    free(block);
    return NULL;
}

int main(int argc, char **argv)
{
    if (asked(argv, "together")) {
        pthread_t threads[TOGETHER];
        pthread_barrier_init(&barrier, NULL, TOGETHER);
        for (int index = 0; index < TOGETHER; index++)
            threads[index] = start(t_together, NULL);
        for (int index = 0; index < TOGETHER; index++)
            pthread_join(threads[index], NULL);
    }
    for (long jobs = 1; jobs <= 3 && asked(argv, "named"); jobs++)
        pthread_join(start(t_named, (void *)jobs), NULL);
    for (int round = 0; round < 3 && asked(argv, "exit"); round++)
        pthread_join(start(t_leaver, NULL), NULL);
    for (int left = asked(argv, "consume") ? atoi(argv[2]) : 0; left > 0; left--)
        pthread_join(start(t_consume, t_produce(70)), NULL);
    return 0;
}
