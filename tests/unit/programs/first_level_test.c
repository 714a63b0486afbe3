/* Compares a first-level cache with sets that are kept in the order of their use. */
#include "tool/machine/first_level.h"

#include "unit.h"

enum { MOST_SETS = 64, MOST_WAYS = 16, STEP_COUNT = 50000 };

static FirstLevel cache;
static Addr in_order[MOST_SETS][MOST_WAYS];

static Bool should_miss(Addr *set, UInt ways, Addr line)
{
    UInt way = 0;
    while (way < ways - 1 && set[way] != line)
        way++;
    const Bool misses = set[way] != line;
    for (; way; way--)
        set[way] = set[way - 1];
    set[0] = line;
    return misses;
}

/* Each slot is wanted by several lines, and there are about twice as many lines as fit. */
static void play_round(UInt sets, UInt ways, UInt line_size)
{
    static ULong time;
    for (UInt i = 0; i < MOST_SETS * MOST_WAYS; i++)
        in_order[i / MOST_WAYS][i % MOST_WAYS] = 0;
    for (UInt step = 0; step < STEP_COUNT; step++) {
        const UWord number =
            (1 + random_below(3)) * FIRST_LEVEL_SLOTS + random_below(1 + sets * ways * 2 / 3);
        const Addr line = number * line_size;
        CachedLine *const slot = first_level_slot(&cache, line);
        const Bool expected = should_miss(in_order[number % sets], ways, line);
        /* As translated code does. */
        CHECK((slot->address != line && first_level_misses(&cache, line, time + 1)) == expected);
        CHECK(slot->address == line);
        slot->time = ++time;
    }
    first_level_empty(&cache);
}

int main(void)
{
    static const struct {
        UInt sets;
        UInt ways;
        UInt line_size;
    } shapes[] = {{64, 8, 64}, {64, 12, 64}, {1, 16, 32}, {32, 1, 16}, {1, 1, 256}};
    for (UInt i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const UInt size = shapes[i].sets * shapes[i].ways * shapes[i].line_size;
        first_level_init(&cache, &(RecordCache){size, shapes[i].ways, shapes[i].line_size});
        play_round(shapes[i].sets, shapes[i].ways, shapes[i].line_size);
        play_round(shapes[i].sets, shapes[i].ways, shapes[i].line_size);
    }
    return 0;
}
