/* A block joins the nearest holder above it that has its kind, so a list or a tree is one holder
 * however long it is. Where many kinds point to each other in every order, the paths can still be
 * as many as the blocks. Past a limit, such blocks are put directly under a holder near their root.
 */
#include "tool/heap/holders/grouping.h"

#include <pub_tool_libcbase.h>

#include "tool/base/divisor.h"

enum { STEP_LIMIT = 100000, ALWAYS_KEPT_DEPTH = 3 };

typedef struct {
    const Graph *graph;
    Vector *roots;
    Vector holders; /* RecordHolder */
    Vector depths;  /* UChar, by holder */
    KeyTable steps; /* (holder, kind, flags) to the holder that such a child joins */
    KeyTable root_holders;
    UInt *holder_of; /* by vertex */
    Bool *is_owned;  /* by vertex: see find_owned */
} Grouping;

static RecordHolder *holder_at(const Grouping *grouping, UInt holder)
{
    return VECTOR_AT(&grouping->holders, RecordHolder, holder);
}

static UInt depth_of(const Grouping *grouping, UInt holder)
{
    return *VECTOR_AT(&grouping->depths, UChar, holder);
}

static UInt add_holder(Grouping *grouping, UInt parent, UInt what, UInt flags)
{
    const UInt holder = VG_MAX(grouping->holders.count, 1);
    const UChar depth = parent ? depth_of(grouping, parent) + 1 : 0;
    *VECTOR_REACH(&grouping->holders, RecordHolder, holder) =
        (RecordHolder){.parent = parent, .what = what, .flags = flags};
    *VECTOR_REACH(&grouping->depths, UChar, holder) = depth;
    return holder;
}

static UInt holder_for_root(Grouping *grouping, const Root *root)
{
    const RecordRoot *const record = &root->record;
    UInt callers = 0;
    for (UInt i = 0; i < RECORD_ROOT_CALLERS; i++)
        callers = (callers + record->caller_sites[i]) * 0x9E3779B1;
    const Key key = {{(record->object | record->function) << 4 | record->kind,
                      record->site | record->address >> 32, record->address ^ callers}};
    _Static_assert(ROOT_KINDS <= 1 << 4, "a kind fits its part of the key");
    UInt holder = key_table_find(&grouping->root_holders, key);
    if (!holder) {
        const UInt number = VG_MAX(grouping->roots->count, 1);
        *VECTOR_REACH(grouping->roots, Root, number) = *root;
        holder = add_holder(grouping, 0, number, 0);
        key_table_add(&grouping->root_holders, key, holder);
    }
    return holder;
}

static UInt distant_holder(Grouping *grouping, UInt parent, UInt kind)
{
    while (depth_of(grouping, parent) > ALWAYS_KEPT_DEPTH)
        parent = holder_at(grouping, parent)->parent;
    const Key key = {{parent, kind, HOLDER_DISTANT}};
    UInt holder = key_table_find(&grouping->steps, key);
    if (!holder) {
        holder = add_holder(grouping, parent, kind, HOLDER_DISTANT);
        key_table_add(&grouping->steps, key, holder);
    }
    return holder;
}

static UInt holder_for_block(Grouping *grouping, UInt parent, UInt kind, UInt flags)
{
    const Key key = {{parent, kind, flags}};
    UInt holder = key_table_find(&grouping->steps, key);
    if (LIKELY(holder))
        return holder;
    holder = parent;
    while (holder_at(grouping, holder)->parent && holder_at(grouping, holder)->what != kind)
        holder = holder_at(grouping, holder)->parent;
    const UInt depth = depth_of(grouping, parent);
    const Bool has_room = depth < ALWAYS_KEPT_DEPTH ||
                          (depth < HOLDERS_DEPTH_LIMIT && grouping->steps.count < STEP_LIMIT);
    if (holder_at(grouping, holder)->parent)
        holder_at(grouping, holder)->flags |= HOLDER_RECURSIVE;
    else
        holder = has_room ? add_holder(grouping, parent, kind, flags)
                          : distant_holder(grouping, parent, kind);
    if (has_room)
        key_table_add(&grouping->steps, key, holder);
    return holder;
}

static UInt allocating_site(const Census *census, UInt block)
{
    return node_at(origin_key(census_kind(census, block)->origin.id).node)->site;
}

