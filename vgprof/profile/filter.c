#include "config.h"

#include "profile/filter.h"

#include <inttypes.h>

#include "profile/addresses.h"
#include "profile/data_use.h"
#include "profile/group.h"
#include "profile/hoist.h"
#include "profile/holders.h"
#include "profile/stacks.h"

/* What is on a context's stack, and what becomes of it. */
typedef enum {
    HAS_FOCUS_FUNCTION = 1 << 0,
    HAS_FOCUS_OBJECT = 1 << 1,
    HAS_FOCUS_FILE = 1 << 2,
    HAS_FOCUS = HAS_FOCUS_FUNCTION | HAS_FOCUS_OBJECT | HAS_FOCUS_FILE,
    IS_IGNORED = 1 << 3,
    STACK_BITS = HAS_FOCUS | IS_IGNORED,
    IS_KEPT = 1 << 4,   /* its own costs are */
    IS_NEEDED = 1 << 5, /* it is kept, or leads to one that is */
    IS_HIDDEN = 1 << 6,
} Fate;

/* Where the costs of a context or scope go. If it is hidden, that is a line of a caller. */
typedef struct {
    uint32_t id;
    uint32_t location;
    bool is_in_other_host;
} Target;

/* A function that has real frames, in one process. */
typedef struct {
    uint32_t function;
    uint32_t process;
} Host;

typedef struct {
    const Profile *old;
    const Filter *filter;
    Profile *new;
    uint8_t *fates;  /* by old context */
    Target *targets; /* by old context */
    uint32_t *threads;
    TABLE(Host) sharing; /* those that have lines of no one context */
    TABLE(Host) thinned; /* those that lose some of their costs */
    uint32_t stand_in;   /* the function of find_bearer, once it is needed */
    ProfileCosts doubts;
} Rewrite;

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

static bool admits(const Filter *filter, PatternSubject subject, uint32_t id)
{
    return is_in_focus(filter, subject, id) && !is_marked(filter, subject, FILTER_IGNORE, id);
}

/* Whether a function is named by itself or by its file. */
static bool names_function(const Profile *profile, const Filter *filter, FilterAction action,
                           uint32_t function)
{
    return is_marked(filter, PATTERN_FUNCTION, action, function) ||
           is_marked(filter, PATTERN_FILE, action, profile->functions.at[function].file);
}

static bool names_any_function(const Filter *filter, FilterAction action)
{
    return filter->marks[PATTERN_FUNCTION][action] || filter->marks[PATTERN_FILE][action];
}

static bool hides_frame(const Rewrite *rewrite, uint32_t function, bool is_inlined)
{
    const Filter *filter = rewrite->filter;
    return (is_inlined && filter->hides_inlined) ||
           names_function(rewrite->old, filter, FILTER_HIDE, function) ||
           is_marked(filter, PATTERN_OBJECT, FILTER_HIDE,
                     rewrite->old->functions.at[function].object);
}

static uint8_t judge_context(const Rewrite *rewrite, const ProfileContext *context)
{
    const Filter *filter = rewrite->filter;
    if (context->kind == PROFILE_ROOT) {
        const uint32_t process = rewrite->old->threads.at[context->thread].process;
        const bool is_admitted = admits(filter, PATTERN_THREAD, context->thread) &&
                                 admits(filter, PATTERN_PROCESS, process);
        return is_admitted ? 0 : IS_IGNORED;
    }
    const uint32_t object = rewrite->old->functions.at[context->function].object;
    const uint32_t file = rewrite->old->functions.at[context->function].file;
    uint8_t fate = rewrite->fates[context->parent] & STACK_BITS;
    if (is_in_focus(filter, PATTERN_FUNCTION, context->function))
        fate |= HAS_FOCUS_FUNCTION;
    if (is_in_focus(filter, PATTERN_OBJECT, object))
        fate |= HAS_FOCUS_OBJECT;
    if (is_in_focus(filter, PATTERN_FILE, file))
        fate |= HAS_FOCUS_FILE;
    if (names_function(rewrite->old, filter, FILTER_IGNORE, context->function))
        fate |= IS_IGNORED;
    if (fate == HAS_FOCUS && !is_marked(filter, PATTERN_OBJECT, FILTER_IGNORE, object))
        fate |= IS_KEPT | IS_NEEDED;
    if (hides_frame(rewrite, context->function, context->kind == PROFILE_INLINED))
        fate |= IS_HIDDEN;
    return fate;
}

