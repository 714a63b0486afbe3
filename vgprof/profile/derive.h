/* Derived events, whose costs follow from those of others by a formula in the table of events. */
#ifndef VGPROF_PROFILE_DERIVE_H
#define VGPROF_PROFILE_DERIVE_H

#include "profile/profile.h"

/* Gives a complete profile with stacks each derived event of which it has two terms or more; with
 * one, the event would only repeat that term. From then on it is an event like any other, since a
 * formula is a sum. One whose total would not fit 64 bits is left out. */
void derive_events(Profile *profile);

/* The event that best says where the time goes: the estimate of cycles if that is known, and
 * otherwise Ir, whether or not it is present. */
uint32_t derive_find_main_event(const Profile *profile);

#endif
