#include "config.h"

#include "symbols/unit.h"

#include <dwarf.h>

#include "symbols/package.h"

struct UnitFile {
    Image *image;
    ReaderView view;
    GArray *units; /* of Unit, in the order of their offsets */
};

/* A file that is looked for once. */
typedef struct {
    Image *image;
    bool was_sought;
} OptionalImage;

struct DebugInfo {
    Image *image;
    char *object_path;
    UnitFile *own;
    UnitFile *shared;
    bool shared_was_sought;
    OptionalImage package;
    GPtrArray *files;
    GPtrArray *images;
    GPtrArray *memory;
    GStringChunk *strings;
    void *scratch;
    char *problem;
};

static void report(DebugInfo *info, const char *path, const char *cause)
{
    if (!info->problem)
        info->problem = g_strdelimit(
            g_strdup_printf("%s: some debug information cannot be read (%s)", path, cause), "\n",
            ' ');
}

bool unit_check(Unit *unit, int result, Dwarf_Error *error)
{
    if (result == DW_DLV_ERROR)
        unit_report(unit, *error ? dwarf_errmsg(*error) : "libdwarf refuses it");
    if (*error)
        dwarf_dealloc_error(unit->handle, g_steal_pointer(error));
    return result == DW_DLV_OK;
}

void unit_report(Unit *unit, const char *cause)
{
    report(unit->info, image_path(unit->image), cause);
}

/* ---- Files ---- */

static UnitFile *add_file(DebugInfo *info, Image *image, const ReaderView *view)
{
    UnitFile *const file = g_new(UnitFile, 1);
    *file = (UnitFile){image, *view, g_array_new(false, false, sizeof(Unit))};
    g_ptr_array_add(info->files, file);

    Bytes *const all = &file->view.parts[SECTION_INFO];
    if (!all->data)
        *all = image_section(image, SECTION_INFO);
    if (!all->data && image_section_size(image, SECTION_INFO))
        report(info, image_path(image), ".debug_info does not decompress");
    for (Bytes rest = *all; rest.size;) {
        const uint8_t *const start = rest.data;
        if (!bytes_take_counted(&rest).size) {
            report(info, image_path(image), "a unit has an impossible length");
            break;
        }
        const Unit unit = {.info = info,
                           .file = file,
                           .image = image,
                           .offset = start - all->data,
                           .bytes = {start, rest.data - start}};
        g_array_append_val(file->units, unit);
        if (file->units->len % IMAGE_UNITS_PER_DROP == 0)
            image_drop_pages(image);
    }
    return file;
}

static void free_file(void *data)
{
    UnitFile *const file = data;
    for (guint i = 0; i < file->units->len; i++)
        unit_close(&g_array_index(file->units, Unit, i));
    g_array_unref(file->units);
    g_free(file);
}

static int compare_offset_with_unit(const void *key, const void *element)
{
    const uint64_t offset = *(const uint64_t *)key;
    const Unit *const unit = element;
    return offset < unit->offset ? -1 : offset - unit->offset >= unit->bytes.size;
}

static Unit *find_unit(const UnitFile *file, uint64_t offset)
{
    if (!file || file->units->len == 0)
        return NULL;
    return bsearch(&offset, file->units->data, file->units->len, sizeof(Unit),
                   compare_offset_with_unit);
}

static Image *add_image(DebugInfo *info, const char *path)
{
    Image *const image = image_open(path, NULL, NULL);
    if (image)
        g_ptr_array_add(info->images, image);
    return image;
}

/* ---- The object's own units ---- */

DebugInfo *debug_info_new(Image *image, const char *object_path)
{
    DebugInfo *const info = g_new0(DebugInfo, 1);
    info->image = image;
    info->object_path = g_strdup(object_path);
    info->files = g_ptr_array_new_with_free_func(free_file);
    info->images = g_ptr_array_new_with_free_func((GDestroyNotify)image_close);
    info->memory = g_ptr_array_new_with_free_func(g_free);
    info->strings = g_string_chunk_new(1 << 16);
    return info;
}

