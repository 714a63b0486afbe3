#include "tool/instrument/hooks.h"

#include "tool/calls/tree.h"
#include "tool/instrument/ir.h"

static IRExpr *is_not_ignored(const UWord *ignored)
{
    return ir_binary(Iop_CmpNE64, ir_register(ARCH_FIRST_ARGUMENT), ir_read(ignored));
}

/* Also notes the call if it is the expected one. */
static IRExpr *is_unexpected(const ExpectedCall *expected)
{
    static UWord unused;
    IRExpr *const caller = ir_load_int(ir_read(&tree_running_node), offsetof(Node, parent));
    IRExpr *const difference = ir_binary(
        Iop_Or64, ir_binary(Iop_Xor64, caller, ir_read(&expected->caller)),
        ir_binary(Iop_Xor64, ir_register(ARCH_FIRST_ARGUMENT), ir_read(&expected->argument)));
    IRExpr *const differs = ir_binary(Iop_CmpNE64, difference, ir_word(0));
    ir_store(ir_choose(differs, ir_pointer(&unused), ir_read(&expected->was_made)), 0, ir_word(1));
    return differs;
}

void hooks_add_call(const Hook *hook)
{
    IRExpr *guard = NULL;
    if (hook->ignored_argument)
        guard = is_not_ignored(hook->ignored_argument);
    else if (hook->expected)
        guard = is_unexpected(hook->expected);
    IR_CALL(guard, hook->on_entry, ir_pointer(hook), IRExpr_GSPTR());
}
