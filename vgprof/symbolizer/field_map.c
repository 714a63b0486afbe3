#include "config.h"

#include "symbolizer/field_map.h"

#include "profile/data_use.h"
#include "types/members.h"

/* It begins where the one before it ends. */
typedef struct {
    uint64_t end;
    uint32_t field;
} Tile;

struct FieldMap {
    Profile *profile;
    uint32_t type;
    BlockShape shape;
    GArray *tiles; /* empty if the fields are not known; without a stride the last has no end */
};

static uint32_t intern_rest(const FieldMap *map, ProfileFieldKind kind)
{
    return data_use_intern_field(map->profile, (ProfileField){"", map->type, kind, 0, 0});
}

FieldMap *field_map_new(Profile *profile, Directory *directory, uint32_t type, BlockShape shape)
{
    FieldMap *const map = g_new(FieldMap, 1);
    *map = (FieldMap){profile, type, shape, g_array_new(false, false, sizeof(Tile))};
    g_autoptr(GArray) spans = members_list(directory, shape.type);
    Tile tile = {0};
    for (guint i = 0; i < spans->len; i++) {
        const MemberSpan *const span = &g_array_index(spans, MemberSpan, i);
        const ProfileField field = {span->name, type,
                                    span->kind == SPAN_MEMBER ? PROFILE_FIELD_MEMBER
                                                              : PROFILE_FIELD_PADDING,
                                    span->offset, span->size};
        tile = (Tile){span->size ? span->offset + span->size : UINT64_MAX,
                      span->kind == SPAN_UNKNOWN ? 0 : data_use_intern_field(profile, field)};
        g_array_append_val(map->tiles, tile);
    }
    if (spans->len && tile.end != UINT64_MAX)
        g_array_append_vals(map->tiles, &(Tile){UINT64_MAX, 0}, 1);
    return map;
}

void field_map_free(FieldMap *map)
{
    g_array_unref(map->tiles);
    g_free(map);
}

static const Tile *find_tile(const FieldMap *map, uint64_t offset)
{
    const Tile *const tiles = (const Tile *)map->tiles->data;
    guint low = 0;
    for (guint high = map->tiles->len - 1; low < high;) {
        const guint middle = (low + high) / 2;
        if (tiles[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &tiles[low];
}

/* The accesses of a record while they are added. */
typedef struct {
    const FieldMap *map;
    const RecordAccess *record;
    ProfileAccess row;
    uint32_t first_row;
} Charge;

/* `field` is 0 for bytes that are in none. Each access touched it so many `times`. */
static void add_to(Charge *charge, uint32_t field, uint64_t times)
{
    const RecordAccess *const record = charge->record;
    const uint64_t count = record->flags & RECORD_ACCESS_IS_SCAN ? 0 : record->count * times;
    charge->row.field = field ? field : intern_rest(charge->map, PROFILE_FIELD_OTHER);
    *(record->flags & RECORD_ACCESS_WRITES ? &charge->row.writes : &charge->row.reads) = count;
    const uint32_t id = data_use_add(charge->map->profile, &charge->row);
    charge->first_row = charge->first_row ? charge->first_row : id;
}

/* The bytes are within one element. */
static void add_range(Charge *charge, uint64_t start, uint64_t end, uint64_t times)
{
    for (const Tile *tile = find_tile(charge->map, start); times && start < end;
         start = tile++->end)
        add_to(charge, tile->field, times);
}

static void add_exact(Charge *charge, uint64_t offset, uint64_t size)
{
    const uint64_t stride = charge->map->shape.stride;
    const uint64_t head = stride ? MIN(size, stride - offset) : size;
    add_range(charge, offset, offset + head, 1);
    if (size == head)
        return;
    add_range(charge, 0, stride, (size - head) / stride);
    add_range(charge, 0, (size - head) % stride, 1);
}

static void add_by_offset(Charge *charge, uint64_t end)
{
    const RecordAccess *const record = charge->record;
    const uint64_t start = charge->map->shape.start;
    const uint64_t stride = charge->map->shape.stride;
    const uint64_t limit = !end || end < start ? UINT64_MAX
                           : stride            ? end - (end - start) % stride
                                               : end;
    const uint64_t reach = MIN(record->highest + record->size, limit);
    if (reach <= start || record->lowest >= limit) {
        add_to(charge, 0, 1);
        return;
    }
    if (!record->step) {
        if (record->lowest < start)
            add_to(charge, 0, 1);
        const uint64_t first = MAX(record->lowest, start) - start;
        add_exact(charge, stride ? first % stride : first, reach - start - first);
        return;
    }
    const uint64_t first = record->lowest - start;
    const uint64_t offset = stride ? (record->lowest + stride - start % stride) % stride : first;
    const Tile *const tile = find_tile(charge->map, offset);
    if (stride && record->step % stride == 0)
        add_exact(charge, offset, record->size);
    else if (record->lowest >= start && reach - record->lowest <= tile->end - offset)
        add_to(charge, tile->field, 1);
    else
        add_to(charge, intern_rest(charge->map, PROFILE_FIELD_UNCERTAIN), 1);
}

uint32_t field_map_add(const FieldMap *map, const RecordAccess *record, ProfileAccess row,
                       uint64_t end)
{
    Charge charge = {map, record, row, 0};
    if (record->flags & RECORD_ACCESS_IS_SCAN && map->tiles->len)
        add_to(&charge, intern_rest(map, PROFILE_FIELD_SCANNED), 1);
    else if (map->tiles->len)
        add_by_offset(&charge, end);
    else
        add_to(&charge, intern_rest(map, PROFILE_FIELD_WHOLE), 1);
    return charge.first_row;
}
