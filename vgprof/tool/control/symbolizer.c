#include "tool/control/symbolizer.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/text.h"
#include "tool/calls/thread.h"
#include "tool/control/server_link.h"
#include "tool/control/server_process.h"
#include "tool/core/exec.h"
#include "tool/core/system.h"

/* Where the record's pieces go. Its first piece decides that. */
static enum { NO_RECORD, TO_SERVER, TO_FILE } destination;

/* The server need not outlast the dump that is being made. */
static Bool is_last_use;

/* ---- A record that no server takes ---- */

static struct {
    HChar *path;
    Int fd;
    Word error;
} file;

static void create_file(void)
{
    UInt seed = VG_(getpid)() << 12 ^ VG_(read_millisecond_timer)();
    Word result = -VKI_EEXIST;
    while (result == -VKI_EEXIST) {
        VG_(free)(file.path);
        file.path =
            text_format("%s/vgprof-%08x.raw", output_run().temporary_folder, VG_(random)(&seed));
        result = core_create_file(file.path);
    }
    file.error = VG_MIN(result, 0);
    file.fd = result < 0 ? -1 : core_hide_descriptor((Int)result);
}

static void write_to_file(const UChar *bytes, SizeT size)
{
    for (SizeT done = 0; done < size && !file.error;) {
        const Word count = core_syscall(__NR_write, file.fd, (UWord)bytes + done, size - done, 0);
        file.error = VG_MIN(count, 0);
        done += count;
    }
}

static void close_file(Bool removes)
{
    if (file.fd < 0)
        return;
    VG_(close)(file.fd);
    if (removes)
        VG_(unlink)(file.path);
}

static void keep_file(void)
{
    close_file(file.error != 0);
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

/* ---- Records ---- */

static void take_piece(const UChar *bytes, SizeT size, Bool is_events)
{
    if (destination == NO_RECORD) {
        destination = server_link_open(is_last_use) ? TO_SERVER : TO_FILE;
        if (destination == TO_FILE)
            create_file();
    }
    if (destination == TO_FILE) {
        write_to_file(bytes, size);
        return;
    }
    tl_assert(!is_events || size <= SERVE_CONTENTS_LIMIT);
    for (SizeT done = 0; done < size; done += SERVE_CONTENTS_LIMIT)
        server_link_send(is_events ? SERVE_TRACE_PIECE : SERVE_PIECE, bytes + done,
                         VG_MIN(size - done, SERVE_CONTENTS_LIMIT));
}

void symbolizer_init(void)
{
    server_link_init();
    recorder_init(take_piece);
}

static Bool ends_process(DumpKind kind)
{
    return kind == DUMP_LAST || (kind == DUMP_BEFORE_EXEC && !core_next_program().is_followed);
}

void symbolizer_begin_dump(DumpKind kind)
{
    is_last_use = ends_process(kind);
}

static const HChar *finish_on_server(DumpKind kind, const HChar *path)
{
    static ULong blocks_at_dump;
    const Bool wants_interim_summary = VG_(clo_verbosity) > 1 && !options.is_as_callgrind;
    const ServeFinish finish = {
        .first_block = blocks_at_dump,
        .last_block = instruction_clock.blocks,
        .asking_thread = kind == DUMP_OF_THREAD ? running_thread->number : 0,
        .is_from_first_process = output_is_first_process(),
        .ends_program = !dump_is_interim(kind),
        .ends_process = ends_process(kind),
        .wants_summary = dump_is_interim(kind) ? wants_interim_summary : VG_(clo_verbosity) > 0,
    };
    blocks_at_dump = finish.last_block;
    const SizeT size = sizeof finish + VG_(strlen)(path);
    HChar *const contents = VG_(malloc)("vgprof.symbolizer", size + 1);
    VG_(memcpy)(contents, &finish, sizeof finish);
    VG_(strcpy)(contents + sizeof finish, path);
    const HChar *const result =
        server_link_ask(SERVE_FINISH, contents, VG_MIN(size, SERVE_CONTENTS_LIMIT), path);
    VG_(free)(contents);
    if (finish.ends_program || !result)
        server_link_close();
    if (!result)
        VG_(umsg)("vgprof: no profile: the symbolizer ended while it had the raw record\n");
    return result && *result ? result : NULL;
}

const HChar *symbolizer_end_dump(DumpKind kind, const HChar *path)
{
    const Bool is_in_file = destination == TO_FILE;
    destination = NO_RECORD;
    if (!is_in_file)
        return finish_on_server(kind, path);
    keep_file();
    return NULL;
}

Bool symbolizer_has_begun_record(void)
{
    return destination != NO_RECORD;
}

void symbolizer_abandon_record(void)
{
    recorder_abandon();
    if (destination == TO_SERVER)
        server_link_send(SERVE_ABANDON, NULL, 0);
    else if (destination == TO_FILE)
        close_file(True);
    destination = NO_RECORD;
}

void symbolizer_leave_program(void)
{
    symbolizer_abandon_record();
    server_link_close();
}

ULong symbolizer_bytes_in_memory(void)
{
    const HChar *const result =
        destination == TO_SERVER ? server_link_ask(SERVE_MEMORY_USED, NULL, 0, NULL) : NULL;
    return result ? VG_(strtoull10)(result, NULL) : 0;
}

/* ---- Other requests ---- */

/* A server that took over in the middle of a record would get only its end. */
static Bool reach_server(Bool is_last)
{
    return destination == TO_SERVER || server_link_open(is_last);
}

void symbolizer_note_unfollowed(const HChar *program, const HChar *cause)
{
    HChar *const texts = text_format("%s %s", program, cause);
    const SizeT size = VG_(strlen)(texts);
    texts[VG_(strlen)(program)] = '\0';
    if (reach_server(True))
        server_link_send(SERVE_UNFOLLOWED, texts, VG_MIN(size, SERVE_CONTENTS_LIMIT));
    VG_(free)(texts);
}

void symbolizer_note_match(const HChar *option)
{
    if (reach_server(False))
        server_link_send(SERVE_MATCHED, option, VG_MIN(VG_(strlen)(option), SERVE_CONTENTS_LIMIT));
}

Bool symbolizer_may_have_match(const HChar *option)
{
    if (!server_link_is_shared() || !reach_server(True))
        return server_link_has_relatives();
    const SizeT size = VG_MIN(VG_(strlen)(option), SERVE_CONTENTS_LIMIT);
    const HChar *const result = server_link_ask(SERVE_HAS_MATCHED, option, size, NULL);
    return !result || *result;
}

/* Without the names, the run would count the wrong things. */
HChar *symbolizer_spell(const HChar *symbol)
{
    const SizeT size = VG_MIN(VG_(strlen)(symbol), SERVE_CONTENTS_LIMIT);
    if (reach_server(False))
        server_link_insist_on_answers();
    const HChar *const result = server_link_ask(SERVE_SPELL, symbol, size, NULL);
    if (!result || !*result) {
        VG_(fmsg)("vgprof: cannot match the patterns, since names cannot be demangled\n");
        VG_(exit)(2);
    }
    return text_format("%s", result);
}

void symbolizer_hide(void)
{
    if (destination != TO_SERVER)
        server_link_close();
}

void symbolizer_start_child(void)
{
    if (destination == TO_FILE)
        close_file(False);
    destination = NO_RECORD;
    output_start_child();
    server_link_start_child();
}
