/* What the collector asks of the ordinary program `vgprof`, apart from profiles. */
#ifndef VGPROF_TOOL_SYMBOLIZER_H
#define VGPROF_TOOL_SYMBOLIZER_H

#include <pub_tool_basics.h>

/* Has the run's profile name a program that is not profiled. `cause` is a sentence. */
void symbolizer_note_unfollowed(const HChar *program, const HChar *cause);

/* What one process of a run does not run, another may. These tell the run that the pattern in an
 * option has matched, and ask whether any process may have done so. */
void symbolizer_note_match(const HChar *option);
Bool symbolizer_may_have_match(const HChar *option);

/* A line for each spelling, the usual one first, after its SpellingKind. VG_(free) it. */
HChar *symbolizer_spell(const HChar *symbol);

#endif
