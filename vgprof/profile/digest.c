#include "config.h"

#include "profile/digest.h"

#include <string.h>

#include "profile/group.h"
#include "profile/stacks.h"

/* A smaller tree is read and summed in a few milliseconds. */
enum { FEWEST_CONTEXTS = 50000 };

/* With fewer, as when each request has a region of its own, the digest is as large as the tree. */
enum { FEWEST_CONTEXTS_PER_FUNCTION = 16 };

/* Of the scopes, names depend only on which functions are hosts. */
static void keep_only_hosts(Profile *digest)
{
    uint32_t count = 1;
    for (uint32_t id = 1; id < digest->scopes.count; id++)
        if (!digest->scopes.at[id].parent)
            digest->scopes.at[count++] = (ProfileScope){.function = digest->scopes.at[id].function};
    digest->scopes.count = count;
}

Profile *digest_new(const Profile *profile)
{
    if (profile->contexts.count < FEWEST_CONTEXTS ||
        profile->contexts.count / FEWEST_CONTEXTS_PER_FUNCTION < profile->functions.count ||
        stacks_find_unknown_events(profile, PROFILE_ALL_HEAPS))
        return NULL;
    Profile *digest = profile_new_like(profile);
    profile_make_flat(digest);
    keep_only_hosts(digest);
    digest->locations.count = digest->types.count = digest->timeline.count = digest->slices.count =
        1;
    g_auto(GStrv) notes = profile_list_notes(profile);
    for (char **note = notes; *note; note++)
        profile_intern_name(digest, &digest->notes.any, *note);

    g_autoptr(Grouping) functions = group_profile(profile, GROUP_FUNCTION, NULL);
    const size_t size = profile->event_count * sizeof(uint64_t);
    for (const GroupRow *row = functions->rows; row < functions->rows + functions->count; row++) {
        memcpy(profile_flat_intern_line(digest->flat, row->function, 0)->costs, row->self.of, size);
        ProfileFlatTotal *total = profile_flat_intern_total(digest->flat, row->function);
        memcpy(total->costs, row->inclusive.of, size);
        total->calls = row->calls;
        digest->functions.at[row->function].flags |=
            (row->is_called ? 0 : PROFILE_FUNCTION_NEVER_CALLED) |
            (row->is_inlined ? PROFILE_FUNCTION_INLINED : 0) |
            (row->inclusive.doubts & INCLUSIVE_FOLDED ? PROFILE_FUNCTION_FOLDED : 0) |
            (row->inclusive.doubts & INCLUSIVE_UNSPLIT ? PROFILE_FUNCTION_UNSPLIT : 0);
    }
    return digest;
}
