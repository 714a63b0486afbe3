/* The summary with which callgrind ends its log, in its very layout, since scripts parse it. */
#ifndef VGPROF_CLI_CALLGRIND_LOG_H
#define VGPROF_CLI_CALLGRIND_LOG_H

#include <stdio.h>

#include "profile/profile.h"

/* Adds the costs of a dump to those of its process, which are in the order of
 * callgrind_event_names. */
void callgrind_log_add(ProfileCosts *totals, const Profile *dump);

/* `dump` says which events the run had. */
void callgrind_log_print(const ProfileCosts *totals, const Profile *dump, FILE *stream);

#endif
