/* The rates that the events of the simulations make: some misses, out of some tries. */
#ifndef VGPROF_PROFILE_MISS_RATE_H
#define VGPROF_PROFILE_MISS_RATE_H

#include "profile/event.h"

enum { MISS_RATE_TERMS = 3 }; /* the last is NULL */

typedef struct {
    const char *title;
    const char *misses[MISS_RATE_TERMS]; /* names of events, to be added up */
    const char *tries[MISS_RATE_TERMS];
    const char *label;
    const char *what; /* the tries are */
    bool explains_cycles;
} MissRate;

/* A row with no title is last. */
extern const MissRate miss_rates[];

/* Whether a table of that event should show the rate. */
bool miss_rate_explains(const MissRate *rate, const ProfileEvent *event);

#endif
