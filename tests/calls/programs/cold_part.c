/* gcc moves the rare branch into t_split.cold, which jumps back. */
#include "probe.h"

FRAME __attribute__((cold)) void t_rare(void)
{
    LEAK(100);
}

FRAME void t_common(void)
{
    WORK(1);
}

FRAME void t_split(int rounds)
{
    for (int round = 0; round < rounds; round++) {
        if (round % 10 == 0) {
            t_rare();
            WORK(2);
        }
        t_common();
    }
}

int main(void)
{
    t_split(50);
    return 0;
}
