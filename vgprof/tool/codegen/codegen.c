#include "tool/codegen/codegen.h"

#include <pub_tool_machine.h>
#include <pub_tool_options.h>
#include <pub_tool_tooliface.h>

#include "tool/codegen/emit.h"
#include "tool/codegen/flags.h"
#include "tool/codegen/liveness.h"
#include "tool/codegen/lower.h"
#include "tool/codegen/recovery.h"
#include "tool/core/faults.h"
#include "tool/core/translations.h"
#include "tool/core/translator.h"

static CodegenClient client;
static Bool has_linker;
static Bool has_unlinked_translations;

void codegen_add_variable(void *address, VariableKind kind)
{
    const Bool is_pinned = kind == VARIABLE_IN_REGISTER || kind == VARIABLE_OF_PROGRESS;
    const Int word = state_add_variable(address, is_pinned, kind == VARIABLE_FOR_FAULTS);
    if (kind == VARIABLE_OF_PROGRESS)
        state_progress_word = word;
}

Bool codegen_suits_host(void)
{
    enum { NEEDED = VEX_HWCAPS_AMD64_AVX2 | VEX_HWCAPS_AMD64_BMI | VEX_HWCAPS_AMD64_LZCNT };
    VexArch architecture = VexArch_INVALID;
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(&architecture, &host);
    return (host.hwcaps & NEEDED) == NEEDED && thunk_kinds_are_known();
}

/* What the core keeps. It enters at the start, or just past where VEX counts a block of the turn.
 */
static void write_entry_stub(const VexTranslateArgs *arguments, const UChar *code)
{
    x86_cursor = arguments->host_bytes;
    for (Int i = 0; i < LibVEX_evCheckSzB(VexArchAMD64); i++)
        X86_BYTES("\x90");
    x86_load_constant(RAX, (Addr)code);
    x86_load_constant(RCX, (Addr)routines.enter);
    x86_op(X86_OTHER, 4, OTHER_JUMP, x86_register(RCX));
    *arguments->host_bytes_used = (Int)(x86_cursor - arguments->host_bytes);
}

/* A block with many vector instructions may be too long. Its first part is then a block too. */
static Bool compile(VexTranslateArgs *arguments, Addr address, VexTranslateResult *result)
{
    for (Int length = VG_(clo_vex_control).guest_max_insns; length;
         length = (Int)result->n_guest_instrs / 3) {
        client.announce(True);
        const IRSB *const block = core_decode(arguments, length, client.choose_form(), result);
        client.announce(False);
        BlockExtent extent = {address, arguments->guest_bytes_addr, arguments->guest_bytes_addr};
        const Bool is_handled = lower_block(block, &extent.end);
        const UChar *const code = is_handled ? emit_block(extent, liveness_analyse()) : NULL;
        if (code)
            write_entry_stub(arguments, code);
        if (code || !(is_handled || values_are_too_many()))
            return code != NULL;
    }
    return False;
}

/* This spares the way to the core and back, and keeps the calls in progress predictable. The linker
 * cannot be cleared meanwhile. */
static void translate_at_once(Addr address)
{
    if (!has_unlinked_translations && !linker_is_wasteful())
        core_translate(address);
}

static void prepare_linker(const VexTranslateArgs *arguments)
{
    if (!has_linker) {
        linker_init((RoutineTargets){.direct_jump = arguments->disp_cp_chain_me_to_slowEP,
                                     .indirect_jump = arguments->disp_cp_xindir,
                                     .assisted_jump = arguments->disp_cp_xassisted},
                    translate_at_once);
        has_linker = True;
    } else if (linker_is_wasteful()) {
        core_discard_all_translations();
        linker_clear();
    }
}

/* The core keeps apart a translation that ignores redirection, and may not keep one that it is
 * asked to print or to count. */
static Bool translate(VexTranslateArgs *arguments, VexTranslateResult *result)
{
    const Bool is_inspected = arguments->traceflags || arguments->addProfInc;
    has_unlinked_translations |= is_inspected;
    if (!arguments->disp_cp_xindir || is_inspected)
        return False;
    prepare_linker(arguments);
    const Addr address = ((const VgCallbackClosure *)arguments->callback_opaque)->nraddr;
    if (compile(arguments, address, result))
        return True;
    linker_add_foreign_block(address);
    return False;
}

static Bool may_be_translated(Addr address)
{
    return has_unlinked_translations || (has_linker && linker_has_block(address));
}

static void discard(Addr address, VexGuestExtents extents)
{
    (void)extents;
    if (has_linker)
        linker_discard(address);
}

static void recover(ThreadId id)
{
    const struct vki_ucontext *const context = core_take_fault_context();
    if (context)
        recovery_restore(context);
    Registers registers;
    VG_(get_shadow_regs_area)(id, (UChar *)&registers, 0, 0, sizeof registers);
    flags_unpack(&registers);
    VG_(set_shadow_regs_area)(id, 0, 0, sizeof registers, (const UChar *)&registers);
}

void codegen_start(CodegenClient new_client)
{
    client = new_client;
    state_init();
    emit_init();
    VG_(needs_superblock_discards)(discard);
    core_set_translator(translate, may_be_translated, recovery_show_stack_pointer);
    core_call_at_faults(recover);
}
