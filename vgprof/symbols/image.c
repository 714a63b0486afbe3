#include "config.h"

#include "symbols/image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "symbols/arch/relocations.h"
#include "symbols/range_map.h"

/* As in Elf64_Chdr; older headers lack a name for the last. */
typedef enum { PACKED_NOT, PACKED_ZLIB, PACKED_ZSTD } Packing;

typedef struct {
    Bytes stored;
    Packing packing;
    size_t size;
    uint8_t *unpacked;
} SectionData;

enum { CONSTANTS_PLAIN, CONSTANTS_RELOCATED, CONSTANTS_LINKED };
static const char *const CONSTANT_SECTIONS[] = {[CONSTANTS_PLAIN] = ".rodata",
                                                [CONSTANTS_RELOCATED] = ".data.rel.ro",
                                                [CONSTANTS_LINKED] = ".got"};

struct Image {
    char *path;
    GMappedFile *mapping;
    Bytes file;
    Elf *elf;
    GElf_Ehdr header;
    const Elf64_Phdr *segments;
    size_t segment_count;
    SectionData sections[SECTION_COUNT];
    Bytes build_id;
    Range code;
    Range constants[G_N_ELEMENTS(CONSTANT_SECTIONS)];

    /* Each is made at its first use. */
    GHashTable *symbols; /* address -> name */
    GHashTable *aliases; /* address -> GPtrArray of names, but the one in `symbols` */
    GArray *relocations; /* of Relocation, by address */
    GArray *holders;     /* of Holder, from index 1 */
    guint *last_holders; /* by the remainder of their target; as many as `holders` has */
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

RecordFileStamp image_stamp_of(const struct stat *status)
{
    return (RecordFileStamp){status->st_dev, status->st_ino, status->st_size,
                             status->st_mtim.tv_sec * UINT64_C(1000000000) +
                                 status->st_mtim.tv_nsec};
}

static bool has_stamp(int descriptor, const RecordFileStamp *stamp)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    const RecordFileStamp found = image_stamp_of(&status);
    return memcmp(&found, stamp, sizeof found) == 0;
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

    const Range range = {header->sh_addr, header->sh_addr + header->sh_size};
    if (header->sh_flags & SHF_EXECINSTR)
        image->code = (Range){image->code.high ? MIN(image->code.low, range.low) : range.low,
                              MAX(image->code.high, range.high)};
    for (size_t i = 0; i < G_N_ELEMENTS(CONSTANT_SECTIONS); i++)
        if (g_str_equal(name, CONSTANT_SECTIONS[i]))
            image->constants[i] = range;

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
    if (gelf_getclass(image->elf) != ELFCLASS64 || !gelf_getehdr(image->elf, &image->header) ||
        elf_getshdrstrndx(image->elf, &names) != 0)
        return false;
    image->segments = elf64_getphdr(image->elf);
    if (!image->segments || elf_getphdrnum(image->elf, &image->segment_count) != 0)
        image->segment_count = 0;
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
    g_clear_pointer(&image->aliases, g_hash_table_unref);
    g_clear_pointer(&image->relocations, g_array_unref);
    g_clear_pointer(&image->holders, g_array_unref);
    g_free(image->last_holders);
    elf_end(image->elf);
    g_clear_pointer(&image->mapping, g_mapped_file_unref);
    g_free(image->path);
    g_free(image);
}

const char *image_path(const Image *image)
{
    return image->path;
}

unsigned image_machine(const Image *image)
{
    return image->header.e_machine;
}

Bytes image_build_id(const Image *image)
{
    return image->build_id;
}

void image_drop_pages(const Image *image)
{
    madvise((void *)image->file.data, image->file.size, MADV_DONTNEED);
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
        image_drop_pages(image);
    }
    return data->stored;
}

Bytes image_contents_at(const Image *image, uint64_t address)
{
    for (size_t i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *const segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz) {
            Bytes rest = bytes_skip(image->file, segment->p_offset);
            return bytes_skip(bytes_take(&rest, segment->p_filesz), address - segment->p_vaddr);
        }
    }
    return (Bytes){0};
}

uint64_t image_unwind_index(const Image *image)
{
    for (size_t i = 0; i < image->segment_count; i++)
        if (image->segments[i].p_type == PT_GNU_EH_FRAME)
            return image->segments[i].p_vaddr;
    return 0;
}

bool image_is_code(const Image *image, uint64_t address)
{
    return range_has(image->code, address);
}

/* ---- Symbols ---- */

static void add_symbol(Image *image, uint64_t address, char *name)
{
    void *const key = GSIZE_TO_POINTER(address);
    char *const earlier = g_hash_table_lookup(image->symbols, key);
    g_hash_table_insert(image->symbols, key, name);
    if (!earlier)
        return;
    GPtrArray *names = g_hash_table_lookup(image->aliases, key);
    if (!names)
        g_hash_table_insert(image->aliases, key, names = g_ptr_array_new());
    g_ptr_array_add(names, earlier);
}

static void index_symbols(Image *image, GElf_Word table_type)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != table_type)
            continue;
        Elf_Data *const data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            const int type = GELF_ST_TYPE(symbol.st_info);
            char *const name = elf_strptr(image->elf, header.sh_link, symbol.st_name);
            if (name && symbol.st_value && (type == STT_FUNC || type == STT_OBJECT))
                add_symbol(image, symbol.st_value, name);
        }
    }
}

