/* This runs at every free, so most blocks must be turned down with a few comparisons. Their first
 * word is a small number, text, or a pointer into memory that is known to be no file's. */
#include "tool/heap/vtable.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>

#include "tool/base/inlining.h"
#include "tool/code/object.h"
#include "tool/heap/type_name.h"

enum { ADDRESS_BITS = 48, RECENT_COUNT = 256, REGION_BITS = 20, REGION_COUNT = 256 };

typedef struct {
    Addr start;
    SizeT size;
} Span;

static struct {
    Span readable[REGION_COUNT]; /* the anonymous segment that was last met in each region */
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

static Span *readable_near(Addr address)
{
    return &known.readable[(address >> REGION_BITS) % REGION_COUNT];
}

/* A mapped file is left alone, since reading past its end faults. */
OUT_OF_LINE static Bool learn_readable(Addr block)
{
    const NSegment *const segment = VG_(am_find_nsegment)(block);
    if (!segment || segment->kind != SkAnonC || !segment->hasR)
        return False;
    *readable_near(block) = span_of(segment);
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
        learn_readable(word);
        return 0;
    }
    /* A copy, because the core's table of segments shifts when the tool allocates. */
    const NSegment segment = *found;
    known.recent[index].type_name = identify(&segment, word);
    known.recent[index].word = word;
    return known.recent[index].type_name;
}

Bool vtable_peek(Addr block, Addr *first_word)
{
    if (UNLIKELY(block % sizeof(Addr) || !span_has(*readable_near(block), block)))
        return False;
    *first_word = *(const Addr *)block;
    return True;
}

UInt vtable_type_for(Addr word)
{
    /* One branch for all of these, since each by itself is as good as random. */
    const UWord odd_bits = (word - VKI_PAGE_SIZE) & ~((1UL << ADDRESS_BITS) - sizeof(Addr));
    if (odd_bits | span_has(*readable_near(word), word))
        return 0;
    const UInt index = word / sizeof(Addr) % RECENT_COUNT;
    return LIKELY(known.recent[index].word == word) ? known.recent[index].type_name
                                                    : learn_word(word, index);
}

UInt vtable_type_of(Addr block, SizeT size)
{
    Addr word;
    if (size < sizeof(Addr) || block % sizeof(Addr))
        return 0;
    return vtable_peek(block, &word) || (learn_readable(block) && vtable_peek(block, &word))
               ? vtable_type_for(word)
               : 0;
}
