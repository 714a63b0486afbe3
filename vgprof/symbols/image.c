#include "config.h"

#include "symbols/image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* As in Elf64_Chdr; older headers lack a name for the last. */
typedef enum { PACKED_NOT, PACKED_ZLIB, PACKED_ZSTD } Packing;

typedef struct {
    Bytes stored;
    Packing packing;
    size_t size;
    uint8_t *unpacked;
} SectionData;

struct Image {
    char *path;
    GMappedFile *mapping;
    Bytes file;
    Elf *elf;
    SectionData sections[SECTION_COUNT];
    Bytes build_id;
    GHashTable *symbols; /* address -> name; made at the first use, as is the next */
    GHashTable *imports;
};

static const char *const SECTION_NAMES[SECTION_COUNT] = {
    [SECTION_INFO] = ".debug_info",         [SECTION_ABBREV] = ".debug_abbrev",
    [SECTION_STR] = ".debug_str",           [SECTION_STR_OFFSETS] = ".debug_str_offsets",
    [SECTION_LINE] = ".debug_line",         [SECTION_LINE_STR] = ".debug_line_str",
    [SECTION_ADDR] = ".debug_addr",         [SECTION_ARANGES] = ".debug_aranges",
    [SECTION_RANGES] = ".debug_ranges",     [SECTION_RNGLISTS] = ".debug_rnglists",
    [SECTION_LOC] = ".debug_loc",           [SECTION_LOCLISTS] = ".debug_loclists",
    [SECTION_CU_INDEX] = ".debug_cu_index", [SECTION_ALT_LINK] = ".gnu_debugaltlink",
};

const char *image_section_name(Section section)
{
    return SECTION_NAMES[section];
}

/* ---- Opening ---- */

static bool has_stamp(int descriptor, const RecordFileStamp *stamp)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == stamp->device &&
           status.st_ino == stamp->inode && (uint64_t)status.st_size == stamp->size &&
           status.st_mtim.tv_sec * UINT64_C(1000000000) + status.st_mtim.tv_nsec ==
               stamp->modified_ns;
}

static GMappedFile *map_file(const char *path, const RecordFileStamp *stamp, GError **error)
{
    /* The path may come from a file's contents, and name a pipe that nobody writes to. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
        return NULL;
    }
    GMappedFile *mapping = NULL;
    if (stamp && !has_stamp(descriptor, stamp))
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                            "the file has changed since the program loaded it");
    else
        mapping = g_mapped_file_new_from_fd(descriptor, false, error);
    close(descriptor);
    return mapping;
}

static SectionData describe_section(Bytes stored, const GElf_Shdr *header, bool is_zdebug)
{
    SectionData section = {.stored = stored, .size = stored.size};
    if (header->sh_flags & SHF_COMPRESSED) {
        Bytes prefix = bytes_take(&section.stored, sizeof(Elf64_Chdr));
        section.packing = (uint32_t)bytes_take_number(&prefix, sizeof(uint64_t));
        section.size = bytes_take_number(&prefix, sizeof(uint64_t));
        if (section.packing == PACKED_NOT)
            return (SectionData){0};
    } else if (is_zdebug) {
        bytes_take(&section.stored, strlen("ZLIB"));
        section.packing = PACKED_ZLIB;
        section.size = GUINT64_FROM_BE(bytes_take_number(&section.stored, sizeof(uint64_t)));
    }
    return section;
}

static void note_section(Image *image, const char *name, const GElf_Shdr *header)
{
    Bytes rest = bytes_skip(image->file, header->sh_offset);
    const Bytes stored = bytes_take(&rest, header->sh_size);
    if (g_str_equal(name, ".note.gnu.build-id"))
        image->build_id = bytes_skip(stored, sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU);

    const bool is_zdebug = g_str_has_prefix(name, ".zdebug");
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const char *const stem = SECTION_NAMES[section] + 1;
        const char *const given = name + 1 + is_zdebug;
        if (!g_str_has_prefix(given, stem))
            continue;
        const char *const suffix = given + strlen(stem);
        if (!*suffix || g_str_equal(suffix, ".dwo"))
            image->sections[section] = describe_section(stored, header, is_zdebug);
    }
}

static bool read_headers(Image *image)
{
    elf_version(EV_CURRENT);
    image->elf = elf_memory((char *)image->file.data, image->file.size);
    size_t names = 0;
    if (gelf_getclass(image->elf) != ELFCLASS64 || elf_getshdrstrndx(image->elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
            continue;
        const char *const name = elf_strptr(image->elf, names, header.sh_name);
        if (name && name[0] == '.')
            note_section(image, name, &header);
    }
    return true;
}

Image *image_open(const char *path, const RecordFileStamp *stamp, GError **error)
{
    Image *const image = g_new0(Image, 1);
    image->path = g_strdup(path);
    image->mapping = map_file(path, stamp, error);
    if (image->mapping) {
        image->file = (Bytes){(const uint8_t *)g_mapped_file_get_contents(image->mapping),
                              g_mapped_file_get_length(image->mapping)};
        if (read_headers(image))
            return image;
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "not a 64-bit ELF file");
    }
    g_prefix_error(error, "%s: ", path);
    image_close(image);
    return NULL;
}

void image_close(Image *image)
{
    if (!image)
        return;
    for (Section section = 0; section < SECTION_COUNT; section++)
        g_free(image->sections[section].unpacked);
    g_clear_pointer(&image->symbols, g_hash_table_unref);
    g_clear_pointer(&image->imports, g_hash_table_unref);
    elf_end(image->elf);
    g_clear_pointer(&image->mapping, g_mapped_file_unref);
    g_free(image->path);
    g_free(image);
}

const char *image_path(const Image *image)
{
    return image->path;
}

Bytes image_build_id(const Image *image)
{
    return image->build_id;
}

/* ---- Sections ---- */

/* libdeflate takes less than half the time of the zlib inside libelf, and the C library's debug
 * sections are most of the cost of symbolizing a short run. */
static bool unpack(const SectionData *section, uint8_t *into)
{
    const Bytes stored = section->stored;
    if (section->packing == PACKED_ZSTD)
        return ZSTD_decompress(into, section->size, stored.data, stored.size) == section->size;
    struct libdeflate_decompressor *const inflater = libdeflate_alloc_decompressor();
    const bool done = inflater && section->packing == PACKED_ZLIB &&
                      libdeflate_zlib_decompress(inflater, stored.data, stored.size, into,
                                                 section->size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return done;
}

size_t image_section_size(const Image *image, Section section)
{
    return image->sections[section].size;
}

Bytes image_section(Image *image, Section section)
{
    SectionData *const data = &image->sections[section];
    if (data->packing != PACKED_NOT) {
        data->unpacked = g_try_malloc(data->size);
        const bool done = data->unpacked && unpack(data, data->unpacked);
        data->stored = done ? (Bytes){data->unpacked, data->size} : (Bytes){0};
        data->packing = PACKED_NOT;
    }
    return data->stored;
}

Bytes image_contents_at(const Image *image, uint64_t address)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            Bytes rest = bytes_skip(image->file, segment.p_offset);
            return bytes_skip(bytes_take(&rest, segment.p_filesz), address - segment.p_vaddr);
        }
    }
    return (Bytes){0};
}

