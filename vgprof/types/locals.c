#include "config.h"

#include "types/locals.h"

#include "symbols/image.h"

static bool has_frame_pointer(const Scope *scope, const Architecture *architecture)
{
    while (scope->outer)
        scope = scope->outer;
    const Bytes base = die_value(scope->die, DW_AT_frame_base).block;
    return base.size == 1 && base.data[0] == DW_OP_reg0 + architecture->frame_pointer;
}

/* The address of a home, less the stack pointer at the entry. Where calls push their return
 * address, a frame pointer is pushed next; elsewhere its place is not fixed. */
static bool find_start(const Home *home, const FramePosition *frame, const Scope *scope,
                       uint64_t *start)
{
    const Architecture *const architecture =
        architecture_of(image_machine(code_image(frame->code)));
    if (home->kind != HOME_MEMORY || frame->address < home->range.low ||
        frame->address >= home->range.high)
        return false;
    if (home->base == BASE_STACK)
        *start = home->offset + architecture->pushed_by_call;
    else if (home->base == architecture->stack_pointer)
        *start = home->offset - frame->size;
    else if (home->base == architecture->frame_pointer && architecture->pushed_by_call &&
             has_frame_pointer(scope, architecture))
        *start = home->offset - WORD_SIZE;
    else
        return false;
    return true;
}

Local locals_find(Variables *variables, const FramePosition *frame, uint64_t depth)
{
    Local found = {0};
    for (const Scope *scope = code_locate(frame->code, frame->address).scope; scope;
         scope = scope->outer) {
        const GPtrArray *const homes = variables_near(variables, scope, frame->address);
        for (guint i = 0; i < homes->len; i++) {
            const Home *const home = homes->pdata[i];
            uint64_t start = 0;
            if (find_start(home, frame, scope, &start) && -depth - start < home->size &&
                die_name(home->variable))
                found = (Local){home->variable, home->piece_offset - depth - start};
        }
    }
    return found;
}
