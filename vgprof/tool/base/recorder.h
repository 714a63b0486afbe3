/* Writes the raw record, to a private file in the temporary folder. The first chunk creates it.
 * If that folder fills up, the record moves to memory. */
#ifndef VGPROF_TOOL_RECORDER_H
#define VGPROF_TOOL_RECORDER_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* The folders must be absolute and outlive the run. The second is tried if the first fails. */
void recorder_set_folders(const HChar *first, const HChar *second);

/* Keeps later records in memory, since a path would mean something else to the symbolizer. */
void recorder_avoid_folders(void);

void recorder_begin_chunk(RecordKind kind, const void *bytes, SizeT size);

/* Adds to the chunk just begun. NULL stands for "". */
void recorder_add_text(const HChar *text);

/* A whole chunk that is only this text. */
void recorder_add_text_chunk(RecordKind kind, const HChar *text);

/* Adds one entry of an array, beginning a chunk when that takes one. */
void recorder_add_item(RecordKind kind, const void *item, SizeT size);

/* How much of the record is in memory for want of a disk. */
ULong recorder_bytes_in_memory(void);

/* Ends the record, and returns its path for the caller to VG_(free). If it could not all be
 * written, says why, removes it and returns NULL. */
HChar *recorder_finish(void);

/* Drops what has been written. A forked child must not remove its parent's file. */
void recorder_abandon(Bool remove_file);

#endif
