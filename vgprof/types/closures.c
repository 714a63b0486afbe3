#include "config.h"

#include "types/closures.h"

#include "symbols/lists.h"
#include "types/layout.h"

static bool is_variable(const Die *die)
{
    return die->tag == DW_TAG_variable || die->tag == DW_TAG_formal_parameter;
}

static bool is_d_frame(Die *class)
{
    return die_name(class) && g_str_has_prefix(die_name(class), "CLOSURE.");
}

/* Clang may leave out the lambda's operator, but hardly any other unnamed type in a function is
 * declared with `class`. */
bool closure_is_class(Die *class)
{
    if (die_name(class) || !layout_is_class(class))
        return is_d_frame(class);
    DIE_FOR_EACH_CHILD (member, class)
        if (die_name(member) && g_str_has_prefix(die_name(member), "operator()"))
            return true;
    return class->tag == DW_TAG_class_type && die_tag(class->parent) == DW_TAG_subprogram;
}

const char *closure_name_capture(Die *member)
{
    const char *const name = die_name(member);
    if (!name || g_str_equal(name, "__chain"))
        return NULL;
    return g_str_has_prefix(name, "__") ? name + 2 : name;
}

/* ---- Classes ---- */

Die *closure_find_lambda(const Scope *scope, const char *name, uint64_t size)
{
    DIE_FOR_EACH_CHILD (child, die_declaration(scope->die)) {
        Die *const type = is_variable(child) ? die_type(child) : NULL;
        Die *const class = layout_is_pointer(type) ? layout_pointee(type) : layout_plain(type);
        if (!closure_is_class(class) || layout_size(class) != size)
            continue;
        g_autofree char *spelled = layout_name(class);
        if (g_str_equal(spelled, name))
            return class;
    }
    return NULL;
}

static Die *find_frame_variable(Die *function, const char *name, Die *maker)
{
    DIE_FOR_EACH_CHILD (child, function) {
        Die *const frame = is_variable(child) && g_strcmp0(die_name(child), name) == 0
                               ? layout_pointee(die_type(child))
                               : NULL;
        if (is_d_frame(frame) && g_str_has_suffix(die_name(frame), die_name(maker)))
            return frame;
    }
    return NULL;
}

/* DMD gives the function a pointer to it, and GDC the functions that are nested in that one. */
Die *closure_find_frame(const Scope *scope)
{
    Die *frame = find_frame_variable(scope->die, "__closptr", scope->die);
    DIE_FOR_EACH_CHILD (child, die_declaration(scope->die))
        if (!frame && child->tag == DW_TAG_subprogram)
            frame = find_frame_variable(child, "__capture", scope->die);
    return frame;
}

/* ---- LDC ---- */

/* What the places of a variable say about its offset in a closure. */
typedef struct {
    bool is_captured;
    bool is_placed;
    uint64_t offset;
} Evidence;

/* The expression leads from a register, or from a slot of the frame, through the closures of any
 * inner functions. What it adds after the last pointer is the offset. */
static bool read_offset(Bytes expression, unsigned frame_register, uint64_t *offset)
{
    const unsigned first = bytes_take_number(&expression, 1);
    if (first != DW_OP_fbreg && (first < DW_OP_breg0 || first > DW_OP_breg31))
        return false;
    const bool is_in_slot = first == DW_OP_fbreg || first - DW_OP_breg0 == frame_register;
    const uint64_t displacement = bytes_take_sleb(&expression);
    *offset = is_in_slot ? 0 : displacement;
    if (is_in_slot && !expression.size)
        return false;
    while (expression.size) {
        const unsigned operation = bytes_take_number(&expression, 1);
        if (operation == DW_OP_plus_uconst)
            *offset = bytes_take_uleb(&expression);
        else if (operation == DW_OP_deref_size)
            bytes_take(&expression, 1);
        else if (operation == DW_OP_deref)
            *offset = expression.size ? *offset : 0;
        else if (operation != DW_OP_stack_value)
            return false;
    }
    return expression.data;
}

static unsigned find_frame_register(Die *variable)
{
    Die *function = variable;
    while (function->tag != DW_TAG_subprogram && function->parent)
        function = function->parent;
    Bytes base = die_value(function, DW_AT_frame_base).block;
    return bytes_take_number(&base, 1) - DW_OP_reg0;
}

/* A place that starts from the variable's own address gives 0, so the greatest offset counts. */
static void add_places(Evidence *evidence, Die *variable)
{
    List places = list_of_locations(variable, DW_AT_location);
    uint64_t offset = 0;
    for (ListItem place; list_next(&places, &place);)
        if (read_offset(place.expression, find_frame_register(variable), &offset)) {
            evidence->is_placed = true;
            evidence->offset = MAX(evidence->offset, offset);
        }
}

/* LDC declares a captured variable again in each nested function that uses it. */
static void add_nested_places(Evidence *evidence, Die *variable, Die *parent, bool is_nested)
{
    DIE_FOR_EACH_CHILD (child, parent) {
        if (child->tag != DW_TAG_variable) {
            add_nested_places(evidence, variable, child,
                              is_nested || child->tag == DW_TAG_subprogram);
        } else if (is_nested && die_type(child) == die_type(variable) &&
                   g_strcmp0(die_name(child), die_name(variable)) == 0) {
            evidence->is_captured = true;
            add_places(evidence, child);
        }
    }
}

static void find_captures(Die *function, Die *block, uint64_t offset, Capture *found,
                          unsigned *count)
{
    DIE_FOR_EACH_CHILD (child, block) {
        if (child->tag == DW_TAG_lexical_block)
            find_captures(function, child, offset, found, count);
        if (!is_variable(child) || !die_name(child))
            continue;
        Evidence evidence = {0};
        add_nested_places(&evidence, child, die_declaration(function), false);
        add_places(&evidence, child);
        if (evidence.is_captured && evidence.is_placed &&
            offset - evidence.offset < layout_size(die_type(child))) {
            *found = (Capture){child, offset - evidence.offset};
            ++*count;
        }
    }
}

Capture closure_find_capture(Die *function, uint64_t offset)
{
    Capture found = {0};
    unsigned count = 0;
    find_captures(function, function, offset, &found, &count);
    return count == 1 ? found : (Capture){0};
}
