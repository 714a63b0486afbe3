#include "config.h"

#include "types/variables.h"

#include "symbols/lists.h"

enum { NO_BASE = BASE_ZERO + 1 };

/* A large function has thousands of homes, each for a few instructions. */
enum { WINDOW_SIZE = 256 };

typedef struct {
    GArray *all;
    GHashTable *windows; /* address / WINDOW_SIZE -> GPtrArray */
} Homes;

struct Variables {
    GHashTable *homes;    /* Scope -> Homes */
    GHashTable *pointees; /* a type -> GHashTable: offset and whether it is indexed -> Pointees */
};

static void free_homes(void *data)
{
    Homes *const homes = data;
    g_array_unref(homes->all);
    g_hash_table_unref(homes->windows);
    g_free(homes);
}

Variables *variables_new(void)
{
    Variables *const variables = g_new(Variables, 1);
    variables->homes = g_hash_table_new_full(NULL, NULL, NULL, free_homes);
    variables->pointees =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return variables;
}

void variables_free(Variables *variables)
{
    g_hash_table_unref(variables->homes);
    g_hash_table_unref(variables->pointees);
    g_free(variables);
}

const Pointees *variables_pointees_at(Variables *variables, Die *type, uint64_t offset,
                                      bool is_indexed)
{
    GHashTable *known = g_hash_table_lookup(variables->pointees, type);
    if (!known) {
        known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(variables->pointees, type, known);
    }
    void *const key = GSIZE_TO_POINTER(offset * 2 + is_indexed);
    Pointees *pointees = g_hash_table_lookup(known, key);
    if (!pointees) {
        pointees = g_new(Pointees, 1);
        *pointees = layout_pointees_at(type, offset, is_indexed);
        g_hash_table_insert(known, key, pointees);
    }
    return pointees;
}

static bool take_operation(Bytes *expression, uint8_t operation)
{
    return expression->size && expression->data[0] == operation && bytes_take(expression, 1).data;
}

/* Reads the simple forms that compilers use for a pointer or a size. */
static void take_home(Bytes *expression, unsigned frame_base, Home *home)
{
    const unsigned operation = bytes_take_number(expression, 1);
    home->kind = HOME_MEMORY;
    home->offset = 0;
    if (operation >= DW_OP_reg0 && operation <= DW_OP_reg31) {
        home->kind = HOME_VALUE;
        home->base = operation - DW_OP_reg0;
    } else if (operation == DW_OP_fbreg ||
               (operation >= DW_OP_breg0 && operation <= DW_OP_breg31)) {
        home->base = operation == DW_OP_fbreg ? frame_base : operation - DW_OP_breg0;
        home->offset = bytes_take_sleb(expression);
    } else if (operation == DW_OP_addr) {
        home->base = BASE_ZERO;
        home->offset = bytes_take_number(expression, sizeof(uint64_t));
    } else if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) {
        home->base = BASE_ZERO;
        home->offset = operation - DW_OP_lit0;
    } else if (operation == DW_OP_const1u || operation == DW_OP_const2u ||
               operation == DW_OP_const4u) {
        home->base = BASE_ZERO;
        home->offset = bytes_take_number(expression, 1U << (operation - DW_OP_const1u) / 2);
    } else if (operation == DW_OP_constu) {
        home->base = BASE_ZERO;
        home->offset = bytes_take_uleb(expression);
    } else if (operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index) {
        home->base = BASE_ZERO;
        home->offset = die_indexed_address(home->variable, bytes_take_uleb(expression));
    } else {
        home->base = operation == DW_OP_call_frame_cfa ? BASE_STACK : NO_BASE;
    }
    if (take_operation(expression, DW_OP_stack_value))
        home->kind = HOME_VALUE;
    const bool is_whole = !expression->size || expression->data[0] == DW_OP_piece;
    if (!expression->data || !is_whole || home->base == NO_BASE)
        home->kind = HOME_ELSEWHERE;
}

static void add_pieces(GArray *homes, Home home, Bytes expression, unsigned frame_base)
{
    while (expression.size) {
        const bool is_absent = expression.data[0] == DW_OP_piece;
        if (!is_absent)
            take_home(&expression, frame_base, &home);
        const bool is_piece = take_operation(&expression, DW_OP_piece);
        if (is_piece)
            home.size = bytes_take_uleb(&expression);
        if (!is_absent)
            g_array_append_val(homes, home);
        if (!is_piece || (!is_absent && home.kind == HOME_ELSEWHERE))
            return;
        home.piece_offset += home.size;
    }
}

static Home describe(Die *variable)
{
    Die *const type = die_type(variable);
    return (Home){.variable = variable, .type = type, .size = layout_size(type)};
}

Home variables_fixed_home(Die *variable)
{
    Value location = die_value(variable, DW_AT_location);
    if (location.kind != VALUE_BLOCK)
        return (Home){0};
    Home home = describe(variable);
    take_home(&location.block, NO_BASE, &home);
    return home;
}

