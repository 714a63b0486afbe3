#include "profile/miss_rate.h"

#include <glib.h>

const MissRate miss_rates[] = {
    {"D1 miss", {"D1mr", "D1mw"}, {"Dr", "Dw"}, "D1 misses", "accesses to data", true},
    {"LL miss", {"DLmr", "DLmw"}, {"Dr", "Dw"}, "LL misses", "accesses to data", true},
    {"I1 miss", {"I1mr"}, {"Ir"}, "I1 misses", "instructions", false},
    {"mispred.", {"Bcm", "Bim"}, {"Bc", "Bi"}, "Mispredicted", "branches", true},
    {0},
};

bool miss_rate_explains(const MissRate *rate, const ProfileEvent *event)
{
    return event->formula ? rate->explains_cycles : g_strv_contains(rate->misses, event->name);
}
