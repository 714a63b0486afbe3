#include "config.h"

#include "types/callers.h"

#include "symbols/demangle.h"
#include "types/allocator.h"
#include "types/layout.h"
#include "types/names.h"
#include "types/new_expression.h"

/* Older headers lack it. */
enum { AT_LLVM_ALLOC_TYPE = 0x3e0e };

/* A frame, as it treats the block that its call returns. */
typedef struct {
    Die *function;      /* NULL without DWARF */
    Die *declared_type; /* that the compiler recorded for the call */
    bool is_named_like_allocator;
    bool is_folded;
    Passage passage;
    unsigned output; /* as in Delivery */
} Caller;

struct Callers {
    const Knowledge *knowledge;
    NewExpressions *new_expressions;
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
    *callers = (Callers){knowledge, new_expressions_new(),
                         g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                               (GDestroyNotify)g_bytes_unref, free_caller)};
    return callers;
}

void callers_free(Callers *callers)
{
    new_expressions_free(callers->new_expressions);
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

static bool is_floating(Die *type)
{
    const uint64_t encoding = die_number(layout_definition(type), DW_AT_encoding);
    return encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
}

/* The position among the integer arguments, from 1, of the only parameter that points to a `type`.
 * 0 if there is not just one, or if its place is unknown: a copy of a function may have lost
 * parameters, and a class that is passed or returned may take any number of registers. */
static unsigned find_output(Die *function, Die *type)
{
    bool is_placed =
        !die_has(function, DW_AT_abstract_origin) && !layout_is_class(die_type(function));
    unsigned position = 0;
    unsigned output = 0;
    DIE_FOR_EACH_CHILD (child, function) {
        Die *const parameter = child->tag == DW_TAG_formal_parameter ? die_type(child) : NULL;
        if (!parameter || is_floating(parameter))
            continue;
        is_placed &= ++position <= ARGUMENT_LIMIT && !layout_is_class(parameter) &&
                     layout_size(parameter) <= WORD_SIZE;
        if (layout_pointee(parameter) != type)
            continue;
        if (output || !is_placed)
            return 0;
        output = position;
    }
    return output;
}

static Caller examine(const Knowledge *knowledge, const TypesFrame *frame, Delivery delivery)
{
    g_autofree char *name = symbols_demangle(frame->symbol);
    g_auto(Member) member = member_parse(name);
    Caller caller = {.is_named_like_allocator = strcasestr(member.stem, "alloc")};
    const RecordSite site = frame->site;
    const Scope *scope = frame->object && site.address
                             ? code_locate(symbols_object_code(frame->object), site.address).scope
                             : NULL;
    for (; scope; scope = scope->outer) {
        caller.function = scope->die;
        if (!caller.declared_type)
            caller.declared_type = find_declared_type(scope->die, site.address + site.length);
    }
    caller.is_folded =
        caller.function && code_is_folded(symbols_object_code(frame->object), frame->entry);
    if (die_is_c_or_cxx(caller.function))
        caller.passage = flow_follow(knowledge, frame, delivery);
    if (caller.passage.output && !caller.passage.returned.kind)
        caller.output = find_output(caller.function, caller.passage.output);
    return caller;
}

static const Caller *caller_of(Callers *callers, const TypesFrame *frame, Delivery delivery)
{
    const uint64_t words[] = {frame->key, delivery.output, delivery.pointer.offset,
                              delivery.pointer.is_indexed};
    g_autoptr(GBytes) key = g_bytes_new(words, sizeof words);
    Caller *caller = g_hash_table_lookup(callers->known, key);
    if (!caller) {
        caller = g_new(Caller, 1);
        *caller = examine(callers->knowledge, frame, delivery);
        g_hash_table_insert(callers->known, g_bytes_ref(key), caller);
    }
    return caller;
}

/* ---- The stack ---- */

static void fall_back_on(Die *returned_type, Extent extent, Clues *clues)
{
    g_autofree char *name = layout_name(returned_type);
    if (!clues->fallback.name)
        clues->fallback = (Verdict){g_intern_string(name), extent, EVIDENCE_RESULT};
}

/* A pool's chunk is what its own code takes it for, whatever lies in it later. */
static void note_raw_memory(const Caller *caller, uint64_t start, Clues *clues)
{
    Die *const result = caller->is_folded ? NULL : layout_pointee(die_type(caller->function));
    if (clues->form == FORM_NEW_ARRAY && layout_is_byte(result))
        fall_back_on(result, EXTENT_ARRAY, clues);
    FOR_EACH_CLUE (clue, caller->passage.clues)
        if (!clues->fallback.name && !clues->header_size && caller->passage.is_kept &&
            layout_is_class(clue->type) && clue->size && clue->size <= start && clue->offset == 0 &&
            !clue->is_anywhere && !clue->is_partial)
            clues->fallback = (Verdict){clue->name, EXTENT_HEADER, clue->evidence};
}

/* A function that hands out memory without a type. What it sees of the block is raw memory or its
 * own header, unless that is a class at the very address that it returns. */
static bool pass_through_wrapper(const Caller *caller, Clues *clues)
{
    const Passage *const passage = &caller->passage;
    const uint64_t start = passage->returned.offset;
    note_raw_memory(caller, start, clues);
    /* One that writes both before the memory and at its end adds more than a header. */
    if ((int64_t)start < (int64_t)clues->header_size ||
        (start > clues->header_size && passage->writes_anywhere))
        return false;
    sizing_subtract(&clues->sizing, start - clues->header_size);
    clues->header_size = start;
    clues->is_pooled |= passage->is_kept;
    FOR_EACH_CLUE (clue, passage->clues)
        if (clue->offset == start && (!clue->type || layout_is_class(clue->type)))
            clues_add(clues->list, *clue);
    return true;
}

static void add_passage(const Caller *caller, Die *returned_type, Clues *clues)
{
    const Passage *const passage = &caller->passage;
    if (passage->header_size > clues->header_size) {
        sizing_subtract(&clues->sizing, passage->header_size - clues->header_size);
        clues->header_size = passage->header_size;
    }
    clues->is_pooled |= passage->is_kept_by_wrapper;
    clues->may_have_cookie |= passage->writes_first_word;
    clues->points_into_itself |= passage->points_into_itself;
    terms_add_all(&clues->sizing.stored, &passage->stored);
    terms_add_all(&clues->sizing.indexed, &passage->indexed);
    FOR_EACH_CLUE (clue, passage->clues)
        clues_add(clues->list, *clue);
    clues_add_type(clues->list, (Clue){EVIDENCE_RESULT, .type = returned_type,
                                       .offset = passage->returned.offset,
                                       .is_anywhere = passage->returned.is_indexed,
                                       .function = caller->function});
}

/* Whether a function that returns a pointer to bytes only passes memory on, as in C before void. */
static bool hands_out_bytes(const Caller *caller, const Clues *clues)
{
    return caller->is_named_like_allocator ||
           (!caller->passage.is_used && !caller->passage.is_kept &&
            !sizing_is_fixed(&clues->sizing));
}

/* Returns whether the frame passes the block on to a caller that may know more of it. */
static bool gather_in(const Caller *caller, const TypesFrame *frame, Clues *clues)
{
    if (!caller->function) {
        /* Whether such a wrapper has a header or a pool cannot be seen. */
        clues->is_pooled |= !frame->site.is_jump;
        return frame->site.is_jump || caller->is_named_like_allocator;
    }
    if (!die_is_c_or_cxx(caller->function))
        return false;
    if (caller->declared_type && !caller->is_folded && !clues->is_pooled) {
        g_array_set_size(clues->list, 0);
        clues_add_type(clues->list, (Clue){EVIDENCE_COMPILER, .type = caller->declared_type});
        clues->is_settled = true;
        return false;
    }

    const Held returned = caller->passage.returned;
    Die *const result = returned.kind ? die_type(caller->function) : NULL;
    Die *const pointee = caller->is_folded ? NULL : layout_pointee(result);
    if (caller->output ||
        (layout_is_pointer(result) &&
         (!pointee || (layout_is_byte(pointee) && hands_out_bytes(caller, clues)))))
        return pass_through_wrapper(caller, clues);

    add_passage(caller, pointee, clues);
    /* A string that keeps its length before its characters. */
    if (layout_is_byte(pointee) && caller->passage.writes_anywhere && !clues->is_pooled &&
        (returned.is_indexed || returned.offset > clues->header_size))
        fall_back_on(pointee, EXTENT_DATA_AND_ARRAY, clues);
    /* In C the caller may cast a header that many structs share to the one it asked for, and bytes
     * to anything. */
    return clues->form == FORM_MALLOC && returned.offset == clues->header_size &&
           (layout_is_class(pointee) ||
            (layout_is_byte(pointee) && !returned.is_indexed && !caller->passage.writes_anywhere));
}

static bool is_operator_new(Die *function)
{
    return die_name(function) && g_str_has_prefix(die_name(function), "operator new");
}

/* Reads the line that calls operator new, which may be a class's own and inlined. `calls_new` is
 * whether the frame's real callee is one. */
static void read_new_expression(Callers *callers, const TypesFrame *frame, Die *function,
                                bool calls_new, Clues *clues)
{
    const SymbolsLocation location = symbols_object_locate(frame->object, frame->site.address);
    SymbolsPlace place = location.place;
    const SymbolsInline *writer = location.inlined;
    for (const SymbolsInline *call = location.inlined; call; call = call->outer)
        if (is_operator_new(call->scope->die)) {
            calls_new = true;
            place = call->called;
            writer = call->outer;
        }
    if (calls_new) {
        clues->written = new_expressions_at(callers->new_expressions, place);
        clues->writer = writer ? writer->scope->die : function;
    }
}

void callers_gather(Callers *callers, Trail *trail, Clues *clues)
{
    const char *const allocator = trail->stack->allocator;
    Delivery passed = {{.kind = HELD_BLOCK}, allocator_form_of(allocator).stores_result};
    const Caller *callee = NULL;
    const TypesFrame *frame = NULL;
    for (unsigned depth = 0; (frame = trail_frame(trail, depth)); depth++) {
        const Caller *const caller = caller_of(callers, frame, passed);
        if (callee)
            sizing_add_wrapped_request(&clues->sizing, callee->function, caller->passage.arguments);
        else
            sizing_add_request(&clues->sizing, allocator, caller->passage.arguments);
        if (caller->function && die_language(caller->function) == LANGUAGE_CXX)
            read_new_expression(
                callers, frame, caller->function,
                callee ? is_operator_new(callee->function) : clues->form != FORM_MALLOC, clues);
        if (!gather_in(caller, frame, clues))
            break;
        if (caller->output)
            passed = (Delivery){{.kind = HELD_BLOCK}, caller->output};
        else if (caller->function)
            passed = (Delivery){caller->passage.returned, 0};
        callee = caller;
    }
}
