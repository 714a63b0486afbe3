/* How an object's code divides into functions, their cold parts and linker stubs, from its symbols,
 * its sections and .eh_frame. */
#ifndef VGPROF_TOOL_LAYOUT_H
#define VGPROF_TOOL_LAYOUT_H

#include "tool/code/elf_file.h"
#include "tool/code/hook.h"

/* When two begin at one address, the earlier kind here wins. */
typedef enum {
    PART_STUB,     /* a PLT section, a retpoline thunk, a veneer or a patch */
    PART_FUNCTION, /* has a symbol */
    PART_COLD,     /* has a symbol, which says that it was split off a function */
    PART_UNNAMED,  /* a function or a cold part that only .eh_frame knows */
    PART_LABEL,    /* begins at a symbol with no type, as in hand-written assembly */
} PartKind;

typedef struct {
    Addr start; /* as in the ELF file */
    UInt size;
    UInt unwind_order; /* of its entry in .eh_frame, from 1; 0 if it has none */
    const HChar *symbol;
    const Hook *hook;
    UInt function; /* 0 until it is known whose code this is */
    PartKind kind;
} Part;

/* Parts in order of address. They do not overlap, but may leave gaps. */
typedef struct {
    Part *parts;
    UInt count;
    Bool has_symtab;
    Bool has_wrappers; /* functions for Valgrind's core to wrap or replace others with */
} Layout;

/* `debug` is the object's debug file, or NULL. The result lasts for the run. */
Layout layout_read(const ElfFile *object, const ElfFile *debug);

/* The number of parts that begin at or before the address. */
UInt layout_rank(const Layout *layout, Addr address);

#endif
