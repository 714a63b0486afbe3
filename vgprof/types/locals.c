#include "config.h"

#include "types/locals.h"

#include "symbols/saved_registers.h"

static bool has_frame_pointer(const Scope *scope, const Architecture *architecture)
{
    const Bytes base = die_value(scope_outermost(scope)->die, DW_AT_frame_base).block;
    return base.size == 1 && base.data[0] == DW_OP_reg0 + architecture->frame_pointer;
}

/* The address of a home, less the stack pointer at the entry. Where calls push their return
 * address, a frame pointer is pushed next; elsewhere its place is not fixed. */
static bool find_start(const Home *home, const FramePosition *frame, const Scope *scope,
                       uint64_t *start)
{
    const Architecture *const architecture =
        architecture_of(image_machine(code_image(frame->code)));
    if (home->kind != HOME_MEMORY)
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

/* Whether a home has the place that is sought, and if so at what offset in the home. */
typedef bool HomeTest(const Home *home, const FramePosition *frame, const Scope *scope,
                      uint64_t place, uint64_t *offset);

static bool has_depth(const Home *home, const FramePosition *frame, const Scope *scope,
                      uint64_t depth, uint64_t *offset)
{
    uint64_t start = 0;
    if (!find_start(home, frame, scope, &start))
        return false;
    *offset = -depth - start;
    return *offset < home->size;
}

static bool is_register(const Home *home, G_GNUC_UNUSED const FramePosition *frame,
                        G_GNUC_UNUSED const Scope *scope, uint64_t number, uint64_t *offset)
{
    *offset = 0;
    return home->kind == HOME_VALUE && home->base == number;
}

static Local find_outermost(Variables *variables, const FramePosition *frame, HomeTest *has_place,
                            uint64_t place)
{
    Local found = {0};
    for (const Scope *scope = code_locate(frame->code, frame->address).scope; scope;
         scope = scope->outer) {
        const GPtrArray *const homes = variables_near(variables, scope, frame->address);
        for (guint i = 0; i < homes->len; i++) {
            const Home *const home = homes->pdata[i];
            uint64_t offset = 0;
            if (range_has(home->range, frame->address) &&
                has_place(home, frame, scope, place, &offset) && die_name(home->variable))
                found = (Local){home->variable, home->piece_offset + offset};
        }
    }
    return found;
}

Local locals_find(Variables *variables, const FramePosition *frame, uint64_t depth)
{
    return find_outermost(variables, frame, has_depth, depth);
}

/* ---- Registers ---- */

Local locals_find_in_register(Variables *variables, const FramePosition *frame, unsigned number)
{
    return find_outermost(variables, frame, is_register, number);
}

int locals_find_saved_register(const FramePosition *frame, uint64_t depth)
{
    const Image *const image = code_image(frame->code);
    const SavedRegisters saved = saved_registers_at(image, frame->address);
    const uint64_t slot = -depth - architecture_of(image_machine(image))->pushed_by_call;
    for (int number = 0; number < SAVED_REGISTER_LIMIT; number++)
        if (saved.in_slots >> number & 1 && (uint64_t)saved.slots[number] == slot)
            return number;
    return REGISTER_NONE;
}

bool locals_is_callers_register(const FramePosition *frame, unsigned number)
{
    const Image *const image = code_image(frame->code);
    const uint64_t untouched = saved_registers_at(image, frame->address).untouched &
                               architecture_of(image_machine(image))->preserved;
    return number < SAVED_REGISTER_LIMIT && untouched >> number & 1;
}
