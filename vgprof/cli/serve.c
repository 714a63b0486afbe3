#include "config.h"

#include "cli/serve.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "profile/short_name.h"
#include "record/serve.h"
#include "symbols/demangle.h"

/* Callgrind's spelling differs where it has a template's return type or a clone's suffix. */
static void spell(const char *symbol)
{
    g_autofree char *name = symbols_demangle(symbol);
    g_autofree char *callgrind_name = symbols_demangle_whole(symbol);
    g_autofree char *without_parameters = short_name_drop_parameters(name);
    g_autofree char *bare = short_name_strip(name);
    printf("%s\n%s\n%s\n%s", name, without_parameters, bare, callgrind_name ? callgrind_name : "");
}

void serve(Symbolizer *symbolize, void *context)
{
    g_autofree char *request = NULL;
    size_t capacity = 0;
    for (ssize_t size;
         (size = getdelim(&request, &capacity, '\0', stdin)) > 1 && !request[size - 1];) {
        const char *text = request + 1;
        if (*request == SERVE_SPELL)
            spell(text);
        else
            putchar(symbolize(text, *request == SERVE_SYMBOLIZE_AND_SUM_UP, context)
                        ? SERVE_SUCCESS
                        : SERVE_FAILURE);
        putchar('\0');
        fflush(stdout);
    }
}
