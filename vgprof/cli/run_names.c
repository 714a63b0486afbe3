#include "config.h"

#include "cli/run_names.h"

#include <string.h>
#include <sys/stat.h>

/* The first group is the name without the suffixes of a process and a dump. */
static GRegex *compile_form(const char *pattern)
{
    g_autoptr(GString) form = g_string_new("^(");
    for (const char *at = pattern; *at; at++) {
        if (*at == '%' && *++at == 'p')
            g_string_append(form, "\\d+");
        else
            g_string_append_printf(form, "\\x%02x", (unsigned char)*at);
    }
    g_string_append(form, ")(\\.(exec)?\\d+)*\\z");
    return g_regex_new(form->str, G_REGEX_RAW, 0, NULL);
}

RunNames run_names_make(const char *pattern, uint64_t start_ns)
{
    return (RunNames){compile_form(pattern),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), start_ns};
}

void run_names_clear(RunNames *names)
{
    g_clear_pointer(&names->form, g_regex_unref);
    g_clear_pointer(&names->taken, g_hash_table_unref);
}

/* The server has other descriptors than the program. */
static char *as_seen_by(int pid, const char *path)
{
    static const struct {
        const char *own;
        const char *in_proc;
    } aliases[] = {
        {"/dev/stdout", "fd/1"}, {"/dev/stderr", "fd/2"}, {"/dev/fd/", "fd/"}, {"/proc/self/", ""}};
    for (size_t index = 0; index < G_N_ELEMENTS(aliases); index++)
        if (g_str_has_prefix(path, aliases[index].own))
            return g_strdup_printf("/proc/%d/%s%s", pid, aliases[index].in_proc,
                                   path + strlen(aliases[index].own));
    return g_strdup(path);
}

/* A run has several servers if its first process has pid 1, so the files' times are asked too. */
static bool was_written_in_run(const RunNames *names, const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
           facts.st_mtim.tv_sec * UINT64_C(1000000000) + facts.st_mtim.tv_nsec > names->start_ns;
}

char *run_names_share(RunNames *names, const char *proposal, int pid, bool *is_taken)
{
    if (!g_regex_match(names->form, proposal, 0, NULL))
        return NULL;
    char *path = as_seen_by(pid, proposal);
    *is_taken = !g_hash_table_add(names->taken, g_strdup(path));
    return path;
}

char *run_names_choose(RunNames *names, const char *proposal, int pid, bool is_main_profile)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(names->form, proposal, 0, &match))
        return NULL;
    g_autofree char *bare = g_match_info_fetch(match, 1);
    g_autofree char *base = as_seen_by(pid, bare);
    /* A device or a pipe takes every dump as it comes. */
    struct stat facts;
    if (stat(base, &facts) == 0 && !S_ISREG(facts.st_mode))
        return g_steal_pointer(&base);

    g_autofree char *wanted = as_seen_by(pid, proposal);
    char *path = g_strdup(wanted);
    for (unsigned twin = 2; g_hash_table_contains(names->taken, path) ||
                            (!is_main_profile && was_written_in_run(names, path));
         twin++) {
        g_free(path);
        path = g_strdup_printf("%s-%u", wanted, twin);
    }
    g_hash_table_add(names->taken, g_strdup(path));
    return path;
}
