#include "tool/control/delivery.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/copy.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/calls/thread.h"
#include "tool/control/record_file.h"
#include "tool/control/server_link.h"
#include "tool/core/exec.h"

enum { MOST_UNSAVED = 1 << 20 };

/* Where the record's pieces go. Its first piece decides that. */
static enum { NO_RECORD, TO_SERVER, TO_FILE } destination;

/* What it takes to go on without the server. */
static struct {
    HChar *path;    /* of the server's file; "" if that is in memory */
    ULong saved;    /* bytes, in that file */
    Vector unsaved; /* UChar: the bytes after those, with room for a packet's header before them */
    Bool has_lost_server;
} backup;

/* The last dump. */
static struct {
    Vector request; /* UChar: a ServeFinish and the proposed path */
    Bool is_awaited;
    HChar *path; /* of its profile; or NULL */
} last;

/* The server need not outlast the dump that is being made. */
static Bool is_last_use;

/* Another process may hear from the program without a system call. */
static Bool shares_memory;

static void set_text(HChar **text, const HChar *value)
{
    VG_(free)(*text);
    *text = value ? text_format("%s", value) : NULL;
}

/* ---- The record's pieces ---- */

static void forget_unsaved(void)
{
    backup.unsaved.count = sizeof(ServeHeader);
}

static SizeT unsaved_size(void)
{
    return backup.unsaved.count - sizeof(ServeHeader);
}

static void begin_record(void)
{
    delivery_await_profile();
    backup.saved = 0;
    backup.has_lost_server = False;
    forget_unsaved();
    destination = server_link_open(is_last_use) ? TO_SERVER : TO_FILE;
    if (destination == TO_FILE)
        record_file_create();
}

static void take_over_from_server(void)
{
    backup.has_lost_server = True;
    if (backup.saved)
        record_file_continue(backup.path, backup.saved);
    else
        record_file_create();
    record_file_write(VECTOR_AT(&backup.unsaved, UChar, sizeof(ServeHeader)), unsaved_size());
}

static Bool have_server_save(void)
{
    const HChar *const path = server_link_ask(SERVE_SAVE, NULL, 0, "");
    if (!path)
        return False;
    set_text(&backup.path, path);
    backup.saved += unsaved_size();
    forget_unsaved();
    return True;
}

static Bool send_piece(const UChar *bytes, SizeT size, Bool is_events)
{
    tl_assert(!is_events || size <= SERVE_CONTENTS_LIMIT);
    UChar *const copy =
        VECTOR_REACH(&backup.unsaved, UChar, backup.unsaved.count + size - 1) + 1 - size;
    copy_bytes(copy, bytes, size);
    for (SizeT done = 0; done < size; done += SERVE_CONTENTS_LIMIT)
        if (!server_link_send_in_place(is_events ? SERVE_TRACE_PIECE : SERVE_PIECE, copy + done,
                                       VG_MIN(size - done, SERVE_CONTENTS_LIMIT)))
            return False;
    return unsaved_size() < MOST_UNSAVED || have_server_save();
}

static void take_piece(const UChar *bytes, SizeT size, Bool is_events)
{
    if (destination == NO_RECORD)
        begin_record();
    if (destination == TO_FILE) {
        record_file_write(bytes, size);
    } else if (!send_piece(bytes, size, is_events)) {
        take_over_from_server();
        destination = TO_FILE;
    }
}

void delivery_init(void)
{
    recorder_init(take_piece);
}

/* ---- The profile ---- */

static Bool ends_process(DumpKind kind)
{
    return kind == DUMP_LAST || (kind == DUMP_BEFORE_EXEC && !core_next_program().is_followed);
}

void delivery_begin_dump(DumpKind kind)
{
    is_last_use = ends_process(kind);
}

static void write_request(DumpKind kind, const HChar *path)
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
    VECTOR_REACH(&last.request, UChar, size);
    *(ServeFinish *)last.request.items = finish;
    VG_(strcpy)(VECTOR_AT(&last.request, HChar, sizeof finish), path);
    last.request.count = VG_MIN(size, SERVE_CONTENTS_LIMIT);
}

static const ServeFinish *last_finish(void)
{
    return last.request.items;
}

static const HChar *proposed_path(void)
{
    return (const HChar *)(last_finish() + 1);
}

