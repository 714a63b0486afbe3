#include "tool/core/translator.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_options.h>
#include <pub_tool_threadstate.h>

#include "tool/core/hoisting.h"
#include "tool/core/translations.h"
#include "tool/core/wrap.h"

WRAP("", VexTranslateResult, LibVEX_Translate, (VexTranslateArgs *));
WRAP("", IRSB *, do_minimal_initial_iropt_BB, (IRSB *));
WRAP("", IRSB *, do_iropt_BB, (IRSB *, void *, void *, VexRegisterUpdates, Addr, VexArch));
WRAP("", void, sanityCheckIRSB, (const IRSB *, const HChar *, Bool, IRType));
WRAP("vgPlain_", Bool, search_transtab, (Addr *, void *, void *, Addr, Bool));
WRAP("vgPlain_", Int, sigaction, (Int, const vki_sigaction_toK_t *, vki_sigaction_fromK_t *));

extern Bool VG_(translate)(ThreadId, Addr, Bool, Int, ULong, Bool);
extern Addr VG_(redir_do_lookup)(Addr, Bool *);
extern Bool VG_(in_generated_code);
extern VexControl vex_control;
extern Int VG_(clo_sanity_level);

typedef void SignalHandler(Int signal, vki_siginfo_t *facts, struct vki_ucontext *context);

static Translator *translator;
static Bool (*is_worth_search)(Addr address);
static Bool is_decoding;
static IrForm wanted_form;
static void (*before_core)(const struct vki_ucontext *context);
static SignalHandler *core_handler;
static const struct vki_ucontext *fault_context;

void core_set_translator(Translator *translate, Bool (*may_be_translated)(Addr address),
                         void (*at_host_fault)(const struct vki_ucontext *context))
{
    translator = translate;
    is_worth_search = may_be_translated;
    before_core = at_host_fault;
}

/* ---- Translating ---- */

VexTranslateResult wrapped_LibVEX_Translate(VexTranslateArgs *arguments)
{
    VexTranslateResult result = {0};
    return translator && translator(arguments, &result) ? result : real_LibVEX_Translate(arguments);
}

/* VEX faults on a block that runs on into unreadable memory. The core must not take that for the
 * program's fault: it would resume the program at a stale address. */
void core_translate(Addr address)
{
    if (!VG_(am_is_valid_for_client)(address, 1, VKI_PROT_EXEC) ||
        VG_(redir_do_lookup)(address, NULL) != address)
        return;
    VG_(in_generated_code) = False;
    VG_(translate)(VG_(get_running_tid)(), address, False, 0, 0, True);
    VG_(in_generated_code) = True;
}

/* To find nothing, the core goes through each of its sectors. */
Bool wrapped_search_transtab(Addr *code, void *sector, void *entry, Addr address, Bool caches)
{
    return (!translator || is_worth_search(address)) &&
           real_search_transtab(code, sector, entry, address, caches);
}

IRSB *wrapped_do_minimal_initial_iropt_BB(IRSB *block)
{
    if (is_decoding && wanted_form == IR_IN_TREES)
        return block;
    IRSB *const exposed = is_decoding && wanted_form == IR_WITH_PLAIN_ACCESSES
                              ? hoisting_expose_accesses(block)
                              : NULL;
    return exposed ? exposed : real_do_minimal_initial_iropt_BB(block);
}

IRSB *wrapped_do_iropt_BB(IRSB *block, void *specialize, void *is_seen_by_faults,
                          VexRegisterUpdates precision, Addr address, VexArch guest)
{
    return is_decoding
               ? block
               : real_do_iropt_BB(block, specialize, is_seen_by_faults, precision, address, guest);
}

/* VEX's check of its own front end takes longer than the front end does. */
void wrapped_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    if (!is_decoding)
        real_sanityCheckIRSB(block, caller, is_flat, word);
}

static typeof(((VexTranslateArgs *)NULL)->instrument1) instrument;
static IRSB *instrumented;

/* VEX tidies up whatever it gets back, so it gets an empty block. */
static IRSB *instrument_and_keep(void *closure, IRSB *block, const VexGuestLayout *layout,
                                 const VexGuestExtents *extents, const VexArchInfo *host,
                                 IRType guest_word, IRType host_word)
{
    instrumented = instrument(closure, block, layout, extents, host, guest_word, host_word);
    IRSB *const empty = emptyIRSB();
    empty->next = IRExpr_Const(IRConst_U64(0));
    return empty;
}

IRSB *core_decode(VexTranslateArgs *arguments, Int most_instructions, IrForm form,
                  VexTranslateResult *result)
{
    VexRegisterUpdates precision = VexRegUpd_INVALID;
    instrument = arguments->instrument1;
    arguments->instrument1 = instrument_and_keep;
    is_decoding = True;
    wanted_form = form;
    vex_control.guest_max_insns = most_instructions;
    core_set_extensible_translation(arguments);
    LibVEX_FrontEnd(arguments, result, &precision);
    core_set_extensible_translation(NULL);
    vex_control.guest_max_insns = VG_(clo_vex_control).guest_max_insns;
    is_decoding = False;
    arguments->instrument1 = instrument;
    if (VG_(clo_sanity_level) > 1)
        real_sanityCheckIRSB(instrumented, "vgprof", False, Ity_I64);
    return instrumented;
}

/* ---- Faults ---- */

/* The core's handler does not return from a fault that it delivers. */
static void handle_signal(Int signal, vki_siginfo_t *facts, struct vki_ucontext *context)
{
    if (facts->si_code > VKI_SI_USER) {
        fault_context = context;
        before_core(context);
    }
    core_handler(signal, facts, context);
    fault_context = NULL;
}

const struct vki_ucontext *core_take_fault_context(void)
{
    const struct vki_ucontext *const context = fault_context;
    fault_context = NULL;
    return context;
}

/* The core has one handler for all of these, and checks that it finds it still in place. */
Int wrapped_sigaction(Int signal, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old)
{
    const Bool is_fault = signal == VKI_SIGSEGV || signal == VKI_SIGBUS || signal == VKI_SIGFPE;
    vki_sigaction_toK_t own;
    if (translator && is_fault && action && action->ksa_handler != VKI_SIG_DFL &&
        action->ksa_handler != VKI_SIG_IGN) {
        own = *action;
        core_handler = (SignalHandler *)(void *)action->ksa_handler;
        own.ksa_handler = (void *)handle_signal;
        action = &own;
    }
    const Int result = real_sigaction(signal, action, old);
    if (is_fault && old && result == 0 && (void *)old->ksa_handler == (void *)handle_signal)
        old->ksa_handler = (void *)core_handler;
    return result;
}
