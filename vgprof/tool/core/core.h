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
} CoreHooks;

void core_install(const CoreHooks *hooks);

/* The running translation, if it is among them, may still run to its end. */
void core_discard_translations(Addr start, SizeT size);

/* Whether gdb or vgdb has ever been connected. */
Bool core_has_debugger(void);

#endif
#endif