static void judge_contexts(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    for (uint32_t id = 1; id < old->contexts.count; id++)
        rewrite->fates[id] = judge_context(rewrite, &old->contexts.at[id]);
    for (uint32_t id = old->contexts.count - 1; id > 0; id--)
        rewrite->fates[old->contexts.at[id].parent] |= rewrite->fates[id] & IS_NEEDED;
}

/* For each function, whether it keeps instructions of an inlined body in focus; or NULL. */
static bool *find_hosts_of_focus(const Profile *profile, const Filter *filter)
{
    if (!names_any_function(filter, FILTER_FOCUS))
        return NULL;
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_auto(Columns) unsplit = {0};
    bool *found = NULL;
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        if (!scope->parent || !names_function(profile, filter, FILTER_FOCUS, scope->function))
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
    g_autofree uint8_t *fates = g_new0(uint8_t, profile->contexts.count);
    judge_contexts(&(Rewrite){.old = profile, .filter = filter, .fates = fates});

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

/* ---- Contexts ---- */

static bool is_root(const Profile *profile, uint32_t context)
{
    return profile->contexts.at[context].kind == PROFILE_ROOT;
}

/* The frame that has the costs of an old context. A root can have none, so it gets a stand-in. */
static Target find_bearer(Rewrite *rewrite, uint32_t old_context)
{
    Profile *new = rewrite->new;
    const Target target = rewrite->targets[old_context];
    if (!is_root(new, target.id))
        return target;
    if (!rewrite->stand_in) {
        rewrite->stand_in = profile_intern_function(new, &(ProfileFunction){.name = "[hidden]"});
        profile_add_note(new, "[hidden] has the costs of hidden functions with no caller left, "
                              "such as start-up code.");
    }
    const ProfileContext stand_in = {
        .parent = target.id,
        .function = rewrite->stand_in,
        .kind = PROFILE_CALL,
    };
    return (Target){table_intern(&new->contexts.any, &stand_in), 0, true};
}

/* The line of `target`, for what happened at `location`. An instruction stays what it was, unless
 * it moves to another real function. */
static uint32_t move_to_target(const Rewrite *rewrite, Target target, uint32_t location)
{
    const uint64_t address = rewrite->old->locations.at[location].address;
    return address && !target.is_in_other_host
               ? addresses_locate(rewrite->new, target.location, address)
               : target.location;
}

/* Where what an old context does at `location` happens in the new profile. */
static uint32_t move_location(const Rewrite *rewrite, uint32_t old_context, uint32_t location)
{
    const bool is_hidden = rewrite->fates[old_context] & IS_HIDDEN;
    return is_hidden ? move_to_target(rewrite, rewrite->targets[old_context], location) : location;
}

static void copy_contexts(Rewrite *rewrite)
{
    const Filter *filter = rewrite->filter;
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->context_costs;
    const bool can_join = filter->hides_inlined || names_any_function(filter, FILTER_HIDE) ||
                          filter->marks[PATTERN_OBJECT][FILTER_HIDE];
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        const ProfileContext *context = &rewrite->old->contexts.at[id];
        const uint8_t fate = rewrite->fates[id];
        if (!(fate & IS_NEEDED))
            continue;
        ProfileContext copy = {
            .parent = rewrite->targets[context->parent].id,
            .function = context->function,
            .location = move_location(rewrite, context->parent, context->location),
            .kind = context->kind,
        };
        if (copy.kind == PROFILE_INLINED && is_root(new, copy.parent))
            copy.kind = PROFILE_CALL;
        if (fate & IS_HIDDEN) {
            rewrite->targets[id] = (Target){copy.parent, copy.location,
                                            context->kind == PROFILE_CALL ||
                                                rewrite->targets[context->parent].is_in_other_host};
        } else {
            const uint32_t made =
                (can_join ? table_intern : table_append)(&new->contexts.any, &copy);
            rewrite->targets[id].id = made;
            new->contexts.at[made].calls += context->calls;
        }
        if (fate & IS_KEPT && columns_has_costs(costs, id))
            columns_add_row(&new->context_costs, find_bearer(rewrite, id).id, costs, id);
    }
}

