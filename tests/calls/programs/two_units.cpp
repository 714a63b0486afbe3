// Compiled twice, once with -DSECOND. Valgrind 3.19 by itself gives up on clang's DWARF 5 for it.
#include <vector>

#include "probe.h"

#ifdef SECOND
FRAME void t_second(const std::vector<int> &numbers)
{
    WORK(1);
    LEAK(numbers.size());
}
#else
void t_second(const std::vector<int> &numbers);

int main()
{
    const std::vector<int> numbers(70);
    for (int round = 0; round < 10; round++)
        t_second(numbers);
}
#endif
