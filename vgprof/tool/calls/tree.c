#include "tool/calls/tree.h"

#include <pub_tool_libcassert.h>

#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"

_Static_assert(sizeof(Node) == 64 && offsetof(Node, parent) == NODE_KEY &&
                   offsetof(Node, target) == NODE_TARGET &&
                   offsetof(Node, instructions) == NODE_INSTRUCTIONS &&
                   offsetof(Node, calls) == NODE_CALLS && offsetof(Node, next) == NODE_NEXT &&
                   offsetof(Node, context) == NODE_CONTEXT,
               "see cpu.h");
_Static_assert(offsetof(Cpu, node) == CPU_NODE && offsetof(Cpu, top) == CPU_TOP &&
                   offsetof(Cpu, limit) == CPU_LIMIT && offsetof(Cpu, mask) == CPU_MASK &&
                   offsetof(Cpu, stretch) == CPU_STRETCH,
               "see cpu.h");

enum {
    NODE_LIMIT = 6 << 20,
    NODE_RESERVE = 1 << 18, /* for what is made between two looks at the budget */
    SLOTS_PER_NODE = 4,
    ORDINAL_COUNT = 4096,
    SLOT_REACH = ORDINAL_COUNT / SLOTS_PER_NODE + SPREAD_MASK / sizeof(Node) + 1,
};

/* Static, and so in the lowest 2 GB. Pages that are never used cost nothing. */
static Node arena[NODE_LIMIT + SLOT_REACH] __attribute__((aligned(64)));
static Node *unused = arena;
static SizeT budget;
static Node nowhere;

Cpu cpu = {.node = &nowhere, .mask = ~0ULL};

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
    return &nowhere;
}

void tree_set_budget(SizeT bytes)
{
    budget = VG_MIN(bytes / sizeof(Node), NODE_LIMIT - NODE_RESERVE);
}

Bool tree_is_full(void)
{
    return unused >= arena + budget;
}

/* ---- Finding children ---- */

UInt tree_slot_offset(const Site *site)
{
    const UInt ordinal = site->ordinal % ORDINAL_COUNT;
    const UInt within_node = site->kind == SITE_INDIRECT ? 0 : ordinal % SLOTS_PER_NODE;
    return ordinal / SLOTS_PER_NODE * sizeof(Node) + within_node * sizeof(NodeRef);
}

static UInt spread(UWord key)
{
    return ((UInt)key * SPREAD_MULTIPLIER >> SPREAD_SHIFT) & SPREAD_MASK;
}

static NodeRef *slot_for(const Node *parent, const Site *site, Addr target, UInt function)
{
    const UInt offset = !site                         ? spread(function)
                        : site->kind == SITE_INDIRECT ? tree_slot_offset(site) + spread(target)
                                                      : tree_slot_offset(site);
    return (NodeRef *)((UChar *)parent + offset);
}

static const Site *site_of(const Node *node)
{
    return node->site == NO_SITE ? NULL : site_numbered(node->site);
}

static Node *opener_of(const Node *context)
{
    return node_at(context->kind == RECORD_MEMBER ? context->target : node_ref(context));
}

static void hang(Node *node, NodeRef *slot)
{
    node->next = *slot;
    *slot = node_ref(node);
}

/* Leaves the new node's slots alone: they may be in use already. */
static Node *new_node(UInt kind, const Node *parent, UInt site, Addr target, UInt function)
{
    if (unused == arena + NODE_LIMIT)
        limit_reached("contexts in use at once", NODE_LIMIT);
    Node *const node = unused++;
    node->parent = node_ref(parent);
    node->site = site;
    node->target = target;
    node->context = node_ref(node);
    node->function = function;
    node->depth = parent ? parent->depth + (kind == RECORD_CALL) : 0;
    node->kind = kind;
    return node;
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
    NodeRef *const slot = slot_for(opener, NULL, 0, function);
    for (Node *node = node_at(*slot); node; node = node_at(node->next))
        if (node->kind == RECORD_MEMBER && node->function == function && opener_of(node) == opener)
            return node;
    Node *const member = new_node(RECORD_MEMBER, caller, NO_SITE, node_ref(opener), function);
    hang(member, slot);
    return member;
}

