/* The events: the kinds of cost that a profile can hold. Each is one row of the table in event.c.
 *
 * A profile numbers its own events, and files name theirs, so two profiles are compared by name. An
 * event that the table lacks, as one of a later release, is described by its file. */
#ifndef VGPROF_PROFILE_EVENT_H
#define VGPROF_PROFILE_EVENT_H

#include <stdbool.h>
#include <stdint.h>

/* The standard events, which code refers to, have these numbers in every profile, even where they
 * are absent. A profile's other events follow them, in the order in which it got them. */
typedef enum {
    PROFILE_IR,
    PROFILE_TOT_B,
    PROFILE_TOT_BK,
    PROFILE_CUR_B,
    PROFILE_CUR_BK,
    PROFILE_TOT_FD_B,
    PROFILE_TOT_FD_BK,
    PROFILE_PEAK_B,
    PROFILE_PEAK_BK,
    PROFILE_TMP_BK,
    PROFILE_ALLOC_IR,
    PROFILE_RD_B,
    PROFILE_WR_B,
    PROFILE_STANDARD_EVENTS,
    PROFILE_EVENT_LIMIT = 64,
} ProfileEventId;

/* The stack block stores the values of the next three types, so a new value goes last. */

typedef enum {
    PROFILE_COUNT,
    PROFILE_BYTES,
    PROFILE_INSTRUCTIONS,
    PROFILE_BLOCKS,
    PROFILE_UNITS,
} ProfileUnit;

/* What the costs of an event are charged to. */
typedef enum {
    PROFILE_TO_CODE,       /* the code that ran: contexts and lines have the costs */
    PROFILE_TO_ALLOCATION, /* the stack that asked for the blocks: heap rows have the costs */
    PROFILE_TO_FREE,       /* the stack that freed the blocks: heap rows too */
    PROFILE_CHARGES,
} ProfileCharge;

/* What the sum of several dumps of one process has. The costs of different processes always add
 * up, and so do all costs that are charged to code. */
typedef enum {
    PROFILE_ADD,
    PROFILE_KEEP_LATEST,    /* the costs of the latest dump */
    PROFILE_KEEP_HEAP_PEAK, /* those of the dump in which the heap had its peak */
    PROFILE_KEEP_HIGHEST,   /* those of the dump with the highest total of the event itself */
    PROFILE_MERGE_RULES,
} ProfileMergeRule;

typedef struct {
    const char *name;        /* "totB" */
    const char *label;       /* for a button or a column: "Allocated" */
    const char *description; /* "Bytes allocated" */
    const char *option;      /* of the collector, without which the event is absent; or NULL */
    /* Makes it a derived event: a sum of other events of code, as in "Ir + 10 Bcm". Or NULL. */
    const char *formula;
    ProfileUnit unit;
    ProfileCharge charge;
    ProfileMergeRule merge;

    /* The rest is about the event in one profile. */
    bool is_present; /* if not, as for rdB without --access=yes, it is not shown at all */
    /* A bit (1 << ProfileHeapKind) for each heap whose share of this event could not be measured.
     * Rows of such a heap hold 0, and a figure that would cover them is shown as unknown. An event
     * of code is unknown if any bit is set. */
    uint8_t unknown_heaps;
} ProfileEvent;

/* The standard events come first, and a row with no name last. */
extern const ProfileEvent event_table[];

/* "events", "bytes" and so on. */
extern const char *const event_unit_names[PROFILE_UNITS];

/* The row of the table with exactly that name, or NULL. */
const ProfileEvent *event_find(const char *name);

/* Whether `name` is one word of printable UTF-8. */
bool event_is_name(const char *name);

/* A bit for each event, by its number in one profile. */
typedef uint64_t EventSet;

#define EVENT_BIT(event) (UINT64_C(1) << (event))

/* Runs the next statement for each event of the set, in order. */
#define EVENT_FOR_EACH(event, set)                                                                 \
    for (uint64_t event##_rest = (set), (event) = 0;                                               \
         event##_rest && ((event) = __builtin_ctzll(event##_rest), true);                          \
         event##_rest &= event##_rest - 1)

#endif
