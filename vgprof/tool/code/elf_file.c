#include "tool/code/elf_file.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/system.h"

void *elf_read(const ElfFile *file, ULong offset, ULong size)
{
    if (offset > file->stamp.size || size > file->stamp.size - offset)
        return NULL;
    HChar *const bytes = VG_(malloc)("vgprof.elf", size + 1);
    bytes[size] = '\0';
    for (ULong done = 0; done < size;) {
        const Word count =
            core_syscall(__NR_pread64, file->fd, (UWord)bytes + done, size - done, offset + done);
        if (count <= 0) {
            VG_(free)(bytes);
            return NULL;
        }
        done += count;
    }
    return bytes;
}

void *elf_read_section(const ElfFile *file, const Elf64_Shdr *section)
{
    if (!section || section->sh_type == SHT_NOBITS)
        return NULL;
    return elf_read(file, section->sh_offset, section->sh_size);
}

static void read_tables(ElfFile *file, const Elf64_Ehdr *header)
{
    file->segments = elf_read(file, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    file->segment_count = file->segments ? header->e_phnum : 0;
    file->sections = elf_read(file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
    file->section_count = file->sections ? header->e_shnum : 0;
    if (header->e_shstrndx < file->section_count) {
        const Elf64_Shdr *const names = &file->sections[header->e_shstrndx];
        file->section_names = elf_read_section(file, names);
        file->section_names_size = file->section_names ? names->sh_size : 0;
    }
}

ElfStatus elf_open(ElfFile *file, const HChar *path)
{
    *file = (ElfFile){.fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0)};
    struct vg_stat status;
    if (file->fd < 0)
        return ELF_UNREADABLE;
    if (VG_(fstat)(file->fd, &status) == 0 && VKI_S_ISREG(status.mode))
        file->stamp = (RecordFileStamp){
            .device = status.dev,
            .inode = status.ino,
            .size = status.size,
            .modified_ns = status.mtime * 1000000000 + status.mtime_nsec,
        };

    Elf64_Ehdr *const header = elf_read(file, 0, sizeof *header);
    const Bool is_elf = header && VG_(memcmp)(header->e_ident, ELFMAG, SELFMAG) == 0 &&
                        header->e_ident[EI_CLASS] == ELFCLASS64;
    if (is_elf)
        read_tables(file, header);
    else
        VG_(close)(file->fd);
    VG_(free)(header);
    return is_elf ? ELF_OPENED : ELF_OTHER_FORMAT;
}

void elf_close(ElfFile *file)
{
    VG_(free)(file->segments);
    VG_(free)(file->sections);
    VG_(free)(file->section_names);
    VG_(close)(file->fd);
}

const HChar *elf_section_name(const ElfFile *file, const Elf64_Shdr *section)
{
    return section->sh_name < file->section_names_size ? file->section_names + section->sh_name
                                                       : "";
}

const Elf64_Shdr *elf_find_section(const ElfFile *file, const HChar *name)
{
    for (UInt i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *const section = &file->sections[i];
        if (section->sh_type != SHT_NOBITS && VG_STREQ(elf_section_name(file, section), name))
            return section;
    }
    return NULL;
}

Bool elf_has_dwarf(const ElfFile *file)
{
    return elf_find_section(file, ".debug_info") || elf_find_section(file, ".zdebug_info");
}
