#include "tool/calls/tree.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "record/packed_node.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/children.h"
#include "tool/calls/column.h"
#include "tool/calls/counter.h"
#include "tool/core/memory.h"
#include "tool/core/reservation.h"

enum {
    NODE_LIMIT = 6 << 20,
    RESERVE_DIVISOR = 24, /* that share is for what is made between two looks at the budget */
    TARGET_RANGE_BITS = 16,
    LEAST_BUDGET = 1 << 13,
    NODES_BEFORE_FIRST = 2,
};

/* The arena begins with the node for nowhere, and the idle edge. */
static Reservation arena;
static Node *first;
static Node *unused;
static SizeT budget; /* in nodes */

Node *tree_running_node;

/* The edges whose targets lie in one range of addresses, and may outlive the code there. */
typedef struct {
    VgHashNode link; /* keyed by the address over 2^TARGET_RANGE_BITS */
    Vector edges;    /* NodeRef */
} TargetRange;

static VgHashTable *target_ranges;

/* The openers above the context that last made a child, by depth. A walk up from the next one ends
 * where it meets these, which is soon. */
typedef struct {
    NodeRef opener;
    UInt function;
} PathStep;

static Vector path;              /* PathStep */
static Vector depth_of_function; /* UInt: where it last was on the path */

Node *tree_nowhere(void)
{
    return (Node *)arena.start;
}

void tree_init(void)
{
    reservation_init(&arena, ((SizeT)NODE_LIMIT + NODES_BEFORE_FIRST) * sizeof(Node), False);
    tree_running_node = tree_nowhere();
    first = unused = tree_nowhere() + NODES_BEFORE_FIRST;
    reservation_commit(&arena, (UChar *)first - arena.start);
    children_init(tree_nowhere(), NODE_LIMIT + NODES_BEFORE_FIRST);
    column_init(NODE_LIMIT);
    target_ranges = VG_(HT_construct)("vgprof.tree");
}

void tree_set_counting(Bool is_on)
{
    Node *const running = tree_running();
    tree_move_to(tree_nowhere());
    clock_set_counting(is_on);
    tree_move_to(running);
}

static SizeT bytes_per_node(void)
{
    return sizeof(Node) + sizeof(Slot[CHILDREN_HOME_SLOTS]) + column_bytes_per_context();
}

void tree_set_budget(SizeT bytes)
{
    budget = VG_MIN(bytes / bytes_per_node(),
                    limit_lowered(NODE_LIMIT) / RESERVE_DIVISOR * (RESERVE_DIVISOR - 1));
}

void tree_halve_budget(void)
{
    tree_set_budget(VG_MAX(tree_count() / 2, LEAST_BUDGET) * bytes_per_node());
}

void tree_shrink(void)
{
    reservation_shrink(&arena, (UChar *)unused - arena.start);
    children_shrink(unused);
    counter_shrink();
}

Bool tree_is_full(void)
{
    return unused >= first + budget || counter_is_full();
}

/* ---- Growing ---- */

static ChildKey key_for(Node *parent, const Site *site, Addr target)
{
    if (!site)
        return (ChildKey){parent, NO_SITE, children_spread(target), target};
    const UInt spread = site->kind == SITE_INDIRECT ? children_spread(target) : 0;
    return (ChildKey){parent, site->id, site->index + spread, target};
}

static const Site *site_of(const Node *node)
{
    return node->site == NO_SITE ? NULL : site_numbered(node->site);
}

static Node *opener_of(const Node *context)
{
    return node_at(context->kind == RECORD_MEMBER ? context->target : node_ref(context));
}

/* Gives a node what it has outside the arena. */
static void begin_node(Node *node)
{
    children_begin(node);
    if (node->kind == RECORD_RECURSION || node->kind == NODE_STAY)
        return;
    column_begin(node);
    counter_begin(node);
}

static Node *new_node(UInt kind, const Node *parent, UInt site, Addr target, UInt function)
{
    if (unused == first + limit_lowered(NODE_LIMIT))
        limit_reached("contexts in use at once", unused - first);
    reservation_commit(&arena, (UChar *)(unused + 1) - arena.start);
    Node *const node = unused++;
    *node = (Node){.parent = node_ref(parent),
                   .site = site,
                   .target = target,
                   .context = node_ref(node),
                   .function = function,
                   .depth = parent ? parent->depth + (kind == RECORD_CALL) : 0,
                   .kind = kind};
    begin_node(node);
    return node;
}

static void watch_target(const Site *site, const Node *edge)
{
    if (!site || site->stays_in_object || edge->target & CHILD_FORGOTTEN)
        return;
    const UWord key = edge->target >> TARGET_RANGE_BITS;
    TargetRange *range = VG_(HT_lookup)(target_ranges, key);
    if (!range) {
        range = VG_(calloc)("vgprof.tree", 1, sizeof *range);
        range->link.key = key;
        VG_(HT_add_node)(target_ranges, range);
    }
    *VECTOR_REACH(&range->edges, NodeRef, range->edges.count) = node_ref(edge);
}

