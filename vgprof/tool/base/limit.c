#include "tool/base/limit.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

#include "tool/base/text.h"

enum { LOWEST_CEILING = 1000 };

#define HIGHEST_CEILING (1LL << 62)

static void (*rescue)(const HChar *note);
static Long ceiling = HIGHEST_CEILING;

Bool limit_read_option(const HChar *argument)
{
    return VG_BINT_CLO(argument, "--lower-limits", ceiling, LOWEST_CEILING, HIGHEST_CEILING);
}

ULong limit_lowered(ULong limit)
{
    return VG_MIN(limit, (ULong)ceiling);
}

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
