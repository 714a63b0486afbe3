#include "tool/base/text.h"

#include <pub_tool_deduppoolalloc.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

static void skip_character(HChar character, void *context)
{
    (void)character;
    *(SizeT *)context += 1;
}

HChar *text_format(const HChar *format, ...)
{
    SizeT size = 1;
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(skip_character, &size, format, arguments);
    va_end(arguments);

    HChar *const text = VG_(malloc)("vgprof.text", size);
    va_start(arguments, format);
    VG_(vsnprintf)(text, (Int)size, format, arguments);
    va_end(arguments);
    return text;
}

const HChar *text_intern(const HChar *text)
{
    enum { POOL_SIZE = 16384 };
    static DedupPoolAlloc *texts;
    if (!texts)
        texts = VG_(newDedupPA)(POOL_SIZE, 1, VG_(malloc), "vgprof.text", VG_(free));
    return VG_(allocEltDedupPA)(texts, VG_(strlen)(text) + 1, text);
}

HChar *text_quote_for_shell(const HChar *word)
{
    static const HChar plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./";
    if (!word[VG_(strspn)(word, plain)])
        return text_format("%s", word);
    HChar *const quoted = VG_(malloc)("vgprof.text", sizeof "'\\''" * VG_(strlen)(word) + 3);
    HChar *end = quoted;
    *end++ = '\'';
    for (; *word; word++)
        end += VG_(sprintf)(end, *word == '\'' ? "'\\%c'" : "%c", *word);
    VG_(strcpy)(end, "'");
    return quoted;
}
