#include "config.h"

#include "profile/filter.h"

#include "profile/hoist.h"
#include "profile/stacks.h"

/* The other bits of a fate: what is on the context's stack. */
enum {
    HAS_FOCUS_FUNCTION = 1 << 3,
    HAS_FOCUS_OBJECT = 1 << 4,
    HAS_FOCUS_FILE = 1 << 5,
    HAS_FOCUS = HAS_FOCUS_FUNCTION | HAS_FOCUS_OBJECT | HAS_FOCUS_FILE,
    IS_IGNORED = 1 << 6,
    STACK_BITS = HAS_FOCUS | IS_IGNORED,
};

void filter_clear(Filter *filter)
{
    for (int subject = 0; subject < PATTERN_SUBJECTS; subject++)
        for (int action = 0; action < FILTER_ACTIONS; action++)
            g_free(filter->marks[subject][action]);
}

bool *filter_get_marks(Filter *filter, const Profile *profile, PatternSubject subject,
                       FilterAction action)
{
    bool **marks = &filter->marks[subject][action];
    if (!*marks)
        *marks = g_new0(bool, pattern_count_ids(profile, subject));
    return *marks;
}

bool filter_is_system(const ProfileFunction *function)
{
    return !(function->flags & (PROFILE_FUNCTION_USER | PROFILE_FUNCTION_REGION));
}

void filter_hide_system(Filter *filter, const Profile *profile)
{
    bool *marks = filter_get_marks(filter, profile, PATTERN_FUNCTION, FILTER_HIDE);
    for (uint32_t id = 1; id < profile->functions.count; id++)
        marks[id] |= filter_is_system(&profile->functions.at[id]);
}

/* ---- Deciding ---- */

static bool is_marked(const Filter *filter, PatternSubject subject, FilterAction action,
                      uint32_t id)
{
    return filter->marks[subject][action] && filter->marks[subject][action][id];
}

static bool is_in_focus(const Filter *filter, PatternSubject subject, uint32_t id)
{
    return !filter->marks[subject][FILTER_FOCUS] || filter->marks[subject][FILTER_FOCUS][id];
}

bool filter_admits(const Filter *filter, PatternSubject subject, uint32_t id)
{
    return is_in_focus(filter, subject, id) && !is_marked(filter, subject, FILTER_IGNORE, id);
}

bool filter_names_function(const Profile *profile, const Filter *filter, FilterAction action,
                           uint32_t function)
{
    return is_marked(filter, PATTERN_FUNCTION, action, function) ||
           is_marked(filter, PATTERN_FILE, action, profile->functions.at[function].file);
}

bool filter_names_any_function(const Filter *filter, FilterAction action)
{
    return filter->marks[PATTERN_FUNCTION][action] || filter->marks[PATTERN_FILE][action];
}

bool filter_hides_frame(const Profile *profile, const Filter *filter, uint32_t function,
                        bool is_inlined)
{
    return (is_inlined && filter->hides_inlined) ||
           filter_names_function(profile, filter, FILTER_HIDE, function) ||
           is_marked(filter, PATTERN_OBJECT, FILTER_HIDE, profile->functions.at[function].object);
}

static uint8_t judge_context(const Profile *profile, const Filter *filter,
                             const ProfileContext *context, uint8_t parent_fate)
{
    if (context->kind == PROFILE_ROOT) {
        const uint32_t process = profile->threads.at[context->thread].process;
        const bool is_admitted = filter_admits(filter, PATTERN_THREAD, context->thread) &&
                                 filter_admits(filter, PATTERN_PROCESS, process);
        return is_admitted ? 0 : IS_IGNORED;
    }
    const uint32_t object = profile->functions.at[context->function].object;
    const uint32_t file = profile->functions.at[context->function].file;
    uint8_t fate = parent_fate & STACK_BITS;
    if (is_in_focus(filter, PATTERN_FUNCTION, context->function))
        fate |= HAS_FOCUS_FUNCTION;
    if (is_in_focus(filter, PATTERN_OBJECT, object))
        fate |= HAS_FOCUS_OBJECT;
    if (is_in_focus(filter, PATTERN_FILE, file))
        fate |= HAS_FOCUS_FILE;
    if (filter_names_function(profile, filter, FILTER_IGNORE, context->function))
        fate |= IS_IGNORED;
    if (fate == HAS_FOCUS && !is_marked(filter, PATTERN_OBJECT, FILTER_IGNORE, object))
        fate |= FATE_KEPT | FATE_NEEDED;
    if (filter_hides_frame(profile, filter, context->function, context->kind == PROFILE_INLINED))
        fate |= FATE_HIDDEN;
    return fate;
}

uint8_t *filter_judge_contexts(const Profile *profile, const Filter *filter)
{
    const ProfileContext *contexts = profile->contexts.at;
    uint8_t *fates = g_new0(uint8_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        fates[id] = judge_context(profile, filter, &contexts[id], fates[contexts[id].parent]);
    for (uint32_t id = profile->contexts.count - 1; id > 0; id--)
        fates[contexts[id].parent] |= fates[id] & FATE_NEEDED;
    return fates;
}

/* For each function, whether it keeps instructions of an inlined body in focus; or NULL. */
static bool *find_hosts_of_focus(const Profile *profile, const Filter *filter)
{
    if (!filter_names_any_function(filter, FILTER_FOCUS))
        return NULL;
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_auto(Columns) unsplit = {0};
    bool *found = NULL;
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        if (!scope->parent ||
            !filter_names_function(profile, filter, FILTER_FOCUS, scope->function))
            continue;
        if (!found) {
            found = g_new0(bool, profile->functions.count);
            unsplit = stacks_count_unsplit(profile);
        }
        found[hosts[id]] |= columns_has_costs(&unsplit, id);
    }
    return found;
}

bool filter_expose_inlined(Profile *profile, const Filter *filter)
{
    g_autofree bool *is_eligible = find_hosts_of_focus(profile, filter);
    if (!is_eligible)
        return false;
    g_autofree uint8_t *fates = filter_judge_contexts(profile, filter);

    /* A host's stacks must be of one thread, and lack nothing but the function in focus. */
    const uint8_t eligible_fate =
        HAS_FOCUS_OBJECT |
        (filter->marks[PATTERN_FUNCTION][FILTER_FOCUS] ? 0 : HAS_FOCUS_FUNCTION) |
        (filter->marks[PATTERN_FILE][FILTER_FOCUS] ? 0 : HAS_FOCUS_FILE);
    g_autofree uint32_t *root_of = g_new0(uint32_t, profile->contexts.count);
    g_autofree uint32_t *roots = g_new0(uint32_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        root_of[id] = context->parent ? root_of[context->parent] : id;
        if (context->kind != PROFILE_CALL || !columns_has_costs(&profile->context_costs, id))
            continue;
        uint32_t *root = &roots[context->function];
        is_eligible[context->function] &=
            (fates[id] & STACK_BITS) == eligible_fate && (!*root || *root == root_of[id]);
        *root = is_eligible[context->function] ? root_of[id] : 0;
    }
    hoist_hosts(profile, roots);
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (roots[id])
            return true;
    return false;
}