static Bool exists(const HChar *path)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status));
}

static Bool send_request(void)
{
    return server_link_send(SERVE_FINISH, last.request.items, last.request.count);
}

/* Tells whether the server has answered. */
static Bool receive_path(void)
{
    const HChar *const result = server_link_receive(proposed_path());
    set_text(&last.path, result && *result ? result : NULL);
    return result != NULL;
}

static Bool resend_piece(const UChar *bytes, SizeT size)
{
    return server_link_send(SERVE_PIECE, bytes, size);
}

static void finish_from_file(void)
{
    if (backup.has_lost_server && server_link_open(last_finish()->ends_process) &&
        record_file_read(resend_piece) && send_request() && receive_path()) {
        record_file_remove();
        return;
    }
    if (backup.has_lost_server)
        server_link_send(SERVE_ABANDON, NULL, 0);
    record_file_keep();
}

const HChar *delivery_await_profile(void)
{
    if (!last.is_awaited)
        return last.path;
    last.is_awaited = False;
    if (receive_path())
        return last.path;
    /* The record is removed as soon as the profile is in place. */
    if (*backup.path && !exists(backup.path) && exists(proposed_path())) {
        set_text(&last.path, proposed_path());
    } else {
        take_over_from_server();
        finish_from_file();
    }
    return last.path;
}

void delivery_end_dump(DumpKind kind, const HChar *path)
{
    const Bool is_in_file = destination == TO_FILE;
    destination = NO_RECORD;
    set_text(&last.path, NULL);
    write_request(kind, path);
    last.is_awaited = !is_in_file && have_server_save() && send_request();
    if (!last.is_awaited) {
        if (!is_in_file)
            take_over_from_server();
        finish_from_file();
    }
}

void delivery_resume(void)
{
    if (last_finish()->ends_program || shares_memory)
        delivery_await_profile();
    if (last_finish()->ends_program)
        server_link_close();
}

/* ---- What the program does ---- */

enum { MMAP_PROTECTION = 2, MMAP_FLAGS = 3 }; /* among its arguments */

/* Whether a system call neither shows the program a file, nor lets another process hear from it. */
static Bool is_private(UInt number, const UWord *arguments)
{
    switch (number) {
    case __NR_mmap:
        return (arguments[MMAP_FLAGS] & (VKI_MAP_ANONYMOUS | VKI_MAP_SHARED)) == VKI_MAP_ANONYMOUS;
    case __NR_brk:
    case __NR_munmap:
    case __NR_mremap:
    case __NR_mprotect:
    case __NR_clock_gettime:
    case __NR_gettimeofday:
        return True;
    default:
        return False;
    }
}

void delivery_before_system_call(UInt number, const UWord *arguments)
{
    shares_memory |=
        number == __NR_shmat || (number == __NR_mmap && arguments[MMAP_FLAGS] & VKI_MAP_SHARED &&
                                 arguments[MMAP_PROTECTION] != VKI_PROT_READ);
    if (!is_private(number, arguments))
        delivery_await_profile();
}

Bool delivery_has_begun_record(void)
{
    return destination != NO_RECORD;
}

void delivery_abandon_record(void)
{
    recorder_abandon();
    if (destination == TO_SERVER)
        server_link_send(SERVE_ABANDON, NULL, 0);
    else if (destination == TO_FILE)
        record_file_remove();
    destination = NO_RECORD;
}

ULong delivery_bytes_in_memory(void)
{
    const HChar *const result =
        destination == TO_SERVER ? server_link_ask(SERVE_MEMORY_USED, NULL, 0, NULL) : NULL;
    return result ? VG_(strtoull10)(result, NULL) : 0;
}

/* A new server must not get only the end of a record. */
Bool delivery_reach_server(Bool is_last)
{
    delivery_await_profile();
    if (destination == TO_SERVER && !server_link_answers()) {
        take_over_from_server();
        destination = TO_FILE;
    }
    return destination == TO_SERVER || server_link_open(is_last);
}

void delivery_hide_server(void)
{
    if (destination != TO_SERVER)
        server_link_close();
}

void delivery_start_child(void)
{
    if (destination == TO_FILE)
        record_file_leave_to_parent();
    destination = NO_RECORD;
}
