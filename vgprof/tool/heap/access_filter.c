#include "tool/heap/access_filter.h"

#include <pub_tool_seqmatch.h>

#include "tool/base/vector.h"
#include "tool/core/translations.h"
#include "tool/heap/access.h"
#include "tool/heap/shadow.h"

enum { RETRANSLATION_LIMIT = 4 };

static Vector exemptions; /* const HChar * */
static UInt retranslations;

static Bool matches_any(const HChar *const *patterns, UInt count, const HChar *name)
{
    for (UInt i = 0; name && i < count; i++)
        if (VG_(string_match)(patterns[i], name))
            return True;
    return False;
}

void access_exempt(const HChar *pattern)
{
    *VECTOR_REACH(&exemptions, const HChar *, exemptions.count) = pattern;
}

Bool access_is_exempt(const Place *place)
{
    return (place->part && matches_any(exemptions.items, exemptions.count, place->part->symbol)) ||
           (place->object && matches_any(exemptions.items, exemptions.count, place->object->path));
}

/* The only pointer that the program gives these is to a block that was closed at the call. That is
 * not so for posix_memalign, and another allocator may keep its books in a block. */
Bool access_avoids_blocks(const Place *place)
{
    static const HChar *const functions[] = {"malloc",     "free",          "_int_malloc",
                                             "_int_free*", "unlink_chunk*", "malloc_consolidate"};
    static const Part *latest;
    static Bool latest_avoids;
    if (place->part != latest) {
        latest = place->part;
        latest_avoids =
            latest && place->object &&
            matches_any(functions, sizeof functions / sizeof *functions, latest->symbol) &&
            VG_(string_match)("*/libc.so.6", place->object->path);
    }
    return latest_avoids && !access_counts_stacks();
}

/* Once the limit is reached, no translation relies on a guard. */
static void retranslate(void)
{
    if (retranslations == RETRANSLATION_LIMIT)
        return;
    retranslations++;
    core_discard_all_translations();
}

Bool access_may_pass_over(Addr address)
{
    return retranslations < RETRANSLATION_LIMIT && shadow_guard(address, retranslate);
}
