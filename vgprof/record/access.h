/* The part of the raw record that says which data the code read, wrote and missed. A run has it if
 * it both counts accesses and simulates the caches. */
#ifndef VGPROF_RECORD_ACCESS_H
#define VGPROF_RECORD_ACCESS_H

#include <stdint.h>

typedef enum {
    /* The owner is an origin of the segment. Its blocks of that size class have a tally in this
     * segment or, if they were all still live, in a later one. */
    RECORD_IN_BLOCK,
    RECORD_IN_VARIABLE, /* the owner is a RecordVariable, numbered from 1 */
    RECORD_IN_STACK,
    RECORD_IN_OTHER,
    RECORD_DATA_KINDS,
} RecordDataKind;

typedef enum {
    RECORD_ACCESS_WRITES = 1 << 0,
    /* It is one of Dr or Dw. The kernel's accesses are not, nor is the read of an update in place.
     */
    RECORD_ACCESS_IS_SIMULATED = 1 << 1,
    RECORD_ACCESS_IS_SCAN = 1 << 2, /* by a garbage collector, so it is no use of the data */
} RecordAccessFlag;

/* An array of D that has more bytes than the first lies behind a prefix in its block. */
enum { RECORD_D_SMALL_ARRAY = 2048, RECORD_D_PREFIX = 16 };

/* Accesses of one instruction, in one context, to data of one owner. Each began at an offset from
 * `lowest` to `highest` that is a multiple of `step` above `lowest`. */
typedef struct {
    uint64_t instruction; /* its address; 0 if it has no line */
    uint64_t lowest;
    uint64_t highest;
    uint64_t step; /* 0 if there is one offset */
    uint64_t count;
    uint64_t first_level_misses;
    uint64_t last_level_misses;
    uint32_t object; /* of the instruction */
    uint32_t node;
    uint32_t size;
    uint32_t owner;
    uint16_t kind; /* RecordDataKind */
    uint16_t size_class;
    uint32_t flags; /* RecordAccessFlag */
} RecordAccess;

/* A global variable; or with no symbol, all of the object's data that is in none. */
typedef struct {
    uint64_t address;
    uint64_t size;
    uint64_t object;
} RecordVariable;

#endif
