/* Tells an instruction that Valgrind lacks from one that a program runs in order to crash. */
#ifndef VGPROF_TOOL_ARCH_ILLEGAL_INSTRUCTION_H
#define VGPROF_TOOL_ARCH_ILLEGAL_INSTRUCTION_H

#include <pub_tool_basics.h>

/* For the instruction at which Valgrind raised SIGILL: a sentence on how to do without it, or NULL
 * if it is illegal on a processor too. */
const HChar *arch_advise_on_illegal_instruction(Addr address);

#endif
