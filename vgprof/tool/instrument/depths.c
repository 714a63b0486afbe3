#include "tool/instrument/depths.h"

#include "tool/calls/stack.h"
#include "tool/heap/depth.h"

void depths_note_pointer(IRExpr *sp)
{
    IRExpr *const is_late =
        ir_binary(Iop_CmpLE64U, ir_read(&depth_deadline), ir_read(&instruction_clock.now));
    IRExpr *const floor = ir_choose(is_late, ir_word(STACK_NO_FLOOR), ir_read(&stack_floor));
    IR_CALL(ir_binary(Iop_CmpLT64U, sp, floor), depth_note, ir_register(ARCH_SP), sp);
}
