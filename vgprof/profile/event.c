#include "profile/event.h"

#include <glib.h>
#include <string.h>

#define EVENT(event_name, short_text, text, in_unit, to, rule, ...)                                \
    {                                                                                              \
        .name = (event_name), .label = (short_text), .description = (text),                        \
        .unit = PROFILE_##in_unit, .charge = PROFILE_TO_##to, .merge = PROFILE_##rule, __VA_ARGS__ \
    }

/* clang-format off */
const ProfileEvent event_table[] = {
    [PROFILE_IR] =
    EVENT("Ir", "Instructions", "Instructions executed", INSTRUCTIONS, CODE, ADD),
    [PROFILE_TOT_B] =
    EVENT("totB", "Allocated", "Bytes allocated", BYTES, ALLOCATION, ADD),
    [PROFILE_TOT_BK] =
    EVENT("totBk", "Allocations", "Blocks allocated", BLOCKS, ALLOCATION, ADD),
    [PROFILE_CUR_B] =
    EVENT("curB", "Live at end", "Bytes still live", BYTES, ALLOCATION, KEEP_LATEST),
    [PROFILE_CUR_BK] =
    EVENT("curBk", "Blocks at end", "Blocks still live", BLOCKS, ALLOCATION, KEEP_LATEST),
    [PROFILE_TOT_FD_B] =
    EVENT("totFdB", "Freed", "Bytes freed", BYTES, FREE, ADD),
    [PROFILE_TOT_FD_BK] =
    EVENT("totFdBk", "Frees", "Blocks freed", BLOCKS, FREE, ADD),
    [PROFILE_PEAK_B] =
    EVENT("peakB", "Peak", "Bytes live at the peak", BYTES, ALLOCATION, KEEP_HEAP_PEAK),
    [PROFILE_PEAK_BK] =
    EVENT("peakBk", "Peak blocks", "Blocks live at the peak", BLOCKS, ALLOCATION, KEEP_HEAP_PEAK),
    [PROFILE_TMP_BK] =
    EVENT("tmpBk", "Temporaries", "Temporary blocks", BLOCKS, ALLOCATION, ADD),
    [PROFILE_ALLOC_IR] =
    EVENT("allocIr", "In allocators", "Instructions in allocators", INSTRUCTIONS, ALLOCATION, ADD),
    [PROFILE_RD_B] =
    EVENT("rdB", "Read", "Bytes read in blocks", BYTES, ALLOCATION, ADD, .option = "--access=yes"),
    [PROFILE_WR_B] =
    EVENT("wrB", "Written", "Bytes written in blocks", BYTES, ALLOCATION, ADD,
          .option = "--access=yes"),

    EVENT("lostB", "Lost", "Bytes that no pointer reaches", BYTES, ALLOCATION, KEEP_LATEST,
          .option = "--holders=yes"),
    EVENT("lostBk", "Lost blocks", "Blocks that no pointer reaches", BLOCKS, ALLOCATION,
          KEEP_LATEST, .option = "--holders=yes"),
    EVENT("mapB", "Mapped at end", "Bytes still mapped", BYTES, ALLOCATION, KEEP_LATEST),
    EVENT("mapPeakB", "Mapped peak", "Bytes mapped at their peak", BYTES, ALLOCATION, KEEP_HIGHEST),
    EVENT("stackB", "Stack", "Bytes of stack at its deepest", BYTES, ALLOCATION, KEEP_HIGHEST,
          .option = "--stacks=yes"),

    /* Callgrind and cachegrind have these too, and their files give only the names. */
    EVENT("Dr", "Reads", "Data reads", COUNT, CODE, ADD, .option = "--cache-sim=yes"),
    EVENT("Dw", "Writes", "Data writes", COUNT, CODE, ADD, .option = "--cache-sim=yes"),
    EVENT("I1mr", "I1 misses", "First-level instruction misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("D1mr", "D1 read misses", "First-level read misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("D1mw", "D1 write misses", "First-level write misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("ILmr", "LL code misses", "Last-level instruction misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("DLmr", "LL read misses", "Last-level read misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("DLmw", "LL write misses", "Last-level write misses", COUNT, CODE, ADD,
          .option = "--cache-sim=yes"),
    EVENT("Bc", "Branches", "Conditional branches", COUNT, CODE, ADD, .option = "--branch-sim=yes"),
    EVENT("Bcm", "Mispredicted", "Mispredicted conditional branches", COUNT, CODE, ADD,
          .option = "--branch-sim=yes"),
    EVENT("Bi", "Indirect", "Indirect branches", COUNT, CODE, ADD, .option = "--branch-sim=yes"),
    EVENT("Bim", "Indirect missed", "Mispredicted indirect branches", COUNT, CODE, ADD,
          .option = "--branch-sim=yes"),
    EVENT("Ge", "Atomics", "Atomic instructions", COUNT, CODE, ADD, .option = "--collect-bus=yes"),
    EVENT("sysCount", "System calls", "System calls", COUNT, CODE, ADD,
          .option = "--collect-systime=yes"),
    EVENT("sysTime", "System time", "Time that passed in system calls", COUNT, CODE, ADD,
          .option = "--collect-systime=yes"),
    EVENT("sysCpuTime", "System CPU", "Processor time in system calls", COUNT, CODE, ADD,
          .option = "--collect-systime=nsec"),
    EVENT("CEst", "Est. cycles", "Estimated cycles", COUNT, CODE, ADD,
          .option = "--cache-sim=yes or --branch-sim=yes",
          .formula = "Ir + 10 Bcm + 10 Bim + 10 I1mr + 10 D1mr + 10 D1mw + "
                     "100 ILmr + 100 DLmr + 100 DLmw"),
    {0},
};
/* clang-format on */

const char *const event_unit_names[PROFILE_UNITS] = {
    [PROFILE_COUNT] = "events",
    [PROFILE_BYTES] = "bytes",
    [PROFILE_INSTRUCTIONS] = "instructions",
    [PROFILE_BLOCKS] = "blocks",
};

const ProfileEvent *event_find(const char *name)
{
    for (const ProfileEvent *event = event_table; event->name; event++)
        if (strcmp(event->name, name) == 0)
            return event;
    return NULL;
}

bool event_is_name(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return false;
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (!g_unichar_isgraph(g_utf8_get_char(at)))
            return false;
    return *name;
}
