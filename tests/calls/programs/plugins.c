/* With -DPLUGIN=name a plugin. Otherwise it loads those given, in turn and at one address. */
#include <dlfcn.h>

#include "probe.h"

#ifdef PLUGIN
static FRAME void PLUGIN(void)
{
    WORK(UNITS);
    LEAK(100 * UNITS);
}

void (*const entry)(void) = PLUGIN;
#else
FRAME void t_load(const char *path)
{
    static void (*previous)(void);
    void *plugin = dlopen(path, RTLD_NOW);
    void (*entry)(void) = *(void (**)(void))dlsym(plugin, "entry");
    REQUIRE(!previous || entry == previous);
    previous = entry;
    entry();
    dlclose(plugin);
}

int main(int argc, char **argv)
{
    while (*++argv)
        t_load(*argv);
    return 0;
}
#endif
