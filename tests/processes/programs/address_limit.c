/* Limits its address space to as many MiB as the argument says, if there is one. Then it prints
 * the limit, and which requests for memory succeed. */
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "probe.h"

int main(int argc, char **argv)
{
    char *const small = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    printf("limit:");
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_AS, &limit) == 0);
    if (argv[1]) {
        limit.rlim_cur = (rlim_t)atol(argv[1]) << 20;
        REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0 && getrlimit(RLIMIT_AS, &limit) == 0);
    }
    printf(" %ld %ld\n", (long)limit.rlim_cur, (long)limit.rlim_max);
    void *volatile block = malloc(100 << 20);
    printf("100 MiB: %d\n", block != NULL);
    block = malloc(100 << 20);
    printf("100 more: %d\n", block != NULL);
    printf("grown by 100: %d\n", mremap(small, 4096, 100 << 20, MREMAP_MAYMOVE) != MAP_FAILED);
    return 0;
}