static void copy_recursions(Rewrite *rewrite)
{
    for (uint32_t id = 1; id < rewrite->old->recursions.count; id++) {
        const ProfileRecursion *recursion = &rewrite->old->recursions.at[id];
        if (!(rewrite->fates[recursion->caller] & IS_KEPT) ||
            (rewrite->fates[recursion->callee] & (IS_NEEDED | IS_HIDDEN)) != IS_NEEDED)
            continue;
        const ProfileRecursion copy = {
            .caller = find_bearer(rewrite, recursion->caller).id,
            .callee = rewrite->targets[recursion->callee].id,
            .location = move_location(rewrite, recursion->caller, recursion->location),
        };
        const uint32_t made = table_intern(&rewrite->new->recursions.any, &copy);
        rewrite->new->recursions.at[made].calls += recursion->calls;
    }
}

/* ---- Lines ---- */

static Host find_host(const Rewrite *rewrite, uint32_t context)
{
    const Profile *old = rewrite->old;
    return (Host){old->contexts.at[profile_context_host(old, context)].function,
                  old->threads.at[rewrite->threads[context]].process};
}

static bool keeps_lines(Rewrite *rewrite, Host host)
{
    return !hides_frame(rewrite, host.function, false) && !table_find(&rewrite->thinned.any, &host);
}

static bool shares_lines(Rewrite *rewrite, Host host)
{
    return table_find(&rewrite->sharing.any, &host);
}

static void copy_shared_lines(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    g_autofree Target *targets = g_new0(Target, old->scopes.count);
    g_autofree bool *is_hidden = g_new0(bool, old->scopes.count);
    for (uint32_t id = 1; id < old->scopes.count; id++) {
        const ProfileScope *scope = &old->scopes.at[id];
        const Target *outer = &targets[scope->parent];
        const ProfileScope copy = {outer->id, scope->function,
                                   is_hidden[scope->parent] ? outer->location : scope->location};
        is_hidden[id] = scope->parent && hides_frame(rewrite, scope->function, true);
        targets[id] = is_hidden[id] ? (Target){.id = outer->id, .location = copy.location}
                                    : (Target){.id = table_intern(&new->scopes.any, &copy)};
    }

    g_autofree uint32_t *hosts = profile_scope_hosts(old);
    for (uint32_t id = 1; id < old->lines.count; id++) {
        ProfileLine line = old->lines.at[id];
        const Host host = {hosts[line.scope], line.process};
        if (!shares_lines(rewrite, host) || !keeps_lines(rewrite, host))
            continue;
        if (is_hidden[line.scope])
            line.location = move_to_target(rewrite, targets[line.scope], line.location);
        line.context = 0;
        line.scope = targets[line.scope].id;
        columns_add_row(&new->line_costs, table_intern(&new->lines.any, &line), &old->line_costs,
                        id);
    }
}

/* For each new context, its scope. Free with g_free. */
static uint32_t *find_scopes(Profile *new)
{
    uint32_t *scopes = g_new0(uint32_t, new->contexts.count);
    for (uint32_t id = 1; id < new->contexts.count; id++) {
        const ProfileContext *context = &new->contexts.at[id];
        const bool is_inlined = context->kind == PROFILE_INLINED;
        const ProfileScope scope = {is_inlined ? scopes[context->parent] : 0, context->function,
                                    is_inlined ? context->location : 0};
        if (context->kind != PROFILE_ROOT)
            scopes[id] = table_intern(&new->scopes.any, &scope);
    }
    return scopes;
}

