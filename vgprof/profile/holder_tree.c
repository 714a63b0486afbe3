#include "profile/holder_tree.h"

#include <stdlib.h>
#include <string.h>

#include "profile/short_name.h"

/* The flags that keep blocks of one type and site apart. */
enum { DISTINCT_FLAGS = HOLDER_DISTANT | HOLDER_SHARED | HOLDER_FALSE_POINTER };

typedef struct {
    const char *name;
    uint32_t parent;
    uint32_t kind;
    uint32_t root;
    uint32_t object;
    StackPlace site;
    uint32_t type;
    uint32_t heap;
    uint32_t distinct_flags;
    uint32_t key_end;

    uint32_t flags;
    RecordAmount own;
    RecordAmount held;
    uint32_t main_share;
    uint32_t share_count;
} Node;

/* The bytes that a node has from one site. */
typedef struct {
    uint32_t node;
    StackPlace site;
    uint32_t key_end;
    uint64_t bytes;
} Share;

/* The first node of a type below a holder, which blocks that only link to each other may join. */
typedef struct {
    uint32_t holder;
    uint32_t type;
    StackPlace untyped_site;
    uint32_t node;
    bool is_ambiguous;
} Head;

typedef struct {
    const Profile *profile;
    const HolderQuery *query;
    uint32_t *user_calls;
    uint32_t *node_of; /* by ProfileHolder */
    TABLE(Node) nodes;
    TABLE(Share) shares;
    TABLE(Head) heads;
} Builder;

static bool is_shown(const ProfileHolderTree *tree, const HolderQuery *query)
{
    return tree->kind == query->kind && (tree->moment == HOLDERS_NEAR_PEAK) == query->is_near_peak;
}

const ProfileHolderTree *holder_tree_find_source(const Profile *profile, const HolderQuery *query)
{
    const ProfileHolderTree *found = NULL;
    for (uint32_t id = 1; id < profile->holder_trees.count; id++) {
        if (!is_shown(&profile->holder_trees.at[id], query))
            continue;
        if (found)
            return NULL;
        found = &profile->holder_trees.at[id];
    }
    return found && found->part ? found : NULL;
}

/* ---- Grouping ---- */

static bool is_same_place(StackPlace one, StackPlace other)
{
    return one.function == other.function && one.location == other.location;
}

static uint32_t find_ancestor_like(const Builder *builder, const Node *node)
{
    for (uint32_t id = node->parent; id; id = builder->nodes.at[id].parent) {
        const Node *other = &builder->nodes.at[id];
        if (other->kind == HOLDER_ROW_BLOCKS && other->type == node->type &&
            other->heap == node->heap && (node->type || is_same_place(other->site, node->site)))
            return id;
    }
    return 0;
}

static uint32_t place_blocks(Builder *builder, const ProfileHolder *holder, StackPlace site)
{
    Node node = {.name = "",
                 .parent = builder->node_of[holder->parent],
                 .kind = HOLDER_ROW_BLOCKS,
                 .site = site,
                 .type = holder->type,
                 .heap = holder->heap,
                 .distinct_flags = holder->flags & DISTINCT_FLAGS};
    uint32_t id = holder->flags & HOLDER_FALSE_POINTER ? 0 : find_ancestor_like(builder, &node);
    if (id) {
        builder->nodes.at[id].flags |= HOLDER_RECURSIVE;
        return id;
    }
    const Head key = {node.parent, node.type, node.type ? (StackPlace){0} : site, 0, false};
    Head *head = table_row(&builder->heads.any, table_intern(&builder->heads.any, &key));
    if (holder->flags & HOLDER_LINKED && head->node && !head->is_ambiguous)
        return head->node;

    if (*holder->name)
        node.parent = table_intern(
            &builder->nodes.any,
            &(Node){.name = holder->name, .parent = node.parent, .kind = HOLDER_ROW_FIELD});
    id = table_intern(&builder->nodes.any, &node);
    if (!(holder->flags & (DISTINCT_FLAGS | HOLDER_LINKED))) {
        head->is_ambiguous |= head->node && builder->nodes.at[head->node].parent != node.parent;
        head->node = head->node ? head->node : id;
    }
    return id;
}

static void add_share(Builder *builder, uint32_t id, StackPlace site, RecordAmount amount)
{
    Node *node = &builder->nodes.at[id];
    const uint32_t known = builder->shares.count;
    const uint32_t share = table_intern(&builder->shares.any, &(Share){.node = id, .site = site});
    node->share_count += share == known;
    builder->shares.at[share].bytes += amount.bytes;
    if (builder->shares.at[share].bytes >= builder->shares.at[node->main_share].bytes)
        node->main_share = share;
    holder_amount_add(&node->own, amount);
}

