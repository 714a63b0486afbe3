#include "config.h"

#include "cli/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/job_queue.h"
#include "cli/run_names.h"
#include "cli/unfollowed.h"
#include "record/serve.h"

/* A collector that has a channel, or is in the middle of a record. */
typedef struct {
    ServeHeader name;
    int channel; /* or -1 */
    int pid;     /* in the server's namespace */
    Spool *spool;
} Sender;

typedef struct {
    ServeHeader header;
    char
        contents[SERVE_CONTENTS_LIMIT + 2]; /* with NULs after them, for the texts that they lack */
    size_t size;
    int descriptor; /* or -1 */
} Packet;

typedef struct {
    JobQueue *jobs; /* NULL until the run is set up */
    ConversionSettings settings;
    char *folders[3];
    RunNames names;
    GHashTable *senders; /* a set of Sender */
    GTree *unfollowed;
    GHashTable *matched; /* a set of options */
    bool awaits_first_process;
    Packet packet;
} Server;

/* ---- Senders ---- */

static guint hash_sender(const void *sender)
{
    const ServeHeader *name = sender;
    return name->pid ^ (guint)name->identity;
}

static gboolean is_same_sender(const void *left, const void *right)
{
    const ServeHeader *one = left;
    const ServeHeader *other = right;
    return one->pid == other->pid && one->identity == other->identity;
}

static void free_sender(void *pointer)
{
    Sender *sender = pointer;
    g_clear_pointer(&sender->spool, spool_free);
    if (sender->channel >= 0)
        close(sender->channel);
    g_free(sender);
}

static Sender *find_sender(Server *server, const ServeHeader *name)
{
    Sender *sender = g_hash_table_lookup(server->senders, name);
    if (!sender) {
        sender = g_new(Sender, 1);
        *sender = (Sender){
            .name = *name, .channel = -1, .pid = (int)server->settings.format.run.first_pid};
        g_hash_table_add(server->senders, sender);
    }
    return sender;
}

static void tell_memory_used(const Sender *sender)
{
    const uint64_t bytes = sender->spool ? spool_bytes_in_memory(sender->spool) : 0;
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, bytes);
    job_queue_answer(sender->channel, text, "");
}

/* ---- Requests ---- */

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static void set_up(Server *server, const ServeSetup *setup)
{
    const char *temporary_folder = (const char *)(setup + 1);
    const char *pattern = next_text(temporary_folder);
    umask(setup->umask);
    server->names = run_names_make(pattern, setup->start_ns);
    server->awaits_first_process = setup->is_from_first_process;

    g_autoptr(GString) plain = g_string_new(pattern);
    g_string_replace(plain, "%%", "%", 0);
    /* A trace can be larger than a temporary folder, which is often in memory. */
    server->folders[!setup->is_traced] = g_path_get_dirname(plain->str);
    server->folders[!!setup->is_traced] = g_strdup(temporary_folder);
    server->settings = (ConversionSettings){
        .separates_threads = setup->separates_threads,
        .format = {.repeat_names = !setup->compresses_strings,
                   .absolute_lines = !setup->compresses_positions,
                   .run = {setup->first_pid, setup->start_ns}},
        .setup = {objects_new(), SYMBOLIZER_CONTEXT_LIMIT},
    };
    server->jobs = job_queue_new(&server->settings);
}

static void open_channel(Sender *sender, Packet *packet)
{
    struct ucred peer;
    if (sender->channel >= 0 || getsockopt(packet->descriptor, SOL_SOCKET, SO_PEERCRED, &peer,
                                           &(socklen_t){sizeof peer}) != 0)
        return;
    sender->pid = peer.pid;
    sender->channel = packet->descriptor;
    packet->descriptor = -1;
}

static void add_piece(Server *server, Sender *sender, const Packet *packet)
{
    if (!sender->spool)
        sender->spool = spool_new(server->folders);
    spool_append(sender->spool, packet->contents, packet->size,
                 packet->header.request == SERVE_TRACE_PIECE);
}

static void finish_record(Server *server, Sender *sender, const ServeFinish *finish)
{
    const bool is_main_profile = finish->is_from_first_process && finish->ends_process;
    g_autofree char *path =
        run_names_choose(&server->names, (const char *)(finish + 1), sender->pid, is_main_profile);
    if (!path || !sender->spool) {
        job_queue_answer(sender->channel, "", "vgprof: no profile: the server refused its name\n");
        return;
    }
    /* One profile names them all, as long as there is one to come that the user will look at. */
    const bool takes_notes = finish->is_from_first_process || !server->awaits_first_process;
    g_autofree char *notes = takes_notes ? unfollowed_take_notes(server->unfollowed) : NULL;
    server->awaits_first_process &= !is_main_profile;
    const Task task = {
        .target = {.path = path, .notes = notes, .wants_summary = finish->wants_summary},
        .ends_program = finish->ends_program,
    };
    job_queue_add(server->jobs, &task, g_steal_pointer(&sender->spool), sender->channel);
}