/* These lines go where their contexts' costs do. */
static void copy_own_lines(Rewrite *rewrite, const uint32_t *scopes)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    for (uint32_t id = 1; id < old->lines.count; id++) {
        const ProfileLine *line = &old->lines.at[id];
        if (!(rewrite->fates[line->context] & IS_KEPT) ||
            !columns_has_costs(&old->line_costs, id) ||
            shares_lines(rewrite, find_host(rewrite, line->context)))
            continue;
        const uint32_t bearer = find_bearer(rewrite, line->context).id;
        const ProfileLine copy = {scopes[bearer],
                                  move_location(rewrite, line->context, line->location),
                                  line->process, bearer};
        columns_add_row(&new->line_costs, table_intern(&new->lines.any, &copy), &old->line_costs,
                        id);
    }
}

/* Gives lines to the kept costs that copy_shared_lines left out. */
static void make_lines(Rewrite *rewrite, const uint32_t *scopes)
{
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->context_costs;
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        if (!(rewrite->fates[id] & IS_KEPT) || !columns_has_costs(costs, id))
            continue;
        const Host host = find_host(rewrite, id);
        if (!shares_lines(rewrite, host) || keeps_lines(rewrite, host))
            continue;
        const Target bearer = find_bearer(rewrite, id);
        const ProfileLine line = {scopes[bearer.id], bearer.location, host.process,
                                  bearer.location ? bearer.id : 0};
        columns_add_row(&new->line_costs, table_intern(&new->lines.any, &line), costs, id);
    }
}

static void copy_jumps(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    g_autofree bool *is_thinned = g_new0(bool, old->functions.count);
    for (uint32_t id = 1; id < rewrite->thinned.count; id++)
        is_thinned[rewrite->thinned.at[id].function] = true;
    for (const ProfileJump *jump = old->jumps.at + 1; jump < old->jumps.at + old->jumps.count;
         jump++)
        if (!is_thinned[jump->function] && !hides_frame(rewrite, jump->function, false))
            table_append(&rewrite->new->jumps.any, jump);
}

static void note_unsplit(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    const Filter *filter = rewrite->filter;
    if (!names_any_function(filter, FILTER_FOCUS) && !names_any_function(filter, FILTER_IGNORE))
        return;
    g_auto(Columns) unsplit = stacks_count_unsplit(old);
    g_autofree bool *is_named = g_new0(bool, old->scopes.count);
    for (uint32_t id = 1; id < old->scopes.count; id++) {
        const ProfileScope *scope = &old->scopes.at[id];
        is_named[id] = is_named[scope->parent] ||
                       names_function(old, filter, FILTER_FOCUS, scope->function) ||
                       names_function(old, filter, FILTER_IGNORE, scope->function);
        if (is_named[id] && scope->parent && !is_named[scope->parent])
            columns_sum_row(&unsplit, id, rewrite->doubts.of);
    }
    const uint64_t instructions = rewrite->doubts.of[PROFILE_IR];
    if (instructions)
        profile_add_note(rewrite->new,
                         "%" PRIu64
                         " instructions in inlined copies of the named functions are on no stack "
                         "of their own: the filter treats them as their hosts'.",
                         instructions);
}

static void rewrite_lines(Rewrite *rewrite)
{
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        if (!(rewrite->fates[id] & IS_KEPT) &&
            columns_has_costs(&rewrite->old->context_costs, id)) {
            const Host host = find_host(rewrite, id);
            table_intern(&rewrite->thinned.any, &host);
        }
    }
    g_autofree uint32_t *hosts = profile_scope_hosts(rewrite->old);
    for (uint32_t id = 1; id < rewrite->old->lines.count; id++) {
        const ProfileLine *line = &rewrite->old->lines.at[id];
        if (!line->context)
            table_intern(&rewrite->sharing.any, &(Host){hosts[line->scope], line->process});
    }
    copy_shared_lines(rewrite);
    g_autofree uint32_t *scopes = find_scopes(rewrite->new);
    copy_own_lines(rewrite, scopes);
    make_lines(rewrite, scopes);
    copy_jumps(rewrite);
    note_unsplit(rewrite);
}

