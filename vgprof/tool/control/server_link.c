#include "tool/control/server_link.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>

#include "tool/base/copy.h"
#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/control/output.h"
#include "tool/control/server_process.h"
#include "tool/core/exec.h"
#include "tool/core/system.h"

enum { LINUX_SOCK_STREAM = 1 };

static Int run_socket = -1;
static Int channel = -1;
static Bool is_own_child; /* the server is */
static Bool may_detach;
static Bool is_confined;
static Bool has_forked;
static UInt first_umask;
static struct {
    ServeHeader header;
    UChar contents[SERVE_CONTENTS_LIMIT];
} packet;

/* ---- Packets ---- */

Bool server_link_send_in_place(ServeRequest request, UChar *contents, SizeT size)
{
    ServeHeader header = packet.header;
    ServeHeader borrowed;
    UChar *const start = contents - sizeof header;
    header.request = request;
    copy_bytes(&borrowed, start, sizeof header);
    copy_bytes(start, &header, sizeof header);
    Word result = -VKI_EINTR;
    while (result == -VKI_EINTR)
        result = core_syscall(__NR_write, run_socket, (UWord)start, sizeof header + size, 0);
    copy_bytes(start, &borrowed, sizeof header);
    return result >= 0;
}

Bool server_link_send(ServeRequest request, const void *contents, SizeT size)
{
    copy_bytes(packet.contents, contents, size);
    return server_link_send_in_place(request, (UChar *)&packet + sizeof packet.header, size);
}

/* Returns the answer's two texts, or NULL. */
static const HChar *receive(void)
{
    enum { PIECE = 4096 };
    static Vector answer; /* HChar */
    for (UInt size = 0, texts = 0; texts < 2;) {
        HChar *const rest = VECTOR_REACH(&answer, HChar, size + PIECE) - PIECE;
        const Word count = core_syscall(__NR_read, channel, (UWord)rest, PIECE, 0);
        if (count <= 0 && count != -VKI_EINTR)
            return NULL;
        for (Word i = 0; i < count; i++, size++)
            texts += !rest[i];
    }
    return answer.items;
}

const HChar *server_link_receive(const HChar *unheard)
{
    if (channel < 0)
        return unheard;
    const HChar *const result = receive();
    const HChar *const message = result ? result + VG_(strlen)(result) + 1 : "";
    if (*message)
        VG_(umsg)("%s", message);
    return result;
}

const HChar *server_link_ask(ServeRequest request, const void *contents, SizeT size,
                             const HChar *unheard)
{
    return server_link_send(request, contents, size) ? server_link_receive(unheard) : NULL;
}

static void close_descriptor(Int *fd)
{
    if (*fd >= 0)
        VG_(close)(*fd);
    *fd = -1;
}

static void open_channel(void)
{
    Int ends[2];
    if (core_syscall(__NR_socketpair, VKI_AF_UNIX, LINUX_SOCK_STREAM, 0, (UWord)ends))
        return;
    struct {
        struct vki_cmsghdr header;
        Int fd;
    } rights = {{sizeof rights.header + sizeof(Int), VKI_SOL_SOCKET, VKI_SCM_RIGHTS}, ends[1]};
    packet.header.request = SERVE_CHANNEL;
    const struct vki_msghdr message = {
        .msg_iov = &(struct vki_iovec){&packet.header, sizeof packet.header},
        .msg_iovlen = 1,
        .msg_control = &rights,
        .msg_controllen = sizeof rights,
    };
    channel = core_hide_descriptor(ends[0]);
    if (core_syscall(__NR_sendmsg, run_socket, (UWord)&message, 0, 0) < 0)
        close_descriptor(&channel);
    VG_(close)(ends[1]);
}

static void add_text(XArray *contents, const HChar *text)
{
    VG_(addBytesToXA)(contents, text, (Word)VG_(strlen)(text) + 1);
}

