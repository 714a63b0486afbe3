/* Live bytes over time, drawn with characters. */
#ifndef VGPROF_CLI_CHART_H
#define VGPROF_CLI_CHART_H

#include <stdio.h>

#include "profile/profile.h"

/* Draws the timeline of the process `id`, whose peak is not 0. A column is as high as the most that
 * was live during it. */
void chart_print_timeline(const Profile *profile, uint32_t id, FILE *stream);

/* The same in one short line, for `count` levels at ascending times. Its scale is their highest.
 * Free with g_free. */
char *chart_draw_line(const ProfileProcess *process, const uint64_t *times, const uint64_t *bytes,
                      uint32_t count);

#endif
