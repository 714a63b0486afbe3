/* reloads LIBRARY N: loads a library, calls it and unloads it, N times. The library is this file,
 * with -DLIBRARY. The host first makes 65,000 stacks, none of which an unloading concerns. */
#include <dlfcn.h>
#include <stdlib.h>

#include "stacks.h"

FOUR_LEVELS(level4, leaf)

#ifdef LIBRARY

void plugin(void)
{
    level4_left();
    level4_right();
}

#else

FOUR_LEVELS(level8, level4)
FOUR_LEVELS(level12, level8)
LEVEL(level13, level12)
LEVEL(level14, level13)

int main(int argc, char **argv)
{
    level14_left();
    level14_right();
    for (int left = atoi(argv[argc - 1]); left > 0; left--) {
        void *library = dlopen(argv[1], RTLD_NOW);
        ((void (*)(void))dlsym(library, "plugin"))();
        dlclose(library);
    }
}

#endif
