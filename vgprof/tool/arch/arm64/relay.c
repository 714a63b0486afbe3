#include "tool/arch/relay.h"

#include <pub_tool_libcassert.h>

#include <libvex.h>

enum { ARGUMENT_LIMIT = 5, OWN_ARGUMENTS = 2 };

typedef UWord Function(UWord, UWord, UWord, UWord, UWord);

static UWord result;

/* `position` is that of the argument that stands for the registers, or ARGUMENT_LIMIT. */
__attribute__((used)) static void relay(Function *function, UWord position, UWord a1, UWord a2,
                                        UWord a3, UWord a4, UWord a5, UWord registers)
{
    UWord arguments[ARGUMENT_LIMIT + 1] = {a1, a2, a3, a4, a5};
    arguments[position] = registers;
    result = function(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
}

/* Translated code keeps the address of the registers in x21. */
void enter_relay(void);
__asm__(".pushsection .text\n"
        ".p2align 2\n"
        ".globl enter_relay\n"
        "enter_relay:\n"
        "    mov x7, x21\n"
        "    b relay\n"
        ".popsection");

static IRExpr *word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

const UWord *arch_relay_call(IRDirty *call)
{
    if (call->cee->addr == enter_relay)
        return &result;
    IRExpr **const all = LibVEX_Alloc((OWN_ARGUMENTS + ARGUMENT_LIMIT + 1) * sizeof(IRExpr *));
    IRExpr **const arguments = all + OWN_ARGUMENTS;
    UWord position = ARGUMENT_LIMIT;
    for (UInt i = 0; (arguments[i] = call->args[i]); i++) {
        tl_assert(i < ARGUMENT_LIMIT);
        if (arguments[i]->tag == Iex_GSPTR) {
            arguments[i] = word(0);
            position = i;
        }
    }
    all[0] = word((UWord)call->cee->addr);
    all[1] = word(position);
    call->cee = mkIRCallee(0, call->cee->name, enter_relay);
    call->args = all;
    return &result;
}
