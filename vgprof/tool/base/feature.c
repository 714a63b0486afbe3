#include "tool/base/feature.h"

#include "tool/base/vector.h"

static Vector features; /* const Feature * */

void feature_register(const Feature *feature)
{
    *VECTOR_REACH(&features, const Feature *, features.count) = feature;
}

const Feature *feature_numbered(UInt index)
{
    return index < features.count ? *VECTOR_AT(&features, const Feature *, index) : NULL;
}
