#include "config.h"

#include "sites/signature.h"

#include "symbols/lists.h"
#include "types/variables.h"

static bool is_named_like_size(const char *name)
{
    static const char *const PARTS[] = {"siz",   "sz",  "len", "byte",
                                        "count", "num", "cap", "amount"};
    for (size_t i = 0; name && i < G_N_ELEMENTS(PARTS); i++)
        if (strcasestr(name, PARTS[i]))
            return true;
    return g_strcmp0(name, "n") == 0 || g_strcmp0(name, "nb") == 0;
}

static unsigned encoding_of(Die *type)
{
    return die_number(layout_plain(type), DW_AT_encoding);
}

static bool is_raw_pointer(Die *type)
{
    Die *const plain = layout_plain(type);
    return layout_is_pointer(plain) && !layout_plain(die_type(plain));
}

/* Of a parameter, a variable, or a function's result. */
static Role role_of(Die *die)
{
    Die *const type = die_type(die);
    Die *const pointee = layout_pointee(type);
    if (is_raw_pointer(type))
        return ROLE_RAW;
    if (layout_is_pointer(type))
        return layout_is_byte(pointee)    ? ROLE_BYTES
               : is_raw_pointer(pointee)  ? ROLE_OUTPUT
               : layout_is_class(pointee) ? ROLE_OBJECT
                                          : ROLE_POINTER;
    if (encoding_of(type) != DW_ATE_signed && encoding_of(type) != DW_ATE_unsigned)
        return ROLE_OTHER;
    return layout_size(type) == sizeof(size_t) || is_named_like_size(die_name(die)) ? ROLE_SIZE
                                                                                    : ROLE_INTEGER;
}

/* The argument register that the DWARF gives to a parameter at the function's entry. */
static Arguments located_argument(Die *parameter, uint64_t entry)
{
    const Architecture *const architecture = architecture_of(image_machine(parameter->unit->image));
    ListItem item;
    for (List list = list_of_locations(parameter, DW_AT_location); list_next(&list, &item);)
        for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
            if (item.range.low <= entry && entry <= item.range.high && item.expression.size == 1 &&
                item.expression.data[0] == DW_OP_reg0 + architecture->arguments[i])
                return 1U << i;
    return 0;
}

static unsigned count_registers(Die *type)
{
    const uint64_t words = (layout_size(type) + sizeof(void *) - 1) / sizeof(void *);
    return encoding_of(type) == DW_ATE_float || words > 2 ? 0 : words;
}

/* The inlined and cloned copies of a function may leave out parameters and variables. */
bool signature_is_described(Die *function)
{
    DIE_FOR_EACH_CHILD (child, die_source(function))
        if (child->tag == DW_TAG_formal_parameter)
            return true;
    return die_type(function) || die_owner(function, DW_AT_prototyped);
}

/* An optimizer may drop or move arguments, and then says where the rest are. Unoptimized code has
 * them in order, and describes only their copies on the stack. */
Signature signature_read(Die *function, uint64_t entry)
{
    Signature signature = {.result = role_of(function)};
    unsigned position = 0;
    DIE_FOR_EACH_CHILD (child, die_source(function)) {
        if (child->tag != DW_TAG_formal_parameter)
            continue;
        const Role role = role_of(child);
        const unsigned registers = count_registers(die_type(child));
        signature.counts[role]++;
        if (registers && position < ARGUMENT_LIMIT)
            signature.arguments[role] |= 1U << position;
        position += registers;
    }

    Arguments located[ROLE_COUNT] = {0};
    bool is_optimized = false;
    DIE_FOR_EACH_CHILD (child, function) {
        if (child->tag != DW_TAG_formal_parameter)
            continue;
        const Arguments argument = located_argument(child, entry);
        const bool is_constant = die_has(child, DW_AT_const_value);
        located[role_of(child)] |= argument;
        is_optimized |= argument || is_constant;
        signature.has_lost_size |= role_of(child) == ROLE_SIZE && is_constant;
    }
    if (is_optimized)
        memcpy(signature.arguments, located, sizeof located);
    return signature;
}

GArray *signature_find_sizes(const Scope *call, const Machine *machine)
{
    GArray *const sizes = g_array_new(false, false, sizeof(Held));
    DIE_FOR_EACH_CHILD (child, call->die)
        if (child->tag == DW_TAG_formal_parameter && role_of(child) == ROLE_SIZE) {
            const Held size = variables_value_of(child, call, machine);
            g_array_append_val(sizes, size);
        }
    return sizes;
}

static bool has_object_variable(Die *block, uint64_t size)
{
    DIE_FOR_EACH_CHILD (child, block) {
        if (child->tag == DW_TAG_lexical_block && has_object_variable(child, size))
            return true;
        if (child->tag == DW_TAG_variable && role_of(child) == ROLE_OBJECT &&
            (!size || layout_size(layout_pointee(die_type(child))) == size))
            return true;
    }
    return false;
}

bool signature_has_object_variable(Die *function, uint64_t size)
{
    return has_object_variable(die_source(function), size);
}
