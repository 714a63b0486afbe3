#include "tool/heap/holders/variables.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/vector.h"

typedef struct {
    Bool has_layout;
    Bool has_variables;
    DataLayout layout;
    Vector all; /* Variable, in order and apart */
    Vector globals;
    Vector thread_locals;
} ObjectData;

static Vector all_data; /* ObjectData, by object */

static Bool open_unchanged(ElfFile *file, const HChar *path, const RecordFileStamp *stamp)
{
    if (!path || elf_open(file, path) != ELF_OPENED)
        return False;
    const Bool is_same = VG_(memcmp)(&file->stamp, stamp, sizeof *stamp) == 0;
    if (!is_same)
        elf_close(file);
    return is_same;
}

static DataLayout read_layout(const Object *object)
{
    DataLayout layout = {0};
    ElfFile file;
    if (!open_unchanged(&file, object->path, &object->record.file))
        return layout;
    layout.image_start = ~0UL;
    for (const Elf64_Phdr *part = file.segments; part < file.segments + file.segment_count;
         part++) {
        if (part->p_type == PT_LOAD)
            layout.image_start = VG_MIN(layout.image_start, part->p_vaddr);
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) {
            layout.start = layout.end ? layout.start : part->p_vaddr;
            layout.end = part->p_vaddr + part->p_memsz;
        } else if (part->p_type == PT_TLS) {
            layout.tls_size = part->p_memsz;
        }
    }
    elf_close(&file);
    return layout;
}

DataLayout variables_layout(const Object *object)
{
    ObjectData *const data = VECTOR_REACH(&all_data, ObjectData, object->id);
    if (!data->has_layout)
        data->layout = read_layout(object);
    data->has_layout = True;
    return data->layout;
}

/* ---- Symbols ---- */

static void add_variables(ObjectData *data, const ElfFile *file, const Elf64_Shdr *table)
{
    const Elf64_Shdr *const strings = &file->sections[table->sh_link];
    Elf64_Sym *const symbols = elf_read_section(file, table);
    HChar *const names = elf_read_section(file, strings);
    for (SizeT i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++) {
        const Elf64_Sym *const symbol = &symbols[i];
        const UInt type = ELF64_ST_TYPE(symbol->st_info);
        if ((type != STT_OBJECT && type != STT_TLS) || symbol->st_shndx == SHN_UNDEF ||
            !symbol->st_size || symbol->st_name >= strings->sh_size)
            continue;
        const Variable variable = {symbol->st_value, symbol->st_value + symbol->st_size,
                                   VG_(strdup)("vgprof.variables", names + symbol->st_name)};
        if (type == STT_OBJECT)
            *VECTOR_REACH(&data->all, Variable, data->all.count) = variable;
        Vector *const list = type == STT_OBJECT ? &data->globals : &data->thread_locals;
        if (symbol->st_size >= sizeof(Addr) &&
            (type == STT_TLS || symbol->st_value >= data->layout.start))
            *VECTOR_REACH(list, Variable, list->count) = variable;
    }
    VG_(free)(symbols);
    VG_(free)(names);
}

/* Tells whether the file has a table of that type. */
static Bool read_table(ObjectData *data, const HChar *path, const RecordFileStamp *stamp, UInt type)
{
    ElfFile file;
    if (!open_unchanged(&file, path, stamp))
        return False;
    const Elf64_Shdr *table = NULL;
    for (UInt i = 0; i < file.section_count; i++)
        if (file.sections[i].sh_type == type && file.sections[i].sh_link < file.section_count)
            table = &file.sections[i];
    if (table)
        add_variables(data, &file, table);
    elf_close(&file);
    return table != NULL;
}

/* Of two names for one variable, the shorter comes first. */
static Int compare_variables(const void *left, const void *right)
{
    const Variable *const one = left;
    const Variable *const other = right;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (Int)VG_(strlen)(one->symbol) - (Int)VG_(strlen)(other->symbol);
}

static void put_in_order(Vector *list)
{
    Variable *const variables = list->items;
    VG_(ssort)(variables, list->count, sizeof *variables, compare_variables);
    UInt kept = 0;
    for (UInt i = 0; i < list->count; i++)
        if (!kept || variables[i].start >= variables[kept - 1].end)
            variables[kept++] = variables[i];
    list->count = kept;
}

static const ObjectData *with_variables(const Object *object)
{
    variables_layout(object);
    ObjectData *const data = VECTOR_AT(&all_data, ObjectData, object->id);
    if (data->has_variables)
        return data;
    data->has_variables = True;
    if (!read_table(data, object->path, &object->record.file, SHT_SYMTAB) &&
        !read_table(data, object->debug_path, &object->record.debug_file, SHT_SYMTAB))
        read_table(data, object->path, &object->record.file, SHT_DYNSYM);
    put_in_order(&data->all);
    put_in_order(&data->globals);
    put_in_order(&data->thread_locals);
    return data;
}

static Variable find(const Vector *list, Addr address, Addr start, Addr end)
{
    const Variable *const variables = list->items;
    UInt low = 0;
    for (UInt high = list->count; low < high;) {
        const UInt middle = (low + high) / 2;
        if (variables[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low && address < variables[low - 1].end)
        return variables[low - 1];
    return (Variable){low ? variables[low - 1].end : start,
                      low < list->count ? variables[low].start : end, NULL};
}

Variable variables_find_any(const Object *object, Addr address)
{
    const ObjectData *const data = with_variables(object);
    return find(&data->all, address, data->layout.image_start, data->layout.end);
}

Variable variables_find_global(const Object *object, Addr address)
{
    const ObjectData *const data = with_variables(object);
    return find(&data->globals, address, data->layout.start, data->layout.end);
}

Variable variables_find_thread_local(const Object *object, SizeT offset)
{
    const ObjectData *const data = with_variables(object);
    return find(&data->thread_locals, offset, 0, data->layout.tls_size);
}
