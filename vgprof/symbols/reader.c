#include "config.h"

#include "symbols/reader.h"

#include <dwarf.h>
#include <elf.h>

#ifdef HAVE_NUMBERED_LIBDWARF
typedef Dwarf_Obj_Access_Interface_a Access;
typedef Dwarf_Obj_Access_Methods_a AccessMethods;
typedef Dwarf_Obj_Access_Section_a AccessSection;
typedef Dwarf_Unsigned SectionNumber;
typedef Dwarf_Small ByteOrder;
#define LITTLE_ENDIAN_ORDER DW_END_little
#define METHOD(name) .om_##name
#define FIELD(name) .as_##name
#define FINISH(handle) dwarf_object_finish(handle)
#else
typedef Dwarf_Obj_Access_Interface Access;
typedef Dwarf_Obj_Access_Methods AccessMethods;
typedef Dwarf_Obj_Access_Section AccessSection;
typedef Dwarf_Half SectionNumber;
typedef Dwarf_Endianness ByteOrder;
#define LITTLE_ENDIAN_ORDER DW_OBJECT_LSB
#define METHOD(name) .name
#define FIELD(name) .name
#define FINISH(handle) dwarf_object_finish(handle, &(Dwarf_Error){0})
#endif

/* libdwarf sees the sections up to this one, numbered from 1. The others are decoded without it. */
enum { LAST_SHOWN = SECTION_ADDR };

struct Reader {
    Access access;
    Dwarf_Debug handle;
    Image *image;
    Bytes parts[LAST_SHOWN + 1];
};

static int get_section_info(void *object, SectionNumber number, AccessSection *info,
                            G_GNUC_UNUSED int *error)
{
    const Reader *const reader = object;
    *info = (AccessSection){FIELD(name) = ""};
    if (number == 0)
        return DW_DLV_OK;
    const Section section = number - 1;
    const Bytes part = reader->parts[section];
    const size_t size = part.data ? part.size : image_section_size(reader->image, section);
    if (size)
        *info = (AccessSection){FIELD(name) = image_section_name(section),
                                FIELD(type) = SHT_PROGBITS, FIELD(size) = size};
    return DW_DLV_OK;
}

static int load_section(void *object, SectionNumber number, Dwarf_Small **data, int *error)
{
    /* libdwarf asks for section 0 when it wants one that the file lacks. */
    if (number == 0)
        return DW_DLV_NO_ENTRY;
    const Reader *const reader = object;
    const Section section = number - 1;
    const Bytes part = reader->parts[section];
    *data = (Dwarf_Small *)(part.data ? part : image_section(reader->image, section)).data;
    if (*data)
        return DW_DLV_OK;
    *error = DW_DLE_ZLIB_DATA_ERROR;
    return DW_DLV_ERROR;
}

static ByteOrder get_byte_order(G_GNUC_UNUSED void *object)
{
    return LITTLE_ENDIAN_ORDER;
}

static Dwarf_Small get_word_size(G_GNUC_UNUSED void *object)
{
    return sizeof(uint64_t);
}

static Dwarf_Unsigned get_section_count(G_GNUC_UNUSED void *object)
{
    return LAST_SHOWN + 2;
}

#ifdef HAVE_NUMBERED_LIBDWARF
/* libdwarf takes a section or count above this for damage, so it must be the decompressed size. */
static Dwarf_Unsigned get_filesize(void *object)
{
    const Reader *const reader = object;
    Dwarf_Unsigned size = sizeof(Elf64_Ehdr);
    for (Section section = 0; section < SECTION_COUNT; section++)
        size += image_section_size(reader->image, section);
    return size;
}
#endif

static const AccessMethods METHODS = {
    METHOD(get_section_info) = get_section_info,   METHOD(get_byte_order) = get_byte_order,
    METHOD(get_length_size) = get_word_size,       METHOD(get_pointer_size) = get_word_size,
    METHOD(get_section_count) = get_section_count, METHOD(load_section) = load_section,
#ifdef HAVE_NUMBERED_LIBDWARF
    METHOD(get_filesize) = get_filesize,
#endif
};

/* By default libdwarf enters each of its allocations in a table, to free them when it closes. */
static void stop_tracking_allocations(void)
{
    static gsize done;
    if (g_once_init_enter(&done)) {
        dwarf_set_de_alloc_flag(false);
        g_once_init_leave(&done, true);
    }
}

Reader *reader_open(Image *image, const ReaderView *view, Dwarf_Error *error)
{
    stop_tracking_allocations();
    Reader *const reader = g_new0(Reader, 1);
    reader->access = (Access){reader, &METHODS};
    reader->image = image;
    memcpy(reader->parts, view->parts, sizeof reader->parts);
    if (dwarf_object_init_b(&reader->access, NULL, NULL, DW_GROUPNUMBER_ANY, &reader->handle,
                            error) == DW_DLV_OK)
        return reader;
    g_free(reader);
    return NULL;
}

void reader_close(Reader *reader)
{
    if (reader)
        FINISH(reader->handle);
    g_free(reader);
}

Dwarf_Debug reader_handle(const Reader *reader)
{
    return reader->handle;
}
