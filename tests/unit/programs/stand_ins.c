/* What the collector's modules need of Valgrind's core and of tool/core, made of libc. Valgrind's
 * containers and string functions need nothing more, so the tests link the real ones. */
#include <pub_tool_aspacemgr.h>
#include <pub_tool_basics.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tool/core/reservation.h"
#include "unit.h"

enum {
    LARGEST_PAGE = 64 << 10,
    FIRST_RESERVATION = 0x50000000, /* above libc's heap, and below the sanitizer's shadow */
};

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

void *VG_(perm_malloc)(SizeT size, Int alignment)
{
    (void)alignment;
    return malloc(size);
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

/* The hash tables refer to these two, for their statistics. */
UInt VG_(message)(VgMsgKind kind, const HChar *format, ...)
{
    abort();
}

void VG_(debugLog)(Int level, const HChar *module, const HChar *format, ...)
{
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

Bool core_has_seccomp_filter(void)
{
    return False;
}

Word core_syscall(UWord number, UWord a, UWord b, UWord c, UWord d)
{
    return syscall(number, a, b, c, d);
}

Bool VG_(am_is_valid_for_client)(Addr start, SizeT size, UInt rights)
{
    (void)start, (void)size, (void)rights;
    return True;
}

void core_zero_memory(void *start, SizeT size)
{
    memset(start, 0, size);
}

/* What is not committed cannot be touched. */
void reservation_init(Reservation *reservation, SizeT size, Bool holds_code)
{
    static UChar *next = (UChar *)FIRST_RESERVATION;
    UChar *const start = next;
    size = VG_ROUNDUP(size, LARGEST_PAGE);
    next += size;
    CHECK(mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == start);
    *reservation = (Reservation){start, size, 0, start, size, holds_code, NULL};
}

void reservation_move_all(void)
{
}

void reservation_shrink(Reservation *reservation, SizeT size)
{
}

void reservation_grow(Reservation *reservation, SizeT size)
{
    CHECK(size <= reservation->size);
    reservation->committed = VG_ROUNDUP(size, LARGEST_PAGE);
    CHECK(mprotect(reservation->start, reservation->committed, PROT_READ | PROT_WRITE) == 0);
}
