#include "config.h"

#include "types/flow.h"

#include "symbols/demangle.h"
#include "types/layout.h"
#include "types/names.h"
#include "types/walk.h"

/* In instructions: on the way to the allocator's call, after it, in each function that is given the
 * block, and while the block is only in a field, from which it may be loaded again. */
enum { APPROACH_BUDGET = 300, CALLER_BUDGET = 400, CALLEE_BUDGET = 30, KEPT_BUDGET = 60 };
enum { CALLEE_LIMIT = 6 };

/* Only the constants that are stored this near the call may be the block's capacity. */
enum { NEAR_CALL = 40 };

typedef struct {
    const Home *home;
    uint64_t offset_in_variable;
    uint64_t offset_in_block;
    uint64_t is_partial; /* a word, so that there is no padding to compare */
} Sighting;

typedef struct {
    const Knowledge *knowledge;
    Passage *passage;
    Code *code;
    const Scope *call_scope; /* where the block came back from the allocator */
    const Scope *wrapper;    /* the outermost inlined call around that which returns void * */
    unsigned callee_count;
    Executions *executions;
    GHashTable
        *first_offsets; /* the address of a store -> where in the block it first went, plus 1 */
    bool is_in_callee;
    bool is_folded;       /* the function's DWARF may be another's */
    bool is_partial_call; /* only some of the blocks are given to this callee */
    Sighting sightings[64];

    /* At the current instruction. */
    CodeLocation location;
    Machine *machine;
    bool is_partial; /* only some of the blocks come this way */
    bool is_near_call;
    bool is_wrappers; /* the variable or field that is being looked at */
} Flow;

static bool encloses(const Scope *outer, const Scope *inner)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner;
}

/* ---- Clues ---- */

static void note_index(Flow *flow, Held pointer)
{
    if (pointer.kind == HELD_BLOCK && pointer.is_indexed && held_stride(pointer) > 1)
        terms_add(&flow->passage->indexed, pointer);
}

/* `pointer` is one into the block, or else of no kind for an object somewhere in it. */
static void add_types(Flow *flow, Evidence evidence, Pointees types, Held pointer)
{
    note_index(flow, pointer);
    for (unsigned i = 0; i < types.count && !flow->is_folded; i++)
        clues_add_type(flow->passage->clues,
                       (Clue){evidence, .type = types.types[i], .offset = pointer.offset,
                              .is_anywhere = pointer.kind != HELD_BLOCK || pointer.is_indexed,
                              .function = flow->call_scope->die,
                              .is_partial = flow->is_partial || types.count > 1,
                              .is_choice = types.count > 1, .is_wrappers = flow->is_wrappers,
                              .is_callers = !flow->is_wrappers});
}

static Pointees just(Die *type)
{
    return (Pointees){{type}, type != NULL};
}

/* NULL unless there is one type. */
static Die *sole(Pointees types)
{
    return types.count == 1 ? types.types[0] : NULL;
}

static void add_constructed(Flow *flow, const char *name, Die *type, uint64_t size, Held object)
{
    clues_add(flow->passage->clues,
              (Clue){EVIDENCE_CONSTRUCTOR, g_intern_string(name), type, size, object.offset,
                     .function = flow->call_scope->die, .is_partial = flow->is_partial});
}

/* The class that `function` constructs, or NULL. */
static Die *constructed_class(Die *function)
{
    Die *const declaration = die_declaration(function);
    Die *const class = declaration ? declaration->parent : NULL;
    return layout_is_class(class) && layout_is_constructor(class, declaration) ? class : NULL;
}

/* ---- Variables ---- */

typedef struct {
    const Scope *scope;
    const GPtrArray *homes;
    guint index;
} HomeCursor;

