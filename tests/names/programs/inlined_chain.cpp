// A second unit, inlined_chain_other.cpp, makes the debug information of several units meet.
#include "inlined_chain.h"

namespace
{
INLINED int t_local(int value)
{
    return shop::t_outer(value) + 1; // in t_local
}
} // namespace

int main(int argc, char **)
{
    KEEP(t_local(argc)); // in main
    KEEP(t_other(argc));
}
