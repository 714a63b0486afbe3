/* The state in which a block is followed through one function, and the adding of clues to it. It is
 * private to flow.c and the modules that flow.c calls. */
#ifndef VGPROF_TYPES_PURSUIT_H
#define VGPROF_TYPES_PURSUIT_H

#include "types/passage.h"

/* Only the constants that are stored this near the call may be the block's capacity. */
enum { NEAR_CALL = 40 };

typedef struct {
    const Home *home;
    uint64_t offset_in_variable;
    uint64_t offset_in_block;
    uint64_t is_partial; /* a word, so that there is no padding to compare */
} Sighting;

typedef struct {
    const Knowledge *knowledge;
    Passage *passage;
    SymbolsObject *object;
    Code *code;              /* the object's */
    uint64_t call_address;   /* of the call that gave the block */
    const Scope *call_scope; /* where the block came back from the allocator */
    const Scope *wrapper;    /* the outermost inlined call around that which returns void * */
    unsigned callee_count;
    Executions *executions;
    GHashTable
        *first_offsets; /* the address of a store -> where in the block it first went, plus 1 */
    bool is_in_callee;
    bool is_folded;       /* the function's DWARF may be another's */
    bool is_partial_call; /* only some of the blocks are given to this callee */
    Sighting sightings[64];

    /* At the current instruction. */
    CodeLocation location;
    Machine *machine;
    bool is_partial; /* only some of the blocks come this way */
    bool is_near_call;
    bool is_wrappers; /* the variable or field that is being looked at */
} Pursuit;

/* Notes the step by which `pointer` goes through the block, if it does. */
void pursuit_note_index(Pursuit *pursuit, Held pointer);

/* `pointer` is one into the block, or else of no kind for an object somewhere in it. */
void pursuit_add_types(Pursuit *pursuit, Evidence evidence, Pointees types, Held pointer);

Pointees pointees_just(Die *type);

/* NULL unless there is one type. */
Die *pointees_sole(Pointees types);

#endif