/* Goes through the homes that hold at `address`, from the innermost scope outward. */
static const Home *next_home(Flow *flow, HomeCursor *cursor, uint64_t address)
{
    for (; cursor->scope; *cursor = (HomeCursor){.scope = cursor->scope->outer}) {
        if (!cursor->homes)
            cursor->homes = variables_near(flow->knowledge->variables, cursor->scope, address);
        while (cursor->index < cursor->homes->len) {
            const Home *const home = cursor->homes->pdata[cursor->index++];
            if (range_has(home->range, address))
                return home;
        }
    }
    return NULL;
}

static Pointees pointees_in(Flow *flow, const Home *home, uint64_t offset, bool is_indexed)
{
    return *variables_pointees_at(flow->knowledge->variables, home->type,
                                  home->piece_offset + offset, is_indexed);
}

static void note_holder(Flow *flow, const Scope *scope, const Home *home, uint64_t offset,
                        Held value)
{
    /* It stays there for many instructions. */
    const Sighting sighting = {home, offset, value.is_indexed ? UINT64_MAX : value.offset,
                               flow->is_partial};
    Sighting *const recent =
        &flow->sightings[(uintptr_t)home / sizeof *home % G_N_ELEMENTS(flow->sightings)];
    if (memcmp(recent, &sighting, sizeof sighting) == 0)
        return;
    *recent = sighting;

    Die *const class = home->is_this ? constructed_class(scope->die) : NULL;
    add_types(flow, class ? EVIDENCE_CONSTRUCTOR : EVIDENCE_VARIABLE,
              pointees_in(flow, home, offset, false), value);
}

/* `value` is `offset` bytes into the variable. It may be a reference to a pointer to the block. */
static void note_value(Flow *flow, const Scope *scope, const Home *home, uint64_t offset,
                       Held value)
{
    if (value.kind == HELD_BLOCK)
        note_holder(flow, scope, home, offset, value);
    const Held referred = machine_load(flow->machine, value);
    if (referred.kind == HELD_BLOCK)
        add_types(flow, EVIDENCE_VARIABLE,
                  just(layout_pointee(sole(pointees_in(flow, home, offset, false)))), referred);
}

/* Notes the variables that hold the block, and gives the types of others to their registers. */
static void read_variables(Flow *flow)
{
    Machine *const machine = flow->machine;
    HomeCursor cursor = {.scope = flow->location.scope};
    for (const Home *home; (home = next_home(flow, &cursor, machine->address));) {
        const Held held = home_evaluate(home, machine);
        flow->is_wrappers = encloses(flow->wrapper, cursor.scope);
        if (home->kind == HOME_VALUE) {
            note_value(flow, cursor.scope, home, 0, held);
            /* A pointer that was loaded may have been stepped to another element since. */
            const bool is_open =
                !held.kind || (held.kind == HELD_TYPED && (int64_t)held.offset < 0);
            Die *const pointee = !is_open ? NULL : sole(pointees_in(flow, home, 0, false));
            if (pointee)
                machine->registers[home->base] =
                    (Held){HELD_TYPED, .offset = -home->offset, .type = pointee};
        } else if (held.kind == HELD_STACK && !home->is_lasting) {
            for (const Slot *slot = machine->slots; slot < machine->slots + machine->slot_count;
                 slot++)
                if (slot->offset - held.offset < home->size)
                    note_value(flow, cursor.scope, home, slot->offset - held.offset, slot->value);
        }
    }
}

/* A variable that is on the stack for all of its scope may find an earlier one's value there, so
 * only a store in that scope counts. */
static void note_store_in_variable(Flow *flow, uint64_t address, Held place, Held value)
{
    HomeCursor cursor = {.scope = flow->location.scope};
    for (const Home *home; (home = next_home(flow, &cursor, address));) {
        const Held start = home_evaluate(home, flow->machine);
        flow->is_wrappers = encloses(flow->wrapper, cursor.scope);
        if (home->kind == HOME_MEMORY && home->is_lasting && start.kind == HELD_STACK &&
            place.offset - start.offset < home->size)
            note_value(flow, cursor.scope, home, place.offset - start.offset, value);
    }
}

