/* Where the arguments of one call come from in the calling function, and what that function does
 * with the block that the call gives it. Every answer covers all paths through the function. */
#ifndef VGPROF_SITES_DATAFLOW_H
#define VGPROF_SITES_DATAFLOW_H

#include "types/walk.h"

/* A bit for each integer or pointer argument, from the first. */
typedef uint8_t Arguments;

/* How a function is asked for a block, or is given one to free. */
typedef struct {
    Arguments operands;   /* that make up the size, or that lead to the block to free */
    Arguments output;     /* that says where to store the new block; none if it is returned */
    bool has_no_operands; /* it is a wrapper all the same, whose size the compiler has built in */
} Convention;

/* All Arguments here are those of the calling function. */
typedef struct {
    /* What the call's operands depend on: */
    Arguments computed; /* by copies and arithmetic alone */
    Arguments loaded;   /* through memory that the argument leads to */
    Arguments called;   /* through the result of another call, such as strlen */
    bool is_unchanged;  /* each operand is an argument as it came, or 1 */
    bool may_be_own;    /* on some path, the operands are constants or come from memory */
    uint64_t constant;  /* the product of the operands if all are constants, or else 0 */

    Arguments dereferenced; /* at their own address or above it, anywhere in the function */

    /* What becomes of the block: */
    bool is_returned;
    bool is_returned_from_memory; /* where the function has stored its address */
    bool has_header;              /* what is returned lies above its start */
    Arguments stored_through;
    uint64_t kept_at;      /* the first instruction to store its address off the stack, or 0 */
    bool is_written;       /* by the function's own instructions */
    unsigned copies;       /* calls of memcpy and the like that are given it */
    bool is_given_to_more; /* functions than those and memset */
} CallFacts;

typedef struct {
    uint64_t address;
    ImagePointer callee; /* as much of it as is known */
} DataflowCall;

typedef struct Dataflow Dataflow;

/* Reads the function at `entry`, up to `budget` instructions, nearest first. */
Dataflow *dataflow_new(Code *code, uint64_t entry, unsigned budget);
void dataflow_free(Dataflow *dataflow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataflow, dataflow_free)

/* The calls and tail calls that were read: a GArray of DataflowCall, for the caller to free. */
GArray *dataflow_list_calls(const Dataflow *dataflow);

/* The state in which a call was first reached, or NULL if it was not read. */
const Machine *dataflow_machine_at(const Dataflow *dataflow, uint64_t site);

/* Of the call or jump at `site`, to a function that has the convention `callee`. Returns false if
 * that instruction was not read. */
bool dataflow_trace(const Dataflow *dataflow, uint64_t site, Convention callee, CallFacts *facts);

#endif
