#include "tool/core/core.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_execontext.h>
#include <pub_tool_hashtable.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/arch/amd64.h"
#include "tool/core/fatal_signal.h"
#include "tool/core/wrap.h"
#include "tool/instrument/host_code.h"
#include "tool/instrument/simplify.h"

WRAP("", Int, emit_AMD64Instr,
     (Bool *, UChar *, Int, const void *, UWord, UWord, UWord, UWord, UWord, UWord));
WRAP("", VexTranslateResult, LibVEX_Translate, (VexTranslateArgs *));
WRAP("", VexInvalRange, LibVEX_Chain, (VexArch, VexEndness, void *, const void *, const void *));
WRAP("", VexInvalRange, LibVEX_UnChain, (VexArch, VexEndness, void *, const void *, const void *));
WRAP("", IRSB *, do_iropt_BB, (IRSB *, Specializer *, void *, VexRegisterUpdates, Addr, VexArch));
WRAP("", IRSB *, cprop_BB, (IRSB *));
WRAP("", Bool, isFlatIRSB, (const IRSB *));
WRAP("", void, sanityCheckIRSB, (const IRSB *, const HChar *, Bool, IRType));
WRAP("vgPlain_", Bool, gdbserver_report_signal, (vki_siginfo_t *, ThreadId));
WRAP("vgPlain_", void, synth_fault, (ThreadId));

extern const UChar collector_start[] __asm__("__executable_start");
extern const UChar collector_end[] __asm__("_etext");
extern void do_deadcode_BB(IRSB *);
extern void VG_(disp_cp_chain_me_to_fastEP)(void);
extern Bool VG_(in_generated_code);
extern Bool VG_(gdbserver_init_done)(void);
extern Int VG_(clo_sanity_level);
extern void VG_(discard_translations)(Addr, ULong, const HChar *);

static CoreHooks hooks;

void core_install(const CoreHooks *new_hooks)
{
    hooks = *new_hooks;
}

/* ---- Translation ---- */

static Int counter_offset; /* of the one that --profile-flags adds */

/* host_code.c takes the instructions, and VEX is left with none. */
Int wrapped_emit_AMD64Instr(Bool *is_counter, UChar *code, Int capacity, const void *instruction,
                            UWord a5, UWord a6, UWord a7, UWord a8, UWord a9, UWord a10)
{
    const Int size =
        real_emit_AMD64Instr(is_counter, code, capacity, instruction, a5, a6, a7, a8, a9, a10);
    if (*is_counter)
        counter_offset = host_code_add_hot(code, size);
    else if (!hooks.replace_host_instruction(code, size))
        host_code_add_instruction(code, size);
    return 0;
}

VexTranslateResult wrapped_LibVEX_Translate(VexTranslateArgs *arguments)
{
    const VgCallbackClosure *const closure = arguments->callback_opaque;
    host_code_begin(arguments, closure->nraddr);
    VexTranslateResult result = real_LibVEX_Translate(arguments);
    if (result.status == VexTransOK)
        host_code_end();
    if (arguments->addProfInc)
        result.offs_profInc = counter_offset;
    return result;
}

/* A forward jump skips the test at a translation's start, which is longer than VEX knows. */
static const UChar *true_entry(const void *dispatcher, const UChar *target)
{
    return dispatcher == (const void *)VG_(disp_cp_chain_me_to_fastEP)
               ? target - LibVEX_evCheckSzB(VexArchAMD64) + HOST_CODE_ENTRY_SIZE
               : target;
}

VexInvalRange wrapped_LibVEX_Chain(VexArch host, VexEndness order, void *exit,
                                   const void *dispatcher, const void *target)
{
    const UChar *const entry = true_entry(dispatcher, target);
    return host_code_chain(exit, entry) ? (VexInvalRange){0}
                                        : real_LibVEX_Chain(host, order, exit, dispatcher, entry);
}

VexInvalRange wrapped_LibVEX_UnChain(VexArch host, VexEndness order, void *exit, const void *target,
                                     const void *dispatcher)
{
    return host_code_unchain(exit)
               ? (VexInvalRange){0}
               : real_LibVEX_UnChain(host, order, exit, true_entry(dispatcher, target), dispatcher);
}

IRSB *wrapped_do_iropt_BB(IRSB *block, Specializer *specialize, void *is_seen_by_faults,
                          VexRegisterUpdates precision, Addr address, VexArch guest)
{
    if (precision != VexRegUpdUnwindregsAtMemAccess || !simplify_suits(block))
        return real_do_iropt_BB(block, specialize, is_seen_by_faults, precision, address, guest);
    simplify_drop_overwritten(block);
    block = real_cprop_BB(block);
    simplify_specialize(block, specialize);
    do_deadcode_BB(block);
    return block;
}

/* VEX folds constants again after a tool has added its code, and the collector adds none. */
IRSB *wrapped_cprop_BB(IRSB *block)
{
    return block;
}

/* VEX's checks of its own IR are a large part of the time that translation takes. */
Bool wrapped_isFlatIRSB(const IRSB *block)
{
    return VG_(clo_sanity_level) <= 1 || real_isFlatIRSB(block);
}

void wrapped_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    if (VG_(clo_sanity_level) > 1)
        real_sanityCheckIRSB(block, caller, is_flat, word);
}

void core_discard_translations(Addr start, SizeT size)
{
    VG_(discard_translations)(start, size, "vgprof");
}

/* ---- Faults and exec ---- */

/* The kernel puts a signal's context right below its description. */
static void report_fault(const vki_siginfo_t *signal, ThreadId tid)
{
    const Addr host_address = ((const struct vki_ucontext *)signal - 1)->uc_mcontext.rip;
    if (host_address >= (Addr)collector_start && host_address < (Addr)collector_end) {
        hooks.instruction_faulted(VG_(get_IP)(tid), 0);
        return;
    }
    const GuestPosition position = host_code_position_at(host_address);
    VG_(set_shadow_regs_area)
    (tid, 0, AMD64_IP_OFFSET, sizeof(Addr), (const UChar *)&position.address);
    hooks.instruction_faulted(position.address, position.stretch);
}

/* The core offers every signal to its debugger first, whether or not the program survives it. */
Bool wrapped_gdbserver_report_signal(vki_siginfo_t *signal, ThreadId tid)
{
    core_note_signal(signal);
    if (VG_(in_generated_code))
        report_fault(signal, tid);
    return real_gdbserver_report_signal(signal, tid);
}

/* A fault that the translation detects itself, such as a misaligned vector access. */
void wrapped_synth_fault(ThreadId tid)
{
    hooks.instruction_faulted(VG_(get_IP)(tid), 0);
    real_synth_fault(tid);
}

Bool core_has_debugger(void)
{
    return VG_(gdbserver_init_done)();
}