static Bool are_alike(const Census *census, UInt one, UInt other)
{
    return census->blocks[one].kind == census->blocks[other].kind ||
           (census->blocks[one].size == census->blocks[other].size &&
            allocating_site(census, one) == allocating_site(census, other));
}

/* The blocks that their parent points to, or that a block like them does. Most nodes of a doubly
 * linked list are of the second sort, and belong with the first and the last. */
static Bool *find_owned(const Graph *graph, const VertexTree *tree)
{
    Bool *const is_owned = ARRAY_NEW(Bool, graph_vertex_limit(graph));
    for (UInt vertex = 1; vertex < graph_vertex_limit(graph); vertex++)
        GRAPH_FOR_EACH_POINTER (index, graph, vertex) {
            const UInt target = graph_pointer(graph, index)->target;
            if (target && !is_owned[target])
                is_owned[target] =
                    tree->parents[target] == vertex ||
                    (!graph_is_root(graph, vertex) && are_alike(&graph->census, vertex, target));
        }
    return is_owned;
}

static void place_vertex(Grouping *grouping, UInt vertex, UInt parent)
{
    static const Root shared = {.record.kind = ROOT_SHARED};
    const Graph *const graph = grouping->graph;
    if (graph_is_root(graph, vertex)) {
        grouping->holder_of[vertex] = holder_for_root(grouping, &graph_root(graph, vertex)->root);
        return;
    }
    const UInt above = parent ? grouping->holder_of[parent] : holder_for_root(grouping, &shared);
    const UInt holder = holder_for_block(grouping, above, graph->census.blocks[vertex].kind,
                                         grouping->is_owned[vertex] ? 0 : HOLDER_SHARED);
    grouping->holder_of[vertex] = holder;
    holder_at(grouping, holder)->own.blocks++;
    holder_at(grouping, holder)->own.bytes += census_own_bytes(&graph->census, vertex);
}

static void add_word(RecordWords *words, UInt word)
{
    if (word < RECORD_NEAR_WORDS) {
        words->near |= 1ULL << word;
        return;
    }
    if (!words->first)
        words->first = word;
    words->stride =
        common_divisor_with(words->stride, VG_MAX(word, words->first) - VG_MIN(word, words->first));
    words->first = VG_MIN(words->first, word);
    words->last = VG_MAX(words->last, word);
}

static Bool is_within(const Grouping *grouping, UInt holder, UInt ancestor)
{
    while (holder > ancestor)
        holder = holder_at(grouping, holder)->parent;
    return holder == ancestor;
}

static void note_pointer(const Grouping *grouping, const VertexTree *tree, UInt source,
                         Pointer pointer)
{
    const UInt from = grouping->holder_of[source];
    const UInt to = grouping->holder_of[pointer.target];
    RecordHolder *const holder = holder_at(grouping, to);
    if (holder->parent == from && tree->parents[pointer.target] == source) {
        if (pointer.word != GRAPH_NO_WORD)
            add_word(&holder->words, pointer.word);
    } else if (!(holder->flags & HOLDER_OTHER_POINTERS) && !is_within(grouping, from, to)) {
        holder->flags |= HOLDER_OTHER_POINTERS;
    }
}

Vector grouping_make_holders(const Graph *graph, const VertexTree *tree, Vector *roots)
{
    const UInt limit = graph_vertex_limit(graph);
    Grouping grouping = {.graph = graph,
                         .roots = roots,
                         .holder_of = ARRAY_NEW(UInt, limit),
                         .is_owned = find_owned(graph, tree)};
    for (UInt i = 1; i < limit; i++)
        place_vertex(&grouping, tree->order[i], tree->parents[tree->order[i]]);
    for (UInt vertex = 1; vertex < limit; vertex++)
        GRAPH_FOR_EACH_POINTER (index, graph, vertex)
            if (graph_pointer(graph, index)->target)
                note_pointer(&grouping, tree, vertex, *graph_pointer(graph, index));
    array_free(grouping.holder_of);
    array_free(grouping.is_owned);
    key_table_release(&grouping.steps);
    key_table_release(&grouping.root_holders);
    vector_release(&grouping.depths);
    return grouping.holders;
}
