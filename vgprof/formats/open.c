#include "config.h"

#include "formats/open.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/block.h"
#include "profile/merge.h"
#include "record/record.h"

Profile *formats_parse_profile(const char *bytes, size_t size, GError **error)
{
    Text text = {bytes, bytes + size};
    if (block_is_announced(text))
        return block_read(text, error);
    profile_refuse(error, "it is not a profile of vgprof");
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
        profile_refuse(error, S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a file or a pipe");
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

Profile *formats_open_profiles(const char *const *paths, GError **error)
{
    g_autoptr(Profile) sum = formats_open_profile(*paths++, error);
    for (; sum && *paths; paths++) {
        g_autoptr(Profile) other = formats_open_profile(*paths, error);
        if (!other)
            return NULL;
        if (!profile_merge(sum, other, error)) {
            g_prefix_error(error, "cannot add %s: ", *paths);
            return NULL;
        }
    }
    if (sum)
        profile_drop_indexes(sum);
    return g_steal_pointer(&sum);
}
