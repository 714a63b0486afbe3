/* The private file in which a raw record grows while its process runs. When its disk fills up, it
 * moves to the next folder that has room, and last of all to memory. There the events of a trace
 * are dropped before they can crowd out the counts. */
#ifndef VGPROF_CLI_SPOOL_H
#define VGPROF_CLI_SPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Spool Spool;

/* `folders` is NULL-terminated, and outlives the spool. */
Spool *spool_new(char *const *folders);

void spool_append(Spool *spool, const void *bytes, size_t size, bool is_events);

bool spool_lacks_events(const Spool *spool);

/* Why the record is not whole, or NULL. */
const char *spool_problem(const Spool *spool);

/* By which a child of this process can open it. */
const char *spool_path(const Spool *spool);

/* The file that would still have all that was appended if this process were killed; or "". */
const char *spool_lasting_path(const Spool *spool);

uint64_t spool_bytes_in_memory(const Spool *spool);

/* Makes room on the disk that holds `folder`. Tells whether the record was there, and has moved. */
bool spool_vacate(Spool *spool, const char *folder);

/* Makes the file outlive the spool, if any folder has room for it. Tells whether one has. */
bool spool_keep(Spool *spool);

void spool_free(Spool *spool);

#endif
