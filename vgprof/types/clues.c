#include "config.h"

#include "types/clues.h"

#include "types/layout.h"

void clues_add(GArray *list, Clue clue)
{
    FOR_EACH_CLUE (other, list)
        if (other->name == clue.name && other->evidence == clue.evidence &&
            other->size == clue.size && other->offset == clue.offset &&
            other->is_anywhere == clue.is_anywhere) {
            other->is_partial &= clue.is_partial;
            other->is_choice &= clue.is_choice;
            other->is_wrappers |= clue.is_wrappers;
            other->is_callers |= clue.is_callers;
            return;
        }
    g_array_append_val(list, clue);
}

void clues_add_type(GArray *list, Clue clue)
{
    /* A pointer to a number somewhere in a block says nothing of the block. */
    if (!clue.type || (clue.is_anywhere && !layout_is_class(clue.type)))
        return;
    FOR_EACH_CLUE (other, list)
        if (other->type == clue.type)
            clue.name = other->name;
    if (!clue.name) {
        g_autofree char *name = layout_name(clue.type);
        clue.name = g_intern_string(name);
    }
    clue.size = layout_size(clue.type);
    clue.offset = clue.is_anywhere ? 0 : clue.offset;
    clues_add(list, clue);
}
