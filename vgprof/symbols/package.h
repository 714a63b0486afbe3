/* The index of a .dwp file, which packs the .dwo files of a program into one.
 *
 * It is decoded here because it says which bytes to open a handle on (see reader.h), and libdwarf
 * reads it only through a handle on the whole package. */
#ifndef VGPROF_SYMBOLS_PACKAGE_H
#define VGPROF_SYMBOLS_PACKAGE_H

#include "symbols/reader.h"

/* Narrows `view` to the shares of the unit with this id. False if the package has no such unit. */
bool package_find_unit(Image *package, uint64_t id, ReaderView *view);

#endif
