#include "config.h"

#include "types/flow.h"

#include "symbols/demangle.h"
#include "types/layout.h"
#include "types/names.h"

/* In instructions: on the way to the allocator's call, after it, and in each function that is
 * given the block. */
enum { APPROACH_BUDGET = 150, CALLER_BUDGET = 400, CALLEE_BUDGET = 30, CALLEE_LIMIT = 6 };

typedef struct {
    const Home *home;
    uint64_t offset_in_variable;
    uint64_t offset_in_block;
} Sighting;

typedef struct {
    const Knowledge *knowledge;
    Passage *passage;
    Code *code;
    const Scope *call_scope; /* where the block came back from the allocator */
    unsigned callee_count;
    bool is_in_callee;
    Sighting sightings[64];

    /* At the current instruction. */
    CodeLocation location;
    Machine *machine;
} Flow;

/* ---- Clues ---- */

/* `pointer` is one into the block, or else of no kind for an object somewhere in it. */
static void add_type(Flow *flow, Evidence evidence, Die *type, Held pointer)
{
    clues_add_type(flow->passage->clues,
                   (Clue){evidence, .type = type, .offset = pointer.offset,
                          .is_anywhere = pointer.kind != HELD_BLOCK || pointer.is_indexed,
                          .function = flow->call_scope->die});
}

static void add_constructed(Flow *flow, const char *name, Die *type, uint64_t size, Held object)
{
    clues_add(flow->passage->clues, (Clue){EVIDENCE_CONSTRUCTOR, g_intern_string(name), type, size,
                                           object.offset, false, flow->call_scope->die});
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

static Die *pointee_in(Flow *flow, const Home *home, uint64_t offset, bool is_indexed)
{
    return variables_pointee_at(flow->knowledge->variables, home->type, home->piece_offset + offset,
                                is_indexed);
}

static void note_holder(Flow *flow, const Scope *scope, const Home *home, uint64_t offset,
                        Held value)
{
    /* It stays there for many instructions. */
    const Sighting sighting = {home, offset, value.is_indexed ? UINT64_MAX : value.offset};
    Sighting *const recent =
        &flow->sightings[(uintptr_t)home / sizeof *home % G_N_ELEMENTS(flow->sightings)];
    if (memcmp(recent, &sighting, sizeof sighting) == 0)
        return;
    *recent = sighting;

    Die *const class = home->is_this ? constructed_class(scope->die) : NULL;
    add_type(flow, class ? EVIDENCE_CONSTRUCTOR : EVIDENCE_VARIABLE,
             pointee_in(flow, home, offset, false), value);
}

/* `value` is `offset` bytes into the variable. It may be a reference to a pointer to the block. */
static void note_value(Flow *flow, const Scope *scope, const Home *home, uint64_t offset,
                       Held value)
{
    if (value.kind == HELD_BLOCK)
        note_holder(flow, scope, home, offset, value);
    const Held referred = machine_load(flow->machine, value);
    if (referred.kind == HELD_BLOCK)
        add_type(flow, EVIDENCE_VARIABLE, layout_pointee(pointee_in(flow, home, offset, false)),
                 referred);
}

/* Notes the variables that hold the block, and gives the types of others to their registers. */
static void read_variables(Flow *flow)
{
    Machine *const machine = flow->machine;
    HomeCursor cursor = {.scope = flow->location.scope};
    for (const Home *home; (home = next_home(flow, &cursor, machine->address));) {
        const Held held = home_evaluate(home, machine);
        if (home->kind == HOME_VALUE) {
            note_value(flow, cursor.scope, home, 0, held);
            Die *const pointee = held.kind ? NULL : pointee_in(flow, home, 0, false);
            if (pointee)
                machine->registers[home->base] = (Held){HELD_TYPED, false, -home->offset, pointee};
        } else if (held.kind == HELD_STACK) {
            for (const Slot *slot = machine->slots; slot < machine->slots + machine->slot_count;
                 slot++)
                if (slot->offset - held.offset < home->size)
                    note_value(flow, cursor.scope, home, slot->offset - held.offset, slot->value);
        }
    }
}

/* What the pointer that the source keeps at `place` points to, or NULL. */
static Die *pointee_at(Flow *flow, uint64_t address, Held place)
{
    Variables *const variables = flow->knowledge->variables;
    if (place.kind == HELD_TYPED) {
        const bool is_in_array =
            layout_is_pointer(place.type) && place.offset % sizeof(void *) == 0;
        return is_in_array
                   ? layout_pointee(place.type)
                   : variables_pointee_at(variables, place.type, place.offset, place.is_indexed);
    }
    if (place.kind != HELD_STACK && place.kind != HELD_NUMBER)
        return NULL;
    HomeCursor cursor = {.scope = flow->location.scope};
    for (const Home *home; (home = next_home(flow, &cursor, address));) {
        const Held start = home_evaluate(home, flow->machine);
        const uint64_t offset = place.offset - start.offset;
        if (home->kind == HOME_MEMORY && start.kind == place.kind && offset < home->size)
            return pointee_in(flow, home, offset, place.is_indexed);
    }
    if (place.kind == HELD_STACK || !flow->location.unit)
        return NULL;
    uint64_t start = 0;
    Die *const global = catalog_global(flow->knowledge->catalog, flow->code, flow->location.unit,
                                       place.offset, &start);
    return variables_pointee_at(variables, global, place.offset - start, place.is_indexed);
}

/* ---- Constructors ---- */

static bool encloses(const Scope *outer, const Scope *inner)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner;
}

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
    add_type(flow, EVIDENCE_CONSTRUCTOR, outermost, (Held){0});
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

