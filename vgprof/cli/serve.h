/* The server of a run: it takes the raw records of all its processes, as record/serve.h describes,
 * and has workers turn them into profiles, on as many cores as there are records waiting. */
#ifndef VGPROF_CLI_SERVE_H
#define VGPROF_CLI_SERVE_H

/* Lets go of the process's terminal, folder and other files, and serves until no process of the run
 * holds the other end of `socket`.
 *
 * If the socket is listening, each connection is a run, and they share the workers with what those
 * have read. The server then ends once the socket is shut down, and its runs have ended. */
void serve(int socket);

#endif
