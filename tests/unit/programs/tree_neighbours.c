#include "tree_neighbours.h"

#include "record/packed_node.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/calls/children.h"
#include "tool/calls/counter.h"
#include "tool/core/translations.h"
#include "unit.h"

enum { SITE_LIMIT = 1000 };

Vector recorded_nodes;

static Site sites[SITE_LIMIT];
static UInt site_count;
static UInt index_count;

const Site *new_site(SiteKind kind, UInt index)
{
    CHECK(++site_count < SITE_LIMIT);
    const UInt end = index + (kind == SITE_INDIRECT ? 1 << CHILDREN_SPREAD_BITS : 1);
    index_count = end > index_count ? end : index_count;
    sites[site_count] = (Site){.id = site_count, .index = index, .kind = kind};
    return &sites[site_count];
}

const Site *site_numbered(UInt id)
{
    CHECK(id != NO_SITE && id <= site_count);
    return &sites[id];
}

UInt site_index_count(const Site *site)
{
    return index_count;
}

void recorder_add_item(RecordKind kind, const void *item, SizeT size)
{
    CHECK(kind == RECORD_NODES);
    const UChar *const end = (const UChar *)item + size;
    for (const UChar *at = item; at < end;) {
        RecordNode *const node = VECTOR_REACH(&recorded_nodes, RecordNode, recorded_nodes.count);
        CHECK(packed_node_read(&at, end, recorded_nodes.count, node));
    }
}

UInt code_host(UInt function)
{
    return function;
}

ULong limit_lowered(ULong limit)
{
    return limit;
}

void limit_reached(const HChar *things, ULong limit)
{
    abort();
}

SizeT column_bytes_per_context(void)
{
    return 0;
}

Bool counter_is_full(void)
{
    return False;
}

/* clang-format off */
void column_init(UInt node_limit) {}
void column_begin(Node *context) {}
void column_record(const Node *context, UInt number) {}
void column_clear(void) {}
void counter_begin(Node *context) {}
void counter_record_shared(void) {}
void counter_record(const Node *context, UInt number) {}
void counter_clear(Bool ends_dump) {}
void counter_shrink(void) {}
void core_discard_all_translations(void) {}
/* clang-format on */
