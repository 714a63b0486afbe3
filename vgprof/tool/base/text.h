/* Strings of any length. */
#ifndef VGPROF_TOOL_TEXT_H
#define VGPROF_TOOL_TEXT_H

#include <pub_tool_basics.h>

/* A new string, for the caller to VG_(free). */
HChar *text_format(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* The same: a word that a shell reads back as `word`. */
HChar *text_quote_for_shell(const HChar *word);

/* A copy that lasts for the run, and is the same one for equal texts. */
const HChar *text_intern(const HChar *text);

#endif
