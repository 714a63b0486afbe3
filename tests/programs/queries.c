/* A small tree with a shared callee, an inlined body, a recursion and a second thread. */
#define _GNU_SOURCE
#include <pthread.h>

#include "probe.h"

FRAME void t_shared(void)
{
    WORK(3);   /* shared work */
    LEAK(100); /* shared block */
}

FRAME void t_parse(void)
{
    WORK(2); /* parse work */
    LEAK(1000);
    CALL(t_shared()); /* first call */
    CALL(t_shared()); /* second call */
}

INLINED void t_blend(void)
{
    WORK(4); /* blend work */
    LEAK(40);
}

FRAME void t_render(void)
{
    WORK(5);
    t_blend(); /* inlined call */
    CALL(t_shared());
}

FRAME void t_leaf(void)
{
    WORK(11);
}

FRAME void t_sort(void);

FRAME void t_eval(int is_outer)
{
    if (is_outer)
        CALL(t_sort());
    else
        CALL(t_leaf());
}

FRAME void t_sort(void)
{
    WORK(1);
    CALL(t_eval(0));
}

FRAME void *t_worker(void *unused)
{
    pthread_setname_np(pthread_self(), "helper");
    WORK(7);
    LEAK(5000);
    return unused;
}

int main(void)
{
    t_parse();
    t_render();
    t_eval(1);
    pthread_t thread;
    pthread_create(&thread, NULL, t_worker, NULL);
    return pthread_join(thread, NULL);
}