/* What the pointer that the source keeps at `place` points to. */
static Pointees pointees_at(Flow *flow, uint64_t address, Held place)
{
    Variables *const variables = flow->knowledge->variables;
    if (place.kind == HELD_TYPED) {
        const uint64_t size = layout_size(place.type);
        if (place.is_indexed && size && held_stride(place) % size == 0 &&
            !layout_flexible_offset(place.type)) {
            place.offset = (place.offset + size) % size;
            place.is_indexed = false;
        }
        const bool is_in_array =
            layout_is_pointer(place.type) && place.offset % sizeof(void *) == 0;
        return is_in_array
                   ? just(layout_pointee(place.type))
                   : *variables_pointees_at(variables, place.type, place.offset, place.is_indexed);
    }
    if (place.kind != HELD_STACK && place.kind != HELD_NUMBER)
        return (Pointees){0};
    HomeCursor cursor = {.scope = flow->location.scope};
    for (const Home *home; (home = next_home(flow, &cursor, address));) {
        const Held start = home_evaluate(home, flow->machine);
        const uint64_t offset = place.offset - start.offset;
        if (home->kind == HOME_MEMORY && start.kind == place.kind && offset < home->size)
            return pointees_in(flow, home, offset, place.is_indexed);
    }
    if (place.kind == HELD_STACK || !flow->location.unit)
        return (Pointees){0};
    uint64_t start = 0;
    Die *const global = catalog_global(flow->knowledge->catalog, flow->code, flow->location.unit,
                                       place.offset, &start);
    return *variables_pointees_at(variables, global, place.offset - start, place.is_indexed);
}

/* ---- Constructors ---- */

static bool has_known_object(Flow *flow, const Scope *scope, uint64_t address)
{
    HomeCursor cursor = {.scope = scope};
    for (const Home *home; (home = next_home(flow, &cursor, address)) && cursor.scope == scope;)
        if (home->is_this)
            return true;
    return false;
}

/* Where the DWARF does not say what an inlined constructor's `this` is, writing to the block shows
 * it. Returns whether the instruction is in any constructor that began after the allocation. */
static bool note_inlined_constructor(Flow *flow, uint64_t address)
{
    Die *outermost = NULL;
    bool is_in_any = false;
    for (const Scope *scope = flow->location.scope;
         !flow->is_in_callee && scope && !encloses(scope, flow->call_scope); scope = scope->outer) {
        Die *const class = constructed_class(scope->die);
        is_in_any |= class != NULL;
        if (class)
            outermost = has_known_object(flow, scope, address) ? NULL : class;
    }
    add_types(flow, EVIDENCE_CONSTRUCTOR, just(outermost), (Held){0});
    return is_in_any;
}

static void note_vtable(Flow *flow, Held place, uint64_t address)
{
    const PolymorphicClass *const class =
        vtables_class_at(flow->knowledge->vtables, flow->code, address);
    if (class)
        add_constructed(flow, class->name, class->type, class->size, place);
}

static void note_foreign_constructor(Flow *flow, const char *symbol, Held object)
{
    g_autofree char *name = symbols_demangle(symbol);
    g_auto(Member) member = member_parse(name);
    if (member_is_constructor(&member))
        add_constructed(flow, member.scope, NULL, 0, object);
}

/* ---- Instructions ---- */

static void follow(Flow *flow, const Machine *start, unsigned budget);

/* Places are known only by their types, so this may be the same field of another object. That has
 * the same type, which is all that is taken from it. */
static bool is_same_field(Held one, Held other)
{
    return one.kind == other.kind && one.type == other.type && one.offset == other.offset &&
           one.is_indexed == other.is_indexed;
}