const char *image_symbol_at(Image *image, uint64_t address)
{
    if (!image->symbols) {
        image->symbols = g_hash_table_new(NULL, NULL);
        image->aliases = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        index_symbols(image, SHT_SYMTAB);
        if (g_hash_table_size(image->symbols) == 0)
            index_symbols(image, SHT_DYNSYM);
    }
    return g_hash_table_lookup(image->symbols, GSIZE_TO_POINTER(address));
}

const GPtrArray *image_aliases_at(Image *image, uint64_t address)
{
    return image_symbol_at(image, address)
               ? g_hash_table_lookup(image->aliases, GSIZE_TO_POINTER(address))
               : NULL;
}

/* ---- Pointers ---- */

typedef struct {
    uint64_t address;
    ImagePointer pointer;
} Relocation;

static int compare_relocations(const void *left, const void *right)
{
    const uint64_t a = ((const Relocation *)left)->address;
    const uint64_t b = ((const Relocation *)right)->address;
    return (a > b) - (a < b);
}

static void add_relocations(Image *image, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Scn *const table = elf_getscn(image->elf, header->sh_link);
    GElf_Shdr table_header = {0};
    gelf_getshdr(table, &table_header);
    Elf_Data *const symbols = elf_getdata(table, NULL);
    Elf_Data *const data = elf_getdata(section, NULL);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        Relocation relocation = {.address = entry.r_offset};
        GElf_Sym symbol;
        if (relocation_is_relative(image->header.e_machine, GELF_R_TYPE(entry.r_info)))
            relocation.pointer.address = entry.r_addend;
        else if (GELF_R_SYM(entry.r_info) &&
                 gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
            relocation.pointer =
                (ImagePointer){symbol.st_shndx == SHN_UNDEF ? 0 : symbol.st_value + entry.r_addend,
                               elf_strptr(image->elf, table_header.sh_link, symbol.st_name)};
        g_array_append_val(image->relocations, relocation);
    }
}

static const GArray *relocations_of(Image *image)
{
    if (!image->relocations) {
        image->relocations = g_array_sized_new(false, false, sizeof(Relocation), 1);
        for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
            GElf_Shdr header;
            if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
                header.sh_flags & SHF_ALLOC)
                add_relocations(image, section, &header);
        }
        g_array_sort(image->relocations, compare_relocations);
    }
    return image->relocations;
}

ImagePointer image_pointer_at(Image *image, uint64_t address)
{
    const GArray *const relocations = relocations_of(image);
    const Relocation *const found =
        bsearch(&(Relocation){.address = address}, relocations->data, relocations->len,
                sizeof(Relocation), compare_relocations);
    Bytes stored = found ? (Bytes){0} : image_contents_at(image, address);
    return found ? found->pointer
                 : (ImagePointer){bytes_take_number(&stored, sizeof address), NULL};
}

uint64_t image_constant_at(Image *image, uint64_t address)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CONSTANT_SECTIONS); i++)
        if (range_has(image->constants[i], address))
            return image_pointer_at(image, address).address;
    return 0;
}

/* A constant that points to code. Most are in the tables of switches, and are never asked for, so
 * they get no allocation of their own. */
typedef struct {
    uint64_t address;
    uint32_t target; /* its low half */
    guint previous;  /* with the same remainder; or 0 */
} Holder;

/* A large program has millions of these words, so they are read in step with the relocations. */
static void add_holders(Image *image, Range range)
{
    const GArray *const relocations = relocations_of(image);
    const Relocation *next = (const Relocation *)relocations->data;
    const Relocation *const end = next + relocations->len;
    const Bytes stored = image_contents_at(image, range.low);
    const uint64_t size = MIN(range.high - range.low, stored.size);
    if (!stored.data)
        return;
    uint64_t target = 0;
    for (uint64_t offset = -range.low % sizeof target; offset + sizeof target <= size;
         offset += sizeof target) {
        const uint64_t at = range.low + offset;
        while (next < end && next->address < at)
            next++;
        memcpy(&target, stored.data + offset, sizeof target);
        if (next < end && next->address == at)
            target = next->pointer.address;
        if (image_is_code(image, target))
            g_array_append_vals(image->holders, &(Holder){at, (uint32_t)target, 0}, 1);
    }
}

static guint *last_holder_like(const Image *image, uint32_t target)
{
    return &image->last_holders[target % image->holders->len];
}

static void index_holders(Image *image)
{
    image->holders = g_array_set_size(g_array_new(false, false, sizeof(Holder)), 1);
    add_holders(image, image->constants[CONSTANTS_RELOCATED]);
    if (image->header.e_type == ET_EXEC)
        add_holders(image, image->constants[CONSTANTS_PLAIN]);
    image->last_holders = g_new0(guint, image->holders->len);
    for (guint index = 1; index < image->holders->len; index++) {
        Holder *const holder = &g_array_index(image->holders, Holder, index);
        guint *const last = last_holder_like(image, holder->target);
        holder->previous = *last;
        *last = index;
    }
}

GArray *image_list_holders(Image *image, uint64_t address)
{
    if (!image->holders)
        index_holders(image);
    GArray *const found = g_array_new(false, false, sizeof(uint64_t));
    for (guint index = *last_holder_like(image, (uint32_t)address); index;) {
        const Holder *const holder = &g_array_index(image->holders, Holder, index);
        if (holder->target == (uint32_t)address &&
            image_pointer_at(image, holder->address).address == address)
            g_array_append_val(found, holder->address);
        index = holder->previous;
    }
    return found;
}
