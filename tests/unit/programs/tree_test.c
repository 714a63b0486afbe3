/* Makes random calls, as translated code does, in the tree and in a plain model of it. Each segment
 * must have the model's contexts and counts. */
#include "tool/calls/children.h"
#include "tool/calls/tree.h"
#include "tree_neighbours.h"
#include "unit.h"

enum {
    FUNCTION_COUNT = 9,
    TARGET_COUNT = 12,
    TARGET_STEP = 20000, /* so that the targets lie in several of the tree's ranges */
    SITE_COUNT = 16,
    INDEX_COUNT = 7, /* more than the home slots, and fewer than the sites */
    DEPTH_LIMIT = 40,
    HELD_COUNT = 20,
    LONG_SEGMENTS = 12,
    LONG_STEPS = 40000,
    SHORT_SEGMENTS = 500,
    SHORT_STEPS = 50,
};

typedef struct Context {
    struct Context *parent; /* for a member, its first caller */
    struct Context *opener;
    const Site *site;
    Addr target;
    UInt function;
    ULong calls;
    ULong instructions;
    NodeRef node;
    Bool is_needed;
    struct Context *next;    /* of all */
    struct Context *owned;   /* the first of its children, and of its members if it is an opener */
    struct Context *sibling; /* the next of those */
} Context;

static Context *contexts;
static Context *stack[DEPTH_LIMIT];
static UInt depth;
static Context *held[HELD_COUNT];
static const Site *sites[SITE_COUNT];
static const Site *jump_site;
static UInt function_at[TARGET_COUNT];
static Bool is_counting = True;

/* How often the run has met what it is meant to test. */
static struct {
    UInt members, hashed_nodes, hits_in_home_slots, hits_in_own_slots;
} seen;

/* ---- The model ---- */

static Context *owner_of(const Context *context)
{
    return context->opener == context ? context->parent : context->opener;
}

static void enlist(Context *context)
{
    context->next = contexts;
    contexts = context;
    if (context->parent) {
        context->sibling = owner_of(context)->owned;
        owner_of(context)->owned = context;
    }
}

static Context *new_context(Context description)
{
    Context *const context = malloc(sizeof *context);
    *context = description;
    context->opener = description.opener ? description.opener : context;
    enlist(context);
    return context;
}

static Bool is_on_stack(UInt function)
{
    for (UInt i = 1; i <= depth; i++)
        if (stack[i]->function == function)
            return True;
    return False;
}

static Context *callee_for(const Site *site, Addr target, UInt function)
{
    Context *const caller = stack[depth];
    if (!is_on_stack(function)) {
        for (Context *child = caller->owned; child; child = child->sibling)
            if (child->function == function && child->site == site && child->target == target)
                return child;
        return new_context((Context){caller, NULL, site, target, function});
    }
    if (caller->opener->function == function)
        return caller->opener;
    for (Context *member = caller->opener->owned; member; member = member->sibling)
        if (member->function == function)
            return member;
    seen.members++;
    return new_context((Context){caller, caller->opener, NULL, 0, function});
}

/* ---- Running ---- */

static Addr address_of(UInt target)
{
    return 0x400000 + target * TARGET_STEP;
}

static Node *edge_in_slot(const Site *site, Addr target)
{
    const Node *const parent = tree_running();
    const UInt index = site->index + (site->kind == SITE_INDIRECT ? children_spread(target) : 0);
    Node *const edge = (Node *)((UChar *)tree_nowhere() + ((Slot *)(UWord)parent->slots)[index]);
    const Bool matches =
        edge->parent == node_ref(parent) && edge->site == site->id && edge->target == target;
    return matches ? edge : NULL;
}

static void call_in_tree(const Site *site, Addr target, UInt function)
{
    Node *edge = edge_in_slot(site, target);
    if (tree_running()->own_slot_count)
        seen.hits_in_own_slots += edge != NULL;
    else
        seen.hits_in_home_slots += edge != NULL;
    if (!edge) {
        edge = (Node *)tree_find_edge(site, target);
        CHECK(!edge || edge == edge_in_slot(site, target));
    }
    if (edge) {
        seen.hashed_nodes += edge->is_hashed;
        edge->calls += clock_is_counting();
        tree_move_to(node_at(edge->context));
    } else {
        tree_enter(site, target, function);
    }
}

static void push(Context *callee)
{
    callee->node = callee->node ? callee->node : node_ref(tree_running());
    CHECK(callee->node == node_ref(tree_running()));
    stack[++depth] = callee;
}

static void call(void)
{
    const UInt number = random_below(1 + random_below(SITE_COUNT));
    const Site *const site = sites[number];
    const UInt target = (number + (site->kind == SITE_INDIRECT) * random_below(3)) % TARGET_COUNT;
    call_in_tree(site, address_of(target), function_at[target]);
    push(callee_for(site, address_of(target), function_at[target]));
    stack[depth]->calls += is_counting;
}

static void enter_uncounted(UInt function)
{
    tree_enter_uncounted(function);
    push(callee_for(NULL, 0, function));
}