static void on_load(Flow *flow, uint64_t address, const Transfer *load)
{
    note_index(flow, load->place);
    if (flow->machine->kept.kind && is_same_field(load->place, flow->machine->kept_at)) {
        *load->loaded = flow->machine->kept;
        return;
    }
    Die *const pointee = sole(pointees_at(flow, address, load->place));
    const uint64_t constant = !pointee && held_is_constant(load->place)
                                  ? image_constant_at(code_image(flow->code), load->place.offset)
                                  : 0;
    if (pointee)
        *load->loaded = (Held){HELD_TYPED, .type = pointee};
    else if (constant)
        *load->loaded = held_number(constant);
}

/* A store that a loop repeats further on in the block shows the size of an element. */
static void note_step(Flow *flow, uint64_t address, Held place)
{
    void *const key = GSIZE_TO_POINTER(address);
    const uint64_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(flow->first_offsets, key));
    if (place.is_indexed || flow->is_in_callee)
        return;
    if (!first)
        g_hash_table_insert(flow->first_offsets, key, GSIZE_TO_POINTER(place.offset + 1));
    else if (place.offset >= first)
        note_index(flow, (Held){HELD_BLOCK, true, .offset = first - 1,
                                .stride = (int64_t)(place.offset + 1 - first)});
}

static void on_store_in_block(Flow *flow, uint64_t address, Held place, Held value)
{
    Passage *const passage = flow->passage;
    const bool is_first_word = place.offset == 0 && !place.is_indexed;
    if (!note_inlined_constructor(flow, address) && is_first_word && !flow->is_in_callee)
        passage->writes_first_word = true;
    passage->writes_anywhere |= place.is_indexed && !flow->is_in_callee;
    passage->is_used = true;
    note_index(flow, place);
    note_step(flow, address, place);
    if (held_is_constant(value) && !place.is_indexed)
        note_vtable(flow, place, value.offset);
    if (value.kind == HELD_BLOCK)
        passage->points_into_itself = true;
}

static void on_store(Flow *flow, uint64_t address, Held place, Held value)
{
    Machine *const machine = flow->machine;
    if (held_is_constant(value) && flow->is_near_call) {
        /* One store may set two fields. */
        terms_add(&flow->passage->stored, held_number((uint32_t)value.offset));
        terms_add(&flow->passage->stored, held_number(value.offset >> 32));
    }
    if (is_same_field(place, machine->kept_at))
        machine->kept = (Held){0};
    if (place.kind == HELD_BLOCK) {
        on_store_in_block(flow, address, place, value);
    } else if (place.kind == HELD_STACK) {
        if (!place.is_indexed && (value.kind == HELD_BLOCK || value.kind == HELD_STACK))
            note_store_in_variable(flow, address, place, value);
    } else if (value.kind == HELD_BLOCK) {
        const bool is_output = place.kind == HELD_TYPED && !place.offset && !place.is_indexed &&
                               layout_is_pointer(place.type) && !layout_pointee(place.type) &&
                               !flow->is_in_callee && value.offset == 0 && !value.is_indexed;
        if (is_output)
            flow->passage->output = place.type;
        flow->passage->is_kept |= !flow->is_in_callee && !is_output;
        flow->passage->is_kept_by_wrapper |= flow->is_wrappers;
        add_types(flow, place.kind == HELD_TYPED ? EVIDENCE_FIELD : EVIDENCE_VARIABLE,
                  pointees_at(flow, address, place), value);
        if (place.kind && (!machine->kept.kind || value.offset == machine->kept.offset)) {
            machine->kept = value;
            machine->kept_at = place;
        }
    }
}

static void follow_into(Flow *flow, const Step *step)
{
    const Held object = *machine_argument(flow->machine, 0);
    const uint64_t entry = step->callee.address;
    const Machine start = machine_at_entry(flow->code, entry, flow->machine);
    if (flow->is_in_callee || !machine_holds_block(&start))
        return;
    if (object.kind == HELD_BLOCK)
        note_inlined_constructor(flow, step->address);
    const bool is_folded = entry && code_is_folded(flow->code, entry);
    if (entry && code_function_at(flow->code, entry)) {
        Flow inner = *flow;
        inner.is_in_callee = true;
        inner.is_folded = is_folded;
        inner.is_partial_call = flow->is_partial;
        if (flow->callee_count++ < CALLEE_LIMIT)
            follow(&inner, &start, CALLEE_BUDGET);
    } else if (step->callee.symbol && object.kind == HELD_BLOCK && !object.is_indexed &&
               !is_folded) {
        note_foreign_constructor(flow, step->callee.symbol, object);
    }
}

