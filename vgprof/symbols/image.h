/* An ELF file, mapped into memory: its debug sections, its code and its symbols.
 * What it returns lives as long as the image. */
#ifndef VGPROF_SYMBOLS_IMAGE_H
#define VGPROF_SYMBOLS_IMAGE_H

#include <glib.h>
#include <sys/stat.h>

#include "record/record.h"
#include "symbols/bytes.h"

typedef struct Image Image;

typedef enum {
    SECTION_INFO,
    SECTION_ABBREV,
    SECTION_STR,
    SECTION_STR_OFFSETS,
    SECTION_LINE,
    SECTION_LINE_STR,
    SECTION_ADDR,
    SECTION_ARANGES,
    SECTION_RANGES,
    SECTION_RNGLISTS,
    SECTION_LOC,
    SECTION_LOCLISTS,
    SECTION_CU_INDEX,
    SECTION_ALT_LINK,
    SECTION_COUNT,
} Section;

RecordFileStamp image_stamp_of(const struct stat *status);

/* Fails, naming the file, if it is no 64-bit ELF file or if `stamp` is given and is not its own. */
Image *image_open(const char *path, const RecordFileStamp *stamp, GError **error);
void image_close(Image *image);

const char *image_path(const Image *image);

/* The ELF header's e_machine. */
unsigned image_machine(const Image *image);

/* The usual name of a section, which also stands for its .dwo and .zdebug forms. */
const char *image_section_name(Section section);

/* The size once decompressed, known without decompressing; 0 if there is no such section. */
size_t image_section_size(const Image *image, Section section);

/* The contents, decompressed at the first call. No data if the section is absent or damaged. */
Bytes image_section(Image *image, Section section);

/* Gives back the memory of the pages read so far, which are read again if needed. The kernel maps
 * many pages for each one touched, so a pass over all units would make much of a file resident. */
void image_drop_pages(const Image *image);
enum { IMAGE_UNITS_PER_DROP = 32 };

/* No data if it has none. */
Bytes image_build_id(const Image *image);

/* The file's bytes from `address` to the end of its segment. */
Bytes image_contents_at(const Image *image, uint64_t address);

/* The address of .eh_frame_hdr, or 0. */
uint64_t image_unwind_index(const Image *image);

/* The symbol of the function or variable that starts at `address`, or NULL. */
const char *image_symbol_at(Image *image, uint64_t address);

/* The other symbols there, or NULL if there are none. */
const GPtrArray *image_aliases_at(Image *image, uint64_t address);

bool image_is_code(const Image *image, uint64_t address);

typedef struct {
    uint64_t address;   /* 0 if it is in another object */
    const char *symbol; /* that the dynamic linker looks up, or NULL */
} ImagePointer;

/* The word at `address` once the object is loaded and relocated. */
ImagePointer image_pointer_at(Image *image, uint64_t address);

/* The same as a number, if the program cannot change it; or else 0. */
uint64_t image_constant_at(Image *image, uint64_t address);

/* The addresses of the constants that point to the code at `address`: a GArray of uint64_t, for the
 * caller to free. */
GArray *image_list_holders(Image *image, uint64_t address);

#endif