static void serve_sender(Server *server, Sender *sender, Packet *packet)
{
    switch (packet->header.request) {
    case SERVE_CHANNEL:
        open_channel(sender, packet);
        break;
    case SERVE_PIECE:
    case SERVE_TRACE_PIECE:
        add_piece(server, sender, packet);
        break;
    case SERVE_UNFOLLOWED:
        unfollowed_add(server->unfollowed, packet->contents, next_text(packet->contents));
        break;
    case SERVE_MATCHED:
        g_hash_table_add(server->matched, g_strdup(packet->contents));
        break;
    case SERVE_HAS_MATCHED:
        job_queue_answer(sender->channel,
                         g_hash_table_contains(server->matched, packet->contents) ? "yes" : "", "");
        break;
    case SERVE_MEMORY_USED:
        tell_memory_used(sender);
        break;
    case SERVE_SPELL:
        job_queue_add(server->jobs, &(Task){.symbol = packet->contents}, NULL, sender->channel);
        break;
    case SERVE_FINISH:
        finish_record(server, sender, (const ServeFinish *)packet->contents);
        G_GNUC_FALLTHROUGH;
    case SERVE_ABANDON:
        g_clear_pointer(&sender->spool, spool_free);
        break;
    default:
        break;
    }
    if (sender->channel < 0 && !sender->spool)
        g_hash_table_remove(server->senders, sender);
}

/* ---- The loop ---- */

/* Returns false if no process holds the socket any more. */
static bool receive(Packet *packet)
{
    struct iovec parts[] = {{&packet->header, sizeof packet->header},
                            {packet->contents, SERVE_CONTENTS_LIMIT}};
    _Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = G_N_ELEMENTS(parts),
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t size = recvmsg(STDIN_FILENO, &message, 0);
    if (size < (ssize_t)sizeof packet->header)
        return false;
    packet->size = size - sizeof packet->header;
    packet->contents[packet->size] = packet->contents[packet->size + 1] = '\0';
    packet->descriptor = -1;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (rights && rights->cmsg_type == SCM_RIGHTS)
        packet->descriptor = *(const int *)CMSG_DATA(rights);
    return true;
}

static bool serve_packet(Server *server)
{
    Packet *packet = &server->packet;
    if (!receive(packet))
        return false;
    if (server->jobs)
        serve_sender(server, find_sender(server, &packet->header), packet);
    else if (packet->header.request == SERVE_SETUP)
        set_up(server, (const ServeSetup *)packet->contents);
    if (packet->descriptor >= 0)
        close(packet->descriptor);
    return true;
}

/* A channel hangs up when its process has ended. The socket is drained first, so that no packet of
 * a sender comes after the sender is gone. */
static bool serve_next_events(Server *server, bool is_open)
{
    g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    g_autoptr(GPtrArray) senders = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->senders);
    for (Sender *sender; g_hash_table_iter_next(&each, (void **)&sender, NULL);) {
        g_array_append_vals(watched, &(struct pollfd){.fd = sender->channel}, 1);
        g_ptr_array_add(senders, sender);
    }
    g_array_append_vals(watched, &(struct pollfd){is_open ? STDIN_FILENO : -1, POLLIN, 0}, 1);
    const guint first_worker = watched->len;
    if (server->jobs)
        job_queue_watch(server->jobs, watched);

    struct pollfd *events = (struct pollfd *)watched->data;
    if (poll(events, watched->len, -1) < 0)
        return is_open;
    if (server->jobs)
        job_queue_advance(server->jobs, events + first_worker);
    if (events[senders->len].revents)
        return serve_packet(server);
    for (guint index = 0; index < senders->len; index++)
        if (events[index].revents)
            g_hash_table_remove(server->senders, senders->pdata[index]);
    return is_open;
}

/* A pipe that the server held would keep its reader waiting, and a Ctrl-C is for the program. */
static void detach(int socket)
{
    dup2(socket, STDIN_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    worker_close_inherited_files();
    setsid();
    G_GNUC_UNUSED const int failure = chdir("/");
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

void serve(int socket)
{
    detach(socket);
    g_autofree Server *server = g_new0(Server, 1);
    server->senders = g_hash_table_new_full(hash_sender, is_same_sender, free_sender, NULL);
    server->matched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    server->unfollowed = unfollowed_new();
    for (bool is_open = true; is_open || (server->jobs && job_queue_is_busy(server->jobs));)
        is_open = serve_next_events(server, is_open);

    g_hash_table_unref(server->senders);
    g_hash_table_unref(server->matched);
    g_tree_unref(server->unfollowed);
    g_clear_pointer(&server->jobs, job_queue_free);
    g_clear_pointer(&server->settings.setup.cache, objects_free);
    run_names_clear(&server->names);
    g_free(server->folders[0]);
    g_free(server->folders[1]);
}
