/* A run under `vgprof as-callgrind`. This module gives it callgrind's defaults; the others ask
 * options.is_as_callgrind where callgrind behaves otherwise than vgprof. */
#ifndef VGPROF_TOOL_CONTROL_STAND_IN_H
#define VGPROF_TOOL_CONTROL_STAND_IN_H

/* Call it before any option is read. It does nothing in any other run. */
void stand_in_set_defaults(void);

#endif
