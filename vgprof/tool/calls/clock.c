#include "tool/calls/clock.h"

#include "tool/core/translations.h"

Clock instruction_clock = {.mask = ~0ULL};

static Bool may_pause;

Bool clock_may_pause(void)
{
    return may_pause;
}

void clock_allow_pauses(void)
{
    if (!may_pause && clock_now())
        core_discard_all_translations();
    may_pause = True;
}

void clock_set_counting(Bool is_on)
{
    clock_allow_pauses();
    instruction_clock.mask = is_on ? ~0ULL : 0;
}

void clock_adjust(Int instructions)
{
    instruction_clock.now += instructions;
}
