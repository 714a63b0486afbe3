/* Adds the jumps of a raw record to the profile. */
#ifndef VGPROF_SYMBOLIZER_JUMPS_H
#define VGPROF_SYMBOLIZER_JUMPS_H

#include "symbolizer/naming.h"

void jumps_add(Naming *naming);

#endif
