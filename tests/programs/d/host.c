/* Starts and ends D's runtime twice, by loading and unloading a plug-in. */
#include <dlfcn.h>
#include <stddef.h>

typedef int Entry(void);

int main(int argc, char **argv)
{
    for (int round = 0; round < 2; round++) {
        void *const plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
        if (!plugin || ((Entry *)dlsym(plugin, "work"))() != 0)
            return 1;
        dlclose(plugin);
    }
    return 0;
}
