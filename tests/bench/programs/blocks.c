/* Usage: blocks COUNT SIZE. Keeps COUNT blocks live in a list, and then frees them. */
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const size_t size = strtoul(argv[2], NULL, 10);
    void **list = NULL;
    for (long count = strtol(argv[1], NULL, 10); count > 0; count--) {
        void **const block = malloc(size);
        if (!block)
            abort();
        *block = list;
        list = block;
    }
    while (list) {
        void **const next = *list;
        free(list);
        list = next;
    }
    return 0;
}
