#include "tool/heap/datum.h"

enum { WHOLE_PERIOD = 1024, PERIOD_LIMIT = 4096 };

UShort datum_period(SizeT size)
{
    /* First those that most structs have, and the primes that a round count lacks. */
    static const UChar factors[] = {2,  2,  2,  2,  3,  5, 7, 11, 13, 17, 19, 23, 29, 31,
                                    37, 41, 43, 47, 53, 2, 2, 3,  2,  2,  5,  2,  3,  2};
    if (size <= WHOLE_PERIOD)
        return WHOLE_PERIOD;
    UInt period = 1;
    for (UInt i = 0; i < sizeof factors; i++)
        if (period * factors[i] <= PERIOD_LIMIT && size % ((SizeT)period * factors[i]) == 0)
            period *= factors[i];
    return period;
}
