#include "config.h"

#include "cli/worker.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/pattern.h"
#include "record/function_pattern.h"
#include "symbols/callgrind_name.h"
#include "symbols/demangle.h"

/* The socket is all the worker's streams. A task comes as a Task whose pointers are void, and what
 * they pointed to: a size, and a GVariant of this type. What the worker prints ends with a NUL and
 * a Verdict. */
#define TASK_TYPE "(ayayayayay)"
#define TASK_FORMAT(text) "(@ay" text text text text ")"

typedef struct {
    uint8_t state; /* WorkerState */
    bool retires;
    ProfileCosts totals;
} Verdict;

/* A run may have thousands of programs, whose debug information would pile up. */
enum { RETIREMENT_KIB = 256 * 1024 };

enum { KEPT_HEAP_SIZE = 16 << 20, LARGEST_IN_HEAP = 2 << 20 };

/* ---- In the worker ---- */

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static ConversionSettings read_setup(const ServeSetup *setup, ObjectCache *cache)
{
    return (ConversionSettings){
        .separates_threads = setup->separates_threads,
        .combines_dumps = setup->combines_dumps,
        .time_unit = setup->time_unit,
        .reshaping = next_text(next_text((const char *)(setup + 1))),
        /* A later part cannot know the numbers that earlier ones gave to names. */
        .format = {.repeat_names = !setup->compresses_strings || setup->combines_dumps,
                   .absolute_lines = !setup->compresses_positions,
                   .omits_lines = setup->omits_lines,
                   .is_as_callgrind = setup->is_as_callgrind,
                   .run = {setup->first_pid, setup->start_ns}},
        .setup = {cache, SYMBOLIZER_CONTEXT_LIMIT},
    };
}

/* Callgrind's spelling differs where it has a template's return type or a clone's suffix. */
static WorkerState spell(const ConversionSettings *settings, const char *symbol)
{
    if (!settings->format.is_as_callgrind) {
        g_autofree char *name = symbols_demangle(symbol);
        g_auto(GStrv) spellings = pattern_spell_function(name);
        for (char **spelling = spellings; *spelling; spelling++)
            puts(*spelling);
    }
    g_autofree char *callgrind_name = symbols_callgrind_name(symbol, 0);
    printf("%c%s", settings->format.is_as_callgrind ? SPELLING_CALLGRIND : SPELLING_EXACT,
           callgrind_name);
    return WORKER_SUCCEEDED;
}

static WorkerState convert(const ConversionSettings *settings, Task *task)
{
    bool lacked_room = false;
    if (conversion_run(settings, task->raw_path, &task->target, &lacked_room))
        return WORKER_SUCCEEDED;
    return lacked_room ? WORKER_FOUND_DISK_FULL : WORKER_FAILED;
}

static Verdict do_task(ObjectCache *cache, Task *task, GVariant *packed)
{
    g_autoptr(GVariant) setup_bytes = NULL;
    g_variant_get(packed, TASK_FORMAT("^&ay"), &setup_bytes, &task->symbol, &task->raw_path,
                  &task->target.path, &task->target.notes);
    const ServeSetup *setup = g_variant_get_data(setup_bytes);
    const ConversionSettings settings = read_setup(setup, cache);
    umask(setup->umask);
    const WorkerState state =
        *task->raw_path ? convert(&settings, task) : spell(&settings, task->symbol);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    /* Once a program has ended, no later task is likely to need its debug information. */
    return (Verdict){state, task->target.dump.ends_program && usage.ru_maxrss > RETIREMENT_KIB,
                     task->target.totals};
}

