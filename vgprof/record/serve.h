/* How collectors talk to the server that turns their raw records into profiles.
 *
 * All the processes of a run inherit one end of a socket of packets, and the server reads the
 * other until no process holds it. A packet is a ServeHeader and its contents. Sending one takes
 * only `write`, so it works after the program has given up its user, its root or most system calls.
 *
 * A process that wants answers first sends a stream socket of its own, its *channel*. An answer is
 * two texts, each with a final NUL: the result, which is empty after a failure, and lines for the
 * user. A process without a channel is served all the same, and does not wait. */
#ifndef VGPROF_RECORD_SERVE_H
#define VGPROF_RECORD_SERVE_H

#include <stdint.h>

/* Tells a collector which inherited descriptor is the run's socket. */
#define SERVE_SOCKET_OPTION "--vgprof-server"

/* Makes a collector stand in for callgrind. */
#define SERVE_AS_CALLGRIND_OPTION "--vgprof-as-callgrind"

/* With the program and the record, each quoted for a shell. */
#define SERVE_KEPT_RECORD_ADVICE                                                                   \
    "vgprof: no profile yet, but the raw record is kept. To finish it, run:\n  %s symbolize %s\n"

enum {
    SERVE_CONTENTS_LIMIT = 1 << 17,
    SERVE_MEMORY_LIMIT_MB = 1024, /* of one raw record that no disk has room for */
};

typedef enum {
    /* A ServeSetup, the temporary folder, the absolute name of the profile with its %p and %%, and
     * each option that reshapes the calls in a file. Only the first one counts, so a process that
     * has lost its rights cannot choose other files. */
    SERVE_SETUP = 1,
    SERVE_CHANNEL,     /* empty, with the descriptor */
    SERVE_PIECE,       /* the next bytes of the sender's raw record */
    SERVE_TRACE_PIECE, /* the same: one chunk of events, which the profile can do without */
    SERVE_ABANDON,     /* empty: the record so far is void */
    SERVE_UNFOLLOWED,  /* a program that the sender runs unprofiled, and a sentence on why */
    SERVE_MATCHED,     /* an option whose pattern has matched a function */

    /* These have answers. */
    SERVE_HAS_MATCHED, /* such an option; fails unless a process has sent it */
    SERVE_MEMORY_USED, /* empty; the result is the record's bytes in memory, in decimal */
    SERVE_SAVE,        /* empty; the result is the file that has the record so far, if one has */
    SERVE_FINISH,      /* a ServeFinish and a path; the result is the path that the profile got */
    SERVE_SPELL,       /* a symbol; the result has lines of a SpellingKind and a spelling */
} ServeRequest;

typedef struct {
    uint32_t request; /* ServeRequest */
    uint32_t pid;
    uint64_t identity; /* as in RecordProcess */
} ServeHeader;

/* Of --collect-systime. */
typedef enum { SERVE_NO_TIME, SERVE_MSEC, SERVE_USEC, SERVE_NSEC } ServeTimeUnit;

typedef struct {
    uint64_t start_ns; /* of the run, by the clock that files are stamped by */
    uint32_t first_pid;
    uint32_t umask;
    uint8_t is_from_first_process;
    uint8_t is_traced;
    uint8_t separates_threads;
    uint8_t compresses_strings;
    uint8_t compresses_positions;
    uint8_t omits_lines;
    uint8_t combines_dumps;
    uint8_t is_as_callgrind;
    uint8_t time_unit; /* ServeTimeUnit */
} ServeSetup;

typedef struct {
    /* The basic blocks that had run with instrumentation on, at the last dump and at this one. */
    uint64_t first_block;
    uint64_t last_block;
    uint32_t asking_thread; /* the number of the one that caused the dump, or 0 */
    uint8_t is_from_first_process;
    uint8_t ends_program;
    uint8_t ends_process; /* as far as it is profiled */
    uint8_t wants_summary;
} ServeFinish;

#endif
