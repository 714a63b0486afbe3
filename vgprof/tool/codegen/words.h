/* What each word holds at the point that lowering has reached. A read finds the value that was last
 * put there, so the block's instructions pass their results on without going through memory. */
#ifndef VGPROF_TOOL_CODEGEN_WORDS_H
#define VGPROF_TOOL_CODEGEN_WORDS_H

#include "tool/codegen/value.h"

void words_clear(void);

Value *words_get(Int word);
void words_put(Int word, Value *value);

/* Stores another form of what the word holds. words_get goes on finding the first. */
void words_put_again(Int word, Value *value);

/* Notes a value without storing it, for a word whose contents no longer matter. */
void words_kill(Int word, Value *value);

/* After a call that may have changed it. */
void words_forget(Int word);

/* VEX makes some writes before an access of the same instruction, such as the flags of a shift in
 * memory. A processor that faults has not made them. So this must follow each access, and moves
 * them past it, unless something has seen them. The stack pointer stays: the core grows the stack
 * by it. */
void words_follow_access(void);

/* What follows may see every word as it is now. */
void words_expose(void);

#endif
