// One case of a test suite: a millisecond of work with the standard library.
#include <iostream>
#include <map>
#include <string>

int main(int argc, char **argv)
{
    std::map<std::string, int> counts;
    for (int i = 0; i < 2000; i++)
        counts[std::to_string(i % 500) + argv[1]] += i;
    std::cout << "case " << argv[1] << ": " << counts.size() << " keys\n";
    return counts.size() != 500;
}
