/* How a run talks to `vgprof symbolize --serve`, over a socket that is all the server's streams.
 *
 * A request is one of these letters and a text, and its answer a text. Each ends with a NUL. The
 * server ends when the socket is closed. */
#ifndef VGPROF_RECORD_SERVE_H
#define VGPROF_RECORD_SERVE_H

typedef enum {
    /* The text is the path of a raw record. The answer is lines for the user, and a verdict. */
    SERVE_SYMBOLIZE = 'P',
    SERVE_SYMBOLIZE_AND_SUM_UP = 'S',
    /* The text is a symbol. The answer has a line for each way to spell it, the usual one first. */
    SERVE_SPELL = 'N',
} ServeRequest;

enum { SERVE_SUCCESS = '+', SERVE_FAILURE = '-' };

#endif
