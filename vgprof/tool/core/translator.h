/* Lets another code generator take the place of VEX's. Until core_set_translator is called, every
 * function of VEX and of the core that is wrapped for this does just what it did. */
#ifndef VGPROF_TOOL_CORE_TRANSLATOR_H
#define VGPROF_TOOL_CORE_TRANSLATOR_H

#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

#include <libvex.h>

/* Does the work of LibVEX_Translate, or says False to leave it to that. */
typedef Bool Translator(VexTranslateArgs *arguments, VexTranslateResult *result);

/* `may_be_translated` says False only if the core has no translation for an address, and so spares
 * the core a search. `at_host_fault` sees each fault of the host before the core does. */
void core_set_translator(Translator *translate, Bool (*may_be_translated)(Addr address),
                         void (*at_host_fault)(const struct vki_ucontext *context));

/* Has the core translate an address that has no translation, while generated code waits. An address
 * that is redirected or not executable is left to the scheduler. */
void core_translate(Addr address);

typedef enum {
    IR_IN_TREES,
    IR_WITH_PLAIN_ACCESSES, /* as hoisting.h describes, or else flat */
    IR_FLAT,
} IrForm;

/* The IR of a block of at most so many instructions, instrumented but not optimised. */
IRSB *core_decode(VexTranslateArgs *arguments, Int most_instructions, IrForm form,
                  VexTranslateResult *result);

/* Of the host's fault that the core is handling, or NULL. It may be asked for once. */
const struct vki_ucontext *core_take_fault_context(void);

#endif
