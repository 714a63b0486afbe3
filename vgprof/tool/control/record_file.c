#include "tool/control/record_file.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "record/serve.h"
#include "tool/base/text.h"
#include "tool/control/output.h"
#include "tool/control/server_process.h"
#include "tool/core/system.h"

static struct {
    HChar *path;
    Int fd;
    Word error;
} file;

static void begin(Word descriptor_or_error)
{
    file.error = VG_MIN(descriptor_or_error, 0);
    file.fd = file.error ? -1 : core_hide_descriptor((Int)descriptor_or_error);
}

static Word open_existing(UInt flags)
{
    return core_syscall(__NR_openat, VKI_AT_FDCWD, (UWord)file.path, flags, 0);
}

void record_file_create(void)
{
    UInt seed = VG_(getpid)() << 12 ^ VG_(read_millisecond_timer)();
    Word result = -VKI_EEXIST;
    while (result == -VKI_EEXIST) {
        VG_(free)(file.path);
        file.path =
            text_format("%s/vgprof-%08x.raw", output_run().temporary_folder, VG_(random)(&seed));
        result = core_create_file(file.path);
    }
    begin(result);
}

void record_file_continue(const HChar *path, ULong size)
{
    VG_(free)(file.path);
    file.path = text_format("%s", path);
    begin(open_existing(VKI_O_WRONLY | VKI_O_APPEND));
    if (!file.error)
        file.error = core_syscall(__NR_ftruncate, file.fd, size, 0, 0);
}

void record_file_write(const UChar *bytes, SizeT size)
{
    for (SizeT done = 0; done < size && !file.error;) {
        const Word count = core_syscall(__NR_write, file.fd, (UWord)bytes + done, size - done, 0);
        file.error = VG_MIN(count, 0);
        done += count;
    }
}

Bool record_file_read(Bool (*take)(const UChar *bytes, SizeT size))
{
    static UChar piece[SERVE_CONTENTS_LIMIT];
    const Word fd = file.error ? file.error : open_existing(VKI_O_RDONLY);
    if (fd < 0)
        return False;
    Word count = 0;
    do
        count = core_syscall(__NR_read, fd, (UWord)piece, sizeof piece, 0);
    while (count > 0 && take(piece, count));
    VG_(close)((Int)fd);
    return count == 0;
}

static void close_file(Bool removes)
{
    if (file.fd < 0)
        return;
    VG_(close)(file.fd);
    if (removes)
        VG_(unlink)(file.path);
}

void record_file_remove(void)
{
    close_file(True);
}

void record_file_leave_to_parent(void)
{
    close_file(False);
}

void record_file_keep(void)
{
    close_file(file.error != 0);
    if (!*file.path) {
        VG_(umsg)("vgprof: no profile: the server ended while it had the raw record in memory\n");
        return;
    }
    if (file.error) {
        VG_(umsg)
        ("vgprof: no profile: cannot write %s: %s\n", file.path, core_error_text(file.error));
        return;
    }
    HChar *const quoted_program = text_quote_for_shell(server_process_program());
    HChar *const quoted_path = text_quote_for_shell(file.path);
    VG_(umsg)(SERVE_KEPT_RECORD_ADVICE, quoted_program, quoted_path);
    VG_(free)(quoted_program);
    VG_(free)(quoted_path);
}
