/* The caches of --cache-sim=yes, which are callgrind's: a first level for code and one for data,
 * and a last level that sees only what misses those. Each replaces its least recently used line,
 * and a write brings its line in as a read does. All threads share them. An access that spans lines
 * is one access, and at most one miss in each level.
 *
 * Translated code deals with nearly all hits itself, as first_level.h says, and calls the functions
 * below for the other accesses. */
#ifndef VGPROF_TOOL_MACHINE_CACHE_H
#define VGPROF_TOOL_MACHINE_CACHE_H

#include "tool/calls/stretch.h"
#include "tool/machine/first_level.h"

/* Translated code adds this to the time before each access. The lines of one access, of which there
 * are fewer, have the times from there on. */
enum { CACHE_TIME_STEP = 4 };
extern ULong cache_time;

/* Valid after cache_init. */
extern FirstLevel cache_of_code;
extern FirstLevel cache_of_data;
extern Column cache_reads;
extern Column cache_writes;

/* Call it before tree_init. */
void cache_init(void);

/* Makes all the caches cold. */
void cache_empty(void);

/* Callgrind looks at no more of an access than this many bytes, which only instructions that save
 * or restore all registers exceed. */
UInt cache_greatest_access(void);

/* What is known of an access when it is translated. It is one word, to be one argument. */
typedef union {
    struct {
        UInt size;
        InstructionRef instruction;
    };
    UWord word;
} CacheProbe;

void cache_fetch(Addr address, CacheProbe probe);
void cache_read(Addr address, CacheProbe probe);
void cache_write(Addr address, CacheProbe probe);

/* An access to data that missed the first level. Its context is the running one. */
typedef struct {
    Addr address;
    UInt size;
    InstructionRef instruction;
    Bool is_write; /* as is an instruction that changes memory in place */
    Bool missed_last_level;
} DataMiss;

/* Has `observer` called for each such miss while counting is on, just after the access. */
void cache_observe_misses(void (*observer)(const DataMiss *miss));

#endif
