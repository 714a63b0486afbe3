/* The stacks that have mapped memory, each with its bytes now and at the latest peak. */
#ifndef VGPROF_TOOL_HEAP_MAPPER_H
#define VGPROF_TOOL_HEAP_MAPPER_H

#include <pub_tool_basics.h>

#include "record/record.h"

typedef struct Mapper Mapper;

void mapper_init(void);

/* That of the running context. It stays valid for as long as it has bytes. */
Mapper *mapper_running(Bool maps_stack);

RecordMemoryUse mapper_use(const Mapper *mapper);

void mapper_add(Mapper *mapper, Long bytes);

/* What all mappers have now is the new peak. It takes constant time. */
void mapper_note_peak(void);

#endif
