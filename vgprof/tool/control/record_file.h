/* The file that takes the raw record while no server does. */
#ifndef VGPROF_TOOL_CONTROL_RECORD_FILE_H
#define VGPROF_TOOL_CONTROL_RECORD_FILE_H

#include <pub_tool_basics.h>

/* Each of these begins a record. A failure is reported only at its end. */
void record_file_create(void);
/* Goes on after the first `size` bytes of the file that a server has left. */
void record_file_continue(const HChar *path, ULong size);

void record_file_write(const UChar *bytes, SizeT size);

/* Calls `take` with the whole record, piece by piece, for as long as that succeeds. Tells whether
 * all has. */
Bool record_file_read(Bool (*take)(const UChar *bytes, SizeT size));

/* Each of these ends the record. The first tells the user how to finish it, or why it is lost. */
void record_file_keep(void);
void record_file_remove(void);
void record_file_leave_to_parent(void);

#endif
