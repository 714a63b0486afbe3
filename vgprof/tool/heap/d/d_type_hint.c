#include "tool/heap/d/d_type_hint.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/calls/watch.h"
#include "tool/core/memory.h"
#include "tool/heap/d/d_array.h"
#include "tool/heap/d/d_type.h"
#include "tool/heap/heap.h"
#include "tool/heap/type_name.h"

static WatchKind hint_watch;

typedef enum {
    HINT_ITEM,           /* the argument is the block's TypeInfo */
    HINT_MAP,            /* the argument is an associative array's TypeInfo */
    HINT_HEADER,         /* the argument is an associative array */
    HINT_HEADER_POINTER, /* the argument points to one */
} HintKind;

typedef struct {
    Addr argument;
    HintKind kind;
    UInt blocks; /* allocated in this call so far */
} Hint;

_Static_assert(sizeof(Hint) <= sizeof((Watch *)NULL)->notes, "a hint fits its watch");

/* A new associative array gets its header, its buckets, perhaps a TypeInfo for its entries, and
 * then those. An entry that large has pointers in some words only, and so comes with a TypeInfo. */
enum { BLOCKS_BEFORE_ENTRY_TYPE = 2, LEAST_ENTRY_TYPE_SIZE = 128 };

/* ---- Who asks ---- */

typedef enum { ROLE_UNKNOWN, ROLE_PASSES_ON, ROLE_OTHER } Role;

static Vector roles; /* UChar, by function */

/* What may stand between a hint and its allocation. A stripped runtime has unnamed pieces. */
static Bool passes_on(const HChar *symbol)
{
    static const HChar *const prefixes[] = {"_aa", "_d_newitem", "_D2rt3aaA", "_D4core6memory2GC"};
    for (UInt i = 0; symbol && i < sizeof prefixes / sizeof *prefixes; i++)
        if (VG_STREQN(VG_(strlen)(prefixes[i]), symbol, prefixes[i]))
            return True;
    return !symbol;
}

/* A key's toHash or postblit may allocate for itself. */
OUT_OF_LINE static Bool is_asked_by(NodeRef watched)
{
    for (NodeRef ref = tree_running()->parent; ref != watched; ref = node_at(ref)->parent) {
        const Node *const node = node_at(ref);
        if (node->kind != RECORD_CALL)
            return False;
        UChar *const role = VECTOR_REACH(&roles, UChar, node->function);
        if (*role == ROLE_UNKNOWN)
            *role = passes_on(code_symbol(node->function)) ? ROLE_PASSES_ON : ROLE_OTHER;
        if (*role == ROLE_OTHER)
            return False;
    }
    return True;
}

/* ---- Types ---- */

static RecordTypeSource part_of_map(const Hint *hint, SizeT size, UInt attributes, Addr info)
{
    if (attributes & D_NO_INTERIOR)
        return RECORD_TYPE_D_BUCKETS;
    const Bool is_header = info ? hint->blocks == 0 && d_type_is_compiled(info)
                                : hint->blocks == BLOCKS_BEFORE_ENTRY_TYPE && !attributes &&
                                      size >= LEAST_ENTRY_TYPE_SIZE;
    return is_header ? RECORD_TYPE_D_HEADER : RECORD_TYPE_D_ENTRY;
}

static UInt name_buckets_after(Addr header)
{
    const HeapBlock block = heap_find(RECORD_HEAP_GC, header);
    const UInt name = block.birth ? origin_key(block_origin(&block)).type_name : 0;
    return type_name_intern((RecordTypeName){.source = RECORD_TYPE_D_BUCKETS},
                            name ? type_name_text(name) : "");
}

OUT_OF_LINE static UInt follow_hint(Hint *hint, SizeT size, UInt attributes, Addr info)
{
    switch (hint->kind) {
    case HINT_ITEM:
        return d_type_name(hint->argument, RECORD_TYPE_D);
    case HINT_MAP: {
        const RecordTypeSource part = part_of_map(hint, size, attributes, info);
        hint->blocks++;
        return d_type_name(hint->argument, part);
    }
    case HINT_HEADER:
        return name_buckets_after(hint->argument);
    case HINT_HEADER_POINTER:
        return name_buckets_after(
            core_can_read(hint->argument, sizeof(Addr)) ? *(const Addr *)hint->argument : 0);
    }
    return 0;
}

UInt d_type_hint_name(SizeT size, UInt attributes, Addr info)
{
    Watch *const watch = watch_innermost(&hint_watch);
    if (watch && is_asked_by(watch->node))
        return follow_hint((Hint *)watch->notes, size, attributes, info);
    if (!info)
        return 0;
    return d_type_name(info, attributes & D_APPENDABLE ? RECORD_TYPE_D_ARRAY : RECORD_TYPE_D);
}

/* ---- Hooks ---- */

static void enter(const Hook *hook, const Registers *registers)
{
    Watch *const watch = watch_begin_outermost(&hint_watch, arch_sp(registers), NULL);
    if (watch)
        *(Hint *)watch->notes = (Hint){arch_argument(registers, hook->pointer), hook->count, 0};
}

#define HINT(name, kind, argument)                                                                 \
    {                                                                                              \
        name, enter, .pointer = (argument), .count = (kind), .needs = RECORD_SAW_GC,               \
                     .is_ordinary = True                                                           \
    }

/* Later runtimes have templates in place of the last five, whose names say it all. */
static const Hook hooks[] = {
    HINT("_d_allocmemoryT", HINT_ITEM, 1), HINT("_aaGetX", HINT_MAP, 2),
    HINT("_aaGetY", HINT_MAP, 2),          HINT("_d_assocarrayliteralTX", HINT_MAP, 1),
    HINT("_aaDelX", HINT_HEADER, 1),       HINT("_aaRehash", HINT_HEADER_POINTER, 1),
};

void d_type_hint_init(void)
{
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
