/* A thread for each request, ten at a time. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { AT_ONCE = 10 };

static void *serve(void *request)
{
    char *const answer = malloc(32);
    snprintf(answer, 32, "%ld", (long)request);
    return answer;
}

int main(int argc, char **argv)
{
    for (long first = 0, count = atol(argv[argc - 1]); first < count; first += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (long i = 0; i < AT_ONCE; i++)
            pthread_create(&threads[i], NULL, serve, (void *)(first + i));
        for (long i = 0; i < AT_ONCE; i++) {
            void *answer;
            pthread_join(threads[i], &answer);
            free(answer);
        }
    }
}