static void send_setup(void)
{
    const OutputRun run = output_run();
    const ServeSetup setup = {
        .start_ns = run.start_ns,
        .first_pid = run.first_pid,
        .umask = first_umask,
        .is_from_first_process = output_is_first_process(),
        .is_traced = options.traces_calls || options.traces_heap,
        .separates_threads = options.separates_threads,
        .compresses_strings = options.compresses_strings,
        .compresses_positions = options.compresses_positions,
        .omits_lines = options.omits_lines,
        .combines_dumps = options.combines_dumps,
        .is_as_callgrind = options.is_as_callgrind,
        .time_unit = options.time_unit,
    };
    XArray *const contents = VG_(newXA)(VG_(malloc), "vgprof.server", VG_(free), sizeof(HChar));
    VG_(addBytesToXA)(contents, &setup, sizeof setup);
    add_text(contents, run.temporary_folder);
    add_text(contents, run.pattern);
    for (UInt i = 0; i < options.reshaping.count; i++)
        add_text(contents, *VECTOR_AT(&options.reshaping, const HChar *, i));
    server_link_send(SERVE_SETUP, VG_(indexXA)(contents, 0),
                     VG_MIN(VG_(sizeXA)(contents), SERVE_CONTENTS_LIMIT));
    VG_(deleteXA)(contents);
}

/* ---- Finding a server ---- */

static void take_new_name(void)
{
    packet.header = (ServeHeader){.pid = VG_(getpid)(), .identity = output_identity()};
}

void server_link_init(void)
{
    server_process_init();
    take_new_name();
    first_umask = core_syscall(__NR_umask, 0, 0, 0, 0);
    core_syscall(__NR_umask, first_umask, 0, 0, 0);
    may_detach = !options.lineage && VG_(getpid)() != 1;
    if (options.server_socket >= 0 &&
        core_syscall(__NR_fcntl, options.server_socket, VKI_F_GETFD, 0, 0) >= 0) {
        run_socket = core_hide_descriptor((Int)options.server_socket);
        send_setup();
    }
}

static void disconnect(void)
{
    close_descriptor(&channel);
    close_descriptor(&run_socket);
    is_own_child = False;
}

/* Under a seccomp filter, any system call but those that the core itself needs may be fatal. */
Bool server_link_answers(void)
{
    if (run_socket >= 0 && channel < 0 && !core_has_seccomp_filter())
        open_channel();
    return run_socket >= 0 && server_link_ask(SERVE_MEMORY_USED, NULL, 0, "");
}

static void stop(void)
{
    disconnect();
    server_process_reap();
}

Bool server_link_open(Bool is_last)
{
    if (server_link_answers())
        return True;
    stop();
    if (core_has_seccomp_filter())
        return False;
    const Bool is_detached = may_detach && !is_last;
    run_socket = server_process_start(is_detached);
    is_own_child = !is_detached;
    send_setup();
    if (server_link_answers())
        return True;
    stop();
    return False;
}

void server_link_insist_on_answers(void)
{
    if (channel < 0)
        open_channel();
}

Bool server_link_has_relatives(void)
{
    return has_forked || options.lineage;
}

Bool server_link_is_shared(void)
{
    return run_socket >= 0 && !is_own_child;
}

/* A child that was forked behind the collector's back may hold the socket too. */
void server_link_close(void)
{
    enum { LINUX_SHUT_RDWR = 2 };
    if (is_own_child && !is_confined) {
        core_syscall(__NR_shutdown, run_socket, LINUX_SHUT_RDWR, 0, 0);
        stop();
    }
}

/* ---- What the program does ---- */

void server_link_prepare_confinement(void)
{
    if (channel < 0)
        server_link_open(False);
    is_confined = True;
}

void server_link_prepare_fork(void)
{
    has_forked = True;
    if (run_socket < 0 && may_detach)
        server_link_open(False);
}

void server_link_start_child(void)
{
    take_new_name();
    close_descriptor(&channel);
    if (is_own_child && !is_confined)
        disconnect();
    is_own_child = may_detach = False;
}

void server_link_hand_down(void)
{
    if (run_socket >= 0)
        core_syscall(__NR_fcntl, run_socket, VKI_F_SETFD, 0, 0);
    options_hand_down(text_format(SERVE_SOCKET_OPTION "=%d", run_socket));
}
