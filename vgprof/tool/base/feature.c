#include "tool/base/feature.h"

Vector registered_features;

void feature_register(const Feature *feature)
{
    *VECTOR_REACH(&registered_features, const Feature *, registered_features.count) = feature;
}
