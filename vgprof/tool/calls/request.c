#include "tool/calls/request.h"

#include <pub_tool_libcbase.h>

#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/core/memory.h"

static Vector known; /* Request */

void request_register(const Request *requests, UInt count)
{
    for (UInt i = 0; i < count; i++)
        *VECTOR_REACH(&known, Request, known.count) = requests[i];
}

Bool request_serve(ThreadId id, UWord *words, UWord *answer)
{
    (void)id;
    for (UInt i = 0; i < known.count; i++) {
        const Request *const request = VECTOR_AT(&known, Request, i);
        if (request->code == words[0]) {
            segment_make_room();
            *answer = request->serve(words);
            return True;
        }
    }
    return False;
}

const HChar *request_text(Addr address, SizeT length)
{
    static HChar text[REQUEST_TEXT_LIMIT + 1];
    const SizeT limit = length && length < REQUEST_TEXT_LIMIT ? length : REQUEST_TEXT_LIMIT;
    const SizeT size = core_copy_text(text, address, limit);
    text[size] = '\0';
    return text[0] && (size == limit || VG_(strlen)(text) < size) ? text : NULL;
}
