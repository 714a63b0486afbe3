#include "profile/caches.h"

#include <string.h>

const char *const caches_names[CACHES_LEVELS] = {"I1", "D1", "LL"};

const char caches_unlike_note[] =
    "The profiles simulated different caches, so their misses cannot be compared. "
    "Run with the same --I1, --D1 and --LL.";

bool caches_are_alike(const Profile *one, const Profile *other)
{
    return one->caches.count == 1 || other->caches.count == 1 ||
           (one->caches.at[1].size && memcmp(one->caches.at + 1, other->caches.at + 1,
                                             sizeof(ProfileCache[CACHES_LEVELS])) == 0);
}

bool caches_affect(const ProfileEvent *event)
{
    static const char *const names[] = {"I1mr", "D1mr", "D1mw", "ILmr",
                                        "DLmr", "DLmw", "CEst", NULL};
    return g_strv_contains(names, event->name);
}

void caches_merge(Profile *sum, const Profile *other)
{
    if (!caches_are_alike(sum, other)) {
        memset(sum->caches.at + 1, 0, sizeof(ProfileCache[CACHES_LEVELS]));
        profile_add_note(sum, "%s", caches_unlike_note);
    } else if (sum->caches.count == 1) {
        table_copy(&sum->caches.any, &other->caches.any);
    }
}
