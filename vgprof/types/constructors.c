#include "config.h"

#include "types/constructors.h"

#include "symbols/demangle.h"
#include "types/names.h"
#include "types/sightings.h"

static void add_constructed(Pursuit *pursuit, const char *name, Die *type, uint64_t size,
                            Held object)
{
    clues_add(pursuit->passage->clues,
              (Clue){EVIDENCE_CONSTRUCTOR, g_intern_string(name), type, size, object.offset,
                     .function = pursuit->call_scope->die, .is_partial = pursuit->is_partial});
}

bool constructors_note_inlined(Pursuit *pursuit, uint64_t address)
{
    Die *outermost = NULL;
    bool is_in_any = false;
    for (const Scope *scope = pursuit->location.scope;
         !pursuit->is_in_callee && scope && !scope_encloses(scope, pursuit->call_scope);
         scope = scope->outer) {
        Die *const class = layout_constructed_class(scope->die);
        is_in_any |= class != NULL;
        if (class)
            outermost = sightings_know_this(pursuit, scope, address) ? NULL : class;
    }
    pursuit_add_types(pursuit, EVIDENCE_CONSTRUCTOR, pointees_just(outermost), (Held){0});
    return is_in_any;
}

void constructors_note_vtable(Pursuit *pursuit, Held place, uint64_t address)
{
    const PolymorphicClass *const class =
        vtables_class_at(pursuit->knowledge->vtables, pursuit->code, address);
    if (class)
        add_constructed(pursuit, class->name, class->type, class->size, place);
}

void constructors_note_foreign(Pursuit *pursuit, const char *symbol, Held object)
{
    g_autofree char *name = symbols_demangle(symbol);
    g_auto(Member) member = member_parse(name);
    if (member_is_constructor(&member))
        add_constructed(pursuit, member.scope, NULL, 0, object);
}
