#include "config.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>

#include "cli/cli.h"
#include "formats/callgrind_write.h"
#include "symbolizer/symbolizer.h"

typedef struct {
    char *output;
    CallgrindOptions format;
} Options;

static bool is_known(const Profile *profile, ProfileEventId event)
{
    return !profile->events[event].unknown_heaps;
}

static void print_summary(const Profile *profile, const char *path)
{
    const ProfileCosts sum = profile_sum_costs(profile);
    printf("Instructions: %" PRIu64 "\n", sum.of[PROFILE_IR]);
    if (is_known(profile, PROFILE_TOT_B))
        printf("Allocated:    %" PRIu64 " bytes in %" PRIu64 " blocks\n", sum.of[PROFILE_TOT_B], sum.of[PROFILE_TOT_BK]);
    g_auto(GStrv) notes = profile_list_notes(profile);
    for (char **note = notes; *note; note++)
        printf("%s\n", *note);
    printf("Profile:      %s\n", path);
}

static bool symbolize(ObjectCache *cache, const char *raw_path, const Options *options, GError **error)
{
    g_autoptr(RawRecord) raw = raw_open(raw_path, error);
    if (!raw) {
        g_prefix_error(error, "cannot read %s: ", raw_path);
        return false;
    }
    const char *path = options->output ? options->output : raw->output;
    if (!path)
        return profile_refuse(error, "%s names no profile: give one with -o", raw_path);
    g_autoptr(Profile) profile = symbolizer_make_profile(cache, raw);
    if (!callgrind_write_file(profile, &options->format, path, error))
        return false;
    print_summary(profile, path);
    g_unlink(raw_path);
    return true;
}

static int run_symbolize(char **arguments)
{
    Options options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "Write the profile here, not where the run asked", "FILE"},
        {0},
    };
    g_auto(GStrv) records = cli_parse_options(&symbolize_command, arguments, entries, NULL);
    if (!*records)
        cli_fail("name a raw record");
    ObjectCache *cache = objects_new();
    for (char **record = records; *record; record++) {
        g_autoptr(GError) error = NULL;
        symbolize(cache, *record, &options, &error);
        cli_check(error);
    }
    objects_free(cache);
    g_free(options.output);
    return 0;
}

const Command symbolize_command = {
    .name = "symbolize",
    .operands = "[-o FILE] RAW...",
    .summary = "Turn a raw record that a run left behind into a profile",
    .details = "The collector runs this command by itself. If that fails, as on a full disk, it keeps\n"
               "the raw record, and you can try again while the program and its libraries are\n"
               "unchanged. A raw record is removed once its profile is written.",
    .examples = "  vgprof symbolize -o /data/app.profile RAW\n",
    .run = run_symbolize,
};
