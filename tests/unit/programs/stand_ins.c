/* What the collector's modules need of Valgrind's core and of tool/core, made of libc. Valgrind's
 * containers and string functions need nothing more, so the tests link the real ones. */
#include <pub_tool_basics.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "unit.h"

void *VG_(malloc)(const HChar *name, SizeT size)
{
    (void)name;
    return malloc(size);
}

void *VG_(calloc)(const HChar *name, SizeT count, SizeT size)
{
    (void)name;
    return calloc(count, size);
}

void *VG_(realloc)(const HChar *name, void *block, SizeT size)
{
    (void)name;
    return realloc(block, size);
}

void VG_(free)(void *block)
{
    free(block);
}

UInt VG_(printf)(const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vfprintf(stderr, format, arguments);
    va_end(arguments);
    return length;
}

void VG_(vcbprintf)(void (*put)(HChar, void *), void *context, const HChar *format,
                    va_list arguments)
{
    (void)put, (void)context, (void)format, (void)arguments;
    abort(); /* only xaprintf calls it */
}

void VG_(assert_fail)(Bool is_core, const HChar *condition, const HChar *file, Int line,
                      const HChar *function, const HChar *format, ...)
{
    (void)is_core, (void)format;
    fprintf(stderr, "%s:%d: %s: not true: %s\n", file, line, function, condition);
    abort();
}

void *core_map_pages(SizeT size)
{
    void *const pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    return pages;
}

Word core_syscall(UWord number, UWord a, UWord b, UWord c, UWord d)
{
    return syscall(number, a, b, c, d);
}
