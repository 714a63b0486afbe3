#include "tool/core/translations.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

extern void VG_(discard_translations)(Addr, ULong, const HChar *);

static const VexTranslateArgs *extensible;

void core_discard_translations(Addr start, SizeT size)
{
    VG_(discard_translations)(start, size, "vgprof");
}

void core_discard_all_translations(void)
{
    core_discard_translations(1, ~0UL - 1);
}

void core_set_extensible_translation(const VexTranslateArgs *arguments)
{
    extensible = arguments;
}

static Bool add_extent(Addr start, SizeT size, UInt rights)
{
    VexGuestExtents *const extents = extensible->guest_extents;
    if (extents->n_used == sizeof extents->base / sizeof *extents->base ||
        !VG_(am_is_valid_for_client)(start, size, rights))
        return False;
    extents->base[extents->n_used] = start;
    extents->len[extents->n_used++] = size;
    return True;
}

Bool core_rely_on_code(Addr start, SizeT size)
{
    const VexGuestExtents code = {.base = {start}, .len = {size}, .n_used = 1};
    VexRegisterUpdates precision = VexRegUpdAllregsAtEachInsn;
    return extensible && extensible->chase_into_ok(extensible->callback_opaque, start) &&
           !extensible->needs_self_check(extensible->callback_opaque, &precision, &code) &&
           add_extent(start, size, VKI_PROT_EXEC);
}

Bool core_rely_on_readable(Addr start, SizeT size)
{
    return extensible && add_extent(start, size, VKI_PROT_READ);
}
