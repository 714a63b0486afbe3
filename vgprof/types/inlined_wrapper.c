#include "config.h"

#include "types/inlined_wrapper.h"

const Scope *inlined_wrapper_find(const Scope *scope)
{
    const Scope *wrapper = NULL;
    for (; scope->outer && layout_is_pointer(die_type(scope->die)) &&
           !layout_pointee(die_type(scope->die));
         scope = scope->outer)
        wrapper = scope;
    return wrapper;
}

void inlined_wrapper_set_aside(Passage *passage)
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
