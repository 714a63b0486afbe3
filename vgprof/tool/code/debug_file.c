#include "tool/code/debug_file.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/text.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

enum { BUILD_ID_LIMIT = 64, BUILD_ID_TEXT_SIZE = 2 * BUILD_ID_LIMIT + 1 };

/* What a debug file must have to be the object's: its build-id, or if it has none the checksum. */
typedef struct {
    HChar build_id[BUILD_ID_TEXT_SIZE];
    UInt checksum;
} Identity;

/* In hexadecimal; empty if there is none. */
static void read_build_id(const ElfFile *file, HChar text[BUILD_ID_TEXT_SIZE])
{
    const Elf64_Shdr *const section = elf_find_section(file, ".note.gnu.build-id");
    UChar *const note = elf_read_section(file, section);
    const SizeT first = sizeof(Elf64_Nhdr) + sizeof "GNU";
    text[0] = '\0';
    for (SizeT i = 0; note && first + i < section->sh_size && i < BUILD_ID_LIMIT; i++)
        VG_(sprintf)(text + 2 * i, "%02x", (UInt)note[first + i]);
    VG_(free)(note);
}

/* CRC-32, as objcopy puts it in .gnu_debuglink. */
static UInt checksum_of(const ElfFile *file)
{
    UInt table[256];
    for (UInt byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (UInt bit = 0; bit < 8; bit++)
            table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    UInt crc = ~0U;
    UChar buffer[16384];
    for (Int count = 0; (count = VG_(read)(file->fd, buffer, sizeof buffer)) > 0;)
        for (Int i = 0; i < count; i++)
            crc = table[(crc ^ buffer[i]) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

/* Takes `path`, and returns it if it names a match. */
static HChar *try_path(ElfFile *debug, const Identity *wanted, HChar *path)
{
    if (elf_open(debug, path) == ELF_OPENED) {
        HChar build_id[BUILD_ID_TEXT_SIZE];
        read_build_id(debug, build_id);
        const Bool has_more = elf_has_dwarf(debug) || elf_find_section(debug, ".symtab");
        if (has_more && (wanted->build_id[0] ? VG_STREQ(build_id, wanted->build_id)
                                             : checksum_of(debug) == wanted->checksum))
            return path;
        elf_close(debug);
    }
    VG_(free)(path);
    return NULL;
}

static HChar *follow_debuglink(ElfFile *debug, Identity *wanted, const ElfFile *object,
                               const HChar *folder)
{
    const Elf64_Shdr *const section = elf_find_section(object, ".gnu_debuglink");
    HChar *const name = elf_read_section(object, section);
    HChar *path = NULL;
    if (name && section->sh_size > sizeof(UInt)) {
        VG_(memcpy)(&wanted->checksum, name + section->sh_size - sizeof(UInt), sizeof(UInt));
        path = try_path(debug, wanted, text_format("%s/%s", folder, name));
        if (!path)
            path = try_path(debug, wanted, text_format("%s/.debug/%s", folder, name));
        if (!path)
            path = try_path(debug, wanted, text_format(SYSTEM_DEBUG_FOLDER "%s/%s", folder, name));
    }
    VG_(free)(name);
    return path;
}

HChar *debug_file_open(ElfFile *debug, const ElfFile *object, const HChar *object_path)
{
    Identity wanted = {0};
    read_build_id(object, wanted.build_id);
    const HChar *const id = wanted.build_id;
    HChar *const path = id[0] ? try_path(debug, &wanted,
                                         text_format(SYSTEM_DEBUG_FOLDER "/.build-id/%c%c/%s.debug",
                                                     id[0], id[1], id + 2))
                              : NULL;
    return path ? path : follow_debuglink(debug, &wanted, object, VG_(dirname)(object_path));
}
