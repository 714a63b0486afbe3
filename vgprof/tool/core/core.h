/* What the collector needs of Valgrind's core beyond its public headers.
 *
 * core.c alone names private symbols. It reaches them by declaring them, or by standing between
 * the core and itself through the linker's --wrap (the list is in local.mk). */
#ifndef VGPROF_TOOL_CORE_H
#define VGPROF_TOOL_CORE_H

/* The core's cache from the program's addresses to their translations, for templates.S. Were its
 * layout to change, the templates would find nothing in it and leave the jump to the core. */
#define CORE_CACHE vgPlain_tt_fast
#define CORE_CACHE_INDEX_BITS 13
#define CORE_CACHE_SET_BITS 6

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>

typedef struct {
    /* Sees each host instruction that VEX assembles, and says True if it has taken its place. */
    Bool (*replace_host_instruction)(const UChar *code, Int size);
    /* The instruction at `address` faulted. `stretch` is 0 if the translation does not say. */
    void (*instruction_faulted)(Addr address, UInt stretch);
    /* The core is about to end all threads but one, as it does once an exec can no longer fail. */
    void (*ending_other_threads)(void);
} CoreHooks;

void core_install(const CoreHooks *hooks);

/* The core reads no symbols until this is called, since that takes longer than a short program
 * runs. It needs them for function wrappers, and for the stack that it prints at a crash. */
void core_read_symbols(void);

/* The running translation, if it is among them, may still run to its end. */
void core_discard_translations(Addr start, SizeT size);

/* Whether programs that this one execs run under the tool too. */
Bool core_traces_children(void);

/* Whether gdb or vgdb has ever been connected. */
Bool core_has_debugger(void);

/* A system call of the tool's own. Returns its result, or minus the error number. */
Word core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4);
const HChar *core_error_text(Word negative_error);

/* Copies the program's string, up to its NUL, `limit` bytes, or the first that cannot be read.
 * Returns how many bytes that was. No address is harmful. */
SizeT core_copy_text(HChar *copy, Addr address, SizeT limit);

/* Whether a range of the program's memory can be read without a fault. */
Bool core_can_read(Addr start, SizeT size);

/* Moves a descriptor to where the program cannot touch it, and closes it on exec. */
Int core_hide_descriptor(Int fd);

/* Runs `body` on the given stack in a process that shares this one's memory and sends `signal`
 * when it ends. Returns its id once it has exited or exec'd, or minus the error number. */
Word core_vfork(Word (*body)(void *), void *argument, void *stack_top, Int signal);

/* Says where the mapping goes that the program's system call is about to make: in a range that the
 * core knows to be unused, or with 0 wherever the core likes. */
void core_place_next_mapping(Addr start);

/* The same, but returns at once, and the process sends no signal. */
Word core_clone(Word (*body)(void *), void *argument, void *stack_top);

/* Zeroed pages that take no memory until they are written. Ends the run if there are none. */
void *core_map_pages(SizeT size);

/* Zeroes a range, and gives its whole pages back to the system. */
void core_zero_memory(void *start, SizeT size);

#endif
#endif
