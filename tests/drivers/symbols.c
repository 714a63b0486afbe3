/* Puts each line of the input to vgprof/symbols, and prints a line for each:
 *
 *   symbols locate OBJECT [DEBUG-FILE]   an address -> function, file, line; innermost frame first
 *   symbols demangle                     a symbol -> its name
 *   symbols d-type                       a mangled D type -> its name
 *   symbols owner                        name, file, object -> "user" or "library"
 *
 * Fields are separated by tabs. */
#include "config.h"

#include <stdio.h>
#include <sys/stat.h>

#include "symbols/demangle.h"
#include "symbols/demangle_d.h"
#include "symbols/image.h"
#include "symbols/object.h"
#include "symbols/ownership.h"

static RecordFileStamp stamp_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return image_stamp_of(&status);
}

static void print_frame(const char *name, SymbolsPlace place, char end)
{
    printf("%s\t%s\t%u%c", name ? name : "", place.file ? place.file : "", place.line, end);
}

static void locate(SymbolsObject *object, uint64_t address)
{
    const SymbolsLocation location = symbols_object_locate(object, address);
    SymbolsPlace place = location.place;
    for (const SymbolsInline *call = location.inlined; call; call = call->outer) {
        print_frame(call->function.name, place, '\t');
        place = call->called;
    }
    print_frame(symbols_object_function(object, address).name, place, '\n');
}

static void print_owner(const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", 3);
    g_assert(g_strv_length(fields) == 3);
    const bool is_user = symbols_is_user_code(fields[0], *fields[1] ? fields[1] : NULL,
                                              *fields[2] ? fields[2] : NULL);
    puts(is_user ? "user" : "library");
}

static void answer(const char *mode, SymbolsObject *object, const char *line)
{
    if (object) {
        locate(object, g_ascii_strtoull(line, NULL, 16));
    } else if (g_str_equal(mode, "owner")) {
        print_owner(line);
    } else {
        g_autofree char *name =
            g_str_equal(mode, "d-type") ? demangle_d_type(line) : symbols_demangle(line);
        puts(name ? name : "");
    }
}

int main(int argc, char **argv)
{
    g_assert(argc >= 2);
    g_autoptr(SymbolsObject) object = NULL;
    if (argc >= 3) {
        const char *const debug_path = argc > 3 ? argv[3] : "";
        const RecordObject stamps = {stamp_of(argv[2]), stamp_of(debug_path), 0};
        g_autoptr(GError) error = NULL;
        object = symbols_object_open(argv[2], debug_path, &stamps, &error);
        if (!object) {
            fprintf(stderr, "%s\n", error->message);
            return 2;
        }
    }
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        answer(argv[1], object, line);
    }
    if (object && symbols_object_problem(object))
        fprintf(stderr, "%s\n", symbols_object_problem(object));
    return 0;
}
