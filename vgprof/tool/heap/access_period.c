#include "tool/heap/access_period.h"

#include <pub_tool_libcbase.h>

#include "tool/base/divisor.h"

enum { WORD = 8, LEAST_ROUND_LIMIT = 4096, ROUND_PHASE_LIMIT = 2048 };

typedef struct {
    ULong period;
    ULong rest; /* the factors of the array's size that the period lacks */
} Choice;

static void take_factor(Choice *choice, ULong factor, ULong limit)
{
    if (choice->rest % factor)
        return;
    choice->rest /= factor;
    if (choice->period * factor <= limit)
        choice->period *= factor;
}

/* The number of elements is often round, so the primes other than 2 and 5 are the element's. */
static void take_rare_factors(Choice *choice, ULong limit)
{
    ULong rare = choice->rest >> __builtin_ctzll(choice->rest);
    while (rare % 5 == 0)
        rare /= 5;
    for (ULong factor = 3; factor * factor <= rare && factor * choice->period <= limit; factor += 2)
        for (; rare % factor == 0; rare /= factor)
            take_factor(choice, factor, limit);
    take_factor(choice, rare, limit);
}

ULong access_period_choose(ULong size, ULong stride, ULong step)
{
    /* In the order in which the sizes of structs are likely to need them. */
    static const UChar round_factors[] = {2, 5, 2, 2, 2, 5, 2, 5, 2, 2, 2, 2, 2, 2};
    const ULong unit = VG_MIN(step, WORD);
    Choice choice = {stride, size / common_divisor_with(size + stride, stride)};
    while (choice.period % WORD && choice.rest % 2 == 0)
        take_factor(&choice, 2, PERIOD_PHASE_LIMIT * unit);
    take_rare_factors(&choice, PERIOD_PHASE_LIMIT * unit);
    for (UInt i = 0; i < sizeof round_factors; i++)
        take_factor(&choice, round_factors[i], VG_MAX(LEAST_ROUND_LIMIT, ROUND_PHASE_LIMIT * unit));
    return choice.period;
}
