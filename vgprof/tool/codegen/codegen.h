/* vgprof's own code generator for amd64, in the place of VEX's optimiser and back end. It takes a
 * block of VEX's IR and knows nothing of profiling. What it does not handle goes to VEX.
 *
 *     lower ─► liveness ─► emit ─► linker
 *
 * Its contract is a compiler's: the program computes the same, and finds the same registers at
 * every fault and signal. Each header here says why its part keeps to that. */
#ifndef VGPROF_TOOL_CODEGEN_CODEGEN_H
#define VGPROF_TOOL_CODEGEN_CODEGEN_H

#include "tool/core/translator.h"

typedef enum {
    VARIABLE_IN_MEMORY,
    VARIABLE_IN_REGISTER, /* which one of the program's then lacks */
    /* Its value matters only at a fault or in a call, in the block that wrote it. */
    VARIABLE_FOR_FAULTS,
    /* In a register, and grows by about 1 for each instruction. There must be one: it measures the
     * threads' turns, so a loop must not go on for ever without adding to it, nor a call begin. */
    VARIABLE_OF_PROGRESS,
} VariableKind;

/* Declares a static word that the IR loads and stores whole, by its address and in no other way.
 * C code may read and change it as usual. Call this before codegen_start. */
void codegen_add_variable(void *address, VariableKind kind);

typedef struct {
    IrForm (*choose_form)(void); /* is asked before each block */
    /* Is told before each block whether that will be as the front end made it, perhaps not flat. */
    void (*announce)(Bool is_unoptimised);
} CodegenClient;

/* Whether the processor has the instructions that it emits, and VEX the flags that it expects. */
Bool codegen_suits_host(void);

/* What the core keeps for most translations. */
enum { CODEGEN_STUB_SIZE = 50 };

/* Call it before any code is translated, and before anything else asks to be told of faults. */
void codegen_start(CodegenClient client);

#endif