/* ---- The heap ---- */

static void copy_heap(Rewrite *rewrite)
{
    const Filter *filter = rewrite->filter;
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->heap_costs;
    for (uint32_t id = 1; id < rewrite->old->heap.count; id++) {
        ProfileHeapRow row = rewrite->old->heap.at[id];
        if (!(rewrite->fates[row.context] & IS_KEPT) || filter->dropped_heaps >> row.heap & 1 ||
            !admits(filter, PATTERN_TYPE, row.type))
            continue;
        if (filter->has_sizes) {
            if (row.size_class == PROFILE_NO_SIZE) {
                if (columns_get(costs, PROFILE_ALLOC_IR, id))
                    new->events[PROFILE_ALLOC_IR].unknown_heaps |= 1 << row.heap;
                continue;
            }
            /* A row that has only allocIr knows no more than its class. */
            const uint64_t smallest = MAX(row.smallest, group_find_size_start(row.size_class));
            const uint64_t largest = row.largest      ? row.largest
                                     : row.size_class ? group_find_size_limit(row.size_class)
                                                      : 0;
            if (largest < filter->least_size || smallest > filter->greatest_size)
                continue;
            if (smallest < filter->least_size || largest > filter->greatest_size)
                columns_sum_row(costs, id, rewrite->doubts.of);
        }
        row.location = move_location(rewrite, row.context, row.location);
        row.context = find_bearer(rewrite, row.context).id;
        columns_add_row(&new->heap_costs, profile_add_heap_row(new, &row), costs, id);
    }
    const uint64_t doubtful_blocks = rewrite->doubts.of[PROFILE_TOT_BK];
    if (doubtful_blocks)
        profile_add_note(new,
                         "Sizes between two powers of two are counted together, so some of %" PRIu64
                         " blocks are outside the sizes asked for.",
                         doubtful_blocks);
    EVENT_FOR_EACH (event, profile_heap_events(new))
        new->events[event].unknown_heaps &= ~filter->dropped_heaps;
}

static bool keeps_blocks(const Rewrite *rewrite, const ProfileHolder *holder)
{
    const Filter *filter = rewrite->filter;
    return holder->context && rewrite->fates[holder->context] & IS_KEPT &&
           !(filter->dropped_heaps >> holder->heap & 1) &&
           admits(filter, PATTERN_TYPE, holder->type) &&
           (!filter->has_sizes ||
            (holder->largest >= filter->least_size && holder->smallest <= filter->greatest_size));
}

/* Blocks that are not kept lose their bytes, but still hold those below them. */
static void copy_holders(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    g_autofree uint32_t *trees = g_new0(uint32_t, old->holder_trees.count);
    for (uint32_t id = 1; id < old->holder_trees.count; id++)
        if (admits(rewrite->filter, PATTERN_PROCESS, old->holder_trees.at[id].process))
            trees[id] = table_append(&new->holder_trees.any, &old->holder_trees.at[id]);
    g_autofree uint32_t *user_calls = old->holders.count > 1 ? stacks_find_user_calls(old) : NULL;
    g_autofree uint32_t *ids = g_new0(uint32_t, old->holders.count);
    for (uint32_t id = 1; id < old->holders.count; id++) {
        ProfileHolder holder = old->holders.at[id];
        if (keeps_blocks(rewrite, &holder)) {
            holder.location = move_location(rewrite, holder.context, holder.location);
            holder.context = find_bearer(rewrite, holder.context).id;
        } else if (holder.context) {
            const StackPlace site =
                stacks_find_site(old, user_calls, holder.context, holder.location);
            holder.function = site.function;
            holder.location = site.location;
            holder.context = holder.bytes = holder.blocks = 0;
        }
        holder.parent = ids[holder.parent];
        holder.tree = trees[holder.tree];
        ids[id] = holder.tree ? holders_add(new, holder) : 0;
    }
}

