/* What the code says of the blocks of one stack, before their sizes are considered. */
#ifndef VGPROF_TYPES_CLUES_H
#define VGPROF_TYPES_CLUES_H

#include "types/sizing.h"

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
    bool is_partial;  /* it may hold for only some of the blocks, as in one branch of several */
    bool is_choice;   /* it is one of the members of a union */
    /* Whether it was found in an inlined wrapper, and whether anywhere else. */
    bool is_wrappers;
    bool is_callers;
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

typedef enum {
    EXTENT_ONE,
    EXTENT_ARRAY,
    EXTENT_HEADER, /* one, and data of no known type after it */
    EXTENT_ARRAY_AND_DATA,
    EXTENT_DATA_AND_ARRAY,
} Extent;

typedef struct {
    const char *name; /* NULL if there is no type */
    Extent extent;
    Evidence evidence;
} Verdict;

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
    bool is_aligned;      /* by a form of operator new that is given the alignment */
    bool points_into_itself;
    Sizing sizing;
    /* As new_expressions_at gives them for the call of operator new, and the function that has it.
     */
    const char *const *written;
    Die *writer;
    Verdict fallback;      /* what the memory is, if the clues do not tell what it is used for */
    const char *container; /* the nearest one, if its own code called the allocator; interned */
    const char *node;      /* the type of a block that is settled as a container's node; interned */
} Clues;

#endif