static void on_load(Flow *flow, const Step *step)
{
    Die *const pointee = pointee_at(flow, step->address, step->place);
    if (pointee)
        *step->value = (Held){HELD_TYPED, .type = pointee};
    else if (step->place.kind == HELD_NUMBER && !step->place.is_indexed) {
        const uint64_t address = image_constant_at(code_image(flow->code), step->place.offset);
        *step->value = (Held){address ? HELD_NUMBER : HELD_UNKNOWN, .offset = address};
    }
}

static void on_store(Flow *flow, const Step *step)
{
    const Held value = *step->value;
    if (step->place.kind == HELD_BLOCK) {
        const bool is_first_word = step->place.offset == 0 && !step->place.is_indexed;
        if (!note_inlined_constructor(flow, step->address) && is_first_word && !flow->is_in_callee)
            flow->passage->writes_first_word = true;
        flow->passage->writes_anywhere |= step->place.is_indexed && !flow->is_in_callee;
        if (value.kind == HELD_NUMBER && !value.is_indexed && !step->place.is_indexed)
            note_vtable(flow, step->place, value.offset);
    } else if (value.kind == HELD_BLOCK && step->place.kind != HELD_STACK) {
        flow->passage->is_kept |= !flow->is_in_callee;
        add_type(flow, step->place.kind == HELD_TYPED ? EVIDENCE_FIELD : EVIDENCE_VARIABLE,
                 pointee_at(flow, step->address, step->place), value);
    }
}

static void follow_into(Flow *flow, const Step *step)
{
    const Held object = flow->machine->registers[REGISTER_FIRST_ARGUMENT];
    const Machine start = machine_at_entry(step->callee.address, flow->machine);
    if (flow->is_in_callee || !machine_holds_block(&start))
        return;
    if (object.kind == HELD_BLOCK)
        note_inlined_constructor(flow, step->address);
    if (step->callee.address && code_function_at(flow->code, step->callee.address)) {
        Flow inner = *flow;
        inner.is_in_callee = true;
        if (flow->callee_count++ < CALLEE_LIMIT)
            follow(&inner, &start, CALLEE_BUDGET);
    } else if (step->callee.symbol && object.kind == HELD_BLOCK && !object.is_indexed) {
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
    const Held first = flow->machine->registers[REGISTER_FIRST_ARGUMENT];
    const Held second = flow->machine->registers[REGISTER_SECOND_ARGUMENT];
    if (first.kind == HELD_BLOCK &&
        (g_str_equal(symbol, "free") || g_str_has_prefix(symbol, "_Zd")))
        return false;
    follow_into(flow, step);
    machine_return_from_call(flow->machine);
    Die *const callee =
        step->callee.address ? code_function_at(flow->code, step->callee.address) : NULL;
    Die *const pointee = layout_pointee(die_type(callee));
    if (pointee)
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
    const Step step = walk_execute(walk);
    if (step.kind == STEP_LOAD)
        on_load(flow, &step);
    else if (step.kind == STEP_STORE)
        on_store(flow, &step);
    else if (step.kind == STEP_RETURN)
        on_return(flow);
    else if (step.kind != STEP_OTHER && !on_call(flow, &step))
        walk_abandon(walk);
    return step;
}

static void follow(Flow *flow, const Machine *start, unsigned budget)
{
    Die *const function = code_function_at(flow->code, start->address);
    g_autoptr(Walk) walk = walk_new(flow->code, start, budget);
    while ((flow->machine = walk_advance(walk))) {
        if (machine_holds_block(flow->machine) &&
            code_function_at(flow->code, flow->machine->address) == function)
            take_step(flow, walk);
        else
            walk_abandon(walk);
    }
}

/* ---- The frame ---- */

/* The state at the call, found by walking to it from the function's start. If it is too far, the
 * state at the function's first call has at least the layout of the frame. */
static Machine approach(Flow *flow, const TypesFrame *frame)
{
    const Machine start = machine_at_entry(frame->entry, NULL);
    Machine found = {0};
    g_autoptr(Walk) walk = walk_new(flow->code, &start, APPROACH_BUDGET);
    while ((flow->machine = walk_advance(walk))) {
        if (flow->machine->address == frame->site.address)
            return *flow->machine;
        if (take_step(flow, walk).kind != STEP_CALL || found.address)
            continue;
        found = *flow->machine;
        for (int i = 0; i < REGISTER_COUNT; i++)
            if (i != REGISTER_STACK &&
                (i != REGISTER_FRAME || found.registers[i].kind != HELD_STACK))
                found.registers[i] = (Held){0};
        /* Optimized code, which has no frame pointer, reuses its slots. */
        if (!found.registers[REGISTER_FRAME].kind)
            found.slot_count = 0;
    }
    return found;
}

Passage flow_follow(const Knowledge *knowledge, const TypesFrame *frame, Held received)
{
    Passage passage = {.clues = g_array_new(false, false, sizeof(Clue))};
    Code *const code = symbols_object_code(frame->object);
    Flow flow = {.knowledge = knowledge,
                 .passage = &passage,
                 .code = code,
                 .call_scope = code_locate(code, frame->site.address).scope};
    Machine machine = approach(&flow, frame);
    const Held first_argument = machine.registers[REGISTER_FIRST_ARGUMENT];
    machine_return_from_call(&machine);
    /* Another path to the call may have other constants. */
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (machine.registers[i].kind == HELD_NUMBER)
            machine.registers[i] = (Held){0};
    machine.address = frame->site.address + frame->site.length;
    machine.registers[REGISTER_RESULT] = received;
    if (!received.kind)
        machine_store(&machine, first_argument, (Held){.kind = HELD_BLOCK});
    follow(&flow, &machine, CALLER_BUDGET);
    return passage;
}
