#include "config.h"

#include "sites/wrapper.h"

#include "sites/signature.h"
#include "symbols/demangle.h"
#include "types/allocator.h"
#include "types/layout.h"
#include "types/names.h"

/* In instructions. A program without DWARF has every caller of an allocator for a candidate. */
enum { BUDGET = 1500, UNNAMED_BUDGET = 120 };

/* ---- Names ---- */

static bool has_any_part(const char *name, const char *const *parts)
{
    for (; name && *parts; parts++)
        if (strcasestr(name, *parts))
            return true;
    return false;
}

static bool is_named_like_allocator(const char *name)
{
    return has_any_part(name, (const char *[]){"alloc", "dup", "memalign", NULL});
}

static bool is_named_like_free(const char *name)
{
    return has_any_part(name, (const char *[]){"free", "alloc", "release", NULL});
}

static bool is_named_like_malloc(const char *name)
{
    return has_any_part(name, (const char *[]){"malloc", "calloc", "realloc", NULL});
}

/* The methods of a C++ allocator are typed, but have no say in the type. */
static bool is_allocator_method(const char *name)
{
    return g_strcmp0(name, "allocate") == 0 || g_strcmp0(name, "deallocate") == 0;
}

Convention wrapper_convention_of(const char *allocator, bool frees)
{
    const AllocatorForm form = allocator_form_of(allocator);
    if (frees)
        return (Convention){.operands = 1};
    return (Convention){.operands = (form.has_factor ? 3 : 1) << form.size,
                        .output = form.stores_result};
}

/* ---- By the declaration ---- */

static unsigned count_integers(const Signature *signature)
{
    return signature->counts[ROLE_INTEGER] + signature->counts[ROLE_SIZE];
}

static unsigned count_pointers(const Signature *signature)
{
    unsigned count = 0;
    for (Role role = ROLE_RAW; role < ROLE_COUNT; role++)
        count += signature->counts[role];
    return count;
}

static bool could_allocate(const Signature *signature, const char *name)
{
    return signature->result == ROLE_RAW || signature->result == ROLE_BYTES ||
           signature->counts[ROLE_OUTPUT] || is_allocator_method(name) ||
           (signature->result == ROLE_OBJECT && signature->counts[ROLE_SIZE]);
}

/* One that returns a pointer and has no size is no realloc, but a thread or a callback. */
static bool could_free(const Signature *signature, const char *name)
{
    if (signature->result >= ROLE_RAW && !count_integers(signature))
        return false;
    return signature->counts[ROLE_RAW] || is_allocator_method(name) ||
           (is_named_like_free(name) &&
            (signature->counts[ROLE_BYTES] || signature->counts[ROLE_OUTPUT]));
}

/* For a function whose arguments cannot be followed. */
static bool is_declared_like_wrapper(Die *function, const Signature *signature, bool frees)
{
    const char *const name = die_name(function);
    if (frees)
        return could_free(signature, name) &&
               (is_named_like_free(name) ||
                (count_pointers(signature) == 1 && !signature_has_object_variable(function, 0)));
    if (signature->result == ROLE_BYTES)
        return is_named_like_allocator(name) &&
               (signature->counts[ROLE_SIZE] || signature->counts[ROLE_BYTES]);
    const bool is_untyped = signature->result == ROLE_RAW || is_allocator_method(name) ||
                            (signature->result < ROLE_RAW && signature->counts[ROLE_OUTPUT]);
    return is_untyped && (signature->counts[ROLE_SIZE] ||
                          (count_integers(signature) && is_named_like_allocator(name)));
}

/* ---- By the code ---- */

static Arguments all_sources(const CallFacts *facts)
{
    return facts->computed | facts->loaded | facts->called;
}

/* It takes more than it was asked for, and keeps the rest for later calls. */
static bool is_pool(const CallFacts *facts, const char *name)
{
    return facts->kept_at && facts->may_be_own && !is_named_like_malloc(name);
}

/* It leaves the block as it is, or copies one thing into it. */
static bool adds_nothing(const CallFacts *facts)
{
    return !facts->is_given_to_more &&
           (facts->copies == 1 || (facts->copies == 0 && !facts->is_written));
}

