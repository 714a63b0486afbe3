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
#include "tool/instrument/host_code.h"
#include "tool/instrument/simplify.h"

/* Declares the core's function as real_NAME, and wrapped_NAME as what the core calls instead. */
#define WRAP(prefix, result, name, parameters)                                                     \
    result real_##name parameters __asm__("__real_" prefix #name);                                 \
    result wrapped_##name parameters __asm__("__wrap_" prefix #name)

WRAP("", Int, emit_AMD64Instr,
     (Bool *, UChar *, Int, const void *, UWord, UWord, UWord, UWord, UWord, UWord));
WRAP("", VexTranslateResult, LibVEX_Translate, (VexTranslateArgs *));
WRAP("", VexInvalRange, LibVEX_Chain, (VexArch, VexEndness, void *, const void *, const void *));
WRAP("", VexInvalRange, LibVEX_UnChain, (VexArch, VexEndness, void *, const void *, const void *));
WRAP("", IRSB *, do_iropt_BB, (IRSB *, Specializer *, void *, VexRegisterUpdates, Addr, VexArch));
WRAP("", IRSB *, cprop_BB, (IRSB *));
WRAP("", Bool, isFlatIRSB, (const IRSB *));
WRAP("", void, sanityCheckIRSB, (const IRSB *, const HChar *, Bool, IRType));
WRAP("vgPlain_", Addr, am_get_advisory, (const void *, Bool, Bool *));
WRAP("vgPlain_", ULong, di_notify_mmap, (Addr, Bool, Int));
WRAP("vgPlain_", const NSegment *, am_find_nsegment, (Addr));
WRAP("vgModuleLocal_", void, read_debuginfo_dwarf3, (void));
WRAP("vgPlain_", ExeContext *, record_ExeContext, (ThreadId, Word));
WRAP("vgPlain_", ExeContext *, record_depth_1_ExeContext, (ThreadId, Word));
WRAP("vgPlain_", Bool, gdbserver_report_signal, (vki_siginfo_t *, ThreadId));
WRAP("vgPlain_", void, synth_fault, (ThreadId));
WRAP("vgPlain_", void, nuke_all_threads_except, (ThreadId, Int));

extern const UChar collector_start[] __asm__("__executable_start");
extern const UChar collector_end[] __asm__("_etext");
extern void do_deadcode_BB(IRSB *);
extern void VG_(disp_cp_chain_me_to_fastEP)(void);
extern Bool VG_(in_generated_code);
extern Bool VG_(gdbserver_init_done)(void);
extern Bool VG_(clo_trace_children);
extern Int VG_(clo_sanity_level);
extern SysRes VG_(do_syscall)(UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
extern SysRes VG_(am_mmap_anon_float_valgrind)(SizeT);
extern const HChar *VG_(strerror)(UWord);
extern Int VG_(safe_fd)(Int);
extern void VG_(discard_translations)(Addr, ULong, const HChar *);
extern Word do_syscall_clone_amd64_linux(Word (*)(void *), void *, Word, void *, Word *, Word *,
                                         void *);

enum { LINUX_MADV_DONTNEED = 4 };

static CoreHooks hooks;
static Bool reads_symbols;
static VgHashTable *writable_mappings;

void core_install(const CoreHooks *new_hooks)
{
    hooks = *new_hooks;
    writable_mappings = VG_(HT_construct)("vgprof.core");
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

/* ---- Debug information ---- */

/* The core can read an object only if it sees its data as first mapped, before the loader made part
 * of that read-only. So the writable mappings are kept, and shown to it when it needs them. */
typedef struct {
    VgHashNode link; /* keyed by the start */
    NSegment segment;
} WritableMapping;

static const NSegment *shown_again;

const NSegment *wrapped_am_find_nsegment(Addr address)
{
    return shown_again && address == shown_again->start ? shown_again
                                                        : real_am_find_nsegment(address);
}

static void keep_writable_mapping(NSegment segment)
{
    WritableMapping *mapping = VG_(HT_lookup)(writable_mappings, segment.start);
    if (!mapping) {
        mapping = VG_(malloc)("vgprof.core", sizeof *mapping);
        mapping->link.key = segment.start;
        VG_(HT_add_node)(writable_mappings, mapping);
    }
    mapping->segment = segment;
}

ULong wrapped_di_notify_mmap(Addr start, Bool allow_tool, Int fd)
{
    if (reads_symbols || VG_(clo_verbosity) > 1)
        return real_di_notify_mmap(start, allow_tool, fd);
    const NSegment *const found = real_am_find_nsegment(start);
    if (found && found->kind == SkFileC && found->hasW)
        keep_writable_mapping(*found);
    return 0;
}

/* Valgrind 3.19 gives up on the line tables of clang's DWARF 5. */
void wrapped_read_debuginfo_dwarf3(void)
{
}

void core_read_symbols(void)
{
    if (reads_symbols || VG_(clo_verbosity) > 1)
        return;
    reads_symbols = True;
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkFileC, &count);
    for (Int i = 0; i < count; i++) {
        const WritableMapping *const kept = VG_(HT_lookup)(writable_mappings, starts[i]);
        const Bool is_same = kept && kept->segment.fnIdx == real_am_find_nsegment(starts[i])->fnIdx;
        shown_again = is_same ? &kept->segment : NULL;
        real_di_notify_mmap(starts[i], False, -1);
    }
    shown_again = NULL;
    VG_(free)(starts);
}

ExeContext *wrapped_record_ExeContext(ThreadId tid, Word first_ip_delta)
{
    core_read_symbols();
    return real_record_ExeContext(tid, first_ip_delta);
}

/* The core's choice when the stack has overflowed. */
ExeContext *wrapped_record_depth_1_ExeContext(ThreadId tid, Word first_ip_delta)
{
    core_read_symbols();
    return real_record_depth_1_ExeContext(tid, first_ip_delta);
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

void wrapped_nuke_all_threads_except(ThreadId survivor, Int reason)
{
    hooks.ending_other_threads();
    real_nuke_all_threads_except(survivor, reason);
}

Bool core_has_debugger(void)
{
    return VG_(gdbserver_init_done)();
}

Bool core_traces_children(void)
{
    return VG_(clo_trace_children);
}

/* ---- The system ---- */

Word core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4)
{
    const SysRes result = VG_(do_syscall)(number, a1, a2, a3, a4, 0, 0, 0, 0);
    return sr_isError(result) ? -(Word)sr_Err(result) : (Word)sr_Res(result);
}

/* Errors of files that the core has no words for. */
enum { LINUX_ENAMETOOLONG = 36, LINUX_ELOOP = 40, LINUX_EDQUOT = 122 };

const HChar *core_error_text(Word negative_error)
{
    switch (-negative_error) {
    case LINUX_ENAMETOOLONG:
        return "File name too long";
    case LINUX_ELOOP:
        return "Too many levels of symbolic links";
    case LINUX_EDQUOT:
        return "Disk quota exceeded";
    default:
        return VG_(strerror)(-negative_error);
    }
}

/* A page of a file faults if it is past the file's end. The kernel can find that out without harm:
 * given no valid action, sigprocmask only reads its argument. */
static Bool is_readable(Addr address)
{
    return VG_(am_is_valid_for_client)(address, 1, VKI_PROT_READ) &&
           (VG_(am_find_nsegment)(address)->kind != SkFileC ||
            core_syscall(__NR_rt_sigprocmask, -1, address & ~7UL, 0, 8) != -VKI_EFAULT);
}

Bool core_can_read(Addr start, SizeT size)
{
    return !size ||
           (start + size > start && VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ) &&
            is_readable(start + size - 1));
}

