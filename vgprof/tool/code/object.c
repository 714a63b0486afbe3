#include "tool/code/object.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_xarray.h>

#include "tool/base/recorder.h"
#include "tool/code/debug_file.h"

static XArray *objects;  /* Object *, by id - 1 */
static XArray *mappings; /* Mapping */
static Bool is_dynamic;
static Int mapped_descriptor = -1;

Bool object_program_is_dynamic(void)
{
    return is_dynamic;
}

static Object *object_numbered(Word index)
{
    return *(Object **)VG_(indexXA)(objects, index);
}

Bool object_program_is_stripped(void)
{
    return objects && VG_(sizeXA)(objects) && !object_numbered(0)->layout.has_symtab;
}

UInt object_count(void)
{
    return objects ? VG_(sizeXA)(objects) : 0;
}

const Object *object_with_id(UInt id)
{
    return id ? object_numbered(id - 1) : NULL;
}

static Object *add_object(const HChar *path)
{
    Object *const object = VG_(calloc)("vgprof.object", 1, sizeof *object);
    object->path = VG_(strdup)("vgprof.object", path);
    object->id = VG_(addToXA)(objects, &object) + 1;
    return object;
}

/* Valgrind maps the program below its interpreter, and start-up reports mappings in order. */
static Bool is_program(const Object *object)
{
    return object->id == 1;
}

static Object *object_for_file(const ElfFile *file, const HChar *path)
{
    for (Word i = 0; i < VG_(sizeXA)(objects); i++)
        if (VG_(memcmp)(&object_numbered(i)->record.file, &file->stamp, sizeof file->stamp) == 0)
            return object_numbered(i);

    Object *const object = add_object(path);
    object->record.file = file->stamp;
    for (UInt i = 0; i < file->segment_count; i++)
        is_dynamic |= file->segments[i].p_type == PT_INTERP;
    ElfFile debug_file;
    if (!elf_has_dwarf(file))
        object->debug_path = debug_file_open(&debug_file, file, path);
    ElfFile *const debug = object->debug_path ? &debug_file : NULL;
    object->layout = layout_read(file, debug);
    object->record.flags = (is_program(object) ? RECORD_OBJECT_PROGRAM : 0) |
                           (object->layout.has_symtab ? RECORD_OBJECT_SYMTAB : 0) |
                           (elf_has_dwarf(debug ? debug : file) ? RECORD_OBJECT_DWARF : 0);
    if (debug) {
        object->record.debug_file = debug->stamp;
        elf_close(debug);
    }
    return object;
}

/* The page at the edge of two ELF segments belongs to both, so only executable ones are asked. */
static void identify_elf(Mapping *mapping, const NSegment *segment, const ElfFile *file,
                         const HChar *path)
{
    const ULong first = segment->offset;
    const ULong end = first + (mapping->end - mapping->start);
    for (UInt i = 0; i < file->segment_count; i++) {
        const Elf64_Phdr *const load = &file->segments[i];
        if (load->p_type == PT_LOAD && (load->p_flags & PF_X) && load->p_offset < end &&
            first < load->p_offset + load->p_filesz) {
            mapping->bias += load->p_offset - load->p_vaddr;
            mapping->object = object_for_file(file, path);
            return;
        }
    }
}

void object_note_mapped_descriptor(Int fd)
{
    mapped_descriptor = fd;
}

/* A file in memory, or one that is already deleted, can be read only through its descriptor. */
static ElfStatus open_mapped_file(ElfFile *file, const HChar *path, const NSegment *segment)
{
    const ElfStatus status = elf_open(file, path);
    if (status != ELF_UNREADABLE)
        return status;
    struct vg_stat described;
    if (VG_(fstat)(mapped_descriptor, &described) != 0 || described.ino != segment->ino)
        return VG_STREQN(7, path, "/memfd:") ? ELF_OTHER_FORMAT : ELF_UNREADABLE;
    HChar link[32];
    VG_(sprintf)(link, "/proc/self/fd/%d", mapped_descriptor);
    return elf_open(file, link);
}

static Mapping identify(const NSegment *segment)
{
    Mapping mapping = {segment->start, segment->end + 1, segment->start - segment->offset, NULL};
    const HChar *const path = VG_(am_get_filename)(segment);
    if (!path)
        return mapping;
    ElfFile file;
    const ElfStatus status = open_mapped_file(&file, path, segment);
    if (status == ELF_OPENED && file.stamp.inode == segment->ino)
        identify_elf(&mapping, segment, &file, path);
    else if (status != ELF_OTHER_FORMAT)
        mapping.object = add_object(path); /* gone or replaced: only its name is known */
    if (status == ELF_OPENED)
        elf_close(&file);
    return mapping;
}

const Mapping *object_mapping_at(Addr address)
{
    static Word last_found;
    if (!mappings) {
        objects = VG_(newXA)(VG_(malloc), "vgprof.object", VG_(free), sizeof(Object *));
        mappings = VG_(newXA)(VG_(malloc), "vgprof.object", VG_(free), sizeof(Mapping));
    }
    const Word count = VG_(sizeXA)(mappings);
    for (Word i = 0; i < count; i++) {
        const Word index = (last_found + i) % count;
        const Mapping *const mapping = VG_(indexXA)(mappings, index);
        if (address >= mapping->start && address < mapping->end) {
            last_found = index;
            return mapping;
        }
    }
    const NSegment *const found = VG_(am_find_nsegment)(address);
    if (!found || found->kind != SkFileC || !found->hasX)
        return NULL;
    /* A copy, because the core's table of segments shifts when the tool allocates. */
    const NSegment segment = *found;
    const Mapping mapping = identify(&segment);
    return VG_(indexXA)(mappings, VG_(addToXA)(mappings, &mapping));
}

const Mapping *object_code_near(ULong inode, Addr address)
{
    const Mapping *nearest = NULL;
    Addr least_distance = ~(Addr)0;
    for (Word i = mappings ? VG_(sizeXA)(mappings) : 0; i-- > 0;) {
        const Mapping *const mapping = VG_(indexXA)(mappings, i);
        /* A file that is loaded twice has each copy's data above that copy's base. */
        const Addr distance = address - mapping->bias;
        if (mapping->object && mapping->object->record.file.inode == inode &&
            address >= mapping->bias && distance < least_distance) {
            nearest = mapping;
            least_distance = distance;
        }
    }
    return nearest;
}

Bool object_forget_mappings(Addr start, SizeT size)
{
    Bool found = False;
    for (Word i = mappings ? VG_(sizeXA)(mappings) : 0; i-- > 0;) {
        Mapping *const mapping = VG_(indexXA)(mappings, i);
        if (start + size <= mapping->start || mapping->end <= start)
            continue;
        found = True;
        /* A loader maps a whole file as code, and then its data over the end. */
        if (mapping->start < start)
            mapping->end = start;
        else
            VG_(removeIndexXA)(mappings, i);
    }
    return found;
}

void object_record_all(void)
{
    for (Word i = 0; objects && i < VG_(sizeXA)(objects); i++) {
        const Object *const object = object_numbered(i);
        recorder_begin_chunk(RECORD_OBJECT, &object->record, sizeof object->record);
        recorder_add_text(object->path);
        recorder_add_text(object->debug_path);
    }
}