static void add_edge(const Site *site, Node *edge)
{
    const ChildKey key = key_for(node_at(edge->parent), site, edge->target & ~CHILD_FORGOTTEN);
    children_add(&key, edge);
    watch_target(site, edge);
}

Node *tree_new_root(UInt thread)
{
    return new_node(RECORD_ROOT, NULL, NO_SITE, 0, thread);
}

static Bool is_on_stack(const Node *context, UInt function)
{
    const UInt depth = context->depth;
    UInt known = path.count;
    PathStep *const steps = VECTOR_REACH(&path, PathStep, depth) - depth;
    for (const Node *opener = opener_of(context); opener->depth;
         opener = opener_of(node_at(opener->parent))) {
        if (opener->depth < known && steps[opener->depth].opener == node_ref(opener))
            break;
        steps[opener->depth] = (PathStep){node_ref(opener), opener->function};
        *VECTOR_REACH(&depth_of_function, UInt, opener->function) = opener->depth;
        known = VG_MIN(known, opener->depth);
        path.count = depth + 1;
    }
    const UInt found = *VECTOR_REACH(&depth_of_function, UInt, function);
    return found && found <= depth && steps[found].function == function;
}

static Node *member_for(const Node *caller, UInt function)
{
    Node *const opener = opener_of(caller);
    if (opener->function == function)
        return opener;
    Node *member = children_find_member(opener, function);
    if (!member) {
        member = new_node(RECORD_MEMBER, caller, NO_SITE, node_ref(opener), function);
        children_add_member(member);
    }
    return member;
}

static Node *edge_for(Node *parent, const Site *site, Addr target, UInt function)
{
    const ChildKey key = key_for(parent, site, site ? target : function);
    Node *edge = children_find(&key, function);
    if (edge && !(edge->target & CHILD_FORGOTTEN))
        return edge;
    if (!edge) {
        const Node *const member =
            is_on_stack(parent, function) ? member_for(parent, function) : NULL;
        edge = new_node(member ? RECORD_RECURSION : RECORD_CALL, parent, key.site, 0, function);
        edge->context = node_ref(member ? member : edge);
    }
    edge->target = key.target;
    add_edge(site, edge);
    return edge;
}

void tree_enter(const Site *site, Addr target, UInt function)
{
    Node *const edge = edge_for(tree_running(), site, target, function);
    edge->calls += clock_is_counting();
    tree_move_to(node_at(edge->context));
}

void tree_enter_uncounted(UInt function)
{
    tree_move_to(node_at(edge_for(tree_running(), NULL, 0, function)->context));
}

void tree_stay(const Site *site, Addr target)
{
    if (tree_find_edge(site, target))
        return;
    Node *const edge = new_node(NODE_STAY, tree_running(), site->id, target, 0);
    edge->context = edge->parent;
    add_edge(site, edge);
}

const Node *tree_find_edge(const Site *site, Addr target)
{
    const ChildKey key = key_for(tree_running(), site, target);
    Node *const edge = children_find(&key, 0);
    if (edge)
        children_promote(&key, edge, site_index_count(site));
    return edge;
}

const Node *tree_idle_edge(void)
{
    Node *const edge = tree_nowhere() + 1;
    edge->context = node_ref(tree_running());
    return edge;
}

void tree_forget_targets(Addr start, SizeT size)
{
    const UWord last = (start + size - 1) >> TARGET_RANGE_BITS;
    for (UWord key = start >> TARGET_RANGE_BITS; key <= last; key++) {
        TargetRange *const range = VG_(HT_lookup)(target_ranges, key);
        for (UInt i = range ? range->edges.count : 0; i-- > 0;) {
            NodeRef *const ref = VECTOR_AT(&range->edges, NodeRef, i);
            if (node_at(*ref)->target - start < size) {
                node_at(*ref)->target |= CHILD_FORGOTTEN;
                *ref = *VECTOR_AT(&range->edges, NodeRef, --range->edges.count);
            }
        }
    }
}

/* A copy of a forgotten edge must not bring its target back. */
static Node *copy_edge(Node *parent, const Node *edge)
{
    const Addr target = edge->target & ~CHILD_FORGOTTEN;
    Node *const copy = edge_for(parent, site_of(edge), target, edge->function);
    if (edge->target != target)
        tree_forget_targets(target, 1);
    return copy;
}

Node *tree_graft(Graft *graft, const Node *original)
{
    static Vector ancestors; /* const Node * */
    ancestors.count = 0;
    const Node *top = original;
    for (; top != graft->last_original && top->kind != RECORD_ROOT; top = node_at(top->parent))
        *VECTOR_REACH(&ancestors, const Node *, ancestors.count) = top;

    Node *copy = top->kind == RECORD_ROOT ? graft->root : graft->last_copy;
    while (ancestors.count) {
        const Node *const step = *VECTOR_AT(&ancestors, const Node *, --ancestors.count);
        copy =
            step->kind == RECORD_MEMBER ? member_for(copy, step->function) : copy_edge(copy, step);
    }
    graft->last_original = original;
    graft->last_copy = copy;
    return copy;
}

/* ---- Emptying the arena ---- */

