#include "config.h"

#include "types/inlined_header.h"

#include "types/layout.h"

static bool has_pointer_to(Die *block, const Die *type)
{
    DIE_FOR_EACH_CHILD (child, block)
        if (child->tag == DW_TAG_variable
                ? layout_pointee(die_type(child)) == type
                : child->tag == DW_TAG_lexical_block && has_pointer_to(child, type))
            return true;
    return false;
}

static bool is_wrappers_own(const Scope *scope, const Clue *clue)
{
    for (; clue->type && scope && scope->outer; scope = scope->outer) {
        Die *const result = die_type(scope->die);
        if (!layout_is_pointer(result) || layout_pointee(result))
            return false;
        if (has_pointer_to(scope->die, clue->type))
            return true;
    }
    return false;
}

void inlined_header_skip(const Scope *scope, Clues *clues)
{
    uint64_t header_end = 0;
    FOR_EACH_CLUE (clue, clues->list)
        if (!clue->is_anywhere && clue->offset == clues->header_size &&
            is_wrappers_own(scope, clue))
            header_end = MAX(header_end, clue->offset + clue->size);

    uint64_t start = UINT64_MAX;
    FOR_EACH_CLUE (clue, clues->list)
        if (header_end && !clue->is_anywhere && clue->offset >= header_end &&
            !is_wrappers_own(scope, clue))
            start = MIN(start, clue->offset);
    /* The header is padded to no more than an allocator's alignment. */
    if (start - header_end >= 2 * sizeof(void *))
        return;
    clues->header_size = start;
    for (guint i = clues->list->len; i-- > 0;) {
        const Clue *const clue = &g_array_index(clues->list, Clue, i);
        if (clue->offset < start && is_wrappers_own(scope, clue))
            g_array_remove_index(clues->list, i);
    }
}
