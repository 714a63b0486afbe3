/* Known blocks from Boehm's collector. It prints the collector's own count of collections. */
#define GC_THREADS
#include <gc.h>
#include <pthread.h>
#include <stdio.h>

#include "probe.h"

typedef struct Node {
    struct Node *next;
    long value[5];
} Node;

enum { THREADS = 3, KEPT = 1000, DROPPED = 100000 };

Node *lists[THREADS];
void *others[8];

FRAME static void t_keep(Node **list)
{
    Node *const node = GC_MALLOC(sizeof *node);
    node->next = *list;
    *list = node;
}

FRAME static void t_drop(void)
{
    KEEP(GC_MALLOC_ATOMIC(100));
}

FRAME static void *churn(void *list)
{
    for (int i = 0; i < DROPPED; i++) {
        if (i % (DROPPED / KEPT) == 0)
            t_keep(list);
        t_drop();
    }
    return NULL;
}

FRAME static void t_others(void)
{
    others[0] = GC_REALLOC(GC_MALLOC(10), 5000);
    others[1] = GC_STRDUP("seven..");
    others[2] = GC_MALLOC(1 << 20);
    KEEP(GC_MALLOC_UNCOLLECTABLE(300));
    GC_FREE(GC_MALLOC(70));
    KEEP(others);
}

FRAME static void t_finalize(void *block, void *data)
{
    (void)block, (void)data;
    if (!others[3])
        others[3] = GC_MALLOC(77);
}

FRAME static void t_finalizable(void)
{
    for (int i = 0; i < 100; i++)
        GC_REGISTER_FINALIZER(GC_MALLOC(200), t_finalize, NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
    (void)argc;
    GC_INIT();
    t_others();
    t_finalizable();
    pthread_t threads[THREADS];
    const int count = asked(argv, "threads") ? THREADS : 1;
    for (int i = 1; i < count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, churn, &lists[i]) == 0);
    churn(&lists[0]);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    GC_gcollect();
    printf("%lu\n", (unsigned long)GC_get_gc_no());
    return 0;
}
