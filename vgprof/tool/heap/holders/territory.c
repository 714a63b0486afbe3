#include "tool/heap/holders/territory.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_rangemap.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/vector.h"
#include "tool/calls/tree.h"
#include "tool/core/memory.h"
#include "tool/heap/allocator_flags.h"

enum { LINUX_MAP_GROWSDOWN = 0x100, LINUX_MAP_STACK = 0x20000, CALLER_LIMIT = 32 };

typedef union {
    struct {
        UInt function;
        UInt kind : 3;
        UInt serial : 29; /* keeps the map from joining neighbours */
    };
    UWord word;
} Claim;

static RangeMap *claims;
static Addr program_break;

void territory_init(void)
{
    claims = VG_(newRangeMap)(VG_(malloc), "vgprof.territory", VG_(free), 0);
}

static void bind(Addr start, Addr end, TerritoryKind kind, UInt function)
{
    static UInt serial;
    const Claim claim = {{function, kind, kind == TERRITORY_UNKNOWN ? 0 : ++serial}};
    if (start < end)
        VG_(bindRangeMap)(claims, start, end - 1, claim.word);
}

void territory_claim(Addr start, Addr end, TerritoryKind kind)
{
    bind(start, end, kind, 0);
}

Territory territory_at(Addr address)
{
    Addr first = 0;
    Addr last = 0;
    Claim claim;
    VG_(lookupRangeMap)(&first, &last, &claim.word, claims, address);
    return (Territory){first, VG_MAX(last, last + 1), claim.kind, claim.function};
}

/* ---- Whose code it is ---- */

Bool territory_is_allocator_library(const Object *object)
{
    enum { NOT_ASKED, NO, YES };
    static Vector answers; /* UChar, by object */
    if (!object || object->record.flags & RECORD_OBJECT_PROGRAM)
        return False;
    UChar *const answer = VECTOR_REACH(&answers, UChar, object->id);
    for (UInt i = 0; *answer == NOT_ASKED && i < object->layout.count; i++) {
        const Hook *const hook = object->layout.parts[i].hook;
        if (hook && hook->needs & IS_REPLACEMENT)
            *answer = YES;
    }
    *answer = VG_MAX(*answer, NO);
    return *answer == YES;
}

/* The prefixes are for an allocator that is linked into the program. */
Bool territory_is_allocator_symbol(const HChar *symbol)
{
    static const HChar *const patterns[] = {
        "je_*", "malloc_init_hard*", "mi_*", "_mi_*", "_ZN8tcmalloc*", "_ZN8snmalloc*",
    };
    if (!symbol)
        return False;
    for (UInt i = 0; hook_shown_flags() & IS_REPLACEMENT && i < sizeof patterns / sizeof *patterns;
         i++)
        if (VG_(string_match)(patterns[i], symbol))
            return True;
    return VG_STREQ(symbol, "main_arena");
}

static Bool is_allocator_at_work(void)
{
    const Node *node = tree_running();
    for (UInt i = 0; node && node->parent && i < CALLER_LIMIT; i++, node = node_at(node->parent)) {
        const RecordFunction function = code_describe(node->function);
        if (function.kind == RECORD_ALLOCATOR ||
            territory_is_allocator_symbol(code_symbol(node->function)) ||
            territory_is_allocator_library(object_with_id(function.object)))
            return True;
    }
    return False;
}

/* The running function is libc's wrapper of the system call. */
static UInt calling_function(void)
{
    const Node *const caller = node_at(tree_running()->parent);
    return caller && caller->parent ? code_host(caller->function) : 0;
}

/* ---- System calls ---- */

static void note_mapping(Addr start, Addr end, TerritoryKind kind)
{
    bind(start, end, kind != TERRITORY_STACK && is_allocator_at_work() ? TERRITORY_ALLOCATOR : kind,
         calling_function());
}

/* Upwards, as Valgrind does, so that the same mappings are neighbours. */
void territory_place_mapping(const UWord *arguments)
{
    const Bool is_plain = !arguments[0] && !(arguments[2] & VKI_PROT_EXEC) &&
                          (UInt)(arguments[3] | VKI_MAP_NORESERVE) ==
                              (VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS | VKI_MAP_NORESERVE);
    if (is_plain && is_allocator_at_work())
        core_place_next_mapping(core_find_high_gap(arguments[1], CORE_LOWEST_GAP));
}

void territory_note_system_call(UInt number, const UWord *arguments, SysRes result)
{
    if (sr_isError(result))
        return;
    const Addr start = sr_Res(result);
    if (number == __NR_mmap) {
        const Bool is_stack = (arguments[3] & (LINUX_MAP_GROWSDOWN | LINUX_MAP_STACK)) != 0;
        note_mapping(start, start + VG_PGROUNDUP(arguments[1]),
                     is_stack ? TERRITORY_STACK : TERRITORY_PROGRAM);
    } else if (number == __NR_mremap) {
        note_mapping(start, start + VG_PGROUNDUP(arguments[2]), TERRITORY_PROGRAM);
    } else if (number == __NR_brk) {
        if (program_break)
            note_mapping(program_break, start, TERRITORY_PROGRAM);
        program_break = start;
    }
}
