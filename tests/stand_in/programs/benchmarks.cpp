// Benchmarks in the shape that harnesses give them.
//
//     benchmarks NAME SIZE    runs one, inside the function that gungraun's toggle matches
//     benchmarks all SIZE     runs each between client requests, as CodSpeed does
#include <valgrind/callgrind.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

static std::vector<unsigned> scattered(size_t size)
{
    std::vector<unsigned> numbers(size);
    unsigned state = 1;
    for (unsigned &number : numbers)
        number = state = state * 1664525 + 1013904223;
    return numbers;
}

static size_t sorting(size_t size)
{
    auto numbers = scattered(size);
    std::sort(numbers.begin(), numbers.end());
    return numbers[size / 2];
}

template <class Map> static size_t counting(size_t size)
{
    Map counts;
    for (unsigned number : scattered(size))
        counts[number >> 18]++;
    return counts.size();
}

static size_t formatting(size_t size)
{
    std::ostringstream text;
    for (unsigned number : scattered(size))
        text << number << ' ';
    return text.str().size();
}

static size_t parsing(size_t size)
{
    size_t sum = 0;
    for (unsigned number : scattered(size))
        sum += std::stoul(std::to_string(number));
    return sum;
}

__attribute__((noinline)) static size_t fibonacci(size_t n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static size_t recursing(size_t size)
{
    size_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += fibonacci(i % 8);
    return sum;
}

static size_t copying(size_t size)
{
    const std::string original(size, 'x');
    std::string copies;
    for (int i = 0; i < 100; i++)
        copies += original;
    return copies.size();
}

static size_t sieving(size_t size)
{
    std::vector<bool> is_composite(size * 10);
    for (size_t factor = 2; factor * factor < is_composite.size(); factor++)
        for (size_t n = factor * factor; n < is_composite.size(); n += factor)
            is_composite[n] = true;
    return std::count(is_composite.begin(), is_composite.end(), false);
}

static size_t sharing(size_t size)
{
    std::vector<std::shared_ptr<size_t>> owners;
    for (size_t i = 0; i < size; i++)
        owners.push_back(i % 2 ? owners.back() : std::make_shared<size_t>(i));
    return owners.size();
}

static size_t throwing(size_t size)
{
    size_t caught = 0;
    for (size_t i = 0; i < size / 100; i++)
        try {
            caught += std::vector<int>().at(i);
        } catch (const std::out_of_range &) {
            caught++;
        }
    return caught;
}

using Benchmark = size_t(size_t);
volatile size_t kept;

namespace suite::__iai_callgrind_wrapper_mod
{
__attribute__((noipa)) size_t measured(Benchmark *benchmark, size_t size)
{
    return kept = benchmark(size);
}
} // namespace suite::__iai_callgrind_wrapper_mod

int main(int, char **arguments)
{
    const std::pair<std::string, Benchmark *> benchmarks[] = {
        {"sorting", sorting},
        {"ordering", counting<std::map<unsigned, int>>},
        {"hashing", counting<std::unordered_map<unsigned, int>>},
        {"formatting", formatting},
        {"parsing", parsing},
        {"recursing", recursing},
        {"copying", copying},
        {"sieving", sieving},
        {"sharing", sharing},
        {"throwing", throwing},
    };
    const std::string wanted = arguments[1];
    const size_t size = std::stoul(arguments[2]);
    for (const auto &[name, benchmark] : benchmarks) {
        if (wanted == name) {
            suite::__iai_callgrind_wrapper_mod::measured(benchmark, size);
        } else if (wanted == "all") {
            CALLGRIND_ZERO_STATS;
            CALLGRIND_START_INSTRUMENTATION;
            suite::__iai_callgrind_wrapper_mod::measured(benchmark, size);
            CALLGRIND_STOP_INSTRUMENTATION;
            CALLGRIND_DUMP_STATS_AT(name.c_str());
        }
    }
}
