/* The core's cache of translations. */
#ifndef VGPROF_TOOL_CORE_TRANSLATIONS_H
#define VGPROF_TOOL_CORE_TRANSLATIONS_H

#include <pub_tool_basics.h>

/* The running translation, if it is among them, may still run to its end. */
void core_discard_translations(Addr start, SizeT size);
void core_discard_all_translations(void);

#endif
