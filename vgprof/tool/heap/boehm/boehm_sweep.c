#include "tool/heap/boehm/boehm_sweep.h"

#include <pub_tool_libcbase.h>

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/calls/thread.h"
#include "tool/heap/boehm/boehm_marks.h"
#include "tool/heap/heap.h"

/* A block that was unmarked when the collecting thread gave way to another. It may yet be marked
 * for a finalizer, and the blocks that other threads allocate from then on have no marks. */
typedef struct {
    Addr address;
    ULong birth;
} Suspect;

static Addr entry_point; /* 0 until the collector has been called */
static Bool has_marks;
static UWord collections;
static ULong counted_collections; /* since the last dump */
static Vector suspects;           /* Suspect */
static UInt suspecting_thread;

void boehm_sweep_follow(Addr code)
{
    if (LIKELY(entry_point))
        return;
    entry_point = code;
    has_marks = boehm_marks_open(code);
    if (has_marks)
        collections = boehm_marks_count_collections();
    else
        hook_show(RECORD_GC_DEATHS_UNKNOWN);
}

static Bool take_new_collections(void)
{
    const UWord before = collections;
    collections = has_marks ? boehm_marks_count_collections() : before;
    counted_collections += clock_is_counting() ? collections - before : 0;
    return collections != before;
}

/* D's collector has its blocks in the same table. */
static Bool is_boehms(HeapBlock block)
{
    return !(hook_shown_flags() & RECORD_SAW_GC) ||
           VG_STREQN(3, code_symbol(node_at(origin_key(block_origin(&block)).node)->function),
                     "GC_");
}

static Bool is_dead(Addr address, HeapBlock block, void *context)
{
    (void)context;
    return !boehm_marks_is_kept(address) && is_boehms(block);
}

static Bool suspect_if_dead(Addr address, HeapBlock block, void *context)
{
    if (is_dead(address, block, context))
        *VECTOR_REACH(&suspects, Suspect, suspects.count) = (Suspect){address, block.birth};
    return False;
}

static void leave_thread(void)
{
    if (!take_new_collections())
        return;
    suspects.count = 0;
    suspecting_thread = running_thread->number;
    heap_free_where(RECORD_HEAP_GC, 0, ~0UL, suspect_if_dead, NULL, NULL);
}

OUT_OF_LINE static void free_suspects(const Node *node)
{
    for (UInt i = 0; i < suspects.count; i++) {
        const Suspect *const suspect = VECTOR_AT(&suspects, Suspect, i);
        if (!boehm_marks_is_kept(suspect->address) &&
            heap_find(RECORD_HEAP_GC, suspect->address).birth == suspect->birth)
            heap_free(RECORD_HEAP_GC, suspect->address, node);
    }
    suspects.count = 0;
}

/* A thread gets a block that has no mark only once the collection has let go of the lock. */
static Bool has_collection_ended(Addr block)
{
    return suspecting_thread == running_thread->number || (block && !boehm_marks_is_kept(block));
}

void boehm_sweep(const Node *node, Addr block)
{
    if (UNLIKELY(take_new_collections())) {
        suspects.count = 0;
        heap_free_where(RECORD_HEAP_GC, 0, ~0UL, is_dead, NULL, node);
    } else if (UNLIKELY(suspects.count) && has_collection_ended(block)) {
        free_suspects(node);
    }
}

static void unmap(Addr start, SizeT size)
{
    if (entry_point - start < size) {
        entry_point = 0;
        has_marks = False;
        suspects.count = 0;
    }
}

static void record(void)
{
    if (counted_collections)
        recorder_begin_chunk(RECORD_BOEHM_COLLECTIONS, &counted_collections,
                             sizeof counted_collections);
}

static void zero(void)
{
    counted_collections = 0;
}

void boehm_sweep_init(void)
{
    static const Feature feature = {
        .record = record, .zero = zero, .unmap = unmap, .leave_thread = leave_thread};
    feature_register(&feature);
}
