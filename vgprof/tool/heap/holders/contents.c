/* Memcheck passes over stale pointers because it knows which bytes have been written, and that is
 * most of what it costs. Clearing them once, where no program may rely on a value, is far cheaper.
 */
#include "tool/heap/holders/contents.h"

#include <pub_tool_libcbase.h>

#include "tool/calls/watch.h"
#include "tool/heap/block_table.h"
#include "tool/heap/holders/readable.h"
#include "tool/heap/holders/territory.h"

enum { LINK_WORDS = 2 };

static Addr lowest_block = ~0UL;
static Addr highest_end;

/* The blocks whose true size the program has asked for. */
static BlockTable capacities;
static Bool has_capacities;
static WatchKind capacity_watch;

void contents_note_block(Addr address, SizeT size)
{
    lowest_block = VG_MIN(lowest_block, address);
    highest_end = VG_MAX(highest_end, address + size);
    if (has_capacities)
        block_table_take(&capacities, address);
}

static void clear_words(UWord *word, const UWord *end, void *context)
{
    (void)context;
    for (; word < end; word++)
        if (*word - lowest_block <= highest_end - lowest_block)
            *word = 0;
}

/* An allocator's link to the next free block may point past all the blocks so far. */
static void clear_links(UWord *word, const UWord *end, void *context)
{
    (void)context;
    for (; word < end; word++)
        if (*word && !(*word % sizeof(UWord)) && territory_at(*word).kind == TERRITORY_ALLOCATOR)
            *word = 0;
}

/* Realloc also copies what the program has put beyond the size that it asked for. */
void contents_clear_stale_pointers(Addr address, SizeT kept, SizeT size)
{
    if (!address || (kept && has_capacities))
        return;
    if (highest_end)
        readable_visit(address + kept, address + size, clear_words, NULL);
    if (!kept)
        readable_visit(address, address + VG_MIN(size, LINK_WORDS * sizeof(UWord)), clear_links,
                       NULL);
}

SizeT contents_capacity(Addr address, SizeT size)
{
    return has_capacities ? VG_MAX(size, (SizeT)block_table_get(&capacities, address).size) : size;
}

static void leave_size_query(const Watch *watch, const Registers *registers)
{
    if (!registers || !watch->notes[0])
        return;
    has_capacities = True;
    block_table_put(&capacities, watch->notes[0], block_new(arch_result(registers), 0, 1));
}

static void enter_size_query(const Hook *hook, const Registers *registers)
{
    Watch *const watch =
        watch_begin_outermost(&capacity_watch, arch_sp(registers), leave_size_query);
    if (watch)
        watch->notes[0] = arch_argument(registers, hook->pointer);
}

#define SIZE_QUERY(symbol)                                                                         \
    {                                                                                              \
        symbol, enter_size_query, .pointer = 1, .is_ordinary = True                                \
    }

void contents_init(void)
{
    static const Hook hooks[] = {
        SIZE_QUERY("malloc_usable_size"),    SIZE_QUERY("sallocx"),
        SIZE_QUERY("je_malloc_usable_size"), SIZE_QUERY("je_sallocx"),
        SIZE_QUERY("tc_malloc_size"),        SIZE_QUERY("mi_usable_size"),
    };
    hook_register(hooks, sizeof hooks / sizeof *hooks);
}
