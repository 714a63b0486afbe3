/* The server of a run: it takes the raw records of all its processes, as record/serve.h describes,
 * and has workers turn them into profiles, on as many cores as there are records waiting. */
#ifndef VGPROF_CLI_SERVE_H
#define VGPROF_CLI_SERVE_H

/* Lets go of the process's terminal, folder and other files, and serves until no process of the run
 * holds the other end of `socket`. */
void serve(int socket);

#endif
