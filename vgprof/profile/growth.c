#include "profile/growth.h"

#include "profile/layers.h"

enum { FEWEST_DUMPS = 3 };

static bool keeps_growing(const uint64_t *bytes, uint32_t count, GrowingSite *site)
{
    const uint32_t middle = count / 2;
    uint64_t highest = bytes[0];
    uint64_t highest_early = 0;
    for (uint32_t dump = 1; dump < count; dump++) {
        site->rises += bytes[dump] > highest;
        highest = MAX(highest, bytes[dump]);
        if (dump == middle)
            highest_early = highest;
    }
    site->steps = count - 1;
    site->first = bytes[0];
    site->last = bytes[count - 1];
    site->growth = site->last - site->first;
    return site->rises >= 2 && site->last > highest_early;
}

static int compare_growth(const void *left, const void *right)
{
    const GrowingSite *one = left;
    const GrowingSite *other = right;
    return (one->growth < other->growth) - (one->growth > other->growth);
}

/* By its exit a program has freed most things, even those that grew for as long as it ran. */
static uint32_t count_dumps(const Profile *profile, uint32_t process, const Layers *layers)
{
    const bool has_exit = !profile_is_interim(&profile->processes.at[process]);
    return layers->time_count - (has_exit && layers->time_count > FEWEST_DUMPS);
}

GArray *growth_list_sites(const Profile *profile)
{
    GArray *sites = NULL;
    for (uint32_t process = 1; process < profile->processes.count; process++) {
        g_autoptr(Layers) layers =
            layers_new(profile, process, PROFILE_SLICE_DUMPED_SITE, UINT32_MAX);
        const uint32_t count = count_dumps(profile, process, layers);
        if (count < FEWEST_DUMPS)
            continue;
        if (!sites)
            sites = g_array_new(FALSE, FALSE, sizeof(GrowingSite));
        for (const Layer *layer = layers->layers; layer < layers->layers + layers->count; layer++) {
            GrowingSite site = {.process = process, .site = layer->site};
            if (keeps_growing(layer->bytes, count, &site))
                g_array_append_val(sites, site);
        }
    }
    if (sites)
        g_array_sort(sites, compare_growth);
    return sites;
}
