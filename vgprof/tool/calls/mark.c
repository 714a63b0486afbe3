#include "tool/calls/mark.h"

#include <pub_tool_mallocfree.h>

void mark_push(UInt function, void (*on_end)(UInt function, MarkEnd end))
{
    Vector *const marks = &running_stack->marks;
    const Addr sp = frame_sp(cpu.top);
    stack_push(sp, FRAME_MARK, function);
    *VECTOR_REACH(marks, Mark, marks->count) =
        (Mark){on_end, function, cpu.top - running_stack->frames, sp};
}

void mark_remove(UInt index)
{
    for (running_stack->marks.count--; index < running_stack->marks.count; index++)
        *mark_at(index) = *mark_at(index + 1);
}

void mark_unwind(Addr sp, Bool is_return)
{
    const UInt count = running_stack->marks.count;
    UInt kept = count;
    while (kept && running_stack->frames + mark_at(kept - 1)->frame > cpu.top)
        kept--;
    running_stack->marks.count = kept;
    /* Each may push one mark, which lands on an entry that has been read. */
    for (UInt i = kept; i < count; i++) {
        const Mark mark = *mark_at(i);
        const Bool has_returned = is_return && mark.sp + AMD64_RETURN_ADDRESS_SIZE == sp;
        mark.on_end(mark.function, has_returned ? MARK_RETURNED : MARK_UNWOUND);
    }
}

void mark_end_stack(Stack *stack)
{
    for (UInt i = 0; i < stack->marks.count; i++) {
        const Mark *const mark = VECTOR_AT(&stack->marks, Mark, i);
        mark->on_end(mark->function, MARK_DROPPED);
    }
    VG_(free)(stack->marks.items);
}
