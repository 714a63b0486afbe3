#include "formats/open.h"

#include "profile/merge.h"

Profile *formats_open_profile(const char *path, GError **error)
{
    g_set_error(error, PROFILE_ERROR, PROFILE_ERROR_INPUT, "%s: no reader for this format", path);
    return NULL;
}

Profile *formats_open_profiles(const char *const *paths, GError **error)
{
    g_autoptr(Profile) sum = formats_open_profile(*paths, error);
    while (sum && *++paths) {
        g_autoptr(Profile) other = formats_open_profile(*paths, error);
        if (!other || !profile_merge(sum, other, error))
            return NULL;
    }
    return g_steal_pointer(&sum);
}
