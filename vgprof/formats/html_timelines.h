/* The live heap of each process over its run, the highest peak first:
 *
 *     {omitted, footprint,
 *      processes: [{command, pid, duration, peakTime, peakBytes, hasMore, samples, sites, types}]}
 *
 * `samples` is packed, and has for each sample its time, the live bytes, the allocators' overhead
 * and the bytes of stacks. Times count from the start of what was profiled. `hasMore` says that a
 * filter dropped some of the blocks.
 *
 * `sites` and `types` are the largest ones, as layers.h has them: {times, totals, layers}. A layer
 * is a mention with `bytes`, and all three lists are packed. `footprint` is there if it is known:
 * see footprint.h. */
#ifndef VGPROF_FORMATS_HTML_TIMELINES_H
#define VGPROF_FORMATS_HTML_TIMELINES_H

#include "formats/html_mentions.h"

/* With a NULL `naming`, which is of the same profile, there are no sites or types. */
json_object *html_describe_timelines(const Profile *profile, const HtmlNaming *naming);

#endif
