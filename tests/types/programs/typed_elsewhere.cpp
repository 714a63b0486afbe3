#include "typed_elsewhere.h"

Elsewhere::Elsewhere(int value) : value(value)
{
}
Elsewhere::~Elsewhere() = default;
InlineElsewhere::~InlineElsewhere() = default;
