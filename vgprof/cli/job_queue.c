#include "config.h"

#include "cli/job_queue.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "record/serve.h"

typedef struct {
    Task task;
    GStringChunk *texts; /* of the task, and the two below */
    const char *result;
    const char *message;
    Spool *spool;
    ProfileCosts *totals;
    int channel;
    uint64_t number; /* in order of arrival */
} Job;

typedef struct {
    Worker worker;
    Job *job; /* NULL while it is idle */
} Slot;

struct JobQueue {
    GQueue waiting;
    /* Jobs that no process waits for, until they are done. An answer is held back for the earlier
     * of these, so that when a process has ended, the profiles of its ended children exist. */
    GQueue unattended;
    GQueue held;
    GString *undelivered;
    uint64_t job_count;
    guint slot_count;
    Slot slots[];
};

JobQueue *job_queue_new(void)
{
    const guint count = g_get_num_processors();
    JobQueue *queue = g_malloc0(sizeof *queue + count * sizeof(Slot));
    queue->undelivered = g_string_new(NULL);
    queue->slot_count = count;
    return queue;
}

void job_queue_free(JobQueue *queue)
{
    for (guint index = 0; index < queue->slot_count; index++)
        worker_clear(&queue->slots[index].worker);
    g_string_free(queue->undelivered, TRUE);
    g_free(queue);
}

/* ---- Answers ---- */

void job_queue_answer(int channel, const char *result, const char *message)
{
    struct iovec parts[] = {{(char *)result, strlen(result) + 1},
                            {(char *)message, strlen(message) + 1}};
    if (channel >= 0)
        sendmsg(channel, &(struct msghdr){.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)},
                MSG_NOSIGNAL);
}

static void deliver(JobQueue *queue, Job *job)
{
    if (job->channel >= 0 || !*job->result)
        g_string_append(queue->undelivered, job->message);
    if (job->channel >= 0) {
        job_queue_answer(job->channel, job->result, queue->undelivered->str);
        g_string_truncate(queue->undelivered, 0);
        close(job->channel);
    }
    g_string_chunk_free(job->texts);
    g_rc_box_release(job->totals);
    g_free(job);
}

static void deliver_held(JobQueue *queue)
{
    const Job *oldest = g_queue_peek_head(&queue->unattended);
    for (guint count = queue->held.length; count; count--) {
        Job *job = g_queue_pop_head(&queue->held);
        if (oldest && oldest->number < job->number)
            g_queue_push_tail(&queue->held, job);
        else
            deliver(queue, job);
    }
}

static char *quote_for_shell(const char *word)
{
    const bool is_plain = !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./")];
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

static char *keep_record(Spool *spool)
{
    if (!spool || spool_problem(spool))
        return g_strdup("");
    if (!spool_keep(spool))
        return g_strdup("vgprof: no profile, and no disk could keep the raw record\n");
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted_program = quote_for_shell(program ? program : "vgprof");
    g_autofree char *quoted_path = quote_for_shell(spool_path(spool));
    return g_strdup_printf(SERVE_KEPT_RECORD_ADVICE, quoted_program, quoted_path);
}

static void conclude(JobQueue *queue, Job *job, bool has_succeeded, const char *output)
{
    const bool is_spelled = has_succeeded && job->task.symbol;
    g_autofree char *advice = has_succeeded ? NULL : keep_record(job->spool);
    g_autofree char *message = g_strconcat(is_spelled ? "" : output, advice, NULL);
    job->message = g_string_chunk_insert(job->texts, message);
    job->result = is_spelled      ? g_string_chunk_insert(job->texts, output)
                  : has_succeeded ? job->task.target.path
                                  : "";
    g_clear_pointer(&job->spool, spool_free);
    if (g_queue_remove(&queue->unattended, job))
        deliver(queue, job);
    else
        g_queue_push_tail(&queue->held, job);
    deliver_held(queue);
}

/* ---- Workers ---- */

static void take_state(JobQueue *queue, Slot *slot, WorkerState state)
{
    if (state == WORKER_BUSY)
        return;
    Job *job = g_steal_pointer(&slot->job);
    if (state == WORKER_SUCCEEDED && job->spool)
        *job->totals = slot->worker.totals;
    g_autofree char *folder =
        state == WORKER_FOUND_DISK_FULL ? g_path_get_dirname(job->task.target.path) : NULL;
    if (folder && spool_vacate(job->spool, folder))
        g_queue_push_head(&queue->waiting, job);
    else
        conclude(queue, job, state == WORKER_SUCCEEDED, slot->worker.output->str);
}

/* The first idle worker is taken, since it has read the most. */
static void assign_waiting(JobQueue *queue)
{
    for (Slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++)
        while (!slot->job && (slot->job = g_queue_pop_head(&queue->waiting))) {
            Task *task = &slot->job->task;
            const Spool *spool = slot->job->spool;
            task->raw_path = spool ? spool_path(spool) : NULL;
            task->target.lacks_events = spool && spool_lacks_events(spool);
            task->target.totals = *slot->job->totals;
            take_state(queue, slot, worker_assign(&slot->worker, task));
        }
}

void job_queue_add(JobQueue *queue, const Task *task, Spool *spool, int channel,
                   ProfileCosts *totals)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.task = *task,
                 .texts = g_string_chunk_new(1),
                 .spool = spool,
                 .totals = g_rc_box_acquire(totals),
                 .channel = dup(channel),
                 .number = queue->job_count++};
    const char **texts[] = {&job->task.symbol, &job->task.target.path, &job->task.target.notes};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++)
        if (*texts[index])
            *texts[index] = g_string_chunk_insert(job->texts, *texts[index]);
    if (job->channel < 0)
        g_queue_push_tail(&queue->unattended, job);

    if (spool && spool_problem(spool)) {
        g_autofree char *message =
            g_strdup_printf("vgprof: no profile: %s\n", spool_problem(spool));
        conclude(queue, job, false, message);
        return;
    }
    g_queue_push_tail(&queue->waiting, job);
    assign_waiting(queue);
}

bool job_queue_is_busy(const JobQueue *queue)
{
    for (guint index = 0; index < queue->slot_count; index++)
        if (queue->slots[index].job)
            return true;
    return false;
}

void job_queue_watch(const JobQueue *queue, GArray *watched)
{
    for (const Slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++)
        g_array_append_vals(watched,
                            &(struct pollfd){slot->job ? slot->worker.socket : -1, POLLIN, 0}, 1);
}

void job_queue_advance(JobQueue *queue, const struct pollfd *events)
{
    for (guint index = 0; index < queue->slot_count; index++)
        if (events[index].revents)
            take_state(queue, &queue->slots[index], worker_poll(&queue->slots[index].worker));
    assign_waiting(queue);
}