static void add_holder(Builder *builder, uint32_t id)
{
    const Profile *profile = builder->profile;
    const ProfileHolder *holder = &profile->holders.at[id];
    if (holder->root) {
        const Node root = {.name = holder->name,
                           .kind = HOLDER_ROW_ROOT,
                           .root = holder->root,
                           .object = holder->object,
                           .site = {holder->function, 0}};
        builder->node_of[id] = table_intern(&builder->nodes.any, &root);
        return;
    }
    const StackPlace site = holder->context ? stacks_find_site(profile, builder->user_calls,
                                                               holder->context, holder->location)
                                            : (StackPlace){holder->function, holder->location};
    const uint32_t node = builder->node_of[id] = place_blocks(builder, holder, site);
    builder->nodes.at[node].flags |= holder->flags & HOLDER_RECURSIVE;
    const HolderQuery *query = builder->query;
    if (holder->blocks && (!query->accepts_site || query->accepts_site(site, query->data)))
        add_share(builder, node, site, (RecordAmount){holder->blocks, holder->bytes});
}

/* Level by level, and at each the linked blocks last, so that they find the others. */
static void add_all_holders(Builder *builder)
{
    const Profile *profile = builder->profile;
    g_autofree uint8_t *depths = g_new0(uint8_t, profile->holders.count);
    GSList *turns[HOLDERS_DEPTH_LIMIT + 1][2] = {0};
    for (uint32_t id = 1; id < profile->holders.count; id++) {
        const ProfileHolder *holder = &profile->holders.at[id];
        depths[id] = holder->parent ? depths[holder->parent] + 1 : 0;
        GSList **turn = &turns[depths[id]][(holder->flags & HOLDER_LINKED) != 0];
        if (is_shown(&profile->holder_trees.at[holder->tree], builder->query))
            *turn = g_slist_prepend(*turn, GUINT_TO_POINTER(id));
    }
    for (size_t turn = 0; turn < 2 * G_N_ELEMENTS(turns); turn++) {
        g_autoptr(GSList) ids = g_slist_reverse(turns[turn / 2][turn % 2]);
        for (const GSList *id = ids; id; id = id->next)
            add_holder(builder, GPOINTER_TO_UINT(id->data));
    }
}

/* ---- Listing ---- */

static int compare_nodes(const void *left, const void *right, void *data)
{
    const Node *nodes = data;
    const Node *one = &nodes[*(const uint32_t *)left];
    const Node *other = &nodes[*(const uint32_t *)right];
    if (one->parent != other->parent)
        return one->parent < other->parent ? -1 : 1;
    if (one->held.bytes != other->held.bytes)
        return one->held.bytes > other->held.bytes ? -1 : 1;
    const int by_name = strcmp(one->name, other->name);
    return by_name ? by_name : (one > other) - (one < other);
}

typedef struct {
    const Builder *builder;
    const uint32_t *order;  /* of nodes, by parent */
    const uint32_t *firsts; /* by node: where its children are in `order`, or 0 */
    GArray *rows;
} Lister;

static void list_children(const Lister *lister, uint32_t parent, uint32_t parent_row)
{
    const Builder *builder = lister->builder;
    const HolderRow above = parent ? g_array_index(lister->rows, HolderRow, parent_row)
                                   : (HolderRow){.depth = UINT32_MAX};
    for (uint32_t index = lister->firsts[parent]; index && index < builder->nodes.count; index++) {
        const Node *node = &builder->nodes.at[lister->order[index]];
        if (node->parent != parent)
            return;
        if (!node->held.blocks)
            continue;
        const HolderRow row = {
            .kind = node->kind,
            .parent = parent_row,
            .depth = above.depth + 1,
            .held = node->held,
            .own = node->own,
            .name = node->name,
            .root = parent ? above.root : node->root,
            .object = node->object,
            .site = node->main_share ? builder->shares.at[node->main_share].site : node->site,
            .has_other_sites = node->share_count > 1,
            .type = node->type,
            .heap = node->heap,
            .flags = node->flags | node->distinct_flags,
        };
        g_array_append_val(lister->rows, row);
        list_children(lister, lister->order[index], lister->rows->len - 1);
    }
}

static GArray *list_nodes(const Builder *builder)
{
    Node *nodes = builder->nodes.at;
    const uint32_t count = builder->nodes.count;
    g_autofree uint32_t *order = g_new0(uint32_t, count);
    for (uint32_t id = count - 1; id; id--) {
        order[id] = id;
        holder_amount_add(&nodes[id].held, nodes[id].own);
        holder_amount_add(&nodes[nodes[id].parent].held, nodes[id].held);
    }
    g_qsort_with_data(order + 1, (int)count - 1, sizeof *order, compare_nodes, nodes);
    g_autofree uint32_t *firsts = g_new0(uint32_t, count);
    for (uint32_t index = count - 1; index; index--)
        firsts[nodes[order[index]].parent] = index;
    const Lister lister = {builder, order, firsts, g_array_new(FALSE, FALSE, sizeof(HolderRow))};
    list_children(&lister, 0, HOLDER_NO_PARENT);
    return lister.rows;
}

