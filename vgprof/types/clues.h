/* What the code says of the blocks of one stack, before their sizes are considered. */
#ifndef VGPROF_TYPES_CLUES_H
#define VGPROF_TYPES_CLUES_H

#include "symbols/die.h"

/* From the strongest. docs/types.md explains each. */
typedef enum {
    EVIDENCE_LIBRARY,
    EVIDENCE_ALLOCATOR,
    EVIDENCE_COMPILER,
    EVIDENCE_DESTRUCTOR,
    EVIDENCE_VTABLE,
    EVIDENCE_CONSTRUCTOR,
    /* The rest show only a pointer, which may be to a base or a first member. */
    EVIDENCE_VARIABLE,
    EVIDENCE_FIELD,
    EVIDENCE_RESULT,
    EVIDENCE_COUNT,
} Evidence;

/* An object of some type lies in the block. */
typedef struct {
    Evidence evidence;
    const char *name; /* tidy, and interned by GLib */
    Die *type;        /* or NULL */
    uint64_t size;    /* 0 if unknown */
    uint64_t offset;
    bool is_anywhere; /* the offset is unknown */
    Die *function;    /* that it was found in, or NULL */
} Clue;

/* `list` is a GArray of Clue, or NULL for none. */
#define FOR_EACH_CLUE(clue, list)                                                                  \
    for (Clue * (clue) = (list) ? (Clue *)(list)->data : NULL;                                     \
         (clue) && (clue) < (Clue *)(list)->data + (list)->len; (clue)++)

/* Adds a clue unless the list has it. */
void clues_add(GArray *list, Clue clue);

/* The same for one whose name and size are those of its type. Without a type it is no clue. */
void clues_add_type(GArray *list, Clue clue);

typedef enum { FORM_MALLOC, FORM_NEW, FORM_NEW_ARRAY } AllocationForm;

typedef struct {
    AllocationForm form;
    GArray *list; /* of Clue */
    /* The one clue settles it, if the sizes agree. With `is_final` its name is the block's own, and
     * NULL if the blocks are to have none. */
    bool is_settled;
    bool is_final;
    uint64_t header_size; /* of the wrappers that passed the block on */
    bool is_pooled;       /* such a wrapper kept a pointer, and may hand out the rest later */
    bool may_have_cookie; /* something other than a constructor wrote the first word */
} Clues;

#endif