static void on_return(Flow *flow)
{
    const Held result = flow->machine->registers[REGISTER_RESULT];
    if (result.kind == HELD_BLOCK && !flow->passage->returned.kind && !flow->is_in_callee)
        flow->passage->returned = result;
}

/* Returns whether the block still exists. */
static bool on_call(Flow *flow, const Step *step)
{
    /* Compilers rely on these to return their first argument. */
    static const char *const IDENTITIES[] = {"memset",       "memcpy",       "memmove",
                                             "strcpy",       "strncpy",      "strcat",
                                             "__memset_chk", "__memcpy_chk", NULL};
    const char *const symbol = step->callee.symbol ? step->callee.symbol : "";
    const Held first = *machine_argument(flow->machine, 0);
    const Held second = *machine_argument(flow->machine, 1);
    if (first.kind == HELD_BLOCK &&
        (g_str_equal(symbol, "free") || g_str_has_prefix(symbol, "_Zd")))
        return false;
    flow->passage->is_used |= first.kind == HELD_BLOCK && !strstr(symbol, "memset");
    follow_into(flow, step);
    machine_return_from_call(flow->machine);
    Die *const callee =
        step->callee.address ? code_function_at(flow->code, step->callee.address) : NULL;
    Die *const pointee = layout_pointee(die_type(callee));
    if (pointee && !code_is_folded(flow->code, step->callee.address))
        flow->machine->registers[REGISTER_RESULT] = (Held){HELD_TYPED, .type = pointee};
    if (g_strv_contains(IDENTITIES, symbol)) {
        flow->machine->registers[REGISTER_RESULT] = first;
        flow->passage->writes_anywhere |=
            first.kind == HELD_BLOCK && first.is_indexed && !flow->is_in_callee;
    }
    if (g_str_equal(symbol, "_ZnwmPv") || g_str_equal(symbol, "_ZnamPv")) /* placement new */
        flow->machine->registers[REGISTER_RESULT] = second;
    if (step->kind == STEP_TAIL_CALL)
        on_return(flow);
    return true;
}

static Step take_step(Flow *flow, Walk *walk)
{
    flow->location = code_locate(flow->code, flow->machine->address);
    read_variables(flow);
    flow->is_wrappers = encloses(flow->wrapper, flow->location.scope);
    const Step step = walk_execute(walk);
    for (const Transfer *each = step.transfers; each < step.transfers + step.transfer_count; each++)
        if (each->loaded)
            on_load(flow, step.address, each);
        else
            on_store(flow, step.address, each->place, each->stored);
    if (step.kind == STEP_RETURN)
        on_return(flow);
    else if (step.kind != STEP_OTHER && !on_call(flow, &step))
        walk_abandon(walk);
    return step;
}

/* After a branch, adds to `never_taken` a way that the counters rule out. Returns whether the
 * blocks may have gone either way. */
static bool note_branch(const Flow *flow, const Effect *effect, GHashTable *never_taken)
{
    if (!effect->next[1])
        return false;
    const bool first_ran = executions_at(flow->executions, effect->next[0]);
    const bool second_ran = executions_at(flow->executions, effect->next[1]);
    if (first_ran != second_ran)
        g_hash_table_add(never_taken, GSIZE_TO_POINTER(effect->next[first_ran]));
    return first_ran == second_ran;
}

