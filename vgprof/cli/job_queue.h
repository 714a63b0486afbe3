/* The server's tasks, from the request until the answer: which worker does each, and what becomes
 * of a raw record whose profile cannot be written. */
#ifndef VGPROF_CLI_JOB_QUEUE_H
#define VGPROF_CLI_JOB_QUEUE_H

#include <poll.h>

#include "cli/spool.h"
#include "cli/worker.h"

typedef struct JobQueue JobQueue;

JobQueue *job_queue_new(void);
void job_queue_free(JobQueue *queue);

/* Copies the task, but for its setup, and takes over `spool`, which is its raw record or NULL. The
 * answer goes to `channel`, which the caller may close at any time. With -1, the lines for the user
 * go with the next answer to another process. `totals` is a g_rc_box that stands for those of the
 * task's target. */
void job_queue_add(JobQueue *queue, const Task *task, Spool *spool, int channel,
                   ProfileCosts *totals);

bool job_queue_is_busy(const JobQueue *queue);

/* Appends to an array of struct pollfd. After poll, job_queue_advance takes what was appended. */
void job_queue_watch(const JobQueue *queue, GArray *watched);
void job_queue_advance(JobQueue *queue, const struct pollfd *events);

/* Sends an answer at once, unless `channel` is -1. */
void job_queue_answer(int channel, const char *result, const char *message);

#endif
