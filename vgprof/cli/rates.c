#include "config.h"

#include "cli/rates.h"

enum { TERMS = 3 }; /* the last is NULL */

typedef struct {
    const char *title;
    const char *misses[TERMS];
    const char *tries[TERMS];
    const char *label;
    const char *what; /* the tries are */
    bool explains_cycles;
} Rate;

static const Rate rates[] = {
    {"D1 miss", {"D1mr", "D1mw"}, {"Dr", "Dw"}, "D1 misses", "accesses to data", true},
    {"LL miss", {"DLmr", "DLmw"}, {"Dr", "Dw"}, "LL misses", "accesses to data", true},
    {"I1 miss", {"I1mr"}, {"Ir"}, "I1 misses", "instructions", false},
    {"mispred.", {"Bcm", "Bim"}, {"Bc", "Bi"}, "Mispredicted", "branches", true},
};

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

static bool measure(const View *view, const GroupCosts *costs, const Rate *rate, uint64_t *misses,
                    uint64_t *tries)
{
    return sum_terms(view, costs, rate->misses, misses) &&
           sum_terms(view, costs, rate->tries, tries);
}

void rates_put(Grid *grid, const View *view, const GroupCosts *costs, uint32_t event)
{
    const ProfileEvent *facts = &view->profile->events[event];
    for (const Rate *rate = rates; rate < rates + G_N_ELEMENTS(rates); rate++) {
        const bool explains =
            facts->formula ? rate->explains_cycles : g_strv_contains(rate->misses, facts->name);
        uint64_t misses, tries;
        if (explains && measure(view, &view->totals, rate, &misses, &tries))
            grid_put(grid, rate->title, GRID_FIGURE,
                     measure(view, costs, rate, &misses, &tries)
                         ? terminal_format_share(misses, tries)
                         : NULL);
    }
}

void rates_print(const View *view, int label_width, FILE *stream)
{
    for (const Rate *rate = rates; rate < rates + G_N_ELEMENTS(rates); rate++) {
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
