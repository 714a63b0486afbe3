#include "symbolizer/tree.h"

#include <inttypes.h>

/* The one site through which a member was entered. */
typedef struct {
    uint32_t member;
    uint32_t parent;
    uint32_t site; /* 0 if there are several */
    bool is_entered;
} Entrance;

/* A member's figures cannot be split among its callers, so it has a line in its parent, and inlined
 * frames above it, only if all calls came that way. */
static void find_entrances(const RawSegment *segment, Table *entrances)
{
    table_init(entrances, sizeof(Entrance), sizeof(uint32_t));
    if (!segment->has_members)
        return;
    RawCursor nodes = {.array = &segment->nodes};
    for (const RecordNode *node; (node = raw_next(&nodes));) {
        if (node->kind == RECORD_MEMBER)
            table_append(entrances, &(Entrance){.member = nodes.number, .parent = node->parent});
        /* Its calls to itself do not change where it was entered. */
        const bool enters = node->kind == RECORD_RECURSION && node->function != node->parent;
        const uint32_t id = enters ? table_find(entrances, &node->function) : 0;
        if (id) {
            Entrance *entrance = table_row(entrances, id);
            const bool is_only = !entrance->is_entered && entrance->parent == node->parent;
            entrance->site = is_only ? node->site : 0;
            entrance->is_entered = true;
        }
    }
}

static uint32_t add_root(const Naming *naming, const RawThread *raw)
{
    Profile *profile = naming->profile;
    const ProfileThread thread = {NAMING_PROCESS, raw->record->number,
                                  profile_intern_text(profile, raw->name), 0};
    const uint32_t id = table_intern(&profile->threads.any, &thread);
    profile->threads.at[id].kernel_id = raw->record->kernel_id;
    return table_intern(&profile->contexts.any,
                        &(ProfileContext){.thread = id, .kind = PROFILE_ROOT});
}

/* Whether entering `function` at `place` only goes on in the frame `caller`, which the compiler
 * split in two. If the first half is inlined, the call takes the place of the inlined one. */
static bool continues_frame(const Naming *naming, uint32_t caller, NamedFunction function,
                            NamedPlace *place)
{
    if (!function.is_split_part)
        return false;
    if (!place->inlined)
        return naming->profile->contexts.at[caller].function == function.id;
    const NamedInline *call = &naming->inlines.at[place->inlined];
    if (call->function == function.id)
        *place = call->called;
    return false;
}

static uint32_t intern_call(Profile *profile, uint32_t parent, uint32_t function)
{
    const ProfileContext context = {.parent = parent, .function = function, .kind = PROFILE_CALL};
    return table_intern(&profile->contexts.any, &context);
}

/* A context with the function and thread of `caller`, but without the frames above it. */
static uint32_t cut_stack(Tree *tree, uint32_t caller)
{
    Profile *profile = tree->naming->profile;
    if (!tree->lost_frames) {
        tree->lost_frames =
            profile_intern_function(profile, &(ProfileFunction){.name = "[lost frames]"});
        profile_add_note(
            profile,
            "The run passed the limit of %" PRIu64 " contexts. Later stacks keep only "
            "their last call, under [lost frames]: totals, own costs and calls are exact, but "
            "inclusive costs are too low.",
            tree->context_limit);
    }
    uint32_t root = caller;
    while (profile->contexts.at[root].parent)
        root = profile->contexts.at[root].parent;
    const uint32_t function = profile->contexts.at[caller].function;
    return root == caller
               ? root
               : intern_call(profile, intern_call(profile, root, tree->lost_frames), function);
}

static uint32_t add_frame(Tree *tree, uint32_t caller, uint32_t site, const RecordNode *node)
{
    Naming *naming = tree->naming;
    Profile *profile = naming->profile;
    const NamedFunction function = naming->functions[node->function];
    const bool is_first = profile->contexts.at[caller].kind == PROFILE_ROOT;
    NamedPlace place = naming_locate_call(naming, is_first ? 0 : site);
    if (continues_frame(naming, caller, function, &place))
        return caller;
    ProfileContext context = {
        .parent = naming_enter_inlined(naming, caller, place.inlined),
        .function = function.id,
        .location = place.location,
        .kind = PROFILE_CALL,
    };
    if (profile->contexts.count > tree->context_limit &&
        !table_find(&profile->contexts.any, &context))
        context.parent = naming_enter_inlined(naming, cut_stack(tree, caller), place.inlined);
    const uint32_t id = table_intern(&profile->contexts.any, &context);
    profile->contexts.at[id].calls += node->calls;
    return id;
}

static void add_recursion(Naming *naming, const uint32_t *contexts, bool is_to_split_part,
                          const RecordNode *edge)
{
    Profile *profile = naming->profile;
    const uint32_t caller = contexts[edge->parent];
    const NamedFunction callee = {profile->contexts.at[contexts[edge->function]].function,
                                  is_to_split_part};
    NamedPlace place = naming_locate_call(naming, edge->site);
    if (!edge->calls || continues_frame(naming, caller, callee, &place))
        return;
    const ProfileRecursion recursion = {
        .caller = naming_enter_inlined(naming, caller, place.inlined),
        .callee = contexts[edge->function],
        .location = place.location,
    };
    const uint32_t id = table_intern(&profile->recursions.any, &recursion);
    profile->recursions.at[id].calls += edge->calls;
}

typedef struct {
    RawCursor cursor;
    const RecordCost *next;
} NodeCosts;

static void add_costs(const Tree *tree, NodeCosts *columns, uint32_t number, const RecordNode *node,
                      uint32_t context)
{
    FewCosts costs;
    costs.events = 0;
    few_costs_add(&costs, PROFILE_IR, node->instructions);
    for (; columns->next && columns->next->entry == number;
         columns->next = raw_next(&columns->cursor))
        few_costs_add(&costs, tree->naming->code_events[columns->next->column],
                      columns->next->cost);
    EVENT_FOR_EACH (event, costs.events)
        columns_add(&tree->naming->profile->context_costs, event, context, costs.of[event]);
    line_costs_add_node(tree->lines, number, node->function, context, &costs);
}

uint32_t *tree_add_segment(Tree *tree, const RawSegment *segment)
{
    Naming *naming = tree->naming;
    g_auto(Table) entrances;
    find_entrances(segment, &entrances);
    uint32_t members = 0;
    NodeCosts columns = {.cursor.array = &segment->node_costs};
    columns.next = raw_next(&columns.cursor);
    line_costs_begin_segment(tree->lines, segment);

    uint32_t *contexts = g_new0(uint32_t, segment->nodes.count + 1);
    g_autofree bool *is_split_part = g_new0(bool, segment->nodes.count + 1);
    RawCursor nodes = {.array = &segment->nodes};
    for (const RecordNode *node; (node = raw_next(&nodes));) {
        if (node->kind == RECORD_ROOT) {
            contexts[nodes.number] = add_root(naming, &naming->raw->threads.at[node->site]);
        } else if (node->kind == RECORD_RECURSION) {
            add_recursion(naming, contexts, is_split_part[node->function], node);
        } else {
            uint32_t site = node->site;
            if (node->kind == RECORD_MEMBER)
                site = ((const Entrance *)table_row(&entrances, ++members))->site;
            const uint32_t context = add_frame(tree, contexts[node->parent], site, node);
            add_costs(tree, &columns, nodes.number, node, context);
            contexts[nodes.number] = context;
            is_split_part[nodes.number] = naming->functions[node->function].is_split_part;
        }
    }
    return contexts;
}
