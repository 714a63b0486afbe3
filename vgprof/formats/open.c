#include "config.h"

#include "formats/open.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/block.h"
#include "formats/callgrind_read.h"
#include "formats/trace_log.h"
#include "profile/merge.h"
#include "record/record.h"

/* Files that are easily mistaken for a profile, by their first bytes. */
static const struct {
    const char *start;
    const char *explanation;
} other_files[] = {
    {RECORD_MAGIC, "it is a raw record: make it a profile with vgprof symbolize"},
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

Profile *formats_parse_profile(const char *bytes, size_t size, GError **error)
{
    Text text = {bytes, bytes + size};
    text_take_prefix(&text, "\xef\xbb\xbf"); /* the byte order mark that some editors add */
    if (callgrind_is_format_of(text))
        return block_is_announced(text) ? block_read(text, error) : callgrind_read(text, error);
    if (trace_log_is_format_of(text))
        return trace_log_read(text, error);
    profile_refuse(error, "%s", explain_other_file(text));
    return NULL;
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
    g_autoptr(GBytes) contents = read_file(path, error);
    Profile *profile = NULL;
    if (contents) {
        const size_t size = g_bytes_get_size(contents);
        profile = formats_parse_profile(size ? g_bytes_get_data(contents, NULL) : "", size, error);
    }
    if (!profile)
        g_prefix_error(error, "cannot read %s: ", path);
    return profile;
}

/* `totals` are those of `sum`, which are kept because it may be much larger than `other`. */
static bool add_profile(Profile *sum, ProfileCosts *totals, const Profile *other, GError **error)
{
    const ProfileCosts added = profile_sum_costs(other);
    if (!profile_add_costs(other, totals->of, added.of))
        return profile_refuse(error, "the costs would add up to more than 64 bits hold");
    return profile_merge(sum, other, error);
}

Profile *formats_open_profiles(const char *const *paths, GError **error)
{
    g_autoptr(Profile) sum = formats_open_profile(*paths++, error);
    if (!sum || !*paths)
        return g_steal_pointer(&sum);
    ProfileCosts totals = profile_sum_costs(sum);
    for (; *paths; paths++) {
        g_autoptr(Profile) other = formats_open_profile(*paths, error);
        if (!other)
            return NULL;
        if (!add_profile(sum, &totals, other, error)) {
            g_prefix_error(error, "cannot add %s: ", *paths);
            return NULL;
        }
    }
    profile_drop_indexes(sum);
    return g_steal_pointer(&sum);
}
