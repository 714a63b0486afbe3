/* What a garbage collector knows about which of its blocks hold which. The folder of a collector
 * that has such rules defines these functions. Where the program has no such collector, they take
 * each block as it was asked for, and each word of it for a possible pointer. */
#ifndef VGPROF_TOOL_HEAP_GC_H
#define VGPROF_TOOL_HEAP_GC_H

#include <pub_tool_basics.h>

/* ---- Blocks ---- */

/* Whether the collector has a heap now. It has none once the runtime has ended. */
Bool gc_has_heap(void);

/* A block of up to this size never ignores interior pointers. */
enum { GC_SMALL_BLOCK_LIMIT = 2048 };

/* What the collector makes of a live block. */
typedef struct {
    SizeT capacity; /* into which an array may grow without a call */
    SizeT prefix;   /* before the first element of an array */
    Bool is_scanned;
    Bool ignores_interior; /* pointers, other than to its first byte */
    /* Of a precise collector: a bit for each word from `bits_start` on. Unless `bit_count` is 0,
     * they repeat after so many. */
    const ULong *pointer_bits;
    Addr bits_start;
    SizeT bit_count;
} GcBlock;

/* Must be called before the next function whenever the program has run. */
void gc_look(void);

GcBlock gc_describe(Addr block, SizeT size);

/* The size of the prefix of a live block that has one. gc_describe gives only its least size. */
SizeT gc_measure_prefix(Addr block);

Bool gc_may_be_pointer(const GcBlock *block, Addr location);

/* ---- What the program has registered ----
 *
 * Memory of the C heap holds a GC block only if it is registered: the collector looks at no other.
 */

void gc_roots_init(void);

/* Whether a registered range has the word at this address. */
Bool gc_roots_cover(Addr location);

/* A pointer that was registered by itself comes as a range of no size. */
typedef void GcRootVisitor(Addr start, SizeT size, void *context);
void gc_roots_visit(GcRootVisitor *visit, void *context);

#endif