static bool is_like_strdup(const Signature *signature, const CallFacts *facts, const char *name)
{
    const Arguments texts = signature->arguments[ROLE_BYTES] | signature->arguments[ROLE_RAW] |
                            signature->arguments[ROLE_SIZE];
    if (is_named_like_allocator(name))
        return all_sources(facts) & (texts | signature->arguments[ROLE_INTEGER]);
    return (facts->computed | facts->called) & texts && count_pointers(signature) <= 1 &&
           adds_nothing(facts);
}

/* The arguments from which a wrapper takes the size; none if it is no wrapper. */
static Arguments find_size(const Signature *signature, const CallFacts *facts, const char *name,
                           Role result)
{
    const Arguments sizes = signature->arguments[ROLE_SIZE];
    const Arguments integers = sizes | signature->arguments[ROLE_INTEGER];
    const Arguments given =
        ((facts->computed | facts->loaded) & integers) | (facts->called & sizes);
    if (result == ROLE_RAW && given)
        return given;
    /* The caller's pointer leads to a description of the type. */
    if (result == ROLE_RAW && facts->loaded && !facts->is_written && !facts->is_given_to_more)
        return facts->loaded;
    if (result == ROLE_RAW || result == ROLE_BYTES)
        return !is_like_strdup(signature, facts, name) ? 0 : given ? given : all_sources(facts);
    /* A function that adds no sizeof of its own knows only a header that many types share. */
    return is_allocator_method(name) || (result == ROLE_OBJECT && facts->is_unchanged) ? given : 0;
}

static Convention judge_allocation(const Signature *signature, const CallFacts *facts,
                                   const char *name)
{
    const Arguments output = facts->stored_through & signature->arguments[ROLE_OUTPUT];
    /* A table that makes entries of its caller's size may return the one that it has just stored.
     */
    const bool is_entry =
        facts->is_returned_from_memory && facts->is_unchanged && signature->result == ROLE_OBJECT;
    const bool is_returned = is_entry || (facts->is_returned && signature->result >= ROLE_RAW);
    if (!output && (!is_returned || is_pool(facts, name)))
        return (Convention){0};
    const Arguments size =
        find_size(signature, facts, name, is_returned ? signature->result : ROLE_RAW);
    return (Convention){.operands = size, .output = size && !is_returned ? output : 0};
}

/* A function that looks into the block knows its type. A header lies below the pointer. */
static Convention judge_free(const Signature *signature, const CallFacts *facts, const char *name)
{
    const Arguments *const arguments = signature->arguments;
    if (is_allocator_method(name))
        return (Convention){.operands = facts->computed};
    const Arguments blocks = (arguments[ROLE_RAW] | arguments[ROLE_BYTES]) & ~facts->dereferenced;
    return (Convention){.operands = ((facts->computed | facts->loaded) & blocks) |
                                    (facts->loaded & arguments[ROLE_OUTPUT])};
}

/* Without types, a name, a header or an untouched size must tell a wrapper from a constructor. */
static Convention judge_undeclared(const CallFacts *facts, const char *name, bool frees)
{
    if (frees)
        return (Convention){.operands = facts->computed & ~facts->dereferenced};
    /* A function that returns nothing may leave a block that it has stored in the result's
     * register. */
    const bool is_plain =
        !facts->kept_at && (facts->has_header || (facts->is_unchanged && !facts->is_written));
    const bool is_named = is_named_like_malloc(name) || g_str_has_suffix(name, "dup") ||
                          (is_named_like_allocator(name) &&
                           (!facts->is_written || facts->copies || facts->has_header));
    const bool passes = facts->is_returned && !is_pool(facts, name) && (is_plain || is_named);
    return (Convention){.operands = passes ? facts->computed | facts->called : 0};
}

/* ---- Frames ---- */

static bool is_same_function(ImagePointer one, ImagePointer other)
{
    return (one.address && one.address == other.address) ||
           (one.symbol && g_strcmp0(one.symbol, other.symbol) == 0);
}

