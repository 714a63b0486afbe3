#include "config.h"

#include <inttypes.h>

#include "profile/rewrite.h"
#include "profile/stacks.h"

/* A function that has real frames, in one process. */
typedef struct {
    uint32_t function;
    uint32_t process;
} Host;

typedef struct {
    const uint32_t *threads; /* by old context */
    TABLE(Host) sharing;     /* those that have lines of no one context */
    TABLE(Host) thinned;     /* those that lose some of their costs */
} Hosts;

static Host find_host(const Rewrite *rewrite, const Hosts *hosts, uint32_t context)
{
    const Profile *old = rewrite->old;
    return (Host){old->contexts.at[profile_context_host(old, context)].function,
                  old->threads.at[hosts->threads[context]].process};
}

static bool keeps_lines(const Rewrite *rewrite, Hosts *hosts, Host host)
{
    return !filter_hides_frame(rewrite->old, rewrite->filter, host.function, false) &&
           !table_find(&hosts->thinned.any, &host);
}

static bool shares_lines(Hosts *hosts, Host host)
{
    return table_find(&hosts->sharing.any, &host);
}

static void copy_shared_lines(Rewrite *rewrite, Hosts *hosts)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    g_autofree RewriteTarget *targets = g_new0(RewriteTarget, old->scopes.count);
    g_autofree bool *is_hidden = g_new0(bool, old->scopes.count);
    for (uint32_t id = 1; id < old->scopes.count; id++) {
        const ProfileScope *scope = &old->scopes.at[id];
        const RewriteTarget *outer = &targets[scope->parent];
        const ProfileScope copy = {outer->id, scope->function,
                                   is_hidden[scope->parent] ? outer->location : scope->location};
        is_hidden[id] = scope->parent &&
                        filter_hides_frame(rewrite->old, rewrite->filter, scope->function, true);
        targets[id] = is_hidden[id] ? (RewriteTarget){.id = outer->id, .location = copy.location}
                                    : (RewriteTarget){.id = table_intern(&new->scopes.any, &copy)};
    }

    g_autofree uint32_t *scope_hosts = profile_scope_hosts(old);
    for (uint32_t id = 1; id < old->lines.count; id++) {
        ProfileLine line = old->lines.at[id];
        const Host host = {scope_hosts[line.scope], line.process};
        if (!shares_lines(hosts, host) || !keeps_lines(rewrite, hosts, host))
            continue;
        if (is_hidden[line.scope])
            line.location = rewrite_move_to_target(rewrite, targets[line.scope], line.location);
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
static void copy_own_lines(Rewrite *rewrite, Hosts *hosts, const uint32_t *scopes)
{
    const Profile *old = rewrite->old;
    Profile *new = rewrite->new;
    for (uint32_t id = 1; id < old->lines.count; id++) {
        const ProfileLine *line = &old->lines.at[id];
        if (!(rewrite->fates[line->context] & FATE_KEPT) ||
            !columns_has_costs(&old->line_costs, id) ||
            shares_lines(hosts, find_host(rewrite, hosts, line->context)))
            continue;
        const uint32_t bearer = rewrite_find_bearer(rewrite, line->context).id;
        const ProfileLine copy = {scopes[bearer],
                                  rewrite_move_location(rewrite, line->context, line->location),
                                  line->process, bearer};
        columns_add_row(&new->line_costs, table_intern(&new->lines.any, &copy), &old->line_costs,
                        id);
    }
}

/* Gives lines to the kept costs that copy_shared_lines left out. */
static void make_lines(Rewrite *rewrite, Hosts *hosts, const uint32_t *scopes)
{
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->context_costs;
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        if (!(rewrite->fates[id] & FATE_KEPT) || !columns_has_costs(costs, id))
            continue;
        const Host host = find_host(rewrite, hosts, id);
        if (!shares_lines(hosts, host) || keeps_lines(rewrite, hosts, host))
            continue;
        const RewriteTarget bearer = rewrite_find_bearer(rewrite, id);
        const ProfileLine line = {scopes[bearer.id], bearer.location, host.process,
                                  bearer.location ? bearer.id : 0};
        columns_add_row(&new->line_costs, table_intern(&new->lines.any, &line), costs, id);
    }
}

static void copy_jumps(Rewrite *rewrite, const Hosts *hosts)
{
    const Profile *old = rewrite->old;
    g_autofree bool *is_thinned = g_new0(bool, old->functions.count);
    for (uint32_t id = 1; id < hosts->thinned.count; id++)
        is_thinned[hosts->thinned.at[id].function] = true;
    for (const ProfileJump *jump = old->jumps.at + 1; jump < old->jumps.at + old->jumps.count;
         jump++)
        if (!is_thinned[jump->function] &&
            !filter_hides_frame(rewrite->old, rewrite->filter, jump->function, false))
            table_append(&rewrite->new->jumps.any, jump);
}

static void note_unsplit(Rewrite *rewrite)
{
    const Profile *old = rewrite->old;
    const Filter *filter = rewrite->filter;
    if (!filter_names_any_function(filter, FILTER_FOCUS) &&
        !filter_names_any_function(filter, FILTER_IGNORE))
        return;
    g_auto(Columns) unsplit = stacks_count_unsplit(old);
    g_autofree bool *is_named = g_new0(bool, old->scopes.count);
    for (uint32_t id = 1; id < old->scopes.count; id++) {
        const ProfileScope *scope = &old->scopes.at[id];
        is_named[id] = is_named[scope->parent] ||
                       filter_names_function(old, filter, FILTER_FOCUS, scope->function) ||
                       filter_names_function(old, filter, FILTER_IGNORE, scope->function);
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

static void sort_hosts(const Rewrite *rewrite, Hosts *hosts)
{
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        if (!(rewrite->fates[id] & FATE_KEPT) &&
            columns_has_costs(&rewrite->old->context_costs, id)) {
            const Host host = find_host(rewrite, hosts, id);
            table_intern(&hosts->thinned.any, &host);
        }
    }
    g_autofree uint32_t *scope_hosts = profile_scope_hosts(rewrite->old);
    for (uint32_t id = 1; id < rewrite->old->lines.count; id++) {
        const ProfileLine *line = &rewrite->old->lines.at[id];
        if (!line->context)
            table_intern(&hosts->sharing.any, &(Host){scope_hosts[line->scope], line->process});
    }
}

void rewrite_lines(Rewrite *rewrite)
{
    g_autofree uint32_t *threads = profile_context_threads(rewrite->old);
    Hosts *hosts = &(Hosts){.threads = threads};
    TABLE_INIT(hosts->sharing, sizeof(Host));
    TABLE_INIT(hosts->thinned, sizeof(Host));
    sort_hosts(rewrite, hosts);
    copy_shared_lines(rewrite, hosts);
    g_autofree uint32_t *scopes = find_scopes(rewrite->new);
    copy_own_lines(rewrite, hosts, scopes);
    make_lines(rewrite, hosts, scopes);
    copy_jumps(rewrite, hosts);
    note_unsplit(rewrite);
    table_clear(&hosts->sharing.any);
    table_clear(&hosts->thinned.any);
}