SizeT core_copy_text(HChar *copy, Addr address, SizeT limit)
{
    SizeT size = 0;
    for (; size < limit && (size == 0 || copy[size - 1]); size++) {
        const Addr next = address + size;
        if ((size == 0 || VG_IS_PAGE_ALIGNED(next)) && !is_readable(next))
            break;
        copy[size] = *(const HChar *)next;
    }
    return size;
}

Int core_hide_descriptor(Int fd)
{
    return VG_(safe_fd)(fd);
}

Word core_vfork(Word (*body)(void *), void *argument, void *stack_top, Int signal)
{
    return do_syscall_clone_amd64_linux(body, stack_top, VKI_CLONE_VM | VKI_CLONE_VFORK | signal,
                                        argument, NULL, NULL, NULL);
}

Word core_clone(Word (*body)(void *), void *argument, void *stack_top)
{
    return do_syscall_clone_amd64_linux(body, stack_top, VKI_CLONE_VM, argument, NULL, NULL, NULL);
}

static Addr next_mapping;

void core_place_next_mapping(Addr start)
{
    next_mapping = start;
}

Addr wrapped_am_get_advisory(const void *request, Bool is_for_program, Bool *is_granted)
{
    const Addr start = next_mapping;
    if (!start || !is_for_program)
        return real_am_get_advisory(request, is_for_program, is_granted);
    next_mapping = 0;
    *is_granted = True;
    return start;
}

void *core_map_pages(SizeT size)
{
    const SysRes pages = VG_(am_mmap_anon_float_valgrind)(VG_PGROUNDUP(size));
    if (sr_isError(pages)) {
        VG_(fmsg)("vgprof: out of memory: cannot map %lu more bytes\n", size);
        VG_(exit)(1);
    }
    return (void *)sr_Res(pages);
}

void core_zero_memory(void *start, SizeT size)
{
    const Addr end = (Addr)start + size;
    const Addr first_page = VG_PGROUNDUP(start);
    const Addr last_page = VG_PGROUNDDN(end);
    if (first_page >= last_page ||
        core_syscall(__NR_madvise, first_page, last_page - first_page, LINUX_MADV_DONTNEED, 0)) {
        VG_(memset)(start, 0, size);
        return;
    }
    VG_(memset)(start, 0, first_page - (Addr)start);
    VG_(memset)((void *)last_page, 0, end - last_page);
}
