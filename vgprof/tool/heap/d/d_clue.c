#include "tool/heap/d/d_clue.h"

#include <pub_tool_libcbase.h>

#include "tool/base/vector.h"
#include "tool/calls/stack.h"
#include "tool/core/core.h"
#include "tool/heap/d/d_type.h"
#include "tool/heap/heap.h"
#include "tool/heap/type_name.h"

typedef enum {
    CLUE_ITEM,           /* the argument is the block's TypeInfo */
    CLUE_MAP,            /* the argument is an associative array's TypeInfo */
    CLUE_HEADER,         /* the argument is an associative array */
    CLUE_HEADER_POINTER, /* the argument points to one */
} ClueKind;

typedef struct {
    Addr argument;
    ClueKind kind;
    UInt blocks; /* allocated in this call so far */
} Clue;

_Static_assert(sizeof(Clue) <= sizeof((Watch *)NULL)->notes, "a clue fits its watch");

/* A new associative array gets its header, its buckets, perhaps a TypeInfo for its entries, and
 * then those. An entry that large has pointers in some words only, and so comes with a TypeInfo. */
enum { BLOCKS_BEFORE_ENTRY_TYPE = 2, LEAST_ENTRY_TYPE_SIZE = 128 };

/* ---- Who asks ---- */

typedef enum { ROLE_UNKNOWN, ROLE_PASSES_ON, ROLE_OTHER } Role;

static Vector roles; /* UChar, by function */

/* What may stand between a clue and its allocation. A stripped runtime has unnamed pieces. */
static Bool passes_on(const HChar *symbol)
{
    static const HChar *const prefixes[] = {"_aa", "_d_newitem", "_D2rt3aaA", "_D4core6memory2GC"};
    for (UInt i = 0; symbol && i < sizeof prefixes / sizeof *prefixes; i++)
        if (VG_STREQN(VG_(strlen)(prefixes[i]), symbol, prefixes[i]))
            return True;
    return !symbol;
}

/* A key's toHash or postblit may allocate for itself. */
static Bool is_asked_by(NodeRef watched)
{
    for (NodeRef ref = cpu.node->parent; ref != watched; ref = node_at(ref)->parent) {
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

static RecordTypeSource part_of_map(const Clue *clue, SizeT size, UInt attributes, Addr info)
{
    if (attributes & D_NO_INTERIOR)
        return RECORD_TYPE_D_BUCKETS;
    const Bool is_header = info ? clue->blocks == 0 && d_type_is_compiled(info)
                                : clue->blocks == BLOCKS_BEFORE_ENTRY_TYPE && !attributes &&
                                      size >= LEAST_ENTRY_TYPE_SIZE;
    return is_header ? RECORD_TYPE_D_HEADER : RECORD_TYPE_D_ENTRY;
}

static UInt name_buckets_after(Addr header)
{
    const Block block = heap_find(RECORD_HEAP_GC, header);
    const UInt name = block.birth ? origin_key(block_origin(&block)).type_name : 0;
    return type_name_intern((RecordTypeName){.source = RECORD_TYPE_D_BUCKETS},
                            name ? type_name_text(name) : "");
}

static UInt follow_clue(Clue *clue, SizeT size, UInt attributes, Addr info)
{
    switch (clue->kind) {
    case CLUE_ITEM:
        return d_type_name(clue->argument, RECORD_TYPE_D);
    case CLUE_MAP: {
        const RecordTypeSource part = part_of_map(clue, size, attributes, info);
        clue->blocks++;
        return d_type_name(clue->argument, part);
    }
    case CLUE_HEADER:
        return name_buckets_after(clue->argument);
    case CLUE_HEADER_POINTER:
        return name_buckets_after(
            core_can_read(clue->argument, sizeof(Addr)) ? *(const Addr *)clue->argument : 0);
    }
    return 0;
}

UInt d_clue_type_name(SizeT size, UInt attributes, Addr info)
{
    Watch *const watch = &running_stack->watches[WATCH_D_CLUE];
    if (watch->node && is_asked_by(watch->node))
        return follow_clue((Clue *)watch->notes, size, attributes, info);
    if (!info)
        return 0;
    return d_type_name(info, attributes & D_APPENDABLE ? RECORD_TYPE_D_ARRAY : RECORD_TYPE_D);
}

/* ---- Hooks ---- */

static void enter(const Hook *hook, const Registers *registers)
{
    Watch *const watch = stack_watch(WATCH_D_CLUE, registers, stack_ignore_exit);
    if (watch)
        *(Clue *)watch->notes = (Clue){amd64_argument(registers, hook->block), hook->count, 0};
}

#define CLUE(name, kind, argument)                                                                 \
    {                                                                                              \
        name, enter, .block = (argument), .count = (kind), .needs = RECORD_SAW_GC,                 \
                     .is_ordinary = True                                                           \
    }

/* Later runtimes have templates in place of the last five, whose names say it all. */
static const Hook hooks[] = {
    CLUE("_d_allocmemoryT", CLUE_ITEM, 1), CLUE("_aaGetX", CLUE_MAP, 2),
    CLUE("_aaGetY", CLUE_MAP, 2),          CLUE("_d_assocarrayliteralTX", CLUE_MAP, 1),
    CLUE("_aaDelX", CLUE_HEADER, 1),       CLUE("_aaRehash", CLUE_HEADER_POINTER, 1),
};

void d_clue_init(void)
{
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
