/* Types the blocks of calls in an object of any architecture, without running it:
 *
 *   types OBJECT
 *
 * Each line of the input is "ALLOCATOR SIZE ENTRY SITE LENGTH", the last three in hexadecimal: a
 * block of SIZE bytes, from the call at SITE in the function at ENTRY. Each line of the output is
 * the block's type, or empty. */
#include "config.h"

#include <stdio.h>
#include <sys/stat.h>

#include "symbols/code.h"
#include "types/types.h"

static bool give_frame_once(void *cursor, TypesFrame *frame)
{
    TypesFrame *const only = cursor;
    *frame = *only;
    only->key = 0;
    return frame->key;
}

static const char *type_of(Typer *typer, SymbolsObject *object, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", 0);
    g_assert(g_strv_length(fields) == 5);
    const uint64_t size = g_ascii_strtoull(fields[1], NULL, 10);
    const uint64_t entry = g_ascii_strtoull(fields[2], NULL, 16);
    const RecordSite site = {g_ascii_strtoull(fields[3], NULL, 16),
                             .length = g_ascii_strtoull(fields[4], NULL, 16)};
    Executions *const none = executions_new();
    TypesFrame frame = {.key = site.address,
                        .object = object,
                        .executions = none,
                        .symbol = code_symbol_at(symbols_object_code(object), entry),
                        .entry = entry,
                        .site = site};
    const Clues *const clues =
        typer_examine(typer, &(TypesStack){fields[0], give_frame_once, &frame});
    executions_free(none);
    return typer_decide(typer, clues, &(TypesBlocks){.sizes = {size, size, size, 0}}).name;
}

int main(int argc, char **argv)
{
    struct stat status;
    g_assert(argc == 2);
    if (stat(argv[1], &status) != 0)
        g_error("cannot find %s", argv[1]);
    const RecordObject stamps = {.file = image_stamp_of(&status)};
    g_autoptr(GError) error = NULL;
    g_autoptr(SymbolsObject) object = symbols_object_open(argv[1], "", &stamps, &error);
    g_assert_no_error(error);

    Typer *const typer = typer_new();
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        const char *const type = type_of(typer, object, line);
        puts(type ? type : "");
    }
    typer_free(typer);
    return 0;
}
