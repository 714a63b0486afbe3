/* The live heap of each process over its run, the highest peak first:
 *
 *     {omitted, processes: [{command, pid, duration, peakTime, peakBytes, hasMore, samples}]}
 *
 * `samples` is packed, and has a time and the bytes for each sample. Times count from the start of
 * what was profiled. `hasMore` says that a filter dropped some of the blocks. */
#ifndef VGPROF_FORMATS_HTML_TIMELINES_H
#define VGPROF_FORMATS_HTML_TIMELINES_H

#include <json.h>

#include "profile/profile.h"

json_object *html_describe_timelines(const Profile *profile);

#endif
