// A new_handler that frees, allocates, and then gives up.
#include <new>

#include "probe.h"

static void *reserve;
static volatile size_t too_much = size_t(1) << 60;

FRAME void t_log()
{
    KEEP(new char[30]);
}

FRAME void t_handler()
{
    free(reserve);
    KEEP(realloc(malloc(5), 20));
    t_log();
    std::set_new_handler(nullptr);
}

FRAME void t_ask()
{
    try {
        KEEP(new char[too_much]);
    } catch (const std::bad_alloc &) {
        KEEP(new char[40]);
    }
}

int main()
{
    KEEP(reserve = malloc(1000));
    std::set_new_handler(t_handler);
    CALL(t_ask());
}
