/* Follows a block's address through one function that receives it from a call, and notes each type
 * that the DWARF gives to it on the way. */
#ifndef VGPROF_TYPES_FLOW_H
#define VGPROF_TYPES_FLOW_H

#include "types/passage.h"

/* How a call gives the block to its caller. */
typedef struct {
    Held pointer;
    unsigned
        output; /* 0 if it returns that, or the position from 1 of the argument that says where */
} Delivery;

/* The frame must have DWARF for its site. */
Passage flow_follow(const Knowledge *knowledge, const TypesFrame *frame, Delivery delivery);

#endif
