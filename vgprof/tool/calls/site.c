#include "tool/calls/site.h"

#include <pub_tool_mallocfree.h>

#include "tool/base/address_index.h"
#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/children.h"
#include "tool/calls/counter.h"

typedef struct {
    UShort next;
    UShort count;
} SlotIndexes;

/* The slots of indirect sites overlap, since few of them reach many functions. */
enum { INDIRECT_INDEX_STEP = 32, OFTEN = 8 };

static AddressIndex by_address;
static Vector sites;   /* Site *, by id - 1 */
static Vector indexes; /* SlotIndexes, by function */

static UInt take_index(const Site *site)
{
    SlotIndexes *const used = VECTOR_REACH(&indexes, SlotIndexes, site->function);
    const Bool is_spread = site->kind == SITE_INDIRECT;
    const UInt index = used->next;
    used->next = (index + (is_spread ? INDIRECT_INDEX_STEP : 1)) % CHILDREN_SITE_INDEXES;
    used->count = VG_MAX(used->count, index + (is_spread ? 1U << CHILDREN_SPREAD_BITS : 1));
    return index;
}

static Bool is_same_site(const Site *a, const Site *b)
{
    return a->record.address == b->record.address && a->record.object == b->record.object &&
           a->record.is_jump == b->record.is_jump && a->kind == b->kind && a->target == b->target &&
           a->function == b->function && a->part_start == b->part_start;
}

const Site *site_intern(const Place *place, UInt length, Bool is_jump, SiteKind kind, Addr target)
{
    const Bool has_lines = counter_counts_in(place->object);
    const Site wanted = {
        .record = {.address = has_lines ? place->address - place->bias : 0,
                   .object = place->object ? place->object->id : 0,
                   .length = has_lines ? length : 0,
                   .is_jump = is_jump},
        .target = target,
        .part_start = place->start,
        .part_size = VG_MIN(place->end - place->start, 0x7FFFFFFFUL),
        .function = code_known_function(place),
        .kind = kind,
    };
    const Addr key = (has_lines ? place->address : place->start) + target;
    ADDRESS_INDEX_FOR_EACH (id, &by_address, key)
        if (is_same_site(site_numbered(id), &wanted))
            return site_numbered(id);

    Site *const site = VG_(perm_malloc)(sizeof *site, _Alignof(Site));
    *site = wanted;
    site->index = take_index(site);
    site->stays_in_object = kind == SITE_DIRECT && place->object &&
                            (!target || code_locate(target).object == place->object);
    *VECTOR_REACH(&sites, Site *, sites.count) = site;
    site->id = sites.count;
    address_index_add(&by_address, key, site->id);
    return site;
}

const Site *site_numbered(UInt id)
{
    return *VECTOR_AT(&sites, Site *, id - 1);
}

UInt site_index_count(const Site *site)
{
    return VECTOR_AT(&indexes, SlotIndexes, site->function)->count;
}

Bool site_departs_often(const Site *site)
{
    return site->departures == OFTEN;
}

Bool site_note_departure(const Site *site)
{
    return !site_departs_often(site) &&
           ++(*VECTOR_AT(&sites, Site *, site->id - 1))->departures == OFTEN;
}

static void record(void)
{
    for (UInt id = 1; id <= sites.count; id++)
        recorder_add_item(RECORD_SITES, &site_numbered(id)->record, sizeof(RecordSite));
}

void site_init(void)
{
    static const Feature feature = {.record = record};
    feature_register(&feature);
    address_index_init(&by_address);
}
