/* A line on stderr that shows that long work goes on. It appears only on a terminal, and only once
 * the work has taken a while. */
#ifndef VGPROF_CLI_PROGRESS_H
#define VGPROF_CLI_PROGRESS_H

typedef struct Progress Progress;

/* `activity` is such as "reading vgprof.out.12". Print nothing until progress_end. */
Progress *progress_begin(const char *activity);
/* Erases the line. */
void progress_end(Progress *progress);

#endif