static void follow(Flow *flow, const Machine *start, unsigned budget)
{
    Die *const function = code_function_at(flow->code, start->address);
    const uint64_t entries = executions_at(flow->executions, start->address);
    g_autoptr(GHashTable) never_taken = g_hash_table_new(NULL, NULL);
    g_autoptr(Walk) walk = walk_new(flow->code, start, budget);
    bool has_forked = false;
    unsigned kept_steps = 0;
    for (unsigned steps = 0; (flow->machine = walk_advance(walk)); steps++) {
        const uint64_t address = flow->machine->address;
        const bool has_block = machine_holds_block(flow->machine) ||
                               (flow->machine->kept.kind && kept_steps++ < KEPT_BUDGET);
        if (!has_block || g_hash_table_contains(never_taken, GSIZE_TO_POINTER(address)) ||
            code_function_at(flow->code, address) != function) {
            walk_abandon(walk);
            continue;
        }
        const bool is_for_all = entries && executions_at(flow->executions, address) >= entries;
        flow->is_partial = flow->is_partial_call || (has_forked && !is_for_all);
        flow->is_near_call = steps < NEAR_CALL && !flow->is_in_callee;
        take_step(flow, walk);
        has_forked |= note_branch(flow, walk_effect(walk), never_taken);
    }
}

/* ---- The frame ---- */

/* The state at the call, found by walking to it from the function's start. `joined` becomes
 * the state where another path to the call may last have joined this one. */
static Machine approach(Flow *flow, const TypesFrame *frame, Machine *joined)
{
    const Machine start = machine_at_entry(flow->code, frame->entry, NULL);
    g_autoptr(Walk) walk = walk_new(flow->code, &start, 0);
    g_autoptr(GArray) route = routes_find(flow->knowledge->routes, frame);
    *joined = start;
    uint64_t count = 0;
    for (guint i = 0; i + 1 < route->len; i++) {
        const uint64_t address = g_array_index(route, uint64_t, i);
        flow->machine = walk_go_to(walk, address);
        flow->is_near_call = route->len - i < NEAR_CALL;
        const uint64_t previous_count = count;
        count = executions_at(flow->executions, address);
        if (count > previous_count)
            *joined = *flow->machine;
        if (address == ROUTE_GAP)
            machine_forget(flow->machine);
        else if (route->len - i < APPROACH_BUDGET)
            take_step(flow, walk);
        else if (walk_execute(walk).kind == STEP_CALL)
            machine_return_from_call(flow->machine);
    }
    flow->machine = walk_go_to(walk, frame->site.address);
    flow->location = code_locate(flow->code, frame->site.address);
    read_variables(flow);
    if (!count || executions_at(flow->executions, frame->site.address) > count)
        *joined = *flow->machine;
    return *flow->machine;
}

/* Another path may have chosen another length, or another vtable. The address of a variable stays,
 * since code keeps that in a register for long. */
static void forget_constant(Code *code, Held *value)
{
    enum { LOWEST_ADDRESS = 4096 };
    if (value->kind == HELD_NUMBER &&
        (value->offset < LOWEST_ADDRESS || image_constant_at(code_image(code), value->offset)))
        *value = (Held){0};
}

static bool holds_number(const Machine *machine, uint64_t number)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (machine->registers[i].kind == HELD_NUMBER && machine->registers[i].offset == number)
            return true;
    return false;
}

static void forget_path(Code *code, Machine *machine, const Machine *joined)
{
    for (unsigned i = 0; i < machine->architecture->register_count; i++)
        if (holds_number(joined, machine->registers[i].offset))
            forget_constant(code, &machine->registers[i]);
    for (unsigned i = 0; i < machine->slot_count; i++)
        forget_constant(code, &machine->slots[i].value);
}

static const Scope *find_inlined_wrapper(const Scope *scope)
{
    const Scope *wrapper = NULL;
    for (; scope->outer && layout_is_pointer(die_type(scope->die)) &&
           !layout_pointee(die_type(scope->die));
         scope = scope->outer)
        wrapper = scope;
    return wrapper;
}

