/* This runs at every free, so most blocks must be turned down with a few comparisons. Their first
 * word is a small number, text, or a pointer into the same segment as the last block's was. */
#include "tool/heap/vtable.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>

#include "tool/base/inlining.h"
#include "tool/code/object.h"
#include "tool/heap/type_name.h"

enum { ADDRESS_BITS = 48, RECENT_COUNT = 256 };

typedef struct {
    Addr start;
    SizeT size;
} Span;

static struct {
    Span readable;
    Span without_file;
    struct {
        Addr word;
        UInt type_name;
    } recent[RECENT_COUNT];
} known;
static Bool knows_anything;

void vtable_forget_mappings(void)
{
    if (knows_anything)
        VG_(memset)(&known, 0, sizeof known);
    knows_anything = False;
}

static Bool span_has(Span span, Addr address)
{
    return address - span.start < span.size;
}

static Span span_of(const NSegment *segment)
{
    return (Span){segment->start, segment->end + 1 - segment->start};
}

/* A mapped file is left alone, since reading past its end faults. */
OUT_OF_LINE static Bool learn_readable(Addr block)
{
    const NSegment *const segment = VG_(am_find_nsegment)(block);
    if (!segment || segment->kind != SkAnonC || !segment->hasR)
        return False;
    known.readable = span_of(segment);
    knows_anything = True;
    return True;
}

/* The pointer leads past a zero and the type_info, to the first function. */
static UInt identify(const NSegment *segment, Addr word)
{
    const Addr *const slots = (const Addr *)word;
    if (!segment->hasR || word - segment->start < 2 * sizeof(Addr))
        return 0;
    const Mapping *const mapping = object_code_near(segment->ino, word);
    if (!mapping || segment->offset + (word - segment->start) >= mapping->object->record.file.size)
        return 0;
    const RecordTypeName name = {RECORD_TYPE_VTABLE, mapping->object->id, word - mapping->bias};
    /* gcc leaves an abstract class's destructors null. */
    const Bool is_vtable =
        slots[-2] == 0 && (!slots[0] || VG_(am_is_valid_for_client)(slots[0], 1, VKI_PROT_EXEC));
    return is_vtable ? type_name_intern(name, "") : 0;
}

OUT_OF_LINE static UInt learn_word(Addr word, UInt index)
{
    const NSegment *const found = VG_(am_find_nsegment)(word);
    if (!found)
        return 0;
    if (found->kind != SkFileC) {
        known.without_file = span_of(found);
        return 0;
    }
    /* A copy, because the core's table of segments shifts when the tool allocates. */
    const NSegment segment = *found;
    known.recent[index].type_name = identify(&segment, word);
    known.recent[index].word = word;
    return known.recent[index].type_name;
}

UInt vtable_type_of(Addr block, SizeT size)
{
    if (size < sizeof(Addr) || block % sizeof(Addr) ||
        (!span_has(known.readable, block) && !learn_readable(block)))
        return 0;
    const Addr word = *(const Addr *)block;
    /* One branch for all of these, since each by itself is as good as random. */
    if ((word - VKI_PAGE_SIZE >= (1UL << ADDRESS_BITS) - VKI_PAGE_SIZE) | (word % sizeof(Addr)) |
        span_has(known.readable, word) | span_has(known.without_file, word))
        return 0;
    const UInt index = word / sizeof(Addr) % RECENT_COUNT;
    return LIKELY(known.recent[index].word == word) ? known.recent[index].type_name
                                                    : learn_word(word, index);
}
