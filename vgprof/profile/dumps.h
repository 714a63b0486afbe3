/* What a sum keeps of several dumps of one process, where their figures do not add up: the live
 * bytes of the latest, the peak of the highest, and so on by each event's ProfileMergeRule. */
#ifndef VGPROF_PROFILE_DUMPS_H
#define VGPROF_PROFILE_DUMPS_H

#include "profile/profile.h"

/* Ours is the sum's figure, and theirs is that of the dump being added. */
typedef enum { DUMPS_KEEP_BOTH, DUMPS_KEEP_OURS, DUMPS_KEEP_THEIRS } DumpsKeep;

typedef struct {
    uint32_t id; /* of the process, in the sum */
    DumpsKeep live;
    DumpsKeep peak;
    bool is_same_dump; /* as one that the sum has, though perhaps with other threads */
} DumpsMatch;

/* Adds the process to the sum, or updates the one that it is another dump of. */
DumpsMatch dumps_add_process(Profile *sum, ProfileProcess theirs);

/* The sum's heap rows that have costs which do not add up, by process and event. They are listed
 * so that a later dump can take their place without a search of the whole sum. */
typedef struct DumpsRows DumpsRows;

DumpsRows *dumps_new_rows(void);
void dumps_free_rows(DumpsRows *rows);

/* Lists a row of the sum that has just gained `cost`. */
void dumps_list_row(DumpsRows *rows, uint32_t process, uint32_t event, uint32_t row, uint64_t cost);

/* Decides between the sum's costs of a process and the dump's, which add up to `total`. Drops the
 * sum's if they lose, and returns whether the dump's are to be added. */
bool dumps_supersede(DumpsRows *rows, Profile *sum, const DumpsMatch *match, uint32_t event,
                     uint64_t total);

#endif
