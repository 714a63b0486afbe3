#include "config.h"

#include "formats/open.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "formats/block.h"
#include "formats/callgrind_read.h"
#include "formats/trace_file.h"
#include "formats/trace_log.h"
#include "profile/merge.h"
#include "record/record.h"

/* What a pipe or a gzip file may hold. A small file could otherwise unpack to all of the memory. */
enum { STREAM_LIMIT_GIB = 4 };

/* Files that are easily mistaken for a profile, by their first bytes. */
static const struct {
    const char *start;
    const char *explanation;
} other_files[] = {
    {RECORD_MAGIC, "it is a raw record: make it a profile with vgprof symbolize"},
    {TRACE_MAGIC, "it is an event trace: replay it with vgprof trace"},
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

/* zlib unpacks what is gzipped, and passes on what is not. */
static GBytes *read_stream(const char *path, GError **error)
{
    gzFile stream = gzopen(path, "rbe");
    if (!stream) {
        profile_refuse(error, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) contents = g_string_new(NULL);
    char piece[1 << 16];
    int size;
    while ((size = gzread(stream, piece, sizeof piece)) > 0 &&
           contents->len >> 30 < STREAM_LIMIT_GIB)
        g_string_append_len(contents, piece, size);
    int status;
    gzerror(stream, &status);
    if (size > 0)
        profile_refuse(error, "it holds over %d GiB: unpack it to a file first", STREAM_LIMIT_GIB);
    else if (status == Z_ERRNO)
        profile_refuse(error, "%s", g_strerror(errno));
    else if (status != Z_OK)
        profile_refuse(error, "its gzip data is %s",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
    gzclose(stream);
    return size == 0 && status == Z_OK ? g_string_free_to_bytes(g_steal_pointer(&contents)) : NULL;
}

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static bool is_gzipped(GBytes *contents)
{
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

static GBytes *read_file(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        profile_refuse(error, "%s", g_strerror(errno));
        return NULL;
    }
    if (S_ISREG(status.st_mode)) {
        g_autoptr(GBytes) mapped = map_file(path, error);
        return mapped && is_gzipped(mapped) ? read_stream(path, error) : g_steal_pointer(&mapped);
    }
    if (S_ISFIFO(status.st_mode))
        return read_stream(path, error);
    profile_refuse(error,
                   S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a file or a pipe");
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
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? map_file(path, NULL) : NULL;
    size_t size = 0;
    const char *bytes = contents ? g_bytes_get_data(contents, &size) : NULL;
    return size ? block_read_digest((Text){bytes, bytes + size}) : NULL;
}

typedef struct {
    Merge *apart;
    Merge *combined;     /* NULL unless processes are to be combined */
    ProfileCosts totals; /* of both */
} Sum;

/* With --separate-threads=yes, callgrind leaves FILE empty, and writes FILE-01 or FILE.1-01. */
static bool is_empty_base_of_others(const char *path, const char *const *paths)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size)
        return false;
    for (; *paths; paths++)
        if (g_str_has_prefix(*paths, path) &&
            g_regex_match_simple("^(\\.\\d+)?-\\d+(\\.gz)?$", *paths + strlen(path), G_REGEX_RAW,
                                 0))
            return true;
    return false;
}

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

static bool add_files(Sum *sum, const char *const *paths, GError **error)
{
    for (const char *const *path = paths; *path; path++)
        if (!is_empty_base_of_others(*path, paths) && !add_file(sum, *path, error))
            return false;
    return true;
}

Profile *formats_open_profiles(const char *const *paths, GError **error)
{
    g_autoptr(Merge) apart = merge_new(false);
    Sum sum = {.apart = apart};
    return add_files(&sum, paths, error) ? merge_finish(apart) : NULL;
}

Profile *formats_open_combined(const char *const *paths, GError **error)
{
    g_autoptr(Merge) apart = merge_new(false);
    g_autoptr(Merge) combined = merge_new(true);
    Sum sum = {.apart = apart, .combined = combined};
    if (!add_files(&sum, paths, error))
        return NULL;
    return merge_add(combined, merge_finish(apart), error) ? merge_finish(combined) : NULL;
}