static G_NORETURN void work(int socket)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(socket, stream);
    worker_close_inherited_files();
    /* If the server is killed, the collector takes the record back and has it converted anew. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Otherwise each small profile gives back the pages that the next one needs. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    ObjectCache *cache = objects_new();
    size_t size = 0;
    for (Task task; fread(&task, sizeof task, 1, stdin) && fread(&size, sizeof size, 1, stdin);) {
        g_autofree char *bytes = g_malloc(size);
        if (fread(bytes, size, 1, stdin) != 1)
            break;
        g_autoptr(GVariant) packed =
            g_variant_new_from_data(G_VARIANT_TYPE(TASK_TYPE), bytes, size, TRUE, NULL, NULL);
        const Verdict verdict = do_task(cache, &task, packed);
        putchar('\0');
        fwrite(&verdict, sizeof verdict, 1, stdout);
        fflush(stdout);
    }
    _exit(EXIT_SUCCESS);
}

void worker_close_inherited_files(void)
{
    g_autoptr(GArray) descriptors = g_array_new(FALSE, FALSE, sizeof(int));
    GDir *folder = g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_array_append_vals(descriptors, &(int){(int)g_ascii_strtoll(name, NULL, 10)}, 1);
    g_clear_pointer(&folder, g_dir_close);
    for (guint index = 0; index < descriptors->len; index++)
        if (g_array_index(descriptors, int, index) > STDERR_FILENO)
            close(g_array_index(descriptors, int, index));
}

/* ---- In the server ---- */

static bool start(Worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    const pid_t pid = fork();
    if (pid == 0)
        work(ends[1]);
    close(ends[1]);
    if (pid < 0)
        close(ends[0]);
    worker->pid = MAX(pid, 0);
    worker->socket = ends[0];
    return pid > 0;
}

/* Returns its status. */
static int stop(Worker *worker)
{
    int status = 0;
    close(worker->socket);
    waitpid(worker->pid, &status, 0);
    worker->pid = 0;
    return status;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

WorkerState worker_assign(Worker *worker, const Task *task)
{
    worker->output = worker->output ? g_string_truncate(worker->output, 0) : g_string_new(NULL);
    if (worker->pid && poll(&(struct pollfd){.fd = worker->socket}, 1, 0) > 0)
        stop(worker); /* it was killed while idle */
    if (!worker->pid && !start(worker)) {
        g_string_printf(worker->output, "vgprof: cannot start the symbolizer: %s\n",
                        g_strerror(errno));
        return WORKER_FAILED;
    }
    g_autoptr(GVariant) packed = g_variant_new(
        TASK_FORMAT("^ay"), g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, task->setup, TRUE),
        or_empty(task->symbol), or_empty(task->raw_path), or_empty(task->target.path),
        or_empty(task->target.notes));
    /* If the worker is dead, the next poll finds that out. */
    const size_t size = g_variant_get_size(packed);
    struct iovec parts[] = {{(void *)task, sizeof *task},
                            {(void *)&size, sizeof size},
                            {(void *)g_variant_get_data(packed), size}};
    sendmsg(worker->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)},
            MSG_NOSIGNAL);
    return WORKER_BUSY;
}

WorkerState worker_poll(Worker *worker)
{
    GString *output = worker->output;
    char piece[BUFSIZ];
    const ssize_t count = read(worker->socket, piece, sizeof piece);
    if (count <= 0) {
        const int status = stop(worker);
        if (WIFSIGNALED(status))
            g_string_append_printf(output, "vgprof: the symbolizer was killed by signal %d\n",
                                   WTERMSIG(status));
        return WORKER_FAILED;
    }
    g_string_append_len(output, piece, count);
    const size_t length = strlen(output->str);
    if (output->len < length + 1 + sizeof(Verdict))
        return WORKER_BUSY;
    Verdict verdict;
    memcpy(&verdict, output->str + length + 1, sizeof verdict);
    worker->totals = verdict.totals;
    g_string_truncate(output, length);
    if (verdict.retires)
        stop(worker);
    return verdict.state;
}

void worker_clear(Worker *worker)
{
    if (worker->pid)
        stop(worker);
    if (worker->output)
        g_string_free(worker->output, TRUE);
}