static void stay(Addr target)
{
    tree_stay(jump_site, target);
    CHECK(edge_in_slot(jump_site, target)->context == stack[depth]->node);
}

static void replace_code(UInt target)
{
    function_at[target] = 1 + random_below(FUNCTION_COUNT);
    tree_forget_targets(address_of(target) - random_below(TARGET_STEP), TARGET_STEP);
}

static void step(UInt deepest)
{
    const UInt instructions = random_below(100);
    instruction_clock.now += instructions;
    stack[depth]->instructions += is_counting ? instructions : 0;

    const UInt dice = random_below(1000);
    if (dice < 2)
        replace_code(random_below(TARGET_COUNT));
    else if (dice < 4)
        tree_set_counting(is_counting = random_below(4) != 0);
    else if (dice < 10)
        held[random_below(HELD_COUNT)] = stack[depth];
    else if (dice < 30)
        stay(address_of(random_below(TARGET_COUNT)));
    else if (depth >= deepest || (depth && dice < 480))
        tree_move_to(node_at(stack[--depth]->node));
    else if (dice > 980)
        enter_uncounted(1 + random_below(FUNCTION_COUNT));
    else
        call();
}

/* ---- Segments ---- */

static RecordNode *record_numbered(UInt number)
{
    CHECK(number && number <= recorded_nodes.count);
    return VECTOR_AT(&recorded_nodes, RecordNode, number - 1);
}

static void check_segment(void)
{
    recorded_nodes.count = 0;
    tree_record();
    UInt unmatched = 0;
    for (UInt number = 1; number <= recorded_nodes.count; number++) {
        const RecordNode *const record = record_numbered(number);
        CHECK(record->parent < number);
        if (record->kind == RECORD_RECURSION)
            record_numbered(record->function)->calls += record->calls;
        else
            unmatched++;
    }
    for (const Context *context = contexts; context; context = context->next, unmatched--) {
        const RecordNode *const record = record_numbered(tree_number(node_at(context->node)));
        CHECK(record->calls == context->calls && record->instructions == context->instructions);
        if (!context->parent) {
            CHECK(record->kind == RECORD_ROOT);
            continue;
        }
        CHECK(record->kind == (context->opener == context ? RECORD_CALL : RECORD_MEMBER));
        CHECK(record->parent == tree_number(node_at(context->parent->node)));
        CHECK(record->function == context->function);
        CHECK(record->site == (context->site ? context->site->id : NO_SITE));
    }
    CHECK(unmatched == 0);
}

static Context *holders[DEPTH_LIMIT + HELD_COUNT];
static NodeRef references[DEPTH_LIMIT + HELD_COUNT];
static UInt holder_count;

static void hold(Context *context)
{
    holders[holder_count] = context;
    references[holder_count++] = context ? context->node : 0;
}

static void visit_references(NodeVisitor *visit)
{
    for (UInt i = 0; i < holder_count; i++)
        visit(&references[i]);
}

static void follow_move(Context *context, NodeRef node)
{
    for (; context; context = context->parent, node = node_at(node)->parent) {
        CHECK(node && (!context->is_needed || context->node == node));
        context->is_needed = True;
        context->node = node;
    }
    CHECK(!node);
}

static void compact(Bool frees_memory)
{
    holder_count = 0;
    for (UInt i = 0; i <= depth; i++)
        hold(stack[i]);
    for (UInt i = 0; i < HELD_COUNT; i++)
        hold(held[i]);
    tree_compact(visit_references, frees_memory);
    for (UInt i = 0; i < holder_count; i++)
        follow_move(holders[i], references[i]);
    CHECK(node_ref(tree_running()) == stack[depth]->node);

    Context *old = contexts;
    contexts = NULL;
    for (Context *context = old; context; context = context->next)
        context->owned = NULL;
    while (old) {
        Context *const context = old;
        old = context->next;
        if (context->is_needed) {
            context->calls = context->instructions = context->is_needed = 0;
            enlist(context);
        } else {
            free(context);
        }
    }
}

int main(void)
{
    tree_init();
    tree_set_budget(1 << 28);
    for (UInt i = 0; i < SITE_COUNT; i++)
        sites[i] = new_site(i % 3 ? SITE_DIRECT : SITE_INDIRECT, i % INDEX_COUNT);
    jump_site = new_site(SITE_INDIRECT, 0);
    for (UInt target = 0; target < TARGET_COUNT; target++)
        replace_code(target);
    tree_move_to(tree_new_root(1));
    stack[0] = new_context((Context){.node = node_ref(tree_running())});

    /* A shallow run comes back to its contexts, and a deep one recurses. */
    static const UInt depths[] = {2, DEPTH_LIMIT - 1, 5};
    for (UInt segment = 0; segment < SHORT_SEGMENTS + LONG_SEGMENTS; segment++) {
        for (UInt i = 0; i < (segment < SHORT_SEGMENTS ? SHORT_STEPS : LONG_STEPS); i++)
            step(depths[segment % 3]);
        check_segment();
        compact(segment % 2);
        check_segment();
    }
    CHECK(seen.members && seen.hashed_nodes && seen.hits_in_home_slots && seen.hits_in_own_slots);
    return 0;
}
