#include "tool/base/limit.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcprint.h>

#include "tool/base/text.h"

static void (*rescue)(const HChar *note);

void limit_set_rescue(void (*save)(const HChar *note))
{
    rescue = save;
}

void limit_reached(const HChar *things, ULong limit)
{
    const HChar *const note =
        text_format("The program was stopped early, at the limit of %'llu %s.", limit, things);
    VG_(umsg)("vgprof: %s\n", note);
    void (*const save)(const HChar *) = rescue;
    rescue = NULL;
    if (save)
        save(note);
    VG_(exit)(1);
}
