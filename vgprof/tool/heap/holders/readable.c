#include "tool/heap/holders/readable.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_vki.h>

#include "tool/core/memory.h"

/* Below LARGE_RANGE, reading is cheaper than asking the kernel. */
enum { LARGE_RANGE = 1 << 18, PAGES_PER_READ = 512, PRESENT_OR_SWAPPED_SHIFT = 62 };

/* Anonymous memory that can be read. */
static Addr known_start;
static Addr known_end;

void readable_forget(void)
{
    known_start = known_end = 0;
}

static void visit_used_pages(Int pagemap, Addr start, Addr end, WordsVisitor *visit, void *context)
{
    ULong entries[PAGES_PER_READ];
    VG_(lseek)(pagemap, (Off64T)(start / VKI_PAGE_SIZE) * (Off64T)sizeof *entries, VKI_SEEK_SET);
    while (start < end && VG_(read)(pagemap, entries, sizeof entries) == sizeof entries)
        for (UInt i = 0; i < PAGES_PER_READ && start < end; i++) {
            const Addr next = VG_MIN(VG_PGROUNDDN(start) + VKI_PAGE_SIZE, end);
            if (entries[i] >> PRESENT_OR_SWAPPED_SHIFT)
                visit((UWord *)start, (const UWord *)next, context);
            start = next;
        }
    visit((UWord *)start, (const UWord *)end, context);
}

static void visit_anonymous(Addr start, Addr end, WordsVisitor *visit, void *context)
{
    const Int pagemap =
        end - start < LARGE_RANGE ? -1 : VG_(fd_open)("/proc/self/pagemap", VKI_O_RDONLY, 0);
    if (pagemap < 0) {
        visit((UWord *)start, (const UWord *)end, context);
        return;
    }
    visit_used_pages(pagemap, start, end, visit, context);
    VG_(close)(pagemap);
}

/* Reading a device's memory may hang. */
static Bool is_device(const NSegment *segment)
{
    const HChar *const path = VG_(am_get_filename)(segment);
    return (VKI_S_ISCHR(segment->mode) || VKI_S_ISBLK(segment->mode)) &&
           !(path && VG_STREQ(path, "/dev/zero"));
}

static void visit_file(Addr start, Addr end, WordsVisitor *visit, void *context)
{
    for (Addr next; start < end; start = next) {
        next = VG_MIN(VG_PGROUNDDN(start) + VKI_PAGE_SIZE, end);
        if (!core_can_read(start, 1))
            return;
        visit((UWord *)start, (const UWord *)next, context);
    }
}

void readable_visit(Addr start, Addr end, WordsVisitor *visit, void *context)
{
    start = VG_ROUNDUP(start, sizeof(UWord));
    end = VG_ROUNDDN(end, sizeof(UWord));
    if (LIKELY(known_start <= start && end <= known_end)) {
        if (start < end)
            visit_anonymous(start, end, visit, context);
        return;
    }
    for (const NSegment *segment; start < end && (segment = VG_(am_find_nsegment)(start));) {
        const Addr next = VG_MIN(segment->end + 1, end);
        if (segment->hasR && segment->kind == SkAnonC) {
            known_start = segment->start;
            known_end = segment->end + 1;
            visit_anonymous(start, next, visit, context);
        } else if (segment->hasR &&
                   (segment->kind == SkShmC || (segment->kind == SkFileC && !is_device(segment)))) {
            visit_file(start, next, visit, context);
        }
        start = next;
    }
}
