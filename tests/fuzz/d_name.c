/* D's mangled symbols and types, and the names that types are read from. */
#include "exercise.h"
#include "symbols/demangle_d.h"
#include "types/d_names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *name = g_strndup(size ? (const char *)data : "", size);
    g_free(demangle_d_symbol(name));
    g_free(demangle_d_type(name));
    g_free(d_names_array_of(name));
    g_free(d_names_map_part(name));
    return 0;
}
