/* Frees the memory of a program that has ended, so that the symbolizer need not fit beside it. */
#ifndef VGPROF_TOOL_CONTROL_REMAINS_H
#define VGPROF_TOOL_CONTROL_REMAINS_H

void remains_init(void);

/* Nothing may read the program's memory afterwards. */
void remains_free(void);

#endif
