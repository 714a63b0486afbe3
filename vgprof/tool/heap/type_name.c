#include "tool/heap/type_name.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/recorder.h"
#include "tool/base/vector.h"

typedef struct {
    VgHashNode link;
    RecordTypeName record;
    const HChar *text;
    UInt id;
} Entry;

static VgHashTable *entries;
static Vector names; /* const Entry *, by id - 1 */

static Word compare_entries(const void *left, const void *right)
{
    const Entry *const a = left;
    const Entry *const b = right;
    return VG_(memcmp)(&a->record, &b->record, sizeof a->record) || VG_(strcmp)(a->text, b->text);
}

UInt type_name_intern(RecordTypeName record, const HChar *text)
{
    Entry wanted = {.link.key = record.address, .record = record, .text = text};
    for (const HChar *at = text; *at; at++)
        wanted.link.key = wanted.link.key * 31 + *at;
    if (!entries)
        entries = VG_(HT_construct)("vgprof.type_name");
    Entry *entry = VG_(HT_gen_lookup)(entries, &wanted, compare_entries);
    if (entry)
        return entry->id;

    entry = VG_(perm_malloc)(sizeof *entry, _Alignof(Entry));
    *entry = wanted;
    entry->text = VG_(strdup)("vgprof.type_name", text);
    *VECTOR_REACH(&names, const Entry *, names.count) = entry;
    entry->id = names.count;
    VG_(HT_add_node)(entries, entry);
    return entry->id;
}

const HChar *type_name_text(UInt id)
{
    return (*VECTOR_AT(&names, const Entry *, id - 1))->text;
}

void type_name_record_all(void)
{
    for (UInt i = 0; i < names.count; i++) {
        const Entry *const entry = *VECTOR_AT(&names, const Entry *, i);
        recorder_begin_chunk(RECORD_TYPE_NAME, &entry->record, sizeof entry->record);
        recorder_add_text(entry->text);
    }
}
