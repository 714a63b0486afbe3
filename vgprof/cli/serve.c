#include "config.h"

#include "cli/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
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
    ProfileCosts *totals; /* of its dumps; a g_rc_box */
} Sender;

/* After the contents of a packet, for the texts that it may lack. */
enum { TRAILING_NULS = sizeof(ServeSetup) + 3 };

typedef struct {
    ServeHeader header;
    char contents[SERVE_CONTENTS_LIMIT + TRAILING_NULS];
    size_t size;
    int descriptor; /* or -1 */
} Packet;

typedef struct {
    int socket; /* -1 once no process holds the other end */
    JobQueue *jobs;
    GBytes *setup; /* NULL until the run is set up */
    char *folders[3];
    RunNames names;
    GHashTable *senders; /* a set of Sender */
    GTree *unfollowed;
    GHashTable *matched; /* a set of options */
    bool awaits_first_process;
} Run;

typedef struct {
    int listener; /* or -1 */
    GPtrArray *runs;
    JobQueue *jobs;
    Packet packet;
} Server;

static const ServeSetup *setup_of(const Run *run)
{
    return g_bytes_get_data(run->setup, NULL);
}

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
    g_rc_box_release(sender->totals);
    g_free(sender);
}

static Sender *find_sender(Run *run, const ServeHeader *name)
{
    Sender *sender = g_hash_table_lookup(run->senders, name);
    if (!sender) {
        sender = g_new(Sender, 1);
        *sender = (Sender){.name = *name,
                           .channel = -1,
                           .pid = (int)setup_of(run)->first_pid,
                           .totals = g_rc_box_new0(ProfileCosts)};
        g_hash_table_add(run->senders, sender);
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

static void set_up(Run *run, const Packet *packet)
{
    run->setup = g_bytes_new(packet->contents, packet->size + TRAILING_NULS);
    const ServeSetup *setup = setup_of(run);
    const char *temporary_folder = (const char *)(setup + 1);
    const char *pattern = next_text(temporary_folder);
    run->names = run_names_make(pattern, setup->start_ns);
    run->awaits_first_process = setup->is_from_first_process;

    g_autoptr(GString) plain = g_string_new(pattern);
    g_string_replace(plain, "%%", "%", 0);
    /* A trace can be larger than a temporary folder, which is often in memory. */
    run->folders[!setup->is_traced] = g_path_get_dirname(plain->str);
    run->folders[!!setup->is_traced] = g_strdup(temporary_folder);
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

static void add_piece(Run *run, Sender *sender, const Packet *packet)
{
    if (!sender->spool)
        sender->spool = spool_new(run->folders);
    spool_append(sender->spool, packet->contents, packet->size,
                 packet->header.request == SERVE_TRACE_PIECE);
}

static void finish_record(Run *run, Sender *sender, const ServeFinish *finish)
{
    const bool is_main_profile = finish->is_from_first_process && finish->ends_process;
    const ServeSetup *setup = setup_of(run);
    const char *proposal = (const char *)(finish + 1);
    bool is_taken = false;
    g_autofree char *path =
        setup->combines_dumps || setup->is_as_callgrind
            ? run_names_share(&run->names, proposal, sender->pid, &is_taken)
            : run_names_choose(&run->names, proposal, sender->pid, is_main_profile);
    if (!path || !sender->spool) {
        job_queue_answer(sender->channel, "", "vgprof: no profile: the server refused its name\n");
        return;
    }
    /* One profile names them all, as long as there is one to come that the user will look at. */
    const bool takes_notes = finish->is_from_first_process || !run->awaits_first_process;
    g_autofree char *notes = takes_notes ? unfollowed_take_notes(run->unfollowed) : NULL;
    run->awaits_first_process &= !is_main_profile;
    const Task task = {
        .setup = run->setup,
        .target = {.path = path,
                   .notes = notes,
                   .dump = *finish,
                   .appends = is_taken && setup->combines_dumps},
    };
    job_queue_add(run->jobs, &task, g_steal_pointer(&sender->spool), sender->channel,
                  sender->totals);
}

static void serve_sender(Run *run, Sender *sender, Packet *packet)
{
    switch (packet->header.request) {
    case SERVE_CHANNEL:
        open_channel(sender, packet);
        break;
    case SERVE_PIECE:
    case SERVE_TRACE_PIECE:
        add_piece(run, sender, packet);
        break;
    case SERVE_UNFOLLOWED:
        unfollowed_add(run->unfollowed, packet->contents, next_text(packet->contents));
        break;
    case SERVE_MATCHED:
        g_hash_table_add(run->matched, g_strdup(packet->contents));
        break;
    case SERVE_HAS_MATCHED:
        job_queue_answer(sender->channel,
                         g_hash_table_contains(run->matched, packet->contents) ? "yes" : "", "");
        break;
    case SERVE_MEMORY_USED:
        tell_memory_used(sender);
        break;
    case SERVE_SAVE:
        job_queue_answer(sender->channel, sender->spool ? spool_lasting_path(sender->spool) : "",
                         "");
        break;
    case SERVE_SPELL:
        job_queue_add(run->jobs, &(Task){.setup = run->setup, .symbol = packet->contents}, NULL,
                      sender->channel, sender->totals);
        break;
    case SERVE_FINISH:
        finish_record(run, sender, (const ServeFinish *)packet->contents);
        G_GNUC_FALLTHROUGH;
    case SERVE_ABANDON:
        g_clear_pointer(&sender->spool, spool_free);
        break;
    default:
        break;
    }
    if (sender->channel < 0 && !sender->spool)
        g_hash_table_remove(run->senders, sender);
}

/* ---- Runs ---- */

static void add_run(Server *server, int socket)
{
    Run *run = g_new(Run, 1);
    *run = (Run){
        .socket = socket,
        .jobs = server->jobs,
        .senders = g_hash_table_new_full(hash_sender, is_same_sender, free_sender, NULL),
        .matched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .unfollowed = unfollowed_new(),
    };
    g_ptr_array_add(server->runs, run);
}

static void free_run(void *pointer)
{
    Run *run = pointer;
    g_hash_table_unref(run->senders);
    g_hash_table_unref(run->matched);
    g_tree_unref(run->unfollowed);
    g_clear_pointer(&run->setup, g_bytes_unref);
    run_names_clear(&run->names);
    g_free(run->folders[0]);
    g_free(run->folders[1]);
    g_free(run);
}

/* Jobs refer to their runs. */
static void forget_ended_runs(Server *server)
{
    for (guint index = server->runs->len; index-- && !job_queue_is_busy(server->jobs);)
        if (((const Run *)server->runs->pdata[index])->socket < 0)
            g_ptr_array_remove_index(server->runs, index);
}

/* ---- The loop ---- */

/* Returns false if no process holds the socket any more. */
static bool receive(int socket, Packet *packet)
{
    struct iovec parts[] = {{&packet->header, sizeof packet->header},
                            {packet->contents, SERVE_CONTENTS_LIMIT}};
    _Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = G_N_ELEMENTS(parts),
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t size = recvmsg(socket, &message, 0);
    if (size < (ssize_t)sizeof packet->header)
        return false;
    packet->size = size - sizeof packet->header;
    memset(packet->contents + packet->size, 0, TRAILING_NULS);
    packet->descriptor = -1;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (rights && rights->cmsg_type == SCM_RIGHTS)
        packet->descriptor = *(const int *)CMSG_DATA(rights);
    return true;
}

static void serve_packet(Run *run, Packet *packet)
{
    if (!receive(run->socket, packet)) {
        close(run->socket);
        run->socket = -1;
        return;
    }
    if (run->setup)
        serve_sender(run, find_sender(run, &packet->header), packet);
    else if (packet->header.request == SERVE_SETUP)
        set_up(run, packet);
    if (packet->descriptor >= 0)
        close(packet->descriptor);
}

/* Appends the channel of each sender, in the order of their table, and then the run's socket. */
static void watch_run(const Run *run, GArray *watched)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, run->senders);
    for (Sender *sender; g_hash_table_iter_next(&each, (void **)&sender, NULL);)
        g_array_append_vals(watched, &(struct pollfd){.fd = sender->channel}, 1);
    g_array_append_vals(watched, &(struct pollfd){run->socket, POLLIN, 0}, 1);
}

/* A channel hangs up when its process has ended. The socket is drained first, so that no packet of
 * a sender comes after the sender is gone. Returns the events that follow the run's. */
static const struct pollfd *advance_run(Run *run, const struct pollfd *events, Packet *packet)
{
    const struct pollfd *socket = events + g_hash_table_size(run->senders);
    if (socket->revents) {
        serve_packet(run, packet);
        return socket + 1;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, run->senders);
    while (g_hash_table_iter_next(&each, NULL, NULL))
        if (events++->revents)
            g_hash_table_iter_remove(&each);
    return socket + 1;
}

static void admit_run(Server *server)
{
    const int socket = accept(server->listener, NULL, NULL);
    if (socket >= 0) {
        add_run(server, socket);
    } else {
        close(server->listener);
        server->listener = -1;
    }
}

static void serve_next_events(Server *server)
{
    g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    for (guint index = 0; index < server->runs->len; index++)
        watch_run(server->runs->pdata[index], watched);
    const guint listener = watched->len;
    g_array_append_vals(watched, &(struct pollfd){server->listener, POLLIN, 0}, 1);
    job_queue_watch(server->jobs, watched);

    struct pollfd *events = (struct pollfd *)watched->data;
    if (poll(events, watched->len, -1) < 0)
        return;
    job_queue_advance(server->jobs, events + listener + 1);
    const struct pollfd *next = events;
    for (guint index = 0; index < server->runs->len; index++)
        next = advance_run(server->runs->pdata[index], next, &server->packet);
    if (events[listener].revents)
        admit_run(server);
    forget_ended_runs(server);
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

static bool is_listening(int socket)
{
    int listens = 0;
    getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    return listens;
}

static volatile sig_atomic_t orphaned_listener;

static void stop_listening(G_GNUC_UNUSED int signal_number)
{
    shutdown(orphaned_listener, SHUT_RDWR);
}

/* A parent that is killed cannot shut the socket down. */
static void stop_listening_with_parent(int listener)
{
    orphaned_listener = listener;
    signal(SIGUSR1, stop_listening);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
}

void serve(int socket)
{
    detach(socket);
    g_autofree Server *server = g_new0(Server, 1);
    server->runs = g_ptr_array_new_with_free_func(free_run);
    server->jobs = job_queue_new();
    /* The descriptors of the standard streams stay taken, since a worker makes them its own. */
    socket = dup(STDIN_FILENO);
    dup2(STDOUT_FILENO, STDIN_FILENO);
    server->listener = is_listening(socket) ? socket : -1;
    if (server->listener < 0)
        add_run(server, socket);
    else
        stop_listening_with_parent(socket);
    while (server->listener >= 0 || server->runs->len)
        serve_next_events(server);
    job_queue_free(server->jobs);
    g_ptr_array_unref(server->runs);
}