static bool keeps_data(const Rewrite *rewrite, const ProfileAccess *access)
{
    const Filter *filter = rewrite->filter;
    if (!admits(filter, PATTERN_TYPE, rewrite->old->fields.at[access->field].type))
        return false;
    if (!data_use_is_of_blocks(access))
        return !filter->dropped_heaps && !filter->has_sizes;
    const int size_class = (int)access->size_class;
    return !(filter->dropped_heaps >> access->heap & 1) &&
           (!filter->has_sizes || (group_find_size_limit(size_class) >= filter->least_size &&
                                   group_find_size_start(size_class) <= filter->greatest_size));
}

/* An access goes with the stack that made it, wherever its block was allocated. */
static void copy_accesses(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    g_autofree uint32_t *user_calls = old->accesses.count > 1 ? stacks_find_user_calls(old) : NULL;
    for (uint32_t id = 1; id < old->accesses.count; id++) {
        ProfileAccess access = old->accesses.at[id];
        if (!(rewrite->fates[access.context] & IS_KEPT) || !keeps_data(rewrite, &access))
            continue;
        if (access.origin_context && rewrite->fates[access.origin_context] & IS_KEPT) {
            access.origin_location =
                move_location(rewrite, access.origin_context, access.origin_location);
            access.origin_context = find_bearer(rewrite, access.origin_context).id;
        } else {
            const StackPlace site = data_use_find_origin(old, user_calls, &access);
            access.origin_context = 0;
            access.origin_function = site.function;
            access.origin_location = site.location;
        }
        access.location = move_location(rewrite, access.context, access.location);
        access.context = find_bearer(rewrite, access.context).id;
        columns_add_row(&rewrite->new->access_costs, data_use_add(rewrite->new, &access),
                        &old->access_costs, id);
    }
}

static void trim_timeline(Rewrite *rewrite)
{
    Profile *new = rewrite->new;
    uint32_t count = 1;
    for (uint32_t id = 1; id < new->timeline.count; id++)
        if (admits(rewrite->filter, PATTERN_PROCESS, new->timeline.at[id].process))
            new->timeline.at[count++] = new->timeline.at[id];
    new->timeline.count = count;
    count = 1;
    for (const ProfileSlice *slice = new->slices.at + 1; slice < new->slices.at + new->slices.count;
         slice++)
        if (admits(rewrite->filter, PATTERN_PROCESS, slice->process) &&
            !(slice->function && hides_frame(rewrite, slice->function, false)))
            new->slices.at[count++] = *slice;
    new->slices.count = count;
}

Profile *filter_apply(const Profile *profile, const Filter *filter, ProfileCosts *doubts)
{
    g_autofree uint8_t *fates = g_new0(uint8_t, profile->contexts.count);
    g_autofree Target *targets = g_new0(Target, profile->contexts.count);
    g_autofree uint32_t *threads = profile_context_threads(profile);
    Rewrite rewrite = {
        .old = profile,
        .filter = filter,
        .new = profile_new_like(profile),
        .fates = fates,
        .targets = targets,
        .threads = threads,
    };
    TABLE_INIT(rewrite.sharing, sizeof(Host));
    TABLE_INIT(rewrite.thinned, sizeof(Host));
    judge_contexts(&rewrite);
    copy_contexts(&rewrite);
    copy_recursions(&rewrite);
    copy_heap(&rewrite);
    copy_holders(&rewrite);
    copy_accesses(&rewrite);
    rewrite_lines(&rewrite);
    trim_timeline(&rewrite);
    table_clear(&rewrite.sharing.any);
    table_clear(&rewrite.thinned.any);
    profile_drop_indexes(rewrite.new);
    if (doubts)
        *doubts = rewrite.doubts;
    return rewrite.new;
}
