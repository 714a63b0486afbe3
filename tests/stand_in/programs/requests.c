/* The client requests of benchmarks.rs. */
#include <valgrind/callgrind.h>

void begin_benchmark(void)
{
    CALLGRIND_ZERO_STATS;
    CALLGRIND_START_INSTRUMENTATION;
}

void end_benchmark(const char *name)
{
    CALLGRIND_STOP_INSTRUMENTATION;
    CALLGRIND_DUMP_STATS_AT(name);
}
