#include "config.h"

#include "symbols/callgrind_name.h"

#include <glib.h>
#include <inttypes.h>

#include "symbols/demangle.h"

static const char *const BELOW_MAIN[] = {"_start", "__libc_start_main", "__libc_start_call_main",
                                         "generic_start_main", NULL};

char *symbols_callgrind_name(const char *symbol, uint64_t address)
{
    if (!*symbol)
        return g_strdup_printf("0x%016" PRIx64, address);
    if (g_strv_contains(BELOW_MAIN, symbol))
        return g_strdup("(below main)");
    const bool is_mangled = g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R");
    char *const name = is_mangled ? symbols_demangle_whole(symbol) : NULL;
    return name ? name : g_strdup(symbol);
}
