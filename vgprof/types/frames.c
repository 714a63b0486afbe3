#include "config.h"

#include "types/frames.h"

#include "symbols/demangle.h"

void frames_clear(Frames *frames)
{
    g_free(frames->name);
    member_clear(&frames->member);
}

bool frames_next(Frames *frames)
{
    const TypesFrame *const frame = trail_frame(frames->trail, frames->depth);
    if (!frame)
        return false;
    Code *const code = frame->object ? symbols_object_code(frame->object) : NULL;
    const bool has_site = code && frame->site.address;
    if (!frames->is_within) {
        frames->is_folded = code && code_is_folded(code, frame->entry);
        if (has_site)
            frames->inlined = symbols_object_locate(frame->object, frame->site.address).inlined;
    }
    frames->is_within = frames->inlined;

    frames_clear(frames);
    if (frames->inlined) {
        frames->name = g_strdup(frames->inlined->function.name);
        frames->function = frames->inlined->scope->die;
        frames->inlined = frames->inlined->outer;
    } else {
        frames->name = symbols_demangle(frame->symbol);
        frames->function = has_site ? code_function_at(code, frame->site.address) : NULL;
        frames->depth++;
    }
    frames->member = member_parse(frames->name);
    return true;
}
