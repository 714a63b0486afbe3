#include "tool/code/perf_map.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/feature.h"
#include "tool/base/vector.h"
#include "tool/core/translations.h"

enum { PATH_SIZE = 32, READ_SIZE = 1 << 14, LINE_LIMIT = 4096, PAGE_SHIFT = 12 };

typedef struct {
    Addr start;
    Part *part;
} Entry;

static HChar path[PATH_SIZE];
static struct vg_stat last_seen; /* all zeros if there was no file */
static Off64T bytes_read;
static HChar line[LINE_LIMIT]; /* as far as it has been written; a longer one is cut */
static UInt line_length;
static Bool is_followed;
static OSet *entries;       /* Entry; they do not overlap */
static OSet *unnamed_pages; /* where code with no name has run */
static void (*forget_range)(Addr start, SizeT size);

/* ---- Lines ---- */

static Word compare_with_entry(const void *key, const void *element)
{
    const Addr address = *(const Addr *)key;
    const Entry *const entry = element;
    return address < entry->start ? -1 : address - entry->start >= entry->part->size;
}

static void rename_range(Addr start, SizeT size)
{
    forget_range(start, size);
    core_discard_translations(start, size);
}

static void drop_overlapping(Addr start, SizeT size)
{
    for (;;) {
        VG_(OSetGen_ResetIterAt)(entries, &start);
        const Entry *const entry = VG_(OSetGen_Next)(entries);
        if (!entry || entry->start >= start + size)
            break;
        Part *const part = entry->part;
        if (part->function)
            rename_range(part->start, part->size);
        VG_(OSetGen_FreeNode)(entries, VG_(OSetGen_Remove)(entries, &part->start));
    }
    UWord page = start >> PAGE_SHIFT;
    VG_(OSetGen_ResetIterAt)(unnamed_pages, &page);
    const UWord *const next = VG_(OSetGen_Next)(unnamed_pages);
    if (next && *next <= (start + size - 1) >> PAGE_SHIFT)
        rename_range(start, size);
}

/* What is no such line is passed over. */
static void add_line(void)
{
    while (line_length && VG_(isspace)(line[line_length - 1]))
        line_length--;
    line[line_length] = '\0';
    line_length = 0;
    HChar *name = NULL;
    const Addr start = VG_(strtoull16)(line, &name);
    const ULong size = VG_(isspace)(*name) ? VG_(strtoull16)(name, &name) : 0;
    if (!size || size != (UInt)size || start + size < start || !VG_(isspace)(*name))
        return;
    while (VG_(isspace)(*name))
        name++;
    drop_overlapping(start, size);
    Entry *const entry = VG_(OSetGen_AllocNode)(entries, sizeof *entry);
    *entry = (Entry){start, VG_(perm_malloc)(sizeof(Part), _Alignof(Part))};
    *entry->part = (Part){.start = start,
                          .size = size,
                          .symbol = VG_(strdup)("vgprof.perf_map", name),
                          .kind = PART_FUNCTION};
    VG_(OSetGen_Insert)(entries, entry);
}

/* ---- The file ---- */

static void read_rest(Int fd)
{
    static HChar bytes[READ_SIZE];
    VG_(lseek)(fd, bytes_read, VKI_SEEK_SET);
    for (Int count; (count = VG_(read)(fd, bytes, sizeof bytes)) > 0; bytes_read += count) {
        for (Int i = 0; i < count; i++) {
            if (bytes[i] == '\n')
                add_line();
            else if (line_length + 1 < LINE_LIMIT)
                line[line_length++] = bytes[i];
        }
    }
}

/* Anyone may make a file in /tmp, and an earlier process with this id may have left one. */
static void catch_up(void)
{
    struct vg_stat now;
    if (sr_isError(VG_(stat)(path, &now)) || !VKI_S_ISREG(now.mode) ||
        now.uid != (UInt)VG_(geteuid)() ||
        (now.ino == last_seen.ino && now.size == last_seen.size && now.mtime == last_seen.mtime &&
         now.mtime_nsec == last_seen.mtime_nsec))
        return;
    if (now.ino != last_seen.ino || now.size <= last_seen.size)
        bytes_read = line_length = 0;
    last_seen = now;
    const Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return;
    read_rest(fd);
    VG_(close)(fd);
}

Part *perf_map_find(Addr address)
{
    if (!is_followed) {
        is_followed = True;
        catch_up();
    }
    const Entry *const entry = VG_(OSetGen_Lookup)(entries, &address);
    const UWord page = address >> PAGE_SHIFT;
    if (!entry && !VG_(OSetWord_Contains)(unnamed_pages, page))
        VG_(OSetWord_Insert)(unnamed_pages, page);
    return entry ? entry->part : NULL;
}

static void after_system_call(ThreadId id, UInt number, const UWord *arguments, SysRes result)
{
    (void)id, (void)arguments, (void)result;
    if (is_followed && (number == __NR_write || number == __NR_writev || number == __NR_pwrite64))
        catch_up();
}

/* A child keeps its parent's code, and the names with it. */
static void start_process(ThreadId id)
{
    (void)id;
    VG_(sprintf)(path, "/tmp/perf-%d.map", VG_(getpid)());
    if (sr_isError(VG_(stat)(path, &last_seen)))
        last_seen = (struct vg_stat){0};
    bytes_read = line_length = 0;
}

void perf_map_init(void (*forget)(Addr start, SizeT size))
{
    static const Feature feature = {.start_child = start_process,
                                    .after_system_call = after_system_call};
    feature_register(&feature);
    forget_range = forget;
    entries = VG_(OSetGen_Create)(offsetof(Entry, start), compare_with_entry, VG_(malloc),
                                  "vgprof.perf_map", VG_(free));
    unnamed_pages = VG_(OSetWord_Create)(VG_(malloc), "vgprof.perf_map", VG_(free));
    start_process(0);
}