static Node *find_edge(NodeRef slot, const Node *parent, UInt site, Addr target, UInt function)
{
    Node *node = node_at(slot);
    while (node && (node->parent != node_ref(parent) || node->site != site ||
                    node->target != target || node->function != function))
        node = node_at(node->next);
    return node;
}

static Node *edge_for(const Node *parent, const Site *site, Addr target, UInt function)
{
    const UInt site_id = site ? site->id : NO_SITE;
    NodeRef *const slot = slot_for(parent, site, target, function);
    Node *edge = find_edge(*slot, parent, site_id, target, function);
    if (edge)
        return edge;
    const Node *const member = is_on_stack(parent, function) ? member_for(parent, function) : NULL;
    edge = new_node(member ? RECORD_RECURSION : RECORD_CALL, parent, site_id, target, function);
    if (member)
        edge->context = node_ref(member);
    hang(edge, slot);
    return edge;
}

void tree_enter(const Site *site, Addr target, UInt function)
{
    Node *const edge = edge_for(cpu.node, site, site ? target : 0, function);
    edge->calls += cpu.mask & 1;
    tree_move_to(node_at(edge->context));
}

void tree_enter_uncounted(UInt function)
{
    tree_move_to(node_at(edge_for(cpu.node, NULL, 0, function)->context));
}

void tree_stay(const Site *site, Addr target)
{
    NodeRef *const slot = slot_for(cpu.node, site, target, 0);
    if (find_edge(*slot, cpu.node, site->id, target, 0))
        return;
    Node *const edge = new_node(NODE_STAY, cpu.node, site->id, target, 0);
    edge->context = node_ref(cpu.node);
    hang(edge, slot);
}

void tree_forget_targets(Addr start, SizeT size)
{
    for (Node *node = arena; node < unused; node++)
        if (node->site != NO_SITE && node->target - start < size)
            node->target = 0;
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
        copy = step->kind == RECORD_MEMBER
                   ? member_for(copy, step->function)
                   : edge_for(copy, site_of(step), step->target, step->function);
    }
    graft->last_original = original;
    graft->last_copy = copy;
    return copy;
}

/* ---- Emptying the arena ---- */

UInt tree_number(const Node *node)
{
    return node ? node - arena + 1 : 0;
}

void tree_record(void)
{
    Node *const running = cpu.node;
    tree_move_to(&nowhere);
    for (const Node *node = arena; node < unused; node++) {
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
        recorder_add_item(RECORD_NODES, &record, sizeof record);
    }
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

static void hang_again(Node *node)
{
    if (node->kind == RECORD_MEMBER)
        hang(node, slot_for(opener_of(node), NULL, 0, node->function));
    else if (node->kind != RECORD_ROOT)
        hang(node, slot_for(node_at(node->parent), site_of(node), node->target, node->function));
}

void tree_compact(NodeHolders *holders)
{
    static Vector survivors; /* Node */
    NodeRef running = cpu.node == &nowhere ? 0 : node_ref(cpu.node);
    tree_move_to(&nowhere);
    keep(&running);
    holders(keep);

    survivors.count = 0;
    for (Node *node = arena; node < unused; node++) {
        if (!survives(node))
            continue;
        node->calls = KEPT | node_ref(arena + survivors.count);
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

    core_zero_memory(arena, (unused - arena + SLOT_REACH) * sizeof(Node));
    unused = arena + survivors.count;
    for (UInt i = 0; i < survivors.count; i++)
        arena[i] = *VECTOR_AT(&survivors, Node, i);
    for (Node *node = arena; node < unused; node++)
        hang_again(node);
    path.count = 0;
    if (running)
        tree_move_to(node_at(running));

    /* Compacting again and again for little room would take quadratic time. */
    if (survivors.count > budget / 2)
        tree_set_budget(2UL * survivors.count * sizeof(Node));
    if (survivors.count > budget / 8 * 7)
        limit_reached("contexts in use at once", budget / 8 * 7);
}