void debug_info_free(DebugInfo *info)
{
    g_ptr_array_unref(info->files);
    g_ptr_array_unref(info->images);
    g_ptr_array_unref(info->memory);
    g_string_chunk_free(info->strings);
    g_free(info->object_path);
    g_free(info->problem);
    g_free(info);
}

void *debug_info_allocate(DebugInfo *info, size_t size)
{
    void *const memory = g_malloc0(size);
    g_ptr_array_add(info->memory, memory);
    return memory;
}

void *debug_info_scratch(DebugInfo *info, size_t size)
{
    if (!info->scratch)
        info->scratch = debug_info_allocate(info, size);
    return info->scratch;
}

const char *debug_info_intern(DebugInfo *info, const char *text)
{
    return text ? g_string_chunk_insert_const(info->strings, text) : NULL;
}

const char *debug_info_problem(const DebugInfo *info)
{
    return info->problem;
}

static UnitFile *own_file(DebugInfo *info)
{
    if (!info->own)
        info->own = add_file(info, info->image, &(ReaderView){0});
    return info->own;
}

Unit *debug_info_units(DebugInfo *info, size_t *count)
{
    const GArray *const units = own_file(info)->units;
    *count = units->len;
    return (Unit *)units->data;
}

/* libdwarf would visit the head of every unit for this. Damage here is not worth a report: a unit
 * that is not listed is asked for its addresses. */
void debug_info_map_listed_units(DebugInfo *info, RangeMap *map)
{
    enum { ADDRESS_SIZE = sizeof(uint64_t), PAIR_SIZE = 2 * ADDRESS_SIZE };
    for (Bytes rest = image_section(info->image, SECTION_ARANGES); rest.size;) {
        const uint8_t *const start = rest.data;
        const size_t offset_size = bytes_offset_size(rest);
        Bytes list = bytes_skip(bytes_take_counted(&rest), sizeof(uint16_t)); /* the version */
        Unit *const unit = find_unit(own_file(info), bytes_take_number(&list, offset_size));
        if (!unit || bytes_take_number(&list, sizeof(uint16_t)) != ADDRESS_SIZE)
            continue;
        bytes_take(&list, (size_t)(start - list.data) % PAIR_SIZE); /* padding */
        while (list.size >= PAIR_SIZE) {
            const uint64_t low = bytes_take_number(&list, ADDRESS_SIZE);
            range_map_add(map, (Range){low, low + bytes_take_number(&list, ADDRESS_SIZE)}, unit);
            unit->is_listed = true;
        }
    }
}

/* ---- One unit ---- */

static bool read_header(Unit *unit)
{
    Dwarf_Error error = NULL;
    Dwarf_Sig8 signature = {0};
    Dwarf_Die root = NULL;
    Dwarf_Off root_offset = 0;
    if (!unit_check(unit,
                    dwarf_next_cu_header_d(unit->handle, true, NULL, &unit->version, NULL, NULL,
                                           &unit->offset_size, NULL, &signature, NULL,
                                           &(Dwarf_Unsigned){0}, &(Dwarf_Half){0}, &error),
                    &error) ||
        !unit_check(unit, dwarf_siblingof_b(unit->handle, NULL, true, &root, &error), &error))
        return false;
    const bool read = unit_check(unit, dwarf_dieoffset(root, &root_offset, &error), &error);
    dwarf_dealloc_die(root);
    unit->root_offset = root_offset;
    memcpy(&unit->split_id, &signature, sizeof unit->split_id);
    return read;
}

bool unit_open(Unit *unit)
{
    if (unit->handle || unit->is_broken)
        return !unit->is_broken;
    ReaderView view = unit->file->view;
    view.parts[SECTION_INFO] = unit->bytes;
    Dwarf_Error error = NULL;
    unit->reader = reader_open(unit->image, &view, &error);
    if (unit_check(unit, unit->reader ? DW_DLV_OK : DW_DLV_ERROR, &error)) {
        unit->handle = reader_handle(unit->reader);
        if (read_header(unit))
            return true;
    }
    unit_close(unit);
    unit->is_broken = true;
    return false;
}

void unit_close(Unit *unit)
{
    g_clear_pointer(&unit->held_raw, dwarf_dealloc_die);
    g_clear_pointer(&unit->reader, reader_close);
    unit->held = NULL;
    unit->handle = NULL;
}

