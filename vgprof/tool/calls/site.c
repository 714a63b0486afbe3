#include "tool/calls/site.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/recorder.h"
#include "tool/base/vector.h"

typedef struct {
    VgHashNode link;
    Site site;
} Entry;

static VgHashTable *entries;
static Vector sites;    /* const Site *, by id - 1 */
static Vector ordinals; /* UShort: the next one of each function */

static Word compare_entries(const void *left, const void *right)
{
    const Site *const a = &((const Entry *)left)->site;
    const Site *const b = &((const Entry *)right)->site;
    return a->record.address != b->record.address || a->record.object != b->record.object ||
           a->record.is_jump != b->record.is_jump || a->kind != b->kind || a->target != b->target ||
           a->function != b->function || a->part_start != b->part_start;
}

const Site *site_intern(const Place *place, UInt length, Bool is_jump, SiteKind kind, Addr target)
{
    const Bool has_lines = object_has_dwarf(place->object);
    Entry wanted = {.site = {
                        .record = {.address = has_lines ? place->address - place->bias : 0,
                                   .object = place->object ? place->object->id : 0,
                                   .length = has_lines ? length : 0,
                                   .is_jump = is_jump},
                        .target = target,
                        .part_start = place->start,
                        .part_size = VG_MIN(place->end - place->start, 0x7FFFFFFFUL),
                        .function = code_known_function(place),
                        .kind = kind,
                    }};
    wanted.link.key = (wanted.site.record.address + place->start) * 31 + target;
    if (!entries)
        entries = VG_(HT_construct)("vgprof.site");
    Entry *entry = VG_(HT_gen_lookup)(entries, &wanted, compare_entries);
    if (entry)
        return &entry->site;

    entry = VG_(perm_malloc)(sizeof *entry, _Alignof(Entry));
    *entry = wanted;
    entry->site.ordinal = (*VECTOR_REACH(&ordinals, UShort, entry->site.function))++;
    *VECTOR_REACH(&sites, const Site *, sites.count) = &entry->site;
    entry->site.id = sites.count;
    VG_(HT_add_node)(entries, entry);
    return &entry->site;
}

const Site *site_numbered(UInt id)
{
    return *VECTOR_AT(&sites, const Site *, id - 1);
}

void site_record_all(void)
{
    for (UInt id = 1; id <= sites.count; id++)
        recorder_add_item(RECORD_SITES, &site_numbered(id)->record, sizeof(RecordSite));
}
