#include "tool/machine/jump.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/hash.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"

typedef struct {
    VgHashNode link;
    Addr source; /* at run time, as is the target */
    Addr target;
    Addr bias;
    UInt function;
    Bool leaves_function;
    JumpCounts counts;
} Jump;

enum { RECENT_BITS = 12 };

static VgHashTable *by_ends;
static Vector jumps; /* Jump * */
/* Jumps through pointers, by a hash of both ends. It spares them the look at what is mapped. */
static Jump *recent[1 << RECENT_BITS];

static UWord hash_of(Addr source, Addr target)
{
    return hash_word(source * 31 + target);
}

static Word compare_jumps(const void *left, const void *right)
{
    const Jump *const a = left;
    const Jump *const b = right;
    return a->source != b->source || a->target != b->target || a->function != b->function;
}

static Jump *intern(const Place *source, Addr target)
{
    if (place_is_gap(source) || place_is_stub(source))
        return NULL;
    const Jump wanted = {.link.key = hash_of(source->address, target),
                         .source = source->address,
                         .target = target,
                         .bias = source->bias,
                         .function = code_function(source)};
    Jump *jump = VG_(HT_gen_lookup)(by_ends, &wanted, compare_jumps);
    if (!jump) {
        jump = VG_(perm_malloc)(sizeof *jump, _Alignof(Jump));
        *jump = wanted;
        *VECTOR_REACH(&jumps, Jump *, jumps.count) = jump;
        VG_(HT_add_node)(by_ends, jump);
    }
    return jump;
}

JumpCounts *jump_counts_for(const Place *source, Addr target)
{
    Jump *const jump = intern(source, target);
    return jump ? &jump->counts : NULL;
}

void jump_count_indirect(Addr source, Addr target)
{
    Jump **const slot = &recent[hash_of(source, target) >> (64 - RECENT_BITS)];
    if (!*slot || (*slot)->source != source || (*slot)->target != target) {
        const Place from = code_locate(source);
        const Place to = code_locate(target);
        *slot = intern(&from, target);
        if (!*slot)
            return;
        (*slot)->leaves_function =
            code_known_function(&to) != (*slot)->function || place_is_entry(&to);
    }
    (*slot)->counts.taken += clock_is_counting();
}

static void record(void)
{
    for (UInt i = 0; i < jumps.count; i++) {
        const Jump *const jump = *VECTOR_AT(&jumps, const Jump *, i);
        const RecordJump record = {.source = jump->source - jump->bias,
                                   .target = jump->target - jump->bias,
                                   .taken = jump->counts.taken,
                                   .executed = jump->counts.executed,
                                   .function = jump->function};
        if ((record.taken || record.executed) && !jump->leaves_function)
            recorder_add_item(RECORD_JUMPS, &record, sizeof record);
    }
}

static void zero(void)
{
    for (UInt i = 0; i < jumps.count; i++)
        (*VECTOR_AT(&jumps, Jump *, i))->counts = (JumpCounts){0};
}

static void unmap(Addr start, SizeT size)
{
    for (UInt i = 0; i < 1 << RECENT_BITS; i++)
        if (recent[i] && recent[i]->source - start < size)
            recent[i] = NULL;
}

void jump_init(void)
{
    static const Feature feature = {.record = record, .zero = zero, .unmap = unmap};
    feature_register(&feature);
    by_ends = VG_(HT_construct)("vgprof.jump");
}