/* The calls that may be the one that was made: an allocator has aliases, and may be reached through
 * a pointer. Returns a GArray of DataflowCall. */
static GArray *list_candidates(const Dataflow *dataflow, const WrapperCall *call)
{
    GArray *const found = g_array_new(false, false, sizeof(DataflowCall));
    if (call->site)
        return g_array_append_vals(found, &(DataflowCall){.address = call->site}, 1);
    g_autoptr(GArray) all = dataflow_list_calls(dataflow);
    for (int pass = 0; pass < 2 && !found->len; pass++) {
        for (guint i = 0; i < all->len; i++) {
            const DataflowCall *const each = &g_array_index(all, DataflowCall, i);
            const ImagePointer callee = each->callee;
            const bool is_alike =
                callee.symbol ? is_named_like_free(callee.symbol) : !callee.address;
            if (pass == 0 ? is_same_function(callee, call->callee) : is_alike)
                g_array_append_vals(found, each, 1);
        }
    }
    return found;
}

/* The CallFacts of each call that may be the one that was made. */
static GArray *trace(const WrapperCall *call, unsigned budget)
{
    g_autoptr(Dataflow) dataflow = dataflow_new(call->code, call->entry, budget);
    g_autoptr(GArray) candidates = list_candidates(dataflow, call);
    GArray *const traces = g_array_new(false, false, sizeof(CallFacts));
    for (guint i = 0; i < candidates->len; i++) {
        CallFacts facts;
        if (dataflow_trace(dataflow, g_array_index(candidates, DataflowCall, i).address,
                           call->convention, &facts))
            g_array_append_val(traces, facts);
    }
    return traces;
}

/* Whether the code shows that a function which is declared like a wrapper makes an object of its
 * own, or keeps the block. `scope` is NULL unless it is inlined. */
static bool belies_declaration(const WrapperCall *call, const GArray *traces, Die *function,
                               const Signature *signature, const Scope *scope)
{
    if (call->frees || !traces->len)
        return false;
    const CallFacts *const facts = &g_array_index(traces, CallFacts, 0);
    if (facts->constant && signature_has_object_variable(function, facts->constant))
        return true;
    return facts->kept_at &&
           (!scope || scope_encloses(scope, code_locate(call->code, facts->kept_at).scope)) &&
           !signature->counts[ROLE_OUTPUT] && !is_named_like_malloc(die_name(function));
}

/* Both are of Held. An old size of 0 and a factor of 1 change nothing. */
static bool is_same_size(const GArray *asked, const GArray *given)
{
    bool has_size = false;
    for (guint i = 0; i < asked->len; i++) {
        const Held operand = g_array_index(asked, Held, i);
        bool is_given = false;
        for (guint j = 0; j < given->len; j++)
            is_given |= held_equals(operand, g_array_index(given, Held, j));
        if (!is_given && !(held_is_constant(operand) && operand.offset <= 1))
            return false;
        has_size |= is_given;
    }
    return has_size;
}

/* Whether a function, inlined or not, asks for exactly the size that it was given: from the real
 * callee, or from a wrapper that is inlined in it and may add a header. */
static bool passes_size_on(const WrapperCall *call, const Scope *scope)
{
    g_autoptr(Dataflow) dataflow = dataflow_new(call->code, call->entry, BUDGET);
    const Machine *const machine = dataflow_machine_at(dataflow, call->site);
    if (!machine || !scope)
        return false;
    g_autoptr(GArray) given = signature_find_sizes(scope, machine);
    for (const Scope *inner = code_locate(call->code, call->site).scope; inner && inner != scope;
         inner = inner->outer) {
        g_autoptr(GArray) asked = signature_find_sizes(inner, machine);
        if (inner->outer == scope && !layout_pointee(die_type(inner->die)) &&
            signature_read(inner->die, 0).counts[ROLE_SIZE] == asked->len &&
            is_same_size(asked, given))
            return true;
    }
    g_autoptr(GArray) operands = g_array_new(false, false, sizeof(Held));
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        if (call->convention.operands >> i & 1)
            g_array_append_val(operands, machine->registers[machine->architecture->arguments[i]]);
    return is_same_size(operands, given);
}

