#include "config.h"

#include "formats/source_text.h"

#include <string.h>
#include <sys/stat.h>

enum { TAB_WIDTH = 4 };

SourceSearch source_search_make(char *const *directories, const char *profile_path)
{
    struct stat facts;
    return (SourceSearch){directories, stat(profile_path, &facts) ? time(NULL) : facts.st_mtime};
}

static char *find_source(const SourceSearch *search, const char *path)
{
    for (char *const *directory = search->directories; directory && *directory; directory++) {
        for (const char *end = path; end; end = strchr(end + 1, '/')) {
            g_autofree char *moved = g_build_filename(*directory, end, NULL);
            if (g_file_test(moved, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&moved);
        }
    }
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_strdup(path) : NULL;
}

SourceText source_text_read(const SourceSearch *search, const char *path)
{
    g_autofree char *found = find_source(search, path);
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    const char *problem = NULL;
    struct stat facts;
    if (!found)
        problem = "The file is not there; --source-dir can find it.";
    else if (!g_file_get_contents(found, &text, NULL, &error))
        problem = error->message;
    else if (stat(found, &facts) == 0 && facts.st_mtime > search->written)
        problem = "The file is newer than the profile: lines may have moved.";
    return (SourceText){g_strsplit(text ? g_strchomp(text) : "", "\n", -1), g_strdup(problem)};
}

void source_text_clear(SourceText *text)
{
    g_strfreev(text->lines);
    g_free(text->problem);
}

char *source_text_expand_tabs(const char *line)
{
    GString *text = g_string_new(NULL);
    for (; *line; line++) {
        do
            g_string_append_c(text, *line == '\t' ? ' ' : *line);
        while (*line == '\t' && text->len % TAB_WIDTH);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
