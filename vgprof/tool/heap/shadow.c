#include "tool/heap/shadow.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"

/* In a granule that is no note: the rest says which set of byte owners is its own. */
#define SHADOW_SHARED 0x80000000

enum {
    SHADOW_SPAN_BITS = 22,
    SPAN_SIZE = 1 << SHADOW_SPAN_BITS,
    SPAN_COUNT = 1 << (SHADOW_ADDRESS_BITS - SHADOW_SPAN_BITS),
    PAGE_SIZE = SHADOW_PAGE_SIZE,
    GRANULE_SIZE = SHADOW_GRANULE_SIZE,
    WORD_BITS = 64,
    HALF_WORD_BITS = 32,
};

typedef enum { PAGE_IS_NEW, PAGE_IS_GUARDED, PAGE_WAS_CLAIMED, PAGE_IS_NOTED } PageHistory;

typedef struct {
    UInt granules[SPAN_SIZE / GRANULE_SIZE];
    ULong touched[SPAN_SIZE / WORD_BITS];
    UInt pages[SPAN_SIZE / PAGE_SIZE];
    UChar histories[SPAN_SIZE / PAGE_SIZE]; /* PageHistory */
} Span;

typedef ULong UnalignedWord __attribute__((aligned(4)));

static Span **shadow_spans;
static Vector shadow_byte_owners; /* UInt, a granule at a time */

static Vector noted_pages; /* Addr */
static void (*resolve_note)(Addr address);
static void (*report_guarded_claim)(void);
static UInt spare_granule; /* as its owner would read; its first byte's owner is the next */

/* A change of owner. */
typedef struct {
    Bool is_forced;
    UInt from; /* unless it is forced, only this owner is replaced */
    UInt to;
} Transfer;

void shadow_init(void (*resolve)(Addr address))
{
    resolve_note = resolve;
    /* shadow_view may look one span too high. */
    shadow_spans = core_map_pages((SPAN_COUNT + 1) * sizeof(Span *));
}

static Span **span_slot(Addr address)
{
    return &shadow_spans[(address >> SHADOW_SPAN_BITS) % SPAN_COUNT];
}

/* For any address, even one with a tag in its high bits. NULL if nothing near it has a shadow. */
static Span *find_span(Addr address)
{
    return address >> SHADOW_ADDRESS_BITS ? NULL : *span_slot(address);
}

static Span *reach_span(Addr address)
{
    Span **const span = span_slot(address);
    if (UNLIKELY(!*span))
        *span = core_map_pages(sizeof(Span));
    return *span;
}

static UInt *granule_at(Span *span, Addr address)
{
    return &span->granules[address % SPAN_SIZE / GRANULE_SIZE];
}

static UInt *page_at(Span *span, Addr address)
{
    return &span->pages[address % SPAN_SIZE / PAGE_SIZE];
}

static UChar *history_at(Span *span, Addr address)
{
    return &span->histories[address % SPAN_SIZE / PAGE_SIZE];
}

static UInt *byte_owners(UInt granule)
{
    return VECTOR_AT(&shadow_byte_owners, UInt, (SizeT)(granule & ~SHADOW_SHARED) * GRANULE_SIZE);
}

UInt shadow_owner(Addr address)
{
    Span *const span = find_span(address);
    if (!span)
        return 0;
    if (UNLIKELY(shadow_is_note(*granule_at(span, address))))
        resolve_note(address);
    UInt owner = *granule_at(span, address);
    if (UNLIKELY(owner & SHADOW_SHARED))
        owner = byte_owners(owner)[address % GRANULE_SIZE];
    return owner ? owner : *page_at(span, address);
}

Bool shadow_guard(Addr address, void (*on_claim)(void))
{
    report_guarded_claim = on_claim;
    UChar *const history = history_at(reach_span(address), address);
    if (*history == PAGE_IS_NEW)
        *history = PAGE_IS_GUARDED;
    return *history == PAGE_IS_GUARDED;
}

static void record_claim(UChar *history)
{
    if (UNLIKELY(*history == PAGE_IS_GUARDED))
        report_guarded_claim();
    *history = VG_MAX(*history, PAGE_WAS_CLAIMED);
}

/* ---- Changing owners ---- */

static void transfer_one(UInt *owner, Transfer transfer)
{
    if (transfer.is_forced || *owner == transfer.from)
        *owner = transfer.to;
}

static void share(UInt *granule)
{
    UInt shared = spare_granule;
    if (shared) {
        spare_granule = *byte_owners(shared);
    } else {
        shared = shadow_byte_owners.count / GRANULE_SIZE | SHADOW_SHARED;
        VECTOR_REACH(&shadow_byte_owners, UInt, shadow_byte_owners.count + GRANULE_SIZE - 1);
    }
    for (UInt i = 0; i < GRANULE_SIZE; i++)
        byte_owners(shared)[i] = *granule;
    *granule = shared;
}

OUT_OF_LINE static void transfer_bytes(UInt *granule, UInt first, UInt end, Transfer transfer)
{
    if (!(*granule & SHADOW_SHARED))
        share(granule);
    UInt *const owners = byte_owners(*granule);
    for (UInt i = first; i < end; i++)
        transfer_one(&owners[i], transfer);
    for (UInt i = 1; i < GRANULE_SIZE; i++)
        if (owners[i] != owners[0])
            return;
    const UInt shared = *granule;
    *granule = owners[0];
    owners[0] = spare_granule;
    spare_granule = shared;
}

/* A block may have the rest of its last granule if no other does, since an access is checked
 * against the block's end. So that granule is always given back whole. */
