/* Takes each raw record to the server, and sees it through to a profile.
 *
 * The collector keeps the record's bytes until the server has them in a file. So if the server is
 * killed, the collector goes on writing that file itself, and at the dump starts another server. If
 * none can be reached, the file stays, and a message says how to finish it. */
#ifndef VGPROF_TOOL_CONTROL_DELIVERY_H
#define VGPROF_TOOL_CONTROL_DELIVERY_H

#include <pub_tool_basics.h>

#include "tool/control/output.h"

/* Call it after server_link_init, and before the program starts. */
void delivery_init(void);

/* Call it before the first chunk of each dump. */
void delivery_begin_dump(DumpKind kind);

/* Has the server begin to turn the finished record into the profile that output_path has named
 * `path`. Call delivery_resume before the program or the collector goes on. */
void delivery_end_dump(DumpKind kind, const HChar *path);

/* After an interim dump, the program may run on until it could tell that the profile is missing.
 * Otherwise this waits for the profile. */
void delivery_resume(void);

/* Waits for the last dump's profile. Returns the path that it got, which is valid until the next
 * dump. If there is none, it has said why, and returns NULL. */
const HChar *delivery_await_profile(void);

/* Call it before each system call of the program. */
void delivery_before_system_call(UInt number, const UWord *arguments);

/* Whether any of the next dump's record has been made already. */
Bool delivery_has_begun_record(void);

/* Drops the record so far. */
void delivery_abandon_record(void);

/* How much of the record is in memory for want of a disk. */
ULong delivery_bytes_in_memory(void);

/* Whether there is a server for another request. `is_last` is as for server_link_open. */
Bool delivery_reach_server(Bool is_last);

/* Ends a server that the program could see as its child, unless that has a part of the record. */
void delivery_hide_server(void);

/* In a forked child, which must leave its parent's record alone. */
void delivery_start_child(void);

#endif
