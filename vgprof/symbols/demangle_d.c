#include "config.h"

#include "symbols/demangle_d.h"

#include <glib.h>
#include <libiberty/demangle.h>

char *demangle_d_symbol(const char *symbol)
{
    return dlang_demangle(symbol, DMGL_DLANG);
}

char *demangle_d_type(const char *mangled)
{
    g_autofree char *symbol = g_strconcat("_D1fF", mangled, "Zv", NULL);
    g_autofree char *name = demangle_d_symbol(symbol);
    return name ? g_strndup(name + strlen("f("), strlen(name) - strlen("f()")) : NULL;
}
