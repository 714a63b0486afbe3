#include "config.h"

#include "cli/serve.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "record/serve.h"
#include "symbols/demangle.h"

/* The length of a name without its last parameters and the qualifiers after them. */
static int measure_bare_name(const char *name)
{
    const char *end = strrchr(name, ')');
    if (!end || strpbrk(end, ":.>"))
        return (int)strlen(name);
    for (int depth = 1; depth && end > name;) {
        end--;
        depth += (*end == ')') - (*end == '(');
    }
    return (int)(end - name);
}

/* Callgrind's spelling differs where it has a template's return type or a clone's suffix. */
static void spell(const char *symbol)
{
    g_autofree char *name = symbols_demangle(symbol);
    g_autofree char *callgrind_name = cplus_demangle(symbol, DMGL_ANSI | DMGL_PARAMS | DMGL_AUTO);
    printf("%s\n%.*s\n%s", name, measure_bare_name(name), name,
           callgrind_name ? callgrind_name : "");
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
