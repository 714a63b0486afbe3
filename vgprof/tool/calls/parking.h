/* What parked.c and parking_index.c keep in each stack. Having it there spares a switch of
 * stacks an allocation, and a miss in the processor's cache. */
#ifndef VGPROF_TOOL_CALLS_PARKING_H
#define VGPROF_TOOL_CALLS_PARKING_H

#include <pub_tool_basics.h>

typedef struct Stack Stack;

typedef enum { PARKING_BUCKET, PARKING_UNORDERED, PARKING_LISTS } ParkingList;

typedef struct {
    Stack *next;
    Stack **referrer; /* NULL if it is in no such list */
} ParkingLink;

typedef struct {
    Addr sp;
    Bool is_interrupted;
    Bool is_crowded; /* another has been parked just above it */
    Bool is_away;    /* it is not parked, but is still in the index */
    UShort shortcut; /* the number of the last one that led to it */
    ParkingLink links[PARKING_LISTS];
} Parking;

#endif
