/* The headers and sections of an ELF file. The collector has no libc, and so no libelf. */
#ifndef VGPROF_TOOL_ELF_FILE_H
#define VGPROF_TOOL_ELF_FILE_H

#include <pub_tool_basics.h>

#include <elf.h>

#include "record/record.h"

typedef struct {
    Int fd;
    RecordFileStamp stamp;
    Elf64_Phdr *segments;
    UInt segment_count;
    Elf64_Shdr *sections;
    UInt section_count;
    HChar *section_names;
    SizeT section_names_size;
} ElfFile;

typedef enum { ELF_OPENED, ELF_UNREADABLE, ELF_OTHER_FORMAT } ElfStatus;

/* Only a file that was ELF_OPENED needs closing. Damaged tables count as absent. */
ElfStatus elf_open(ElfFile *file, const HChar *path);
void elf_close(ElfFile *file);

const HChar *elf_section_name(const ElfFile *file, const Elf64_Shdr *section);

/* The section of that name, or NULL if there is none with contents in this file. */
const Elf64_Shdr *elf_find_section(const ElfFile *file, const HChar *name);

/* A copy of the bytes, with a NUL after them, for the caller to VG_(free). It is a copy because
 * the file may be rewritten during the run. NULL if they are not all in the file. */
void *elf_read(const ElfFile *file, ULong offset, ULong size);

/* The same for a section, which may be NULL. */
void *elf_read_section(const ElfFile *file, const Elf64_Shdr *section);

Bool elf_has_dwarf(const ElfFile *file);

#endif
