#include "tool/control/symbolizer.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/text.h"
#include "tool/control/delivery.h"
#include "tool/control/server_link.h"

void symbolizer_note_unfollowed(const HChar *program, const HChar *cause)
{
    HChar *const texts = text_format("%s %s", program, cause);
    const SizeT size = VG_(strlen)(texts);
    texts[VG_(strlen)(program)] = '\0';
    if (delivery_reach_server(True))
        server_link_send(SERVE_UNFOLLOWED, texts, VG_MIN(size, SERVE_CONTENTS_LIMIT));
    VG_(free)(texts);
}

void symbolizer_note_match(const HChar *option)
{
    if (delivery_reach_server(False))
        server_link_send(SERVE_MATCHED, option, VG_MIN(VG_(strlen)(option), SERVE_CONTENTS_LIMIT));
}

Bool symbolizer_may_have_match(const HChar *option)
{
    if (!server_link_is_shared() || !delivery_reach_server(True))
        return server_link_has_relatives();
    const SizeT size = VG_MIN(VG_(strlen)(option), SERVE_CONTENTS_LIMIT);
    const HChar *const result = server_link_ask(SERVE_HAS_MATCHED, option, size, NULL);
    return !result || *result;
}

/* Without the names, the run would count the wrong things. */
HChar *symbolizer_spell(const HChar *symbol)
{
    const SizeT size = VG_MIN(VG_(strlen)(symbol), SERVE_CONTENTS_LIMIT);
    /* Reaching the server is a question of its own, so that is done only if this one fails. */
    delivery_await_profile();
    const HChar *result = server_link_ask(SERVE_SPELL, symbol, size, NULL);
    if (!result && delivery_reach_server(False)) {
        server_link_insist_on_answers();
        result = server_link_ask(SERVE_SPELL, symbol, size, NULL);
    }
    if (!result || !*result) {
        VG_(fmsg)("vgprof: cannot match the patterns, since names cannot be demangled\n");
        VG_(exit)(2);
    }
    return text_format("%s", result);
}