static void add_variable(GArray *homes, Die *variable, Die *block, unsigned frame_base)
{
    if (!die_has(variable, DW_AT_location))
        return;
    Home home = describe(variable);
    if (home.size < sizeof(uint64_t))
        return;
    const char *const name = variable->tag == DW_TAG_formal_parameter ? die_name(variable) : NULL;
    home.is_this = g_strcmp0(name, "this") == 0;

    ListItem item;
    for (List list = list_of_locations(variable, DW_AT_location); list_next(&list, &item);) {
        /* gcc gives an empty range to a variable that lives only between two instructions. */
        home.range = (Range){item.range.low, MAX(item.range.high, item.range.low + 1)};
        home.is_lasting = item.range.high == UINT64_MAX;
        if (!block || item.range.high != UINT64_MAX) {
            add_pieces(homes, home, item.expression, frame_base);
            continue;
        }
        /* Variables of different blocks may share a place. */
        ListItem part;
        for (List parts = list_of_ranges(block); list_next(&parts, &part);) {
            home.range = part.range;
            add_pieces(homes, home, item.expression, frame_base);
        }
    }
}

static void add_variables(GArray *homes, Die *parent, Die *block, unsigned frame_base)
{
    DIE_FOR_EACH_CHILD (child, parent) {
        if (child->tag == DW_TAG_variable || child->tag == DW_TAG_formal_parameter)
            add_variable(homes, child, block, frame_base);
        else if (child->tag == DW_TAG_lexical_block)
            add_variables(homes, child, child, frame_base);
        else if (child->tag == DW_TAG_GNU_formal_parameter_pack)
            add_variables(homes, child, block, frame_base);
    }
}

static unsigned frame_base_of(const Scope *scope)
{
    Bytes expression = die_value(scope_outermost(scope)->die, DW_AT_frame_base).block;
    Home base = {0};
    take_home(&expression, NO_BASE, &base);
    return base.kind != HOME_ELSEWHERE && base.offset == 0 ? base.base : NO_BASE;
}

const GPtrArray *variables_near(Variables *variables, const Scope *scope, uint64_t address)
{
    Homes *homes = g_hash_table_lookup(variables->homes, scope);
    if (!homes) {
        homes = g_new(Homes, 1);
        homes->all = g_array_new(false, false, sizeof(Home));
        homes->windows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        add_variables(homes->all, scope->die, NULL, frame_base_of(scope));
        g_hash_table_insert(variables->homes, (void *)scope, homes);
    }
    const uint64_t window = address / WINDOW_SIZE;
    GPtrArray *near = g_hash_table_lookup(homes->windows, GSIZE_TO_POINTER(window));
    if (!near) {
        near = g_ptr_array_new();
        for (guint i = 0; i < homes->all->len; i++) {
            Home *const home = &g_array_index(homes->all, Home, i);
            if (home->range.low / WINDOW_SIZE <= window && window <= home->range.high / WINDOW_SIZE)
                g_ptr_array_add(near, home);
        }
        g_hash_table_insert(homes->windows, GSIZE_TO_POINTER(window), near);
    }
    return near;
}

static void find_on_line(Die *parent, unsigned line, Die **found, unsigned *count)
{
    DIE_FOR_EACH_CHILD (child, parent) {
        if (child->tag == DW_TAG_lexical_block)
            find_on_line(child, line, found, count);
        if (child->tag == DW_TAG_variable && layout_is_pointer(die_type(child)) &&
            die_number(die_owner(child, DW_AT_decl_line), DW_AT_decl_line) == line) {
            *found = child;
            ++*count;
        }
    }
}

static bool lives_anywhere(Die *variable)
{
    ListItem item;
    for (List list = list_of_locations(variable, DW_AT_location); list_next(&list, &item);)
        if (item.range.low < item.range.high)
            return true;
    return false;
}

Die *variables_lost_on_line(const Scope *scope, unsigned line)
{
    Die *found = NULL;
    unsigned count = 0;
    find_on_line(scope->die, line, &found, &count);
    /* An inlined copy may not mention it. */
    if (!count)
        find_on_line(die_reference(scope->die, DW_AT_abstract_origin), line, &found, &count);
    const bool is_lost = count == 1 && !lives_anywhere(found);
    return is_lost && layout_is_class(layout_pointee(die_type(found))) ? found : NULL;
}

Held variables_value_of(Die *variable, const Scope *scope, const Machine *machine)
{
    if (die_has(variable, DW_AT_const_value))
        return held_number(die_number(variable, DW_AT_const_value));
    ListItem item;
    for (List list = list_of_locations(variable, DW_AT_location); list_next(&list, &item);) {
        if (!range_has(item.range, machine->address))
            continue;
        Home home = describe(variable);
        take_home(&item.expression, frame_base_of(scope), &home);
        const Held held = home_evaluate(&home, machine);
        return home.kind == HOME_MEMORY ? machine_load(machine, held) : held;
    }
    return (Held){0};
}

Held home_evaluate(const Home *home, const Machine *machine)
{
    if (home->kind == HOME_ELSEWHERE)
        return (Held){0};
    Held value = home->base == BASE_ZERO    ? (Held){.kind = HELD_NUMBER}
                 : home->base == BASE_STACK ? (Held){.kind = HELD_STACK}
                                            : machine->registers[home->base];
    value.offset += home->offset;
    return value;
}
