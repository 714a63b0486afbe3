#include "formats/own_files.h"

typedef enum { NO_FILE, INCLUDED_FILE, SOURCE_FILE } FileKind;

typedef struct {
    FileKind kind;
    uint64_t cost;
} Claim;

static FileKind *classify_files(const Profile *profile)
{
    g_autoptr(GRegex) included = g_regex_new(
        "/include/|^/rustc/|\\.(h|hh|hpp|hxx|tcc|inl|ipp|inc|def)$", G_REGEX_RAW, 0, NULL);
    FileKind *kinds = g_new0(FileKind, profile->files.count);
    for (uint32_t id = 1; id < profile->files.count; id++)
        kinds[id] =
            g_regex_match(included, profile->files.at[id], 0, NULL) ? INCLUDED_FILE : SOURCE_FILE;
    return kinds;
}

void own_files_choose(Profile *profile, uint32_t event)
{
    g_autofree FileKind *kinds = classify_files(profile);
    g_autofree Claim *claims = g_new0(Claim, profile->functions.count);
    for (uint32_t id = 1; id < profile->flat->lines.count; id++) {
        const ProfileFlatLine *line = profile_flat_line(profile->flat, id);
        const uint32_t file = profile->locations.at[line->location].file;
        const Claim claim = {kinds[file], line->costs[event]};
        Claim *best = &claims[line->function];
        if (claim.kind > best->kind || (claim.kind == best->kind && claim.cost > best->cost)) {
            *best = claim;
            profile->functions.at[line->function].file = file;
        }
    }
    table_drop_index(&profile->functions.any); /* the file is part of the key */
}
