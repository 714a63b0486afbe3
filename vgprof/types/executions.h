/* How often each instruction of one object ran, in the period that a record covers. */
#ifndef VGPROF_TYPES_EXECUTIONS_H
#define VGPROF_TYPES_EXECUTIONS_H

#include "symbols/object.h"

typedef struct Executions Executions;

Executions *executions_new(void);
void executions_free(Executions *executions);

/* Add all stretches before the first question. They must outlive `executions`. */
void executions_add(Executions *executions, const RecordStretch *stretch, uint64_t runs);

/* 0 also if counting was off. */
uint64_t executions_at(Executions *executions, uint64_t address);

/* The start of the instructions that ran in a row up to `address`; `address` if there are none. */
uint64_t executions_run_start(Executions *executions, uint64_t address);

#endif
