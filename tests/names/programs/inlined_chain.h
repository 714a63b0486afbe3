#ifndef INLINED_CHAIN_H
#define INLINED_CHAIN_H

#include "probe.h"

namespace shop
{
template <class T> inline __attribute__((always_inline)) T t_inner(T value)
{
    LEAK(100); // in t_inner
    return value;
}

inline __attribute__((always_inline)) int t_outer(int value)
{
    return t_inner(value) * 3; // in t_outer
}
} // namespace shop

int t_other(int value);

#endif