static bool judge_declared_frame(const WrapperCall *call, Die *function, Convention *convention)
{
    const char *const name = die_name(function);
    const Signature signature = signature_read(function, call->entry);
    if (!die_is_c_or_cxx(function) ||
        !(call->frees ? could_free : could_allocate)(&signature, name))
        return false;

    g_autoptr(GArray) traces = trace(call, call->is_request ? 0 : BUDGET);
    for (guint i = 0; i < traces->len && !convention->operands; i++)
        *convention = (call->frees ? judge_free : judge_allocation)(
            &signature, &g_array_index(traces, CallFacts, i), name);
    if (convention->operands)
        return true;

    if (signature.has_lost_size && signature.result == ROLE_OBJECT && call->site &&
        passes_size_on(call, scope_outermost(code_locate(call->code, call->site).scope))) {
        convention->has_no_operands = true;
        return true;
    }

    /* The walker does not follow the table of a switch. */
    const bool is_out_of_reach = !traces->len && call->site && is_named_like_free(name);
    if (!(call->is_request || signature.has_lost_size || is_out_of_reach) ||
        !is_declared_like_wrapper(function, &signature, call->frees) ||
        belies_declaration(call, traces, function, &signature, NULL))
        return false;
    convention->operands = signature.arguments[call->frees ? ROLE_RAW : ROLE_SIZE];
    convention->output =
        call->frees || signature.result >= ROLE_RAW ? 0 : signature.arguments[ROLE_OUTPUT];
    convention->has_no_operands = !convention->operands;
    return true;
}

static bool judge_undeclared_frame(const WrapperCall *call, Convention *convention)
{
    g_autofree char *demangled = symbols_demangle(call->symbol);
    g_auto(Member) member = member_parse(demangled);
    const bool is_named = (call->frees ? is_named_like_free : is_named_like_allocator)(member.stem);
    const bool calls_new = g_str_has_prefix(call->callee.symbol, "_Zn");
    if (call->is_request || (!is_named && (call->is_library || call->frees || calls_new)))
        return false;
    g_autoptr(GArray) traces = trace(call, is_named ? BUDGET : UNNAMED_BUDGET);
    for (guint i = 0; i < traces->len && !convention->operands; i++)
        *convention =
            judge_undeclared(&g_array_index(traces, CallFacts, i), member.stem, call->frees);
    return convention->operands;
}

/* A library's function is never a site, and all that matters is whether it passes the block on. */
bool wrapper_judge_frame(const WrapperCall *call, Convention *convention)
{
    *convention = (Convention){0};
    Die *const function = call->is_library ? NULL : code_function_at(call->code, call->entry);
    return signature_is_described(function) ? judge_declared_frame(call, function, convention)
                                            : judge_undeclared_frame(call, convention);
}

/* An inlined function has no arguments or result in the code, so its declaration decides, unless
 * the code shows that it makes an object of its own or keeps the block. Where the compiler has also
 * left a copy that is not inlined, that copy can speak for it. */
bool wrapper_judge_inlined(const WrapperCall *call, const Scope *scope)
{
    Die *const function = scope->die;
    const char *const name = die_name(function);
    const Signature signature = signature_read(function, 0);
    if (!die_is_c_or_cxx(function))
        return false;
    if (!signature_is_described(function))
        return call->frees ? name && g_str_has_suffix(name, "free") : is_named_like_malloc(name);
    if (call->frees || call->is_request)
        return is_declared_like_wrapper(function, &signature, call->frees);
    if (!could_allocate(&signature, name))
        return false;

    WrapperCall copy = *call;
    copy.entry = code_find_copy(call->code, function);
    copy.site = 0;
    if (copy.entry &&
        judge_declared_frame(&copy, code_function_at(call->code, copy.entry), &(Convention){0}))
        return true;
    if (signature.result == ROLE_OBJECT && passes_size_on(call, scope))
        return true;
    if (!is_declared_like_wrapper(function, &signature, false))
        return false;
    g_autoptr(GArray) traces = trace(call, BUDGET);
    return !belies_declaration(call, traces, function, &signature, scope);
}
