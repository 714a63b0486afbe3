#include "tool/base/limit.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

enum { LOWEST_CEILING = 1000, NOTE_SIZE = 200 };

#define HIGHEST_CEILING (1LL << 62)

static void (*rescue)(const HChar *note);
static Bool is_rescue_suspended;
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

void limit_suspend_rescue(Bool is_suspended)
{
    is_rescue_suspended = is_suspended;
}

Bool limit_can_rescue(void)
{
    return rescue && !is_rescue_suspended;
}

void limit_stop(const HChar *cause)
{
    HChar note[NOTE_SIZE];
    VG_(snprintf)(note, sizeof note, "The program was stopped early, %s.", cause);
    VG_(umsg)("vgprof: %s\n", note);
    if (limit_can_rescue())
        rescue(note);
    else
        VG_(umsg)("vgprof: no profile: what was counted since the last dump cannot be saved\n");
    VG_(exit)(1);
}

void limit_reached(const HChar *things, ULong limit)
{
    HChar cause[NOTE_SIZE];
    VG_(snprintf)(cause, sizeof cause, "at the limit of %'llu %s", limit, things);
    limit_stop(cause);
}
