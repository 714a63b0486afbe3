#include "tool/calls/region_lines.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/vector.h"
#include "tool/calls/tree.h"
#include "tool/core/translations.h"

/* A count that has been put aside. */
typedef struct {
    VgHashNode link;
    const Stretch *stretch;
    UInt function;
    Long count;
} Share;

static VgHashTable *shares;
static Vector is_host; /* Bool, by function */
static Vector owned;   /* Stretch *: those that have an owner */

Bool region_lines_are_split(const Stretch *stretch)
{
    return stretch->function < is_host.count && *VECTOR_AT(&is_host, Bool, stretch->function);
}

void region_lines_split(UInt host)
{
    Bool *const is_split = VECTOR_REACH(&is_host, Bool, host);
    if (*is_split)
        return;
    *is_split = True;
    stretch_visit_code(host, core_discard_translations);
}

static Word compare_shares(const void *left, const void *right)
{
    const Share *const a = left;
    const Share *const b = right;
    return a->stretch != b->stretch || a->function != b->function;
}

static void put_aside(const Stretch *stretch)
{
    if (!*stretch->counter)
        return;
    const Bool is_in_host = stretch->owner && code_host(stretch->owner) == stretch->function;
    Share wanted = {.stretch = stretch,
                    .function = is_in_host ? stretch->owner : stretch->function};
    wanted.link.key = (UWord)stretch * 0x9E3779B1 + wanted.function;
    Share *share = VG_(HT_gen_lookup)(shares, &wanted, compare_shares);
    if (!share) {
        share = VG_(malloc)("vgprof.region_lines", sizeof *share);
        *share = wanted;
        VG_(HT_add_node)(shares, share);
    }
    share->count += *stretch->counter;
    *stretch->counter = 0;
}

void region_lines_claim(Stretch *stretch)
{
    if (!region_lines_are_split(stretch))
        return;
    put_aside(stretch);
    if (!stretch->owner)
        *VECTOR_REACH(&owned, Stretch *, owned.count) = stretch;
    stretch->owner = tree_running()->function;
}

static void record(void)
{
    for (UInt i = 0; i < owned.count; i++)
        put_aside(*VECTOR_AT(&owned, Stretch *, i));
    VG_(HT_ResetIter)(shares);
    for (const Share *share = NULL; (share = VG_(HT_Next)(shares));)
        stretch_record(share->stretch, share->function, share->count);
}

static void zero(void)
{
    if (shares)
        VG_(HT_destruct)(shares, VG_(free));
    shares = VG_(HT_construct)("vgprof.region_lines");
}

void region_lines_init(void)
{
    static const Feature feature = {.record = record, .zero = zero};
    feature_register(&feature);
    zero();
}