/* An inlined wrapper returns nothing that could be seen. Its header ends where the rest of the
 * function's pointers begin. */
static void set_wrapper_aside(Passage *passage)
{
    enum { HEADER_LIMIT = 64 };
    uint64_t header_end = passage->writes_first_word;
    FOR_EACH_CLUE (clue, passage->clues)
        if (clue->is_wrappers && !clue->is_anywhere && clue->offset == 0)
            header_end = MAX(header_end, clue->size);
    uint64_t start = UINT64_MAX;
    FOR_EACH_CLUE (clue, passage->clues)
        if (!clue->is_anywhere && (!clue->is_wrappers || (clue->is_callers && clue->offset)))
            start = MIN(start, clue->offset);
    if (header_end && header_end <= start && start <= HEADER_LIMIT && start % WORD_SIZE == 0)
        passage->header_size = start;
    for (guint i = passage->clues->len; i-- > 0;) {
        const Clue *const clue = &g_array_index(passage->clues, Clue, i);
        const bool is_raw = !clue->is_callers && !layout_is_class(clue->type);
        if (clue->is_wrappers && (clue->offset < passage->header_size || is_raw))
            g_array_remove_index(passage->clues, i);
    }
}

/* In "Node *node = malloc(...)" the declaration remains when the variable is optimized away. */
static void note_lost_variable(Flow *flow, const TypesFrame *frame, Held received)
{
    const Scope *scope = flow->call_scope;
    unsigned line = symbols_object_locate(frame->object, frame->site.address).place.line;
    Die *variable = variables_lost_on_line(scope, line);
    for (; !variable && encloses(flow->wrapper, scope); scope = scope->outer) {
        line = die_number(scope->die, DW_AT_call_line);
        variable = variables_lost_on_line(scope->outer, line);
    }
    if (variable && line && !flow->is_folded && received.kind && !received.is_indexed)
        clues_add_type(flow->passage->clues,
                       (Clue){EVIDENCE_VARIABLE, .type = layout_pointee(die_type(variable)),
                              .offset = received.offset, .function = flow->call_scope->die,
                              .is_partial = true, .is_choice = true});
}

Passage flow_follow(const Knowledge *knowledge, const TypesFrame *frame, Delivery delivery)
{
    const Held received = delivery.output ? (Held){0} : delivery.pointer;
    Passage passage = {.clues = g_array_new(false, false, sizeof(Clue))};
    Code *const code = symbols_object_code(frame->object);
    g_autoptr(GHashTable) first_offsets = g_hash_table_new(NULL, NULL);
    Flow flow = {.knowledge = knowledge,
                 .passage = &passage,
                 .code = code,
                 .call_scope = code_locate(code, frame->site.address).scope,
                 .executions = frame->executions,
                 .first_offsets = first_offsets,
                 .is_folded = code_is_folded(code, frame->entry)};
    flow.wrapper = find_inlined_wrapper(flow.call_scope);
    Machine joined;
    Machine machine = approach(&flow, frame, &joined);
    for (unsigned i = 0; i < ARGUMENT_LIMIT; i++)
        passage.arguments[i] = *machine_argument(&machine, i);
    if (frame->site.is_jump) {
        passage.returned = received;
        return passage;
    }

    machine_return_from_call(&machine);
    forget_path(code, &machine, &joined);
    machine.address = frame->site.address + frame->site.length;
    machine.registers[REGISTER_RESULT] = received;
    if (delivery.output) {
        const Held place = passage.arguments[delivery.output - 1];
        flow.machine = &machine;
        machine_store(&machine, place, WORD_SIZE, delivery.pointer);
        on_store(&flow, frame->site.address, place, delivery.pointer);
    }
    follow(&flow, &machine, CALLER_BUDGET);
    if (flow.wrapper)
        set_wrapper_aside(&passage);
    note_lost_variable(&flow, frame, received);
    return passage;
}
