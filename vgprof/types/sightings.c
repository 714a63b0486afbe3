#include "config.h"

#include "types/sightings.h"

#include "types/lifetime.h"

typedef struct {
    const Scope *scope;
    const GPtrArray *homes;
    guint index;
} HomeCursor;

/* Goes through the homes that hold at `address`, from the innermost scope outward. */
static const Home *next_home(Pursuit *pursuit, HomeCursor *cursor, uint64_t address)
{
    for (; cursor->scope; *cursor = (HomeCursor){.scope = cursor->scope->outer}) {
        if (!cursor->homes)
            cursor->homes = variables_near(pursuit->knowledge->variables, cursor->scope, address);
        while (cursor->index < cursor->homes->len) {
            const Home *const home = cursor->homes->pdata[cursor->index++];
            if (range_has(home->range, address))
                return home;
        }
    }
    return NULL;
}

static Pointees pointees_in(Pursuit *pursuit, const Home *home, uint64_t offset, bool is_indexed)
{
    return *variables_pointees_at(pursuit->knowledge->variables, home->type,
                                  home->piece_offset + offset, is_indexed);
}

static void note_holder(Pursuit *pursuit, const Scope *scope, const Home *home, uint64_t offset,
                        Held value)
{
    /* It stays there for many instructions. */
    const Sighting sighting = {home, offset, value.is_indexed ? UINT64_MAX : value.offset,
                               pursuit->is_partial};
    Sighting *const recent =
        &pursuit->sightings[(uintptr_t)home / sizeof *home % G_N_ELEMENTS(pursuit->sightings)];
    if (memcmp(recent, &sighting, sizeof sighting) == 0)
        return;
    *recent = sighting;

    Die *const class = home->is_this ? layout_constructed_class(scope->die) : NULL;
    pursuit_add_types(pursuit, class ? EVIDENCE_CONSTRUCTOR : EVIDENCE_VARIABLE,
                      pointees_in(pursuit, home, offset, false), value);
}

/* `value` is `offset` bytes into the variable. It may be a reference to a pointer to the block. */
static void note_value(Pursuit *pursuit, const Scope *scope, const Home *home, uint64_t offset,
                       Held value)
{
    if (value.kind == HELD_BLOCK)
        note_holder(pursuit, scope, home, offset, value);
    const Held referred = machine_load(pursuit->machine, value);
    if (referred.kind == HELD_BLOCK)
        pursuit_add_types(
            pursuit, EVIDENCE_VARIABLE,
            pointees_just(layout_pointee(pointees_sole(pointees_in(pursuit, home, offset, false)))),
            referred);
}

/* Whether a variable that points to a `type` tells more than is known of its value, as after a cast
 * from a header that many structs share. */
static bool refines(Die *type, Held value)
{
    return value.kind == HELD_TYPED && !value.offset && !value.is_indexed &&
           layout_is_class(value.type) && layout_size(type) > layout_size(value.type);
}

void sightings_read_variables(Pursuit *pursuit)
{
    Machine *const machine = pursuit->machine;
    HomeCursor cursor = {.scope = pursuit->location.scope};
    for (const Home *home; (home = next_home(pursuit, &cursor, machine->address));) {
        const Held held = home_evaluate(home, machine);
        pursuit->is_wrappers = scope_encloses(pursuit->wrapper, cursor.scope);
        if (home->kind == HOME_VALUE) {
            note_value(pursuit, cursor.scope, home, 0, held);
            /* A pointer that was loaded may have been stepped to another element since. */
            const bool is_open =
                !held.kind || (held.kind == HELD_TYPED && (int64_t)held.offset < 0);
            Die *const pointee = is_open || held.kind == HELD_TYPED
                                     ? pointees_sole(pointees_in(pursuit, home, 0, false))
                                     : NULL;
            if (pointee && (is_open || refines(pointee, held)))
                machine->registers[home->base] =
                    (Held){HELD_TYPED, .offset = -home->offset, .type = pointee,
                           .object = is_open ? (uintptr_t)home->variable : held.object};
        } else if (held.kind == HELD_STACK && !home->is_lasting) {
            for (const Slot *slot = machine->slots; slot < machine->slots + machine->slot_count;
                 slot++)
                if (slot->offset - held.offset < home->size)
                    note_value(pursuit, cursor.scope, home, slot->offset - held.offset,
                               slot->value);
        }
    }
}

