/* Finds the file that holds the symbols and DWARF stripped from an object. */
#ifndef VGPROF_TOOL_DEBUG_FILE_H
#define VGPROF_TOOL_DEBUG_FILE_H

#include "tool/code/elf_file.h"

/* Looks where gdb does, by build-id and by debuglink, for a file made from this very build.
 * Opens it as `debug` and returns its path, for the caller to VG_(free); or returns NULL. */
HChar *debug_file_open(ElfFile *debug, const ElfFile *object, const HChar *object_path);

#endif
