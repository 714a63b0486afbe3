/* A process of the server that does one task at a time. It keeps the debug information that it has
 * read for its next tasks, and if it crashes, only the task at hand is lost. */
#ifndef VGPROF_CLI_WORKER_H
#define VGPROF_CLI_WORKER_H

#include <sys/types.h>

#include "cli/conversion.h"

typedef struct {
    const char *symbol; /* to be spelled; if it is NULL, the raw record is to be converted */
    const char *raw_path;
    ConversionTarget target;
    bool ends_program; /* so no later task is likely to need the same debug information */
} Task;

typedef enum { WORKER_BUSY, WORKER_SUCCEEDED, WORKER_FAILED, WORKER_FOUND_DISK_FULL } WorkerState;

typedef struct {
    pid_t pid; /* 0 if it has not started, or has ended */
    int socket;
    GString *output; /* of the latest task: the spellings, or lines for the user */
} Worker;

/* Starts the worker too, if it is not running. `worker` begins as all zeros. */
WorkerState worker_assign(Worker *worker, const ConversionSettings *settings, const Task *task);

/* Call it when the socket of a busy worker is readable. */
WorkerState worker_poll(Worker *worker);

void worker_clear(Worker *worker);

/* Closes every descriptor but the standard streams. */
void worker_close_inherited_files(void);

#endif