/* ---- Symbols ---- */

typedef void SectionIndexer(Elf *elf, const GElf_Shdr *header, Elf_Data *data, GHashTable *index);

static void index_symbols(Elf *elf, const GElf_Shdr *header, Elf_Data *data, GHashTable *index)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const int type = GELF_ST_TYPE(symbol.st_info);
        if (symbol.st_value && (type == STT_FUNC || type == STT_OBJECT))
            g_hash_table_insert(index, GSIZE_TO_POINTER(symbol.st_value),
                                elf_strptr(elf, header->sh_link, symbol.st_name));
    }
}

static void index_imports(Elf *elf, const GElf_Shdr *header, Elf_Data *data, GHashTable *index)
{
    Elf_Scn *const table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    if (!gelf_getshdr(table, &table_header))
        return;
    Elf_Data *const symbols = elf_getdata(table, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
        const int number = (int)GELF_R_SYM(relocation.r_info);
        GElf_Sym symbol;
        if (number && gelf_getsym(symbols, number, &symbol))
            g_hash_table_insert(index, GSIZE_TO_POINTER(relocation.r_offset),
                                elf_strptr(elf, table_header.sh_link, symbol.st_name));
    }
}

static void index_sections(Elf *elf, GElf_Word type, SectionIndexer *indexer, GHashTable *index)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            indexer(elf, &header, elf_getdata(section, NULL), index);
    }
}

const char *image_symbol_at(Image *image, uint64_t address)
{
    if (!image->symbols) {
        image->symbols = g_hash_table_new(NULL, NULL);
        index_sections(image->elf, SHT_SYMTAB, index_symbols, image->symbols);
        if (g_hash_table_size(image->symbols) == 0)
            index_sections(image->elf, SHT_DYNSYM, index_symbols, image->symbols);
    }
    return g_hash_table_lookup(image->symbols, GSIZE_TO_POINTER(address));
}

const char *image_import_at(Image *image, uint64_t address)
{
    if (!image->imports) {
        image->imports = g_hash_table_new(NULL, NULL);
        index_sections(image->elf, SHT_RELA, index_imports, image->imports);
    }
    return g_hash_table_lookup(image->imports, GSIZE_TO_POINTER(address));
}
