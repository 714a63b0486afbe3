#include "tool/base/recorder.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/core/system.h"

enum { FLUSH_SIZE = 1 << 17, FOLDER_COUNT = 2, LINUX_RLIMIT_FSIZE = 1 };

static const HChar *folders[FOLDER_COUNT];
static HChar *path; /* NULL between records */
static Int fd = -1;
static Word error;
static ULong bytes_written;
static Bool is_in_memory;
static Vector buffer; /* UChar */
static UInt chunk_start;
static RecordKind chunk_kind; /* 0 if no chunk is open */

void recorder_set_folders(const HChar *first, const HChar *second)
{
    folders[0] = first;
    folders[1] = second;
}

void recorder_avoid_folders(void)
{
    recorder_set_folders(NULL, NULL);
}

static Word create_in(const HChar *folder)
{
    UInt seed = VG_(getpid)() << 12 ^ VG_(read_millisecond_timer)();
    Word result = -VKI_EEXIST;
    while (result == -VKI_EEXIST) {
        VG_(free)(path);
        path = text_format("%s/vgprof-%d-%08x.raw", folder, VG_(getpid)(), VG_(random)(&seed));
        result = core_syscall(__NR_open, (UWord)path, VKI_O_RDWR | VKI_O_CREAT | VKI_O_EXCL,
                              VKI_S_IRUSR | VKI_S_IWUSR, 0);
    }
    return result;
}

static void append(const void *bytes, SizeT size)
{
    if (size)
        VG_(memcpy)(VECTOR_REACH(&buffer, UChar, buffer.count + size - 1) + 1 - size, bytes, size);
}

/* The symbolizer reaches the file through /proc, so it stays open until another takes its place. */
static Bool move_to_memory(void)
{
    static Int memory = -1;
    const Word created = core_syscall(__NR_memfd_create, (UWord) "vgprof", 0, 0, 0);
    if (created < 0)
        return False;
    VG_(close)(memory);
    memory = core_hide_descriptor((Int)created);
    for (ULong copied = 0; copied < bytes_written;)
        if (core_syscall(__NR_sendfile, memory, fd, (UWord)&copied, bytes_written - copied) <= 0)
            return False;
    if (fd >= 0) {
        VG_(close)(fd);
        VG_(unlink)(path);
    }
    VG_(free)(path);
    path = text_format("/proc/%d/fd/%d", VG_(getpid)(), memory);
    fd = memory;
    return is_in_memory = True;
}

static void begin_record(void)
{
    Word result = -VKI_ENOENT;
    for (UInt i = 0; i < FOLDER_COUNT && folders[i] && result < 0; i++)
        result = create_in(folders[i]);
    bytes_written = is_in_memory = 0;
    fd = result < 0 ? -1 : core_hide_descriptor((Int)result);
    error = result < 0 && !move_to_memory() ? result : 0;
    if (!path)
        path = text_format("the raw record");
    RecordHeader header = {.version = RECORD_VERSION};
    VG_(memcpy)(header.magic, RECORD_MAGIC, sizeof header.magic);
    append(&header, sizeof header);
}

/* A limit on the size of files that the program has set for itself is lifted meanwhile. */
static void flush(void)
{
    struct vki_rlimit own = {VKI_RLIM_INFINITY, VKI_RLIM_INFINITY};
    core_syscall(__NR_getrlimit, LINUX_RLIMIT_FSIZE, (UWord)&own, 0, 0);
    const struct vki_rlimit lifted = {own.rlim_max, own.rlim_max};
    core_syscall(__NR_setrlimit, LINUX_RLIMIT_FSIZE, (UWord)&lifted, 0, 0);
    for (UInt done = 0; done < buffer.count && !error;) {
        const Word count =
            core_syscall(__NR_write, fd, (UWord)buffer.items + done, buffer.count - done, 0);
        if (count >= 0) {
            done += count;
            bytes_written += count;
        } else if (count == -VKI_EFBIG || is_in_memory || !move_to_memory()) {
            error = count;
        }
    }
    core_syscall(__NR_setrlimit, LINUX_RLIMIT_FSIZE, (UWord)&own, 0, 0);
    buffer.count = 0;
}

ULong recorder_bytes_in_memory(void)
{
    return is_in_memory ? bytes_written : 0;
}

static void end_chunk(void)
{
    static const UChar padding[RECORD_ALIGNMENT];
    if (!chunk_kind)
        return;
    *(RecordChunk *)VECTOR_AT(&buffer, UChar, chunk_start) =
        (RecordChunk){chunk_kind, buffer.count - chunk_start - sizeof(RecordChunk)};
    append(padding, -buffer.count % RECORD_ALIGNMENT);
    chunk_kind = 0;
    if (buffer.count >= FLUSH_SIZE)
        flush();
}

void recorder_begin_chunk(RecordKind kind, const void *bytes, SizeT size)
{
    if (!path)
        begin_record();
    end_chunk();
    chunk_kind = kind;
    chunk_start = buffer.count;
    append(&(RecordChunk){0}, sizeof(RecordChunk));
    append(bytes, size);
}

void recorder_add_text(const HChar *text)
{
    append(text ? text : "", text ? VG_(strlen)(text) + 1 : 1);
}

void recorder_add_text_chunk(RecordKind kind, const HChar *text)
{
    recorder_begin_chunk(kind, NULL, 0);
    recorder_add_text(text);
}

void recorder_add_item(RecordKind kind, const void *item, SizeT size)
{
    if (kind != chunk_kind || buffer.count >= FLUSH_SIZE)
        recorder_begin_chunk(kind, NULL, 0);
    append(item, size);
}

void recorder_abandon(Bool remove_file)
{
    if (fd >= 0 && !is_in_memory) {
        VG_(close)(fd);
        if (remove_file)
            VG_(unlink)(path);
    }
    VG_(free)(path);
    path = NULL;
    fd = -1;
    buffer.count = chunk_kind = 0;
}

HChar *recorder_finish(void)
{
    recorder_begin_chunk(RECORD_END, NULL, 0);
    end_chunk();
    flush();
    if (error)
        VG_(umsg)("vgprof: no profile: cannot write %s: %s\n", path, core_error_text(error));
    HChar *const finished = error ? NULL : VG_(strdup)("vgprof.recorder", path);
    recorder_abandon(!finished);
    return finished;
}