void sightings_note_store(Pursuit *pursuit, uint64_t address, Held place, Held value)
{
    if (value.kind == HELD_TYPED) {
        Die *const pointee = pointees_sole(sightings_pointees_at(pursuit, address, place));
        if (refines(pointee, value))
            machine_store(pursuit->machine, place, WORD_SIZE,
                          (Held){HELD_TYPED, .type = pointee, .object = value.object});
        return;
    }
    HomeCursor cursor = {.scope = pursuit->location.scope};
    for (const Home *home; (home = next_home(pursuit, &cursor, address));) {
        const Held start = home_evaluate(home, pursuit->machine);
        pursuit->is_wrappers = scope_encloses(pursuit->wrapper, cursor.scope);
        if (home->kind == HOME_MEMORY && home->is_lasting && start.kind == HELD_STACK &&
            place.offset - start.offset < home->size &&
            lifetime_has_store(pursuit, cursor.scope, home, address))
            note_value(pursuit, cursor.scope, home, place.offset - start.offset, value);
    }
}

Pointees sightings_pointees_at(Pursuit *pursuit, uint64_t address, Held place)
{
    Variables *const variables = pursuit->knowledge->variables;
    if (place.kind == HELD_TYPED) {
        const uint64_t size = layout_size(place.type);
        if (place.is_indexed && (int64_t)size > 0 && held_stride(place) % size == 0 &&
            !layout_flexible_offset(place.type)) {
            const int64_t remainder = (int64_t)place.offset % (int64_t)size;
            place.offset = remainder < 0 ? remainder + size : (uint64_t)remainder;
            place.is_indexed = false;
        }
        const bool is_in_array =
            layout_is_pointer(place.type) && place.offset % sizeof(void *) == 0;
        return is_in_array
                   ? pointees_just(layout_pointee(place.type))
                   : *variables_pointees_at(variables, place.type, place.offset, place.is_indexed);
    }
    if (place.kind != HELD_STACK && place.kind != HELD_NUMBER)
        return (Pointees){0};
    HomeCursor cursor = {.scope = pursuit->location.scope};
    for (const Home *home; (home = next_home(pursuit, &cursor, address));) {
        const Held start = home_evaluate(home, pursuit->machine);
        const uint64_t offset = place.offset - start.offset;
        if (home->kind == HOME_MEMORY && start.kind == place.kind && offset < home->size &&
            (place.kind != HELD_STACK || lifetime_has_begun(pursuit, cursor.scope, home, address)))
            return pointees_in(pursuit, home, offset, place.is_indexed);
    }
    if (place.kind == HELD_STACK || !pursuit->location.unit)
        return (Pointees){0};
    uint64_t start = 0;
    Die *const global = catalog_global(pursuit->knowledge->catalog, pursuit->code,
                                       pursuit->location.unit, place.offset, &start);
    return *variables_pointees_at(variables, global, place.offset - start, place.is_indexed);
}

bool sightings_know_this(Pursuit *pursuit, const Scope *scope, uint64_t address)
{
    HomeCursor cursor = {.scope = scope};
    for (const Home *home; (home = next_home(pursuit, &cursor, address)) && cursor.scope == scope;)
        if (home->is_this)
            return true;
    return false;
}

void sightings_note_lost_variable(Pursuit *pursuit, const TypesFrame *frame, Held received)
{
    const Scope *scope = pursuit->call_scope;
    unsigned line = symbols_object_locate(frame->object, frame->site.address).place.line;
    Die *variable = variables_lost_on_line(scope, line);
    for (; !variable && scope_encloses(pursuit->wrapper, scope); scope = scope->outer) {
        line = die_number(scope->die, DW_AT_call_line);
        variable = variables_lost_on_line(scope->outer, line);
    }
    if (variable && line && !pursuit->is_folded && received.kind && !received.is_indexed)
        clues_add_type(pursuit->passage->clues,
                       (Clue){EVIDENCE_VARIABLE, .type = layout_pointee(die_type(variable)),
                              .offset = received.offset, .function = pursuit->call_scope->die,
                              .is_partial = true, .is_choice = true});
}
