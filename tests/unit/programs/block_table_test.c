/* Compares the block table with a plain array that has an entry for every possible address. */
#include "tool/heap/block_table.h"

#include "unit.h"

enum { PLACE_COUNT = 3000, STEP_COUNT = 60000 };

static BlockTable table;

/* The addresses of one round, in order, and what the table should have at each. */
static Addr places[PLACE_COUNT];
static HeapBlock expected[PLACE_COUNT];
static ULong last_birth;

static Bool is_same(HeapBlock a, HeapBlock b)
{
    return a.birth == b.birth && a.size == b.size && block_origin(&a) == block_origin(&b);
}

static void put(UInt place)
{
    const SizeT room = place + 1 < PLACE_COUNT ? places[place + 1] - places[place] : 1;
    const HeapBlock block =
        block_new(1 + random_below(room), random_below(1 << BLOCK_ORIGIN_BITS), ++last_birth);
    CHECK(is_same(block_table_put(&table, places[place], block), expected[place]));
    expected[place] = block;
}

static void take(UInt place)
{
    CHECK(is_same(block_table_take(&table, places[place]), expected[place]));
    expected[place] = (HeapBlock){0};
}

static void get(UInt place)
{
    CHECK(is_same(block_table_get(&table, places[place]), expected[place]));
    if (place && places[place - 1] < places[place] - 1)
        CHECK(!block_table_take(&table, places[place] - 1).birth);
}

static void find(UInt place)
{
    const Addr start = places[place] + random_below(64) - 32;
    const Addr end = start + 1 + random_below(300);
    Addr overlapping = 0;
    for (UInt i = 0; i < PLACE_COUNT && places[i] < end; i++)
        if (expected[i].birth && places[i] + expected[i].size > start)
            overlapping = places[i];
    CHECK(block_table_find(&table, start, end) == overlapping);
}

static int compare_addresses(const void *left, const void *right)
{
    return (*(const Addr *)left > *(const Addr *)right) -
           (*(const Addr *)left < *(const Addr *)right);
}

static Bool remove_every_third(Addr address, HeapBlock block, void *visits)
{
    const Addr *const place =
        bsearch(&address, places, PLACE_COUNT, sizeof(Addr), compare_addresses);
    CHECK(place && is_same(block, expected[place - places]));
    ((UChar *)visits)[place - places]++;
    return block.birth % 3 == 0;
}

static void visit(UInt first)
{
    const UInt end = first + random_below(PLACE_COUNT - first);
    UChar visits[PLACE_COUNT] = {0};
    block_table_visit(&table, places[first], places[end], remove_every_third, visits);
    for (UInt i = 0; i < PLACE_COUNT; i++) {
        CHECK(visits[i] == (first <= i && i < end && expected[i].birth));
        if (visits[i] && expected[i].birth % 3 == 0)
            expected[i] = (HeapBlock){0};
    }
}

/* Places are from 1 to `spread` times `alignment` apart. */
static void play_round(Addr base, SizeT alignment, UInt spread, Bool fills_in_order)
{
    for (UInt i = 0; i < PLACE_COUNT; i++)
        places[i] = base += alignment * (1 + random_below(1 + random_below(spread)));
    for (UInt i = 0; fills_in_order && i < PLACE_COUNT; i++)
        put(i);
    for (UInt step = 0; step < STEP_COUNT; step++) {
        const UInt choice = random_below(1000);
        (choice < 1     ? visit
         : choice < 10  ? find
         : choice < 200 ? get
         : choice < 600 ? take
                        : put)(random_below(PLACE_COUNT));
    }
    for (UInt i = 0; i < PLACE_COUNT; i++)
        take(i);
    CHECK(!block_table_find(&table, places[0], base + 1));
}

static void check_the_limits(void)
{
    const SizeT size = (1UL << BLOCK_SIZE_BITS) - 1;
    const UInt origin = (1 << BLOCK_ORIGIN_BITS) - 1;
    const ULong birth = (1UL << BLOCK_BIRTH_BITS) - 1;
    const Addr address = (1UL << 47) - 1;
    block_table_put(&table, address, block_new(size, origin, birth));
    CHECK(block_table_find(&table, address + size - 1, address + size) == address);
    const HeapBlock block = block_table_take(&table, address);
    CHECK(block.size == size && block_origin(&block) == origin && block.birth == birth);
}

int main(void)
{
    static const struct {
        SizeT alignment;
        UInt spread;
    } heaps[] = {{1, 3}, {8, 1}, {16, 1}, {16, 8}, {48, 1}, {16, 100}, {16, 2000}, {4096, 200}};
    CHECK(!block_table_take(&table, 0).birth && !block_table_find(&table, 1, ~0UL));
    /* Each round crosses the edge of a span, and all compete for one entry of the spans' cache. */
    Addr base = (1UL << 32) - 5000;
    for (UInt i = 0; i < sizeof heaps / sizeof *heaps; i++) {
        play_round(base += 1UL << 32, heaps[i].alignment, heaps[i].spread, False);
        play_round(base += 1UL << 32, heaps[i].alignment, heaps[i].spread, True);
    }
    check_the_limits();
    return 0;
}
