#include "config.h"

#include "cli/folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "record/record.h"

bool folder_seems_a_profile(const char *name)
{
    char start[32] = "";
    FILE *file = fopen(name, "rb");
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    if (g_str_has_prefix(start, RECORD_MAGIC))
        return false;
    const char *number = g_str_has_prefix(name, "vgprof.out.") ? name + strlen("vgprof.out.") : "";
    return g_str_has_prefix(start, "# callgrind format") || strcmp(name, "trace.log") == 0 ||
           (*number && !number[strspn(number, "0123456789.")]);
}

char *folder_find_newest_profile(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) folder = g_dir_open(".", 0, &error);
    cli_check(error);
    char *newest = NULL;
    int64_t newest_time = INT64_MIN;
    for (const char *name; (name = g_dir_read_name(folder));) {
        struct stat facts;
        if (stat(name, &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;
        const int64_t time = facts.st_mtim.tv_sec * G_USEC_PER_SEC + facts.st_mtim.tv_nsec / 1000;
        const bool is_newer =
            time == newest_time ? newest && strverscmp(name, newest) > 0 : time > newest_time;
        if (is_newer && name[0] != '.' && folder_seems_a_profile(name)) {
            g_free(newest);
            newest = g_strdup(name);
            newest_time = time;
        }
    }
    if (!newest)
        cli_fail("no profile in this folder: name one, or make one with 'vgprof run -- PROGRAM'");
    return newest;
}