static void transfer_granules(Span *span, Addr start, Addr end, Transfer transfer)
{
    UInt *granule = granule_at(span, start);
    for (Addr at = start - start % GRANULE_SIZE; at < end; at += GRANULE_SIZE, granule++) {
        if (UNLIKELY(shadow_is_note(*granule)))
            resolve_note(at);
        const Bool leaves_rest =
            transfer.is_forced && at + GRANULE_SIZE > end && (*granule || *page_at(span, at));
        if (LIKELY(at >= start && !leaves_rest && !(*granule & SHADOW_SHARED)))
            transfer_one(granule, transfer);
        else
            transfer_bytes(granule, VG_MAX(at, start) - at,
                           transfer.is_forced ? VG_MIN(end - at, GRANULE_SIZE) : GRANULE_SIZE,
                           transfer);
    }
}

static void transfer_range(Addr start, Addr end, Transfer transfer)
{
    while (start < end) {
        Span *const span = reach_span(start);
        record_claim(history_at(span, start));
        UInt *const page = page_at(span, start);
        const Addr stop = VG_MIN(end, start - start % PAGE_SIZE + PAGE_SIZE);
        if (stop - start == PAGE_SIZE)
            transfer_one(page, transfer);
        else
            transfer_granules(span, start, stop,
                              (Transfer){transfer.is_forced, transfer.from,
                                         transfer.to == *page ? 0 : transfer.to});
        start = stop;
    }
}

void shadow_claim(Addr start, Addr end, UInt owner)
{
    transfer_range(start, end, (Transfer){True, 0, owner});
}

void shadow_yield(Addr start, Addr end, UInt owner, UInt heir)
{
    transfer_range(start, end, (Transfer){False, owner, heir});
}

/* ---- Marks ---- */

/* A word is written only if it changes, so that untouched memory has no shadow either. */
SizeT shadow_touched(Addr start, Addr end, ShadowChange change)
{
    SizeT count = 0;
    while (start < end) {
        const UInt first = start % WORD_BITS;
        const UInt length = VG_MIN(end - start, WORD_BITS - first);
        const ULong mask = ~0ULL >> (WORD_BITS - length) << first;
        ULong *const word = &(*span_slot(start))->touched[start % SPAN_SIZE / WORD_BITS];
        const ULong set = *word & mask;
        count += set == mask ? length : set ? (UInt)__builtin_popcountll(set) : 0;
        if (change == SHADOW_SET && set != mask)
            *word |= mask;
        if (change == SHADOW_CLEAR && set)
            *word &= ~mask;
        start += length;
    }
    return count;
}

OUT_OF_LINE static void touch_words(Addr start, SizeT size)
{
    shadow_touched(start, start + size, SHADOW_SET);
}

void shadow_touch(Addr start, SizeT size)
{
    const UInt first = start % WORD_BITS;
    if (UNLIKELY(size > WORD_BITS - first || size == WORD_BITS))
        touch_words(start, size);
    else
        (*span_slot(start))->touched[start % SPAN_SIZE / WORD_BITS] |= ((1ULL << size) - 1)
                                                                       << first;
}

/* ---- Notes ---- */

OUT_OF_LINE static void list_page(Addr address, UChar *history)
{
    record_claim(history);
    *history = PAGE_IS_NOTED;
    *VECTOR_REACH(&noted_pages, Addr, noted_pages.count) = address - address % PAGE_SIZE;
}

UInt *shadow_find_vacancy(Addr start, SizeT size)
{
    if (start % GRANULE_SIZE || start % PAGE_SIZE + size > PAGE_SIZE)
        return NULL;
    Span *const span = reach_span(start);
    UInt *const granules = granule_at(span, start);
    UInt taken = *page_at(span, start);
    for (UInt i = 0; i * GRANULE_SIZE < size; i++)
        taken |= granules[i];
    if (taken)
        return NULL;
    if (UNLIKELY(*history_at(span, start) != PAGE_IS_NOTED))
        list_page(start, history_at(span, start));
    return granules;
}

UInt *shadow_note_at(Addr address)
{
    Span *const span = find_span(address);
    return span && shadow_is_note(*granule_at(span, address)) ? granule_at(span, address) : NULL;
}

void shadow_resolve_notes(void)
{
    while (noted_pages.count) {
        const Addr page = *VECTOR_AT(&noted_pages, Addr, --noted_pages.count);
        for (Addr at = page; at < page + PAGE_SIZE; at += GRANULE_SIZE)
            if (shadow_note_at(at))
                resolve_note(at);
        *history_at(*span_slot(page), page) = PAGE_WAS_CLAIMED;
    }
}

/* ---- Groups of accesses ---- */

ShadowView shadow_view(Addr start)
{
    const UWord offset = start % SPAN_SIZE;
    if (UNLIKELY(offset >= SPAN_SIZE - SHADOW_GROUP_WIDTH))
        return (ShadowView){.kind = SHADOW_IS_UNCLEAR};
    Span *const span = shadow_spans[start >> SHADOW_SPAN_BITS];
    if (!span)
        return (ShadowView){.kind = SHADOW_IS_EMPTY};
    UInt *const granule = &span->granules[offset / GRANULE_SIZE];
    UInt *const marks = (UInt *)span->touched + offset / HALF_WORD_BITS;
    if (shadow_is_note(*granule))
        return (ShadowView){SHADOW_HAS_NOTE, .note = granule, .marks = marks};
    if (UNLIKELY(*granule & SHADOW_SHARED))
        return (ShadowView){.kind = SHADOW_IS_UNCLEAR};
    const UInt owner = *granule ? *granule : span->pages[offset / PAGE_SIZE];
    return (ShadowView){owner ? SHADOW_HAS_OWNER : SHADOW_BEGINS_EMPTY, owner, .marks = marks};
}

void shadow_touch_group(UInt *marks, Addr start, ULong covered)
{
    *(UnalignedWord *)marks |= covered << start % HALF_WORD_BITS;
}
