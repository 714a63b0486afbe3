#include "config.h"

#include "types/steps.h"

#include "types/constructors.h"
#include "types/sightings.h"

/* In instructions: in each function that is given the block, and while the block is only in a
 * field, from which it may be loaded again. */
enum { CALLEE_BUDGET = 30, KEPT_BUDGET = 60 };
enum { CALLEE_LIMIT = 6 };

/* It may be the same field of another object. */
static bool is_same_field(Held one, Held other)
{
    return one.kind == other.kind && one.type == other.type && one.offset == other.offset &&
           one.is_indexed == other.is_indexed;
}

static bool is_same_place(Held one, Held other)
{
    return is_same_field(one, other) && held_equals(one, other) &&
           (one.kind != HELD_TYPED || (one.object && one.object == other.object));
}

/* Tells the object that a loaded pointer points to by where the pointer came from. */
static uint64_t identify_object(Held place)
{
    if ((place.is_indexed && !place.source) || (place.kind == HELD_TYPED && !place.object))
        return 0;
    const uint64_t mixer = 0x9e3779b97f4a7c15;
    return ((place.object + place.kind) * mixer + place.offset) * mixer +
           (place.is_indexed ? place.source : 0);
}

static void on_load(Pursuit *pursuit, uint64_t address, const Transfer *load)
{
    const Machine *const machine = pursuit->machine;
    pursuit_note_index(pursuit, load->place);
    Die *const pointee = pointees_sole(sightings_pointees_at(pursuit, address, load->place));
    /* A field with a type has it in every object. One for raw memory may hold anything in another.
     */
    const bool has_type = pointee && !layout_is_byte(pointee);
    if (machine->kept.kind &&
        (has_type ? is_same_field : is_same_place)(load->place, machine->kept_at)) {
        *load->loaded = machine->kept;
        return;
    }
    const uint64_t constant = !pointee && held_is_constant(load->place)
                                  ? image_constant_at(code_image(pursuit->code), load->place.offset)
                                  : 0;
    if (pointee)
        *load->loaded = (Held){HELD_TYPED, .type = pointee, .object = identify_object(load->place)};
    else if (constant)
        *load->loaded = held_number(constant);
}

/* A store that a loop repeats further on in the block shows the size of an element. */
static void note_step(Pursuit *pursuit, uint64_t address, Held place)
{
    void *const key = GSIZE_TO_POINTER(address);
    const uint64_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(pursuit->first_offsets, key));
    if (place.is_indexed || pursuit->is_in_callee)
        return;
    if (!first)
        g_hash_table_insert(pursuit->first_offsets, key, GSIZE_TO_POINTER(place.offset + 1));
    else if (place.offset >= first)
        pursuit_note_index(pursuit, (Held){HELD_BLOCK, true, .offset = first - 1,
                                           .stride = (int64_t)(place.offset + 1 - first)});
}

static void on_store_in_block(Pursuit *pursuit, uint64_t address, Held place, Held value)
{
    Passage *const passage = pursuit->passage;
    const bool is_first_word = place.offset == 0 && !place.is_indexed;
    if (!constructors_note_inlined(pursuit, address) && is_first_word && !pursuit->is_in_callee)
        passage->writes_first_word = true;
    passage->writes_anywhere |= place.is_indexed && !pursuit->is_in_callee;
    passage->is_used = true;
    pursuit_note_index(pursuit, place);
    note_step(pursuit, address, place);
    if (held_is_constant(value) && !place.is_indexed)
        constructors_note_vtable(pursuit, place, value.offset);
    if (value.kind == HELD_BLOCK)
        passage->points_into_itself = true;
}

void steps_note_store(Pursuit *pursuit, uint64_t address, Held place, Held value)
{
    Machine *const machine = pursuit->machine;
    if (held_is_constant(value) && pursuit->is_near_call) {
        /* One store may set two fields. */
        terms_add(&pursuit->passage->stored, held_number((uint32_t)value.offset));
        terms_add(&pursuit->passage->stored, held_number(value.offset >> 32));
    }
    if (is_same_field(place, machine->kept_at))
        machine->kept = (Held){0};
    if (place.kind == HELD_BLOCK) {
        on_store_in_block(pursuit, address, place, value);
    } else if (place.kind == HELD_STACK) {
        if (!place.is_indexed && held_is_pointer(value))
            sightings_note_store(pursuit, address, place, value);
    } else if (value.kind == HELD_BLOCK) {
        const bool is_output = place.kind == HELD_TYPED && !place.offset && !place.is_indexed &&
                               layout_is_pointer(place.type) && !layout_pointee(place.type) &&
                               !pursuit->is_in_callee && value.offset == 0 && !value.is_indexed;
        if (is_output)
            pursuit->passage->output = place.type;
        pursuit->passage->is_kept |= !pursuit->is_in_callee && !is_output;
        pursuit->passage->is_kept_by_wrapper |= pursuit->is_wrappers;
        pursuit_add_types(pursuit, place.kind == HELD_TYPED ? EVIDENCE_FIELD : EVIDENCE_VARIABLE,
                          sightings_pointees_at(pursuit, address, place), value);
        if (place.kind && (!machine->kept.kind || value.offset == machine->kept.offset)) {
            machine->kept = value;
            machine->kept_at = place;
        }
    }
}

