/* What the program asks of the collector, through include/vgprof.h or another tool's header. */
#ifndef VGPROF_TOOL_REQUEST_H
#define VGPROF_TOOL_REQUEST_H

#include <pub_tool_basics.h>

typedef struct {
    UWord code;
    /* `words[1]` to `words[5]` are the arguments, and may be anything. The requesting thread is the
     * running one, and tree_running() is its context. Returns the answer. */
    UWord (*serve)(const UWord *words);
} Request;

/* Adds a table of requests, which must outlive the run. */
void request_register(const Request *requests, UInt count);

/* The core calls this. Tells whether the request is known. */
Bool request_serve(ThreadId id, UWord *words, UWord *answer);

enum { REQUEST_TEXT_LIMIT = 1024 };

/* A copy of the program's string, valid until the next call: up to its NUL, to `length` unless that
 * is 0, or to REQUEST_TEXT_LIMIT. NULL if it is empty or cannot be read. */
const HChar *request_text(Addr address, SizeT length);

#endif
