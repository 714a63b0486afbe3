#include "tool/core/translations.h"

extern void VG_(discard_translations)(Addr, ULong, const HChar *);

void core_discard_translations(Addr start, SizeT size)
{
    VG_(discard_translations)(start, size, "vgprof");
}

void core_discard_all_translations(void)
{
    core_discard_translations(1, ~0UL - 1);
}
