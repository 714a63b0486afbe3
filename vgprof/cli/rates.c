#include "config.h"

#include "cli/rates.h"

#include "profile/miss_rate.h"

/* Returns false if a term is absent or unknown. */
static bool sum_terms(const View *view, const GroupCosts *costs, const char *const *terms,
                      uint64_t *sum)
{
    for (*sum = 0; *terms; terms++) {
        const int event = profile_find_event(view->profile, *terms);
        if (event < 0 || !group_is_known(costs, event) ||
            !g_uint64_checked_add(sum, *sum, costs->of[event]))
            return false;
    }
    return true;
}

static bool measure(const View *view, const GroupCosts *costs, const MissRate *rate,
                    uint64_t *misses, uint64_t *tries)
{
    return sum_terms(view, costs, rate->misses, misses) &&
           sum_terms(view, costs, rate->tries, tries);
}

void rates_put(Grid *grid, const View *view, const GroupCosts *costs, uint32_t event)
{
    const ProfileEvent *facts = &view->profile->events[event];
    for (const MissRate *rate = miss_rates; rate->title; rate++) {
        uint64_t misses, tries;
        if (miss_rate_explains(rate, facts) && measure(view, &view->totals, rate, &misses, &tries))
            grid_put(grid, rate->title, GRID_FIGURE,
                     measure(view, costs, rate, &misses, &tries)
                         ? terminal_format_share(misses, tries)
                         : NULL);
    }
}

void rates_print(const View *view, int label_width, FILE *stream)
{
    for (const MissRate *rate = miss_rates; rate->title; rate++) {
        uint64_t misses, tries;
        if (!measure(view, &view->totals, rate, &misses, &tries) || !tries)
            continue;
        g_autofree char *count = terminal_format_count(misses);
        g_autofree char *share = terminal_format_share(misses, tries);
        g_autofree char *whole = terminal_format_count(tries);
        terminal_wrap(stream, TERMINAL_PLAIN, "%-*s%s: %s of %s %s", label_width, rate->label,
                      count, share, whole, rate->what);
    }
}
