#include "tool/calls/children.h"

#include <pub_tool_libcbase.h>

#include "tool/base/hash.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"
#include "tool/core/reservation.h"

enum {
    /* How far past a node's first slot translated code may read. */
    REACH = (CHILDREN_SITE_INDEXES + (1 << CHILDREN_SPREAD_BITS)) * sizeof(Slot),
    OWN_SLOTS_SIZE = 16 << 20,
    MISSES_BEFORE_OWN_SLOTS = 48,
    LEAST_BUCKETS = 1024,
};

static const Node *first;
static Reservation home_slots;
static Reservation own_slots;
static SizeT own_slots_used;
static Vector buckets; /* NodeRef */
static UInt hashed_count;

void children_init(const Node *first_node, UInt node_limit)
{
    reservation_init(&home_slots, node_limit * sizeof(Slot[CHILDREN_HOME_SLOTS]) + REACH, False);
    reservation_init(&own_slots, OWN_SLOTS_SIZE + REACH, False);
    children_clear(first_node);
}

static Slot *home_of(const Node *node)
{
    return (Slot *)home_slots.start + (node - first) * CHILDREN_HOME_SLOTS;
}

void children_begin(Node *node)
{
    reservation_commit(&home_slots, (UChar *)home_of(node) - home_slots.start + REACH);
    node->slots = (UInt)(UWord)home_of(node);
}

static Node *occupant_of(Slot slot)
{
    return (Node *)((UChar *)first + slot);
}

static Slot slot_for(const Node *node)
{
    return (const UChar *)node - (const UChar *)first;
}

/* ---- The hash table ---- */

static NodeRef *bucket_for(NodeRef owner, UInt site, UWord target)
{
    const ULong key = ((ULong)site << 32 | owner) + target * 0x85EBCA6B;
    const ULong hash = hash_word(key ^ key >> 29);
    return VECTOR_AT(&buckets, NodeRef, (hash >> 32) & (buckets.count - 1));
}

static void link_into_bucket(Node *node)
{
    NodeRef *const bucket =
        node->kind == RECORD_MEMBER
            ? bucket_for((NodeRef)node->target, 0, node->function)
            : bucket_for(node->parent, node->site, node->target & ~CHILD_FORGOTTEN);
    node->next_in_bucket = *bucket;
    *bucket = node_ref(node);
}

static void reset_buckets(UInt count)
{
    VECTOR_REACH(&buckets, NodeRef, count - 1);
    buckets.count = count;
    VG_(memset)(buckets.items, 0, count * sizeof(NodeRef));
}

/* Goes through the nodes in their order, which is far quicker than following the old chains. */
static void grow_buckets(void)
{
    reset_buckets(4 * buckets.count);
    UInt left = hashed_count;
    for (Node *node = (Node *)first; left; node++)
        if (node->is_hashed) {
            link_into_bucket(node);
            left--;
        }
}

static void hash(Node *node)
{
    if (node->is_hashed)
        return;
    if (hashed_count == buckets.count)
        grow_buckets();
    link_into_bucket(node);
    node->is_hashed = True;
    hashed_count++;
}

/* ---- Children ---- */

static Bool matches(const Node *node, const ChildKey *key, UInt function)
{
    if (node->parent != node_ref(key->parent) || node->site != key->site)
        return False;
    return function ? node->function == function && node->kind != RECORD_MEMBER &&
                          (node->target & ~CHILD_FORGOTTEN) == key->target
                    : node->target == key->target;
}

/* A slot is never emptied, so an empty home shows that no child has had that index. */
Node *children_find(const ChildKey *key, UInt function)
{
    const Slot home = home_of(key->parent)[key->index];
    if (!home)
        return NULL;
    if (matches(occupant_of(home), key, function))
        return occupant_of(home);
    Node *node = node_at(*bucket_for(node_ref(key->parent), key->site, key->target));
    while (node && !matches(node, key, function))
        node = node_at(node->next_in_bucket);
    return node;
}

static void put_in_slot(const ChildKey *key, Node *child)
{
    if (key->index < key->parent->own_slot_count)
        ((Slot *)(UWord)key->parent->slots)[key->index] = slot_for(child);
}

void children_add(const ChildKey *key, Node *child)
{
    Slot *const home = &home_of(key->parent)[key->index];
    if (*home && *home != slot_for(child))
        hash(occupant_of(*home));
    *home = slot_for(child);
    put_in_slot(key, child);
}

static void give_own_slots(Node *parent, UInt count)
{
    const SizeT end = own_slots_used + count * sizeof(Slot);
    if (count <= parent->own_slot_count || end > OWN_SLOTS_SIZE)
        return;
    reservation_commit(&own_slots, end + REACH);
    parent->slots = (UInt)(UWord)(own_slots.start + own_slots_used);
    parent->own_slot_count = count;
    own_slots_used = end;
}

void children_promote(const ChildKey *key, Node *child, UInt index_count)
{
    Node *const parent = key->parent;
    if (++parent->misses == MISSES_BEFORE_OWN_SLOTS) {
        parent->misses = 0;
        give_own_slots(parent, index_count);
    }
    if (parent->own_slot_count)
        put_in_slot(key, child);
    else
        children_add(key, child);
}

Node *children_find_member(const Node *opener, UInt function)
{
    Node *node = node_at(*bucket_for(node_ref(opener), 0, function));
    while (node && (node->kind != RECORD_MEMBER || node->target != node_ref(opener) ||
                    node->function != function))
        node = node_at(node->next_in_bucket);
    return node;
}

void children_add_member(Node *member)
{
    hash(member);
}

void children_clear(const Node *first_node)
{
    first = first_node;
    core_zero_memory(home_slots.start, home_slots.committed);
    core_zero_memory(own_slots.start, own_slots_used);
    own_slots_used = hashed_count = 0;
    reset_buckets(LEAST_BUCKETS);
}

void children_shrink(const Node *unused)
{
    reservation_shrink(&home_slots, (UChar *)home_of(unused) - home_slots.start + REACH);
}
