#include "inlined_chain.h"

FRAME int t_other(int value)
{
    return shop::t_outer(value) + 2; // in t_other
}
