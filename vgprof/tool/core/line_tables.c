/* Lets the core read the line tables of any compiler, for the backtraces that it prints.
 *
 * The core finds each table through its unit in .debug_info. Valgrind 3.19 misreads the units of
 * clang's DWARF 5 and ends the run, and no release looks at the skeleton units of split DWARF. The
 * tables themselves lie end to end in .debug_line. So the core is shown made-up units instead, one
 * for each table, that hold nothing but its offset. */
#include <pub_tool_basics.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_vkiscnums.h>

#include "tool/core/system.h"
#include "tool/core/wrap.h"

/* The core's DiSlice: a section of a file that it has open. */
typedef struct {
    void *image;
    ULong offset;
    ULong size;
} Slice;

WRAP("vgModuleLocal_", void, read_debuginfo_dwarf3,
     (void *, Slice, Slice, Slice, Slice, Slice, Slice, Slice));

extern void *vgModuleLocal_img_from_local_file(const HChar *);
extern void vgModuleLocal_img_done(void *);
extern void vgModuleLocal_img_get(void *, void *, ULong, SizeT);

enum { TAG_COMPILE_UNIT = 0x11, AT_STMT_LIST = 0x10, FORM_SEC_OFFSET = 0x17, ABBREVIATION = 1 };

static const UChar abbreviations[] = {
    ABBREVIATION, TAG_COMPILE_UNIT, False, AT_STMT_LIST, FORM_SEC_OFFSET, 0, 0, 0,
};

typedef struct __attribute__((packed)) {
    UInt length;
    UShort version;
    UInt abbreviations;
    UChar address_size;
    UChar abbreviation;
    UInt line_table;
} Unit;

/* Returns their size. The length of a table in 64-bit DWARF seems too great, and ends the list. */
static ULong write_units(Int fd, Slice lines)
{
    ULong size = 0;
    UInt length = 0;
    for (ULong at = 0; at + sizeof length <= lines.size; at += sizeof length + length) {
        vgModuleLocal_img_get(&length, lines.image, lines.offset + at, sizeof length);
        const Unit unit = {sizeof unit - sizeof unit.length, 4, 0, sizeof(Addr), ABBREVIATION, at};
        if (!length || length > lines.size - at - sizeof length ||
            VG_(write)(fd, &unit, sizeof unit) != sizeof unit)
            break;
        size += sizeof unit;
    }
    return size;
}

void wrapped_read_debuginfo_dwarf3(void *object, Slice units, Slice types, Slice abbreviation_table,
                                   Slice lines, Slice texts, Slice shared_texts, Slice line_texts)
{
    const Int fd = (Int)core_syscall(__NR_memfd_create, (UWord) "vgprof", 0, 0, 0);
    if (fd < 0)
        return;
    const Bool has_begun =
        VG_(write)(fd, abbreviations, sizeof abbreviations) == sizeof abbreviations;
    const ULong size = has_begun ? write_units(fd, lines) : 0;
    HChar path[32];
    VG_(sprintf)(path, "/proc/self/fd/%d", fd);
    void *const image = size ? vgModuleLocal_img_from_local_file(path) : NULL;
    VG_(close)(fd);
    if (!image)
        return;
    abbreviation_table = (Slice){image, 0, sizeof abbreviations};
    units = (Slice){image, sizeof abbreviations, size};
    real_read_debuginfo_dwarf3(object, units, types, abbreviation_table, lines, texts, shared_texts,
                               line_texts);
    vgModuleLocal_img_done(image);
}