UInt tree_number(const Node *node)
{
    return node ? node - first + 1 : 0;
}

UInt tree_count(void)
{
    return unused - first;
}

static RecordNode describe(const Node *node)
{
    RecordNode record = {node->kind,  tree_number(node_at(node->parent)),
                         node->site,  node->function,
                         node->calls, node->instructions};
    if (node->kind == RECORD_ROOT) {
        record.site = node->function;
        record.function = 0;
    } else if (node->context != node_ref(node)) {
        record.kind = RECORD_RECURSION;
        record.function = tree_number(node_at(node->context));
        record.calls = node->kind == NODE_STAY ? 0 : node->calls;
    }
    return record;
}

/* Returns the end of the nodes that have their own counters. */
static const Node *record_nodes(void)
{
    enum { BATCH = 256 };
    static UChar packed[BATCH * PACKED_NODE_LIMIT];
    const Node *counted_end = first;
    for (const Node *node = first; node < unused;) {
        UChar *at = packed;
        for (const Node *const end = node + VG_MIN(BATCH, unused - node); node < end; node++) {
            const RecordNode record = describe(node);
            at = packed_node_write(at, tree_number(node), &record);
            counted_end = node->has_own_counters ? node + 1 : counted_end;
        }
        recorder_add_item(RECORD_NODES, packed, at - packed);
    }
    return counted_end;
}

void tree_record(void)
{
    Node *const running = tree_running();
    tree_move_to(tree_nowhere());
    const Node *const counted_end = record_nodes();
    for (const Node *node = first; column_bytes_per_context() && node < unused; node++)
        if (node->kind == RECORD_CALL || node->kind == RECORD_MEMBER)
            column_record(node, tree_number(node));
    counter_record_shared();
    for (const Node *node = first; node < counted_end; node++)
        if (node->has_own_counters)
            counter_record(node, tree_number(node));
    tree_move_to(running);
}

/* While the arena is compacted, `calls` holds a mark that no count can reach, and then the
 * node's new place too. */
static const ULong KEPT = 1ULL << 63;

static void keep(NodeRef *ref) /* NOLINT(readability-non-const-parameter): a NodeVisitor */
{
    for (Node *node = node_at(*ref); node && !(node->calls & KEPT); node = node_at(node->parent))
        node->calls = KEPT;
}

static void forward(NodeRef *ref)
{
    if (*ref)
        *ref = (NodeRef)node_at(*ref)->calls;
}

/* An edge between two nodes that stay tells the next segment too how its member was entered. */
static Bool survives(const Node *node)
{
    if (node->kind == RECORD_RECURSION)
        return (node_at(node->parent)->calls & node_at(node->context)->calls & KEPT) != 0;
    return (node->calls & KEPT) != 0;
}

static void index_survivors(void)
{
    children_clear(tree_nowhere());
    VG_(HT_ResetIter)(target_ranges);
    for (TargetRange *range = NULL; (range = VG_(HT_Next)(target_ranges));)
        range->edges.count = 0;
    for (Node *node = first; node < unused; node++) {
        begin_node(node);
        if (node->kind == RECORD_MEMBER)
            children_add_member(node);
        else if (node->kind != RECORD_ROOT)
            add_edge(site_of(node), node);
    }
}

void tree_compact(NodeHolders *holders, Bool frees_memory)
{
    static Vector survivors; /* Node */
    NodeRef running = tree_running() == tree_nowhere() ? 0 : node_ref(tree_running());
    tree_move_to(tree_nowhere());
    keep(&running);
    holders(keep);

    Node *const next_first = (Node *)arena.next_start + NODES_BEFORE_FIRST;
    survivors.count = 0;
    for (Node *node = first; node < unused; node++) {
        if (!survives(node))
            continue;
        node->calls = KEPT | node_ref(next_first + survivors.count);
        Node *const copy = VECTOR_REACH(&survivors, Node, survivors.count);
        *copy = (Node){.parent = node->parent,
                       .site = node->site,
                       .target = node->kind == RECORD_MEMBER ? (NodeRef)opener_of(node)->calls
                                                             : node->target,
                       .context = node->context,
                       .function = node->function,
                       .depth = node->depth,
                       .kind = node->kind};
        forward(&copy->parent);
        forward(&copy->context);
    }
    forward(&running);
    holders(forward);

    if (frees_memory)
        core_zero_memory(first, (unused - first) * sizeof(Node));
    reservation_move_all();
    tree_running_node = tree_nowhere();
    first = next_first;
    unused = first + survivors.count;
    for (UInt i = 0; i < survivors.count; i++)
        first[i] = *VECTOR_AT(&survivors, Node, i);
    column_clear();
    counter_clear(frees_memory);
    index_survivors();
    path.count = 0;
    if (running)
        tree_move_to(node_at(running));

    /* Compacting again and again for little room would take quadratic time. */
    if (survivors.count > budget / 2)
        tree_set_budget(2UL * survivors.count * bytes_per_node());
}

void tree_require_room(void)
{
    if (unused > first + budget / 8 * 7)
        limit_reached("contexts in use at once", budget / 8 * 7);
}