Bytes unit_section(Unit *unit, Section section)
{
    const Bytes part = unit->file->view.parts[section];
    return part.data ? part : image_section(unit->image, section);
}

Unit *unit_find_neighbour(Unit *unit, uint64_t offset)
{
    return find_unit(unit->file, offset);
}

/* ---- The file that dwz shares among objects ---- */

static char *path_by_build_id(Bytes id)
{
    GString *const path = g_string_new("/usr/lib/debug/.build-id/");
    for (size_t i = 0; i < id.size; i++)
        g_string_append_printf(path, i == 0 ? "%02x/" : "%02x", id.data[i]);
    return g_string_free(g_string_append(path, ".debug"), false);
}

static char *path_beside(const char *neighbour, const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *real = realpath(neighbour, NULL);
    g_autofree char *directory = g_path_get_dirname(real ? real : neighbour);
    return g_build_filename(directory, path, NULL);
}

static UnitFile *open_shared_file(DebugInfo *info)
{
    const Bytes link = image_section(info->image, SECTION_ALT_LINK);
    const char *const name = bytes_as_string(link);
    if (!name) {
        report(info, image_path(info->image), "it refers to a file that it does not name");
        return NULL;
    }
    const Bytes id = bytes_skip(link, strlen(name) + 1);
    g_auto(GStrv) paths = g_new0(char *, 3);
    paths[0] = path_beside(image_path(info->image), name);
    paths[1] = path_by_build_id(id);
    for (char **path = paths; *path; path++) {
        Image *const image = add_image(info, *path);
        const Bytes found = image ? image_build_id(image) : (Bytes){0};
        if (found.data && found.size == id.size && memcmp(found.data, id.data, id.size) == 0)
            return add_file(info, image, &(ReaderView){0});
    }
    report(info, paths[0], "the file is missing, or from another build");
    return NULL;
}

static UnitFile *shared_file(DebugInfo *info)
{
    if (!info->shared_was_sought)
        info->shared = open_shared_file(info);
    info->shared_was_sought = true;
    return info->shared;
}

Unit *unit_find_shared(Unit *unit, uint64_t offset)
{
    return find_unit(shared_file(unit->info), offset);
}

const char *unit_find_shared_string(Unit *unit, uint64_t offset)
{
    const UnitFile *const file = shared_file(unit->info);
    return file ? bytes_as_string(bytes_skip(image_section(file->image, SECTION_STR), offset))
                : NULL;
}

/* ---- Split DWARF ---- */

static Unit *find_half(Unit *skeleton, Image *image, const ReaderView *view)
{
    if (!image)
        return NULL;
    const GArray *const units = add_file(skeleton->info, image, view)->units;
    for (guint i = 0; i < units->len; i++) {
        Unit *const unit = &g_array_index(units, Unit, i);
        if (unit_open(unit) && unit->split_id == skeleton->split_id) {
            unit->skeleton = skeleton;
            return unit;
        }
        unit_close(unit);
    }
    return NULL;
}

static Unit *find_half_in_package(Unit *skeleton)
{
    DebugInfo *const info = skeleton->info;
    if (!info->package.was_sought) {
        g_autofree char *path = g_strconcat(info->object_path, ".dwp", NULL);
        info->package = (OptionalImage){add_image(info, path), true};
    }
    ReaderView view = {0};
    if (!info->package.image || !package_find_unit(info->package.image, skeleton->split_id, &view))
        return NULL;
    return find_half(skeleton, info->package.image, &view);
}

Unit *unit_find_split(Unit *skeleton, const char *directory, const char *path)
{
    DebugInfo *const info = skeleton->info;
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) paths = g_new0(char *, 3);
    paths[0] = directory && !g_path_is_absolute(path) ? g_build_filename(directory, path, NULL)
                                                      : g_strdup(path);
    paths[1] = path_beside(info->object_path, name);

    Unit *half = find_half_in_package(skeleton);
    for (char **candidate = paths; *candidate && !half; candidate++)
        half = find_half(skeleton, add_image(info, *candidate), &(ReaderView){0});
    if (!half)
        report(info, paths[0], "the file is missing, or from another build");
    return half;
}
