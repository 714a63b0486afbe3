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

/* The end of the last whole element, if that is known. */
static uint64_t find_limit(const FieldMap *map, uint64_t end)
{
    const BlockShape *const shape = &map->shape;
    if (!end || end < shape->start)
        return UINT64_MAX;
    return shape->stride ? end - (end - shape->start) % shape->stride : end;
}

static void add_by_offset(Charge *charge, uint64_t end)
{
    const RecordAccess *const record = charge->record;
    const uint64_t start = charge->map->shape.start;
    const uint64_t stride = charge->map->shape.stride;
    const uint64_t limit = find_limit(charge->map, end);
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

/* ---- Runs ---- */

typedef struct {
    const FieldMap *map;
    const RecordAccess *run;
    uint64_t length; /* how many offsets it has */
    GArray *parts;
} Split;

/* The offset numbered `index` stands for `count` of them. */
static void add_part(const Split *split, uint64_t index, uint64_t count)
{
    RecordAccess part = *split->run;
    part.lowest = part.highest = part.lowest + index * part.step;
    part.step = 0;
    part.count = part.count / split->length * count;
    part.first_level_misses = part.first_level_misses / split->length * count;
    part.last_level_misses = part.last_level_misses / split->length * count;
    if (count)
        g_array_append_val(split->parts, part);
}

/* How many of the accesses end at or before `bound`. */
static uint64_t count_ending_by(const Split *split, uint64_t bound)
{
    const uint64_t first_end = split->run->lowest + split->run->size;
    return bound < first_end ? 0
                             : MIN((bound - first_end) / split->run->step, split->length - 1) + 1;
}

/* How many begin before `bound`. */
static uint64_t count_beginning_before(const Split *split, uint64_t bound)
{
    const uint64_t lowest = split->run->lowest;
    return bound <= lowest ? 0
                           : MIN((bound - lowest - 1) / split->run->step, split->length - 1) + 1;
}

/* The accesses from `index` to `end` are within the elements, and each stands for so many `times`.
 */
static void split_by_tile(const Split *split, uint64_t index, uint64_t end, uint64_t times)
{
    const BlockShape *const shape = &split->map->shape;
    while (times && index < end) {
        const uint64_t position = split->run->lowest + index * split->run->step;
        const uint64_t offset =
            shape->stride ? (position - shape->start) % shape->stride : position - shape->start;
        const uint64_t room = find_tile(split->map, offset)->end - offset;
        const uint64_t bound = position + MIN(room, UINT64_MAX - position);
        const uint64_t next = CLAMP(count_ending_by(split, bound), index + 1, end);
        add_part(split, index, (next - index) * times);
        index = next;
    }
}

/* After how many accesses the run is back at the same offset of an element. */
static uint64_t find_cycle(uint64_t stride, uint64_t step)
{
    uint64_t divisor = stride;
    for (uint64_t rest; (rest = step % divisor); divisor = rest)
        step = divisor;
    return stride / divisor;
}

static void split_one_by_one(const Split *split, uint64_t index, uint64_t end)
{
    for (; index < end; index++)
        add_part(split, index, 1);
}

GArray *field_map_split_run(const FieldMap *map, const RecordAccess *run, uint64_t end)
{
    const Split split = {map, run, MAX((run->highest - run->lowest) / run->step + 1, 1),
                         g_array_new(false, false, sizeof(RecordAccess))};
    if (!map->tiles->len || run->flags & RECORD_ACCESS_IS_SCAN) {
        add_part(&split, 0, split.length);
        return split.parts;
    }
    const uint64_t limit = find_limit(map, end);
    const uint64_t before = count_ending_by(&split, map->shape.start);
    const uint64_t first = count_beginning_before(&split, map->shape.start);
    const uint64_t inside = MAX(count_ending_by(&split, limit), first) - first;
    const uint64_t after = MAX(count_beginning_before(&split, limit), first + inside);
    const uint64_t cycle =
        map->shape.stride ? find_cycle(map->shape.stride, run->step) : UINT64_MAX;

    add_part(&split, 0, before);
    split_one_by_one(&split, before, first);
    split_by_tile(&split, first, first + inside % cycle, inside / cycle + 1);
    split_by_tile(&split, first + inside % cycle, first + MIN(cycle, inside), inside / cycle);
    split_one_by_one(&split, first + inside, after);
    add_part(&split, after, split.length - after);
    return split.parts;
}
