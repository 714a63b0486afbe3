#include "profile/derive.h"

/* Sets the factor of each event that the profile has, and returns those events. */
static EventSet find_terms(const Profile *profile, const char *formula, ProfileCosts *factors)
{
    EventSet events = 0;
    g_auto(GStrv) terms = g_strsplit(formula, " + ", -1);
    for (char **term = terms; *term; term++) {
        char *name = NULL;
        const uint64_t factor = g_ascii_strtoull(*term, &name, 10);
        const int event = profile_find_event(profile, g_strchug(name));
        if (event >= 0) {
            factors->of[event] = MAX(factor, 1);
            events |= EVENT_BIT(event);
        }
    }
    return events;
}

static bool total_fits(const Profile *profile, EventSet terms, const ProfileCosts *factors)
{
    const ProfileCosts totals = profile_sum_costs(profile);
    uint64_t sum = 0;
    EVENT_FOR_EACH (term, terms) {
        uint64_t product;
        if (!g_uint64_checked_mul(&product, totals.of[term], factors->of[term]) ||
            !g_uint64_checked_add(&sum, sum, product))
            return false;
    }
    return true;
}

static void fill_column(Columns *columns, uint32_t event, EventSet terms,
                        const ProfileCosts *factors)
{
    EVENT_FOR_EACH (term, terms)
        for (uint32_t row = 0; row < columns->of[term].length; row++)
            columns_add(columns, event, row, factors->of[term] * columns_get(columns, term, row));
}

void derive_events(Profile *profile)
{
    for (const ProfileEvent *derived = event_table; derived->name; derived++) {
        if (!derived->formula || profile_find_event(profile, derived->name) >= 0)
            continue;
        ProfileCosts factors = {0};
        const EventSet terms = find_terms(profile, derived->formula, &factors);
        if (__builtin_popcountll(terms) < 2 || !total_fits(profile, terms, &factors))
            continue;
        const int event = profile_add_event(profile, derived);
        if (event < 0)
            continue;
        fill_column(&profile->context_costs, event, terms, &factors);
        fill_column(&profile->line_costs, event, terms, &factors);
    }
}

uint32_t derive_find_main_event(const Profile *profile)
{
    const int cycles = profile_find_event(profile, "CEst");
    return cycles < 0 || profile->events[cycles].unknown_heaps ? PROFILE_IR : cycles;
}