GArray *holder_tree_list(const Profile *profile, const HolderQuery *query)
{
    g_autofree uint32_t *user_calls = stacks_find_user_calls(profile);
    g_autofree uint32_t *node_of = g_new0(uint32_t, profile->holders.count);
    Builder builder = {
        .profile = profile, .query = query, .user_calls = user_calls, .node_of = node_of};
    TABLE_INIT(builder.nodes, offsetof(Node, key_end));
    TABLE_INIT(builder.shares, offsetof(Share, key_end));
    TABLE_INIT(builder.heads, offsetof(Head, node));
    add_all_holders(&builder);
    GArray *rows = list_nodes(&builder);
    table_clear(&builder.nodes.any);
    table_clear(&builder.shares.any);
    table_clear(&builder.heads.any);
    return rows;
}

/* ---- Names ---- */

static char *name_variable(const Profile *profile, const HolderRow *row, const char *storage)
{
    const ProfileObject *object = &profile->objects.at[row->object];
    if (!row->object)
        return g_strdup_printf("(%s data)", storage);
    g_autofree char *file = g_path_get_basename(object->path);
    if (!*row->name)
        return g_strdup_printf("(%s data of %s)", storage, file);
    return object->flags & PROFILE_OBJECT_PROGRAM
               ? g_strdup_printf("%s (%s)", row->name, storage)
               : g_strdup_printf("%s (%s in %s)", row->name, storage, file);
}

static char *name_root(const Profile *profile, const HolderRow *row, const char *function)
{
    static const char *const plain_names[ROOT_KINDS] = {
        [ROOT_FRAME] = "(a stack)",
        [ROOT_REGISTERS] = "(registers)",
        [ROOT_MAPPING] = "(mapped memory)",
        [ROOT_REGISTERED] = "(registered with the collector)",
        [ROOT_INHERITED] = "(blocks from before the fork)",
        [ROOT_RESIZING] = "(a realloc in progress)",
        [ROOT_SHARED] = "(shared by several roots)",
        [ROOT_GARBAGE] = "(garbage that awaits a collection)",
        [ROOT_LOST] = "(lost)",
    };
    if (row->root == ROOT_GLOBAL || row->root == ROOT_THREAD_LOCAL)
        return name_variable(profile, row, row->root == ROOT_GLOBAL ? "global" : "thread-local");
    if (row->root == ROOT_FRAME && *function)
        return *row->name ? g_strdup_printf("%s (local in %s)", row->name, function)
                          : g_strdup_printf("(stack of %s)", function);
    if (row->root == ROOT_MAPPING && *function)
        return g_strdup_printf("(memory mapped by %s)", function);
    return g_strdup(plain_names[row->root]);
}

char *holder_tree_name_row(const Profile *profile, const HolderRow *row,
                           char *const *function_names, bool has_full_names)
{
    if (row->kind == HOLDER_ROW_ROOT)
        return name_root(profile, row, function_names[row->site.function]);
    if (row->kind == HOLDER_ROW_FIELD)
        return g_strdup(row->name);
    const char *type = row->type ? profile->types.at[row->type] : "(untyped)";
    return has_full_names ? g_strdup(type) : short_name_of_type(type);
}

const char *holder_tree_remark_on(const HolderRow *row)
{
    if (row->flags & HOLDER_FALSE_POINTER)
        return " [held by a number]";
    if (row->flags & HOLDER_DISTANT)
        return " [further down]";
    return row->flags & HOLDER_SHARED && (row->root != ROOT_SHARED || row->depth > 1) ? " [shared]"
                                                                                      : "";
}

char *holder_tree_name_moment(const Profile *profile, const HolderQuery *query)
{
    const ProfileHolderTree *tree = holder_tree_find_source(profile, query);
    if (!tree)
        return g_strdup(query->is_near_peak ? "near the peak of each process"
                                            : "at the last dump of each process");
    const ProfileProcess *process = &profile->processes.at[tree->process];
    if (tree->moment == HOLDERS_NEAR_PEAK)
        return g_strdup("near the peak");
    if (tree->moment == HOLDERS_AT_RUNTIME_END)
        return g_strdup("as the D runtime ended");
    return profile_is_interim(process) ? g_strdup_printf("at dump %u", tree->part)
                                       : g_strdup("at the end");
}

uint64_t holder_tree_count_reachable(const GArray *rows)
{
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < rows->len; index++) {
        const HolderRow *row = &g_array_index(rows, HolderRow, index);
        bytes += row->root == ROOT_LOST || row->root == ROOT_GARBAGE ? 0 : row->own.bytes;
    }
    return bytes;
}

bool holder_tree_prefers_peak(const Profile *profile, const GArray *at_dump, const GArray *at_peak)
{
    /* A dump that someone asked for is the moment that they mean. */
    for (uint32_t id = 1; id < profile->processes.count; id++)
        if (profile_is_interim(&profile->processes.at[id]))
            return false;
    return holder_tree_count_reachable(at_dump) < holder_tree_count_reachable(at_peak) / 2;
}
