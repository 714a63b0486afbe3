/* The chunks of a raw record that say who holds the live blocks.
 *
 * A *graph* is the blocks and pointers of one moment. It comes as trees, each a RECORD_HOLDER_TREE
 * chunk followed by its holders. Roots and kinds are numbered from 1 over the whole record, and
 * holders within their tree. The nodes that they name are in the last segment. */
#ifndef VGPROF_RECORD_HOLDERS_H
#define VGPROF_RECORD_HOLDERS_H

#include "record/record.h"

/* The stack block stores the values of the next three types and HolderFlag, so a new value goes
 * last. */

typedef enum {
    HOLDERS_AT_DUMP,
    HOLDERS_NEAR_PEAK,
    HOLDERS_AT_RUNTIME_END, /* stands for the dump, once D's runtime has given its heap back */
    HOLDERS_MOMENTS,
} HoldersMoment;

typedef enum {
    HOLDERS_DOMINATORS, /* a block is under the last thing that every path to it goes through */
    HOLDERS_PATHS,      /* a block is under what points to it on a shortest path from a root */
    HOLDERS_TREE_KINDS,
} HoldersTreeKind;

typedef enum {
    ROOT_NONE,
    ROOT_GLOBAL,       /* `object`; and `address` with a symbol, if the variable has one */
    ROOT_THREAD_LOCAL, /* the same, or neither; the address is within the object's TLS */
    ROOT_FRAME,        /* `function`; and the `site` of the call that it is in, or else `address` */
    ROOT_REGISTERS,    /* as the innermost frame; a word is a register, by its number in DWARF */
    ROOT_MAPPING,      /* memory that is no heap's; `function` mapped it, if known */
    ROOT_REGISTERED,   /* with D's collector, by GC.addRoot or GC.addRange */
    ROOT_INHERITED,    /* blocks that the parent allocated before the fork */
    ROOT_RESIZING,     /* a call of realloc that has not returned */
    ROOT_SHARED,       /* several roots together */
    ROOT_GARBAGE,      /* nothing: the next collection will free these */
    ROOT_LOST,         /* nothing, for good */
    ROOT_KINDS,
} RootKind;

typedef struct {
    uint32_t moment; /* HoldersMoment */
    uint32_t kind;   /* HoldersTreeKind */
    uint64_t time;
} RecordHolderTree;

/* A register that a frame has saved belongs to one of its callers, and mostly to a near one. */
enum { RECORD_ROOT_CALLERS = 6 };

typedef struct {
    uint32_t kind; /* RootKind */
    uint32_t object;
    uint32_t function;
    uint32_t site;
    uint64_t address;
    /* Of a variable; or of a frame, from the stack pointer at its entry to that at the site. */
    uint64_t size;
    /* Of a frame's callers, the nearest first; 0 after the last. */
    uint32_t caller_functions[RECORD_ROOT_CALLERS];
    uint32_t caller_sites[RECORD_ROOT_CALLERS];
} RecordRoot;

/* The blocks of one origin, size class and apparent type. */
typedef struct {
    RecordOrigin origin;
    uint32_t type_name; /* these are as in RecordTally */
    uint32_t unused;
    uint64_t smallest;
    uint64_t largest;
    uint64_t common_divisor;
} RecordBlockKind;

/* Where some pointers are in what holds them, in words from its start. In a frame they are counted
 * down from the stack pointer at its entry. All zeros is nowhere. */
enum { RECORD_NEAR_WORDS = 64, RECORD_WORD_SIZE = 8 };
typedef struct {
    uint64_t near; /* a bit for each of the first words */
    /* Of the others: the first, the last, and a divisor of all their distances. */
    uint32_t first;
    uint32_t last;
    uint32_t stride;
    uint32_t unused;
} RecordWords;

typedef enum {
    /* Some of the blocks are below others of them, as in a list. `words` is not about those. */
    HOLDER_RECURSIVE = 1 << 0,
    HOLDER_OTHER_POINTERS = 1 << 1, /* than the parent's lead to some of the blocks */
    HOLDER_DISTANT = 1 << 2,        /* the steps between the parent and them are left out */
    HOLDER_SHARED = 1 << 3,         /* the parent holds them through several things together */
    /* The symbolizer adds these. */
    HOLDER_LINKED = 1 << 4,        /* they hold each other, and the parent points to none */
    HOLDER_FALSE_POINTER = 1 << 5, /* only words that are no pointers by their types hold them */
} HolderFlag;

/* No holder is further than this from its root. */
enum { HOLDERS_DEPTH_LIMIT = 64 };

/* A root, or the blocks of one kind that are under the same holder. */
typedef struct {
    uint32_t parent; /* an earlier holder; 0 for a root */
    uint32_t what;   /* the root, or else the kind */
    uint32_t flags;  /* HolderFlag */
    uint32_t unused;
    RecordAmount own;
    RecordWords words; /* of the parent that point to them */
} RecordHolder;

#endif
