/* The core's cache of translations. */
#ifndef VGPROF_TOOL_CORE_TRANSLATIONS_H
#define VGPROF_TOOL_CORE_TRANSLATIONS_H

#include <pub_tool_basics.h>

#include <libvex.h>

/* The running translation, if it is among them, may still run to its end. */
void core_discard_translations(Addr start, SizeT size);
void core_discard_all_translations(void);

/* For translator.c: the translation that is being made for the fast generator, or NULL. */
void core_set_extensible_translation(const VexTranslateArgs *arguments);

/* Each has the core discard that translation when the memory goes, loses its rights, or is said to
 * hold new code. There is room for one of each. They say no for any other translation, if the
 * memory lacks the rights now, or if the core would redirect the code or watch it for changes. */
Bool core_rely_on_code(Addr start, SizeT size);
Bool core_rely_on_readable(Addr start, SizeT size);

#endif
