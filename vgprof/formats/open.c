#include "config.h"

#include "formats/open.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/block.h"
#include "formats/callgrind_read.h"
#include "formats/trace_file.h"
#include "formats/trace_log.h"
#include "profile/merge.h"
#include "record/record.h"

/* Files that are easily mistaken for a profile, by their first bytes. */
static const struct {
    const char *start;
    const char *explanation;
} other_files[] = {
    {RECORD_MAGIC, "it is a raw record: make it a profile with vgprof symbolize"},
    {TRACE_MAGIC, "it is an event trace: replay it with vgprof trace"},
    {"\x1f\x8b", "it is compressed with gzip: unpack it first"},
    {"\x28\xb5\x2f\xfd", "it is compressed with zstd: unpack it first"},
    {"\177ELF", "it is a program, not a profile: to profile it, use vgprof run"},
    {"\xff\xfe", "it is UTF-16 text: convert it to UTF-8"},
    {"\xfe\xff", "it is UTF-16 text: convert it to UTF-8"},
    {"", "it is not a profile of vgprof or callgrind, nor a trace.log"},
};

static const char *explain_other_file(Text text)
{
    if (text_is_empty(text))
        return "it is empty";
    size_t index = 0;
    while (!text_take_prefix(&text, other_files[index].start))
        index++;
    return other_files[index].explanation;
}

static Profile *parse(Text text, GError **error)
{
    if (callgrind_is_format_of(text))
        return block_is_announced(text) ? block_read(text, error) : callgrind_read(text, error);
    if (trace_log_is_format_of(text))
        return trace_log_read(text, error);
    profile_refuse(error, "%s", explain_other_file(text));
    return NULL;
}

/* Marks that a text gets on its way through a terminal, an editor or a web page. */
static const char *find_mishap(Text text)
{
    if (text_after(text, "\r").at && !text_after(text, "\n").at)
        return "its lines end with CR alone";
    if (text_after(text, "\033[0m").at)
        return "it has a terminal's colour codes";
    return text_after(text, "\u00a0").at ? "it has non-breaking spaces" : NULL;
}

Profile *formats_parse_profile(const char *bytes, size_t size, GError **error)
{
    Text text = {bytes, bytes + size};
    text_take_prefix(&text, "\xef\xbb\xbf"); /* the byte order mark that some editors add */
    Profile *profile = parse(text, error);
    const char *mishap = profile || memchr(bytes, 0, size) ? NULL : find_mishap(text);
    if (mishap)
        g_prefix_error(error, "%s, and ", mishap);
    return profile;
}

static GBytes *read_file(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        profile_refuse(error, "%s", g_strerror(errno));
        return NULL;
    }
    if (S_ISREG(status.st_mode)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
        return file ? g_mapped_file_get_bytes(file) : NULL;
    }
    char *contents;
    size_t size;
    if (!S_ISFIFO(status.st_mode))
        profile_refuse(error, S_ISDIR(status.st_mode) ? "it is a directory"
                                                      : "it is not a file or a pipe");
    else if (g_file_get_contents(path, &contents, &size, error))
        return g_bytes_new_take(contents, size);
    return NULL;
}

Profile *formats_open_profile(const char *path, GError **error)
{
    g_autoptr(GBytes) contents = read_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, error);
    Profile *profile = NULL;
    if (contents) {
        const size_t size = g_bytes_get_size(contents);
        profile = formats_parse_profile(size ? g_bytes_get_data(contents, NULL) : "", size, error);
    }
    if (!profile)
        g_prefix_error(error, "cannot read %s: ", path);
    return profile;
}

Profile *formats_open_digest(const char *path)
{
    /* A pipe could not be read again. */
    g_autoptr(GBytes) contents =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_file(path, NULL) : NULL;
    size_t size = 0;
    const char *bytes = contents ? g_bytes_get_data(contents, &size) : NULL;
    return size ? block_read_digest((Text){bytes, bytes + size}) : NULL;
}

typedef struct {
    Merge *apart;
    Merge *combined;     /* NULL unless processes are to be combined */
    ProfileCosts totals; /* of both */
} Sum;

static bool add_file(Sum *sum, const char *path, GError **error)
{
    g_autoptr(Profile) profile = formats_open_profile(path, error);
    if (!profile)
        return false;
    const ProfileCosts costs = profile_sum_costs(profile);
    bool is_added;
    if (!profile_add_costs(profile, sum->totals.of, costs.of))
        is_added = profile_refuse(error, "the costs would add up to more than 64 bits hold");
    else if (sum->combined && profile_has_whole_runs(profile))
        is_added = merge_add(sum->combined, g_steal_pointer(&profile), error);
    else
        is_added = merge_add(sum->apart, g_steal_pointer(&profile), error);
    if (!is_added)
        g_prefix_error(error, "cannot add %s: ", path);
    return is_added;
}

Profile *formats_open_profiles(const char *const *paths, GError **error)
{
    g_autoptr(Merge) apart = merge_new(false);
    Sum sum = {.apart = apart};
    for (; *paths; paths++)
        if (!add_file(&sum, *paths, error))
            return NULL;
    return merge_finish(apart);
}

Profile *formats_open_combined(const char *const *paths, GError **error)
{
    g_autoptr(Merge) apart = merge_new(false);
    g_autoptr(Merge) combined = merge_new(true);
    Sum sum = {.apart = apart, .combined = combined};
    for (; *paths; paths++)
        if (!add_file(&sum, *paths, error))
            return NULL;
    return merge_add(combined, merge_finish(apart), error) ? merge_finish(combined) : NULL;
}
