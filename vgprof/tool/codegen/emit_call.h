/* Calls of C functions.
 *
 * Every register in use is stored before a call and loaded after it, by shared routines. So
 * arguments come from memory, whatever registers they were in, the function finds all the words in
 * their homes, and a fault in it needs no recovery. A guarded call is in the cold part. Whatever it
 * needs moved is moved before the branch, so both ways arrive with everything in the same place. */
#ifndef VGPROF_TOOL_CODEGEN_EMIT_CALL_H
#define VGPROF_TOOL_CODEGEN_EMIT_CALL_H

#include "tool/codegen/compute.h"

void emit_call_init(void);

void emit_call(Value *effect);
void emit_flags(Value *effect);

#endif
