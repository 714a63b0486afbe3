#include "config.h"

#include "types/pursuit.h"

void pursuit_note_index(Pursuit *pursuit, Held pointer)
{
    if (pointer.kind == HELD_BLOCK && pointer.is_indexed && held_stride(pointer) > 1)
        terms_add(&pursuit->passage->indexed, pointer);
}

void pursuit_add_types(Pursuit *pursuit, Evidence evidence, Pointees types, Held pointer)
{
    pursuit_note_index(pursuit, pointer);
    for (unsigned i = 0; i < types.count && !pursuit->is_folded; i++)
        clues_add_type(pursuit->passage->clues,
                       (Clue){evidence, .type = types.types[i], .offset = pointer.offset,
                              .is_anywhere = pointer.kind != HELD_BLOCK || pointer.is_indexed,
                              .function = pursuit->call_scope->die,
                              .is_partial = pursuit->is_partial || types.count > 1,
                              .is_choice = types.count > 1, .is_wrappers = pursuit->is_wrappers,
                              .is_callers = !pursuit->is_wrappers});
}

Pointees pointees_just(Die *type)
{
    return (Pointees){{type}, type != NULL};
}

Die *pointees_sole(Pointees types)
{
    return types.count == 1 ? types.types[0] : NULL;
}
