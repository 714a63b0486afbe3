/* A libdwarf handle on chosen bytes of an image. All that differs between libdwarf's dated
 * releases and its numbered ones is in this module.
 *
 * libdwarf gets its sections from us, not from the file. So they are mapped rather than copied,
 * each is decompressed once however many handles share it, and a handle can be shown one unit as
 * if it were all of .debug_info. That last saves most: to reach a unit libdwarf otherwise decodes
 * the head of every unit before it, and then searches that list at each reference. */
#ifndef VGPROF_SYMBOLS_READER_H
#define VGPROF_SYMBOLS_READER_H

#include <libdwarf.h>

#include "symbols/image.h"

typedef struct Reader Reader;

/* The part of each section that a handle sees. One without data stands for the whole section. */
typedef struct {
    Bytes parts[SECTION_COUNT];
} ReaderView;

/* NULL if libdwarf refuses the sections; it may then have set `error`. */
Reader *reader_open(Image *image, const ReaderView *view, Dwarf_Error *error);
void reader_close(Reader *reader);

/* Everything obtained from the handle must be given back to libdwarf before it is closed. */
Dwarf_Debug reader_handle(const Reader *reader);

#endif
