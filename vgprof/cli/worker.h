/* A process of the server that does one task at a time. It keeps the debug information that it has
 * read for its next tasks, and if it crashes, only the task at hand is lost. */
#ifndef VGPROF_CLI_WORKER_H
#define VGPROF_CLI_WORKER_H

#include <sys/types.h>

#include "cli/conversion.h"

typedef struct {
    GBytes *setup;      /* the contents of the run's SERVE_SETUP, and two NULs */
    const char *symbol; /* to be spelled; if it is NULL, the raw record is to be converted */
    const char *raw_path;
    ConversionTarget target;
} Task;

typedef enum { WORKER_BUSY, WORKER_SUCCEEDED, WORKER_FAILED, WORKER_FOUND_DISK_FULL } WorkerState;

typedef struct {
    pid_t pid; /* 0 if it has not started, or has ended */
    int socket;
    GString *output;     /* of the latest task: the spellings, or lines for the user */
    ProfileCosts totals; /* its target's, afterwards */
} Worker;

/* Starts the worker too, if it is not running. `worker` begins as all zeros. */
WorkerState worker_assign(Worker *worker, const Task *task);

/* Call it when the socket of a busy worker is readable. */
WorkerState worker_poll(Worker *worker);

void worker_clear(Worker *worker);

/* Closes every descriptor but the standard streams. */
void worker_close_inherited_files(void);

#endif
