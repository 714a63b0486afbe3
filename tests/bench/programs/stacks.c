/* A few functions on 4 million distinct stacks, each of which runs once: the worst case for a
 * profiler that keeps stacks, beside one that keeps pairs of caller and callee. */
#include "stacks.h"

FOUR_LEVELS(level4, leaf)
FOUR_LEVELS(level8, level4)
FOUR_LEVELS(level12, level8)
FOUR_LEVELS(level16, level12)
FOUR_LEVELS(level20, level16)

int main(void)
{
    level20_left();
    level20_right();
}
