/* D's mangled symbols and types. */
#include "exercise.h"
#include "symbols/demangle_d.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *name = g_strndup(size ? (const char *)data : "", size);
    g_free(demangle_d_symbol(name));
    g_free(demangle_d_type(name));
    return 0;
}
