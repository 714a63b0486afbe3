#include "tool/base/cache_options.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_options.h>

enum { LEAST_LINE_SIZE = 16, GREATEST_SIZE = 1 << 30, GREATEST_DIGITS = 18 };

/* Reads a number that `end` follows, and moves past both. Returns 0 if there is none. */
static Long read_number(const HChar **text, HChar end)
{
    HChar *rest = NULL;
    const Long number = VG_(isdigit)(**text) ? VG_(strtoll10)(*text, &rest) : 0;
    if (!number || *rest != end || rest - *text > GREATEST_DIGITS)
        return 0;
    *text = rest + 1;
    return number;
}

static Bool is_power_of_two(Long number)
{
    return __builtin_popcountll(number) == 1;
}

/* NULL if the numbers keep to all the rules. */
static const HChar *broken_rule(Long size, Long ways, Long line_size)
{
    if (!line_size)
        return "A cache is given as <bytes>,<ways>,<bytes in a line>, such as 32768,8,64";
    if (size > GREATEST_SIZE)
        return "A cache can have at most 1073741824 bytes";
    if (line_size < LEAST_LINE_SIZE || !is_power_of_two(line_size))
        return "The size of a line must be a power of two, and at least 16";
    if (size % line_size || size / line_size % ways || !is_power_of_two(size / line_size / ways))
        return "The number of sets, <bytes> / (<ways> * <bytes in a line>), must be a power of two";
    return NULL;
}

static Bool read_shape(const HChar *argument, const HChar *text, RecordCache *shape)
{
    const Long size = read_number(&text, ',');
    const Long ways = size ? read_number(&text, ',') : 0;
    const Long line_size = ways ? read_number(&text, '\0') : 0;
    const HChar *const rule = broken_rule(size, ways, line_size);
    if (rule)
        VG_(fmsg_bad_option)(argument, "%s.\n", rule);
    *shape = (RecordCache){size, ways, line_size};
    return True;
}

Bool cache_options_read(const HChar *argument, RecordCache *caches)
{
    const HChar *text = NULL;
    if (VG_STR_CLO(argument, "--I1", text))
        return read_shape(argument, text, &caches[RECORD_I1]);
    if (VG_STR_CLO(argument, "--D1", text))
        return read_shape(argument, text, &caches[RECORD_D1]);
    if (VG_STR_CLO(argument, "--LL", text) || VG_STR_CLO(argument, "--L2", text))
        return read_shape(argument, text, &caches[RECORD_LL]);
    return False;
}
