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
    /* Its count and its misses are each spread evenly over all of its offsets. */
    RECORD_ACCESS_IS_RUN = 1 << 3,
} RecordAccessFlag;

/* Accesses of one instruction, in one context, to data of one owner. Each began at an offset from
 * `lowest` to `highest` that is a multiple of `step` above `lowest`. In an array of D, offsets
 * count from the first element, and not from the runtime's prefix. */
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