static void follow_into(Pursuit *pursuit, const Step *step)
{
    const Held object = *machine_argument(pursuit->machine, 0);
    const uint64_t entry = step->callee.address;
    const Machine start = machine_at_entry(pursuit->code, entry, pursuit->machine);
    if (pursuit->is_in_callee || !machine_holds_block(&start))
        return;
    if (object.kind == HELD_BLOCK)
        constructors_note_inlined(pursuit, step->address);
    const bool is_folded = entry && code_is_folded(pursuit->code, entry);
    if (entry && code_function_at(pursuit->code, entry)) {
        Pursuit inner = *pursuit;
        inner.is_in_callee = true;
        inner.is_folded = is_folded;
        inner.is_partial_call = pursuit->is_partial;
        if (pursuit->callee_count++ < CALLEE_LIMIT)
            steps_follow(&inner, &start, CALLEE_BUDGET);
    } else if (step->callee.symbol && object.kind == HELD_BLOCK && !object.is_indexed &&
               !is_folded) {
        constructors_note_foreign(pursuit, step->callee.symbol, object);
    }
}

static void on_return(Pursuit *pursuit)
{
    const Held result = pursuit->machine->registers[REGISTER_RESULT];
    if (result.kind == HELD_BLOCK && !pursuit->passage->returned.kind && !pursuit->is_in_callee)
        pursuit->passage->returned = result;
}

/* Returns whether the block still exists. */
static bool on_call(Pursuit *pursuit, const Step *step)
{
    /* Compilers rely on these to return their first argument. */
    static const char *const IDENTITIES[] = {"memset",       "memcpy",       "memmove",
                                             "strcpy",       "strncpy",      "strcat",
                                             "__memset_chk", "__memcpy_chk", NULL};
    const char *const symbol = step->callee.symbol ? step->callee.symbol : "";
    const Held first = *machine_argument(pursuit->machine, 0);
    const Held second = *machine_argument(pursuit->machine, 1);
    if (first.kind == HELD_BLOCK &&
        (g_str_equal(symbol, "free") || g_str_has_prefix(symbol, "_Zd")))
        return false;
    pursuit->passage->is_used |= first.kind == HELD_BLOCK && !strstr(symbol, "memset");
    follow_into(pursuit, step);
    machine_return_from_call(pursuit->machine);
    Die *const callee =
        step->callee.address ? code_function_at(pursuit->code, step->callee.address) : NULL;
    Die *const pointee = layout_pointee(die_type(callee));
    if (pointee && !code_is_folded(pursuit->code, step->callee.address))
        pursuit->machine->registers[REGISTER_RESULT] =
            (Held){HELD_TYPED, .type = pointee, .object = step->address};
    if (g_strv_contains(IDENTITIES, symbol)) {
        pursuit->machine->registers[REGISTER_RESULT] = first;
        pursuit->passage->writes_anywhere |=
            first.kind == HELD_BLOCK && first.is_indexed && !pursuit->is_in_callee;
    }
    if (g_str_equal(symbol, "_ZnwmPv") || g_str_equal(symbol, "_ZnamPv")) /* placement new */
        pursuit->machine->registers[REGISTER_RESULT] = second;
    if (step->kind == STEP_TAIL_CALL)
        on_return(pursuit);
    return true;
}

Step steps_take(Pursuit *pursuit, Walk *walk)
{
    pursuit->location = code_locate(pursuit->code, pursuit->machine->address);
    sightings_read_variables(pursuit);
    pursuit->is_wrappers = scope_encloses(pursuit->wrapper, pursuit->location.scope);
    const Step step = walk_execute(walk);
    for (const Transfer *each = step.transfers; each < step.transfers + step.transfer_count; each++)
        if (each->loaded)
            on_load(pursuit, step.address, each);
        else
            steps_note_store(pursuit, step.address, each->place, each->stored);
    if (step.kind == STEP_RETURN)
        on_return(pursuit);
    else if (step.kind != STEP_OTHER && !on_call(pursuit, &step))
        walk_abandon(walk);
    return step;
}

/* After a branch, adds to `never_taken` a way that the counters rule out. Returns whether the
 * blocks may have gone either way. */
static bool note_branch(const Pursuit *pursuit, const Effect *effect, GHashTable *never_taken)
{
    if (!effect->next[1])
        return false;
    const bool first_ran = executions_at(pursuit->executions, effect->next[0]);
    const bool second_ran = executions_at(pursuit->executions, effect->next[1]);
    if (first_ran != second_ran)
        g_hash_table_add(never_taken, GSIZE_TO_POINTER(effect->next[first_ran]));
    return first_ran == second_ran;
}

void steps_follow(Pursuit *pursuit, const Machine *start, unsigned budget)
{
    Die *const function = code_function_at(pursuit->code, start->address);
    const uint64_t entries = executions_at(pursuit->executions, start->address);
    g_autoptr(GHashTable) never_taken = g_hash_table_new(NULL, NULL);
    g_autoptr(Walk) walk = walk_new(pursuit->code, start, budget);
    bool has_forked = false;
    unsigned kept_steps = 0;
    for (unsigned steps = 0; (pursuit->machine = walk_advance(walk)); steps++) {
        const uint64_t address = pursuit->machine->address;
        const bool has_block = machine_holds_block(pursuit->machine) ||
                               (pursuit->machine->kept.kind && kept_steps++ < KEPT_BUDGET);
        if (!has_block || g_hash_table_contains(never_taken, GSIZE_TO_POINTER(address)) ||
            code_function_at(pursuit->code, address) != function) {
            walk_abandon(walk);
            continue;
        }
        const bool is_for_all = entries && executions_at(pursuit->executions, address) >= entries;
        pursuit->is_partial = pursuit->is_partial_call || (has_forked && !is_for_all);
        pursuit->is_near_call = steps < NEAR_CALL && !pursuit->is_in_callee;
        steps_take(pursuit, walk);
        has_forked |= note_branch(pursuit, walk_effect(walk), never_taken);
    }
}
