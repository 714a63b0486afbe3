#include "config.h"

#include "cli/gate.h"

#include <stdlib.h>
#include <string.h>

#include "profile/caches.h"

static void clear_gate(void *gate)
{
    g_free(((Gate *)gate)->event);
}

GArray *gate_parse_all(char *const *texts, GError **error)
{
    GArray *gates = g_array_new(FALSE, FALSE, sizeof(Gate));
    g_array_set_clear_func(gates, clear_gate);
    for (; texts && *texts; texts++) {
        const char *sign = strchr(*texts, '=');
        if (!sign || sign == *texts) {
            profile_refuse(
                error, "--fail-above needs EVENT=N or EVENT=N%%, such as Ir=2%%, not '%s'", *texts);
            break;
        }
        Gate gate = {*texts, g_strndup(*texts, sign - *texts),
                     .is_relative = g_str_has_suffix(sign, "%")};
        char *end = NULL;
        gate.limit = gate.is_relative
                         ? strtold(sign + 1, &end)
                         : (long double)cli_parse_amount("--fail-above", sign + 1, error);
        if (gate.is_relative &&
            (!g_ascii_isdigit(sign[1 + (sign[1] == '.')]) || strcmp(end, "%") != 0))
            profile_refuse(error, "--fail-above needs a percentage such as 2.5%%, not '%s'",
                           sign + 1);
        g_array_append_val(gates, gate);
    }
    return gates;
}

static bool is_exceeded(const Gate *gate, long double old, long double new)
{
    const long double growth = new - old;
    return gate->is_relative ? growth > 0 && (old <= 0 || growth * 100 / old > gate->limit)
                             : growth > gate->limit;
}

/* As when the function of --toggle-collect has been renamed. */
static bool counted_nothing(const View *view)
{
    return view->profile->events[PROFILE_IR].is_present && !view->totals.of[PROFILE_IR];
}

bool gate_judge(Gate *gate, const View *views, const ProfileCosts *doubts, GError **error)
{
    const Profile *new = views[DIFF_NEW].profile;
    uint32_t index;
    if (!cli_choose_event(new, gate->event, &index, error))
        return false;
    const ProfileEvent *facts = &new->events[index];
    const char *event = facts->name;
    if ((facts->unit == PROFILE_INSTRUCTIONS || facts->formula) &&
        !profile_counts_alike(views[DIFF_OLD].profile, new))
        return profile_refuse(error, "--fail-above=%s cannot be judged. %s", gate->text,
                              profile_unlike_counts_note);
    if (caches_affect(facts) && !caches_are_alike(views[DIFF_OLD].profile, new))
        return profile_refuse(error, "--fail-above=%s cannot be judged. %s", gate->text,
                              caches_unlike_note);
    g_free(gate->event);
    gate->event = g_strdup(event);
    long double slack[DIFF_SIDES];
    for (int side = 0; side < DIFF_SIDES; side++) {
        if (!view_find_event(&views[side], event, &index, error) ||
            !view_require_known(&views[side], index, error))
            return false;
        slack[side] = doubts[side].of[index];
    }
    gate->total = changes_of_total(views, event);
    const uint64_t *costs = gate->total.costs;
    if (!costs[DIFF_NEW] && !doubts[DIFF_NEW].of[PROFILE_IR] && counted_nothing(&views[DIFF_NEW]))
        return profile_refuse(error, "%s: nothing was counted, so --fail-above=%s cannot be judged",
                              views[DIFF_NEW].name, gate->text);
    gate->has_failed =
        is_exceeded(gate, costs[DIFF_OLD] + slack[DIFF_OLD], costs[DIFF_NEW] - slack[DIFF_NEW]);
    if (gate->has_failed !=
        is_exceeded(gate, costs[DIFF_OLD] - slack[DIFF_OLD], costs[DIFF_NEW] + slack[DIFF_NEW]))
        return profile_refuse(
            error,
            "--fail-above=%s cannot be judged, since the filters cannot tell %s apart exactly: %s",
            gate->text, event,
            facts->charge == PROFILE_TO_CODE ? "name functions that are not inlined"
            : facts->unit == PROFILE_INSTRUCTIONS
                ? "select blocks by their stacks"
                : "cut sizes at a power of two, as in --min-size=1025 or --max-size=1024");
    return true;
}

char *gate_explain(const Gate *gate)
{
    g_autofree char *amount = changes_format_amount(&gate->total);
    g_autofree char *share = changes_format_share(&gate->total);
    return g_strdup_printf("%s changed by %s%s%s%s, %s the limit of %s", gate->event, amount,
                           *share ? " (" : "", share, *share ? ")" : "",
                           gate->has_failed ? "above" : "within", strchr(gate->text, '=') + 1);
}
