#include "config.h"

#include "types/callers.h"

#include "symbols/demangle.h"
#include "types/inlined_header.h"
#include "types/layout.h"
#include "types/names.h"

/* Older headers lack it. */
enum { AT_LLVM_ALLOC_TYPE = 0x3e0e };

/* A frame, as it treats the block that its call returns. */
typedef struct {
    Die *function;      /* NULL without DWARF */
    const Scope *scope; /* of the call */
    Die *declared_type; /* that the compiler recorded for the call */
    bool is_named_like_allocator;
    Passage passage;
} Caller;

struct Callers {
    const Knowledge *knowledge;
    GHashTable *known; /* the frame's key and what it receives, as GBytes -> Caller */
};

static void free_caller(void *data)
{
    Caller *const caller = data;
    g_clear_pointer(&caller->passage.clues, g_array_unref);
    g_free(caller);
}

Callers *callers_new(const Knowledge *knowledge)
{
    Callers *const callers = g_new(Callers, 1);
    *callers =
        (Callers){knowledge, g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                   (GDestroyNotify)g_bytes_unref, free_caller)};
    return callers;
}

void callers_free(Callers *callers)
{
    g_hash_table_unref(callers->known);
    g_free(callers);
}

/* ---- One frame ---- */

static Die *find_declared_type(Die *parent, uint64_t return_address)
{
    DIE_FOR_EACH_CHILD (child, parent) {
        Die *type = NULL;
        if (child->tag == DW_TAG_lexical_block)
            type = find_declared_type(child, return_address);
        else if (child->tag == DW_TAG_call_site && die_has(child, AT_LLVM_ALLOC_TYPE) &&
                 die_value(child, DW_AT_call_return_pc).number == return_address)
            type = layout_plain(die_reference(child, AT_LLVM_ALLOC_TYPE));
        if (type && !layout_is_byte(type))
            return type;
    }
    return NULL;
}

static bool is_c_or_cxx(Die *function)
{
    const Language language = die_language(function);
    return language == LANGUAGE_C || language == LANGUAGE_CXX;
}

static Caller examine(const Knowledge *knowledge, const TypesFrame *frame, Held received)
{
    g_autofree char *name = symbols_demangle(frame->symbol);
    g_auto(Member) member = member_parse(name);
    Caller caller = {.is_named_like_allocator = strcasestr(member.stem, "alloc")};
    const RecordSite site = frame->site;
    const Scope *scope = frame->object && site.address
                             ? code_locate(symbols_object_code(frame->object), site.address).scope
                             : NULL;
    caller.scope = scope;
    for (; scope; scope = scope->outer) {
        caller.function = scope->die;
        if (!caller.declared_type)
            caller.declared_type = find_declared_type(scope->die, site.address + site.length);
    }
    if (site.is_jump)
        caller.passage.returned = received;
    else if (is_c_or_cxx(caller.function))
        caller.passage = flow_follow(knowledge, frame, received);
    return caller;
}

static const Caller *caller_of(Callers *callers, const TypesFrame *frame, Held received)
{
    const uint64_t words[] = {frame->key, received.kind, received.offset, received.is_indexed};
    g_autoptr(GBytes) key = g_bytes_new(words, sizeof words);
    Caller *caller = g_hash_table_lookup(callers->known, key);
    if (!caller) {
        caller = g_new(Caller, 1);
        *caller = examine(callers->knowledge, frame, received);
        g_hash_table_insert(callers->known, g_bytes_ref(key), caller);
    }
    return caller;
}

/* ---- The stack ---- */

/* A function that hands out memory without a type. What it sees of the block is raw memory or its
 * own header, unless that is a class at the very address that it returns. */
static bool pass_through_wrapper(const Passage *passage, Clues *clues)
{
    const uint64_t start = passage->returned.offset;
    /* One that writes both before the memory and at its end adds more than a header. */
    if ((int64_t)start < (int64_t)clues->header_size ||
        (start > clues->header_size && passage->writes_anywhere))
        return false;
    clues->header_size = start;
    clues->is_pooled |= passage->is_kept;
    FOR_EACH_CLUE (clue, passage->clues)
        if (clue->offset == start && (!clue->type || layout_is_class(clue->type)))
            clues_add(clues->list, *clue);
    return true;
}

/* Returns whether the frame passes the block on to a caller that may know more of it. */
static bool gather_in(const Caller *caller, const TypesFrame *frame, Clues *clues)
{
    if (!caller->function) {
        /* Whether such a wrapper has a header or a pool cannot be seen. */
        clues->is_pooled |= !frame->site.is_jump;
        return frame->site.is_jump || caller->is_named_like_allocator;
    }
    if (!is_c_or_cxx(caller->function))
        return false;
    if (caller->declared_type) {
        g_array_set_size(clues->list, 0);
        clues_add_type(clues->list, (Clue){EVIDENCE_COMPILER, .type = caller->declared_type});
        clues->is_settled = true;
        return false;
    }

    const Passage *const passage = &caller->passage;
    const Held returned = passage->returned;
    Die *const result = returned.kind ? die_type(caller->function) : NULL;
    Die *const pointee = layout_pointee(result);
    if (layout_is_pointer(result) &&
        (!pointee || (layout_is_byte(pointee) && caller->is_named_like_allocator)))
        return pass_through_wrapper(passage, clues);

    clues->may_have_cookie |= passage->writes_first_word;
    FOR_EACH_CLUE (clue, passage->clues)
        clues_add(clues->list, *clue);
    inlined_header_skip(caller->scope, clues);
    clues_add_type(clues->list,
                   (Clue){EVIDENCE_RESULT, .type = pointee, .offset = returned.offset,
                          .is_anywhere = returned.is_indexed, .function = caller->function});
    /* In C the caller may cast a header that many structs share to the one it asked for. */
    return clues->form == FORM_MALLOC && layout_is_class(pointee) &&
           returned.offset == clues->header_size;
}

void callers_gather(Callers *callers, Trail *trail, Clues *clues)
{
    const bool is_stored = strstr(trail->stack->allocator, "posix_memalign");
    Held passed = {.kind = is_stored ? HELD_UNKNOWN : HELD_BLOCK};
    const TypesFrame *frame = NULL;
    for (unsigned depth = 0; (frame = trail_frame(trail, depth)); depth++) {
        const Caller *const caller = caller_of(callers, frame, passed);
        if (!gather_in(caller, frame, clues))
            break;
        if (caller->function)
            passed = caller->passage.returned;
    }
}
