/* A child ends while it holds two robust mutexes, one in a large private mapping and one shared
 * with its parent, which must learn that the owner is dead. */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

static pthread_mutex_t *new_mutex(int sharing)
{
    pthread_mutex_t *const mutex =
        mmap(NULL, 4 << 20, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    REQUIRE(pthread_mutex_init(mutex, &attributes) == 0);
    return mutex;
}

int main(int argc, char **argv)
{
    pthread_mutex_t *const shared = new_mutex(MAP_SHARED);
    int *const mark = (int *)(shared + 1);
    if (fork() == 0) {
        *mark = 42;
        if (asked(argv, "locks")) {
            pthread_mutex_lock(shared);
            pthread_mutex_lock(new_mutex(MAP_PRIVATE));
        }
        _exit(0);
    }
    wait(NULL);
    REQUIRE(*mark == 42);
    return pthread_mutex_trylock(shared) == EOWNERDEAD ? 7 : 0;
}
