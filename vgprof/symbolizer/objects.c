#include "symbolizer/objects.h"

#include "profile/table.h"
#include "symbols/demangle.h"
#include "symbols/ownership.h"

typedef struct {
    uint64_t address;
    SymbolsLocation location;
} KnownLocation;

struct OpenObject {
    char *path;
    bool was_opened;
    SymbolsObject *symbols;
    GError *failure;
    GHashTable *functions; /* address -> KnownFunction */
    TABLE(KnownLocation) locations;
    uint32_t uses; /* by so many records */
};

typedef struct {
    uint64_t address;
    char *demangled;
    ObjectFunction function;
} KnownFunction;

struct ObjectCache {
    GHashTable *objects; /* identity -> OpenObject */
};

/* What one thread reads. */
typedef struct {
    OpenObject *object;
    const RawObject *raw;
    GPtrArray *functions; /* RawFunction */
} Job;

static void free_function(void *pointer)
{
    KnownFunction *function = pointer;
    g_free(function->demangled);
    g_free(function);
}

static void free_object(void *pointer)
{
    OpenObject *object = pointer;
    g_hash_table_unref(object->functions);
    table_clear(&object->locations.any);
    g_clear_pointer(&object->symbols, symbols_object_close);
    g_clear_error(&object->failure);
    g_free(object->path);
    g_free(object);
}

ObjectCache *objects_new(void)
{
    ObjectCache *cache = g_new(ObjectCache, 1);
    cache->objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_object);
    return cache;
}

void objects_free(ObjectCache *cache)
{
    g_hash_table_unref(cache->objects);
    g_free(cache);
}

static OpenObject *find_object(ObjectCache *cache, const RawObject *raw)
{
    g_autofree char *stamps = g_base64_encode((const guchar *)raw->record, sizeof *raw->record);
    g_autofree char *identity = g_strconcat(stamps, raw->path, NULL);
    OpenObject *object = g_hash_table_lookup(cache->objects, identity);
    if (!object) {
        object = g_new0(OpenObject, 1);
        object->path = g_strdup(raw->path);
        object->functions = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_function);
        TABLE_INIT(object->locations, sizeof(uint64_t));
        g_hash_table_insert(cache->objects, g_steal_pointer(&identity), object);
    }
    object->uses++;
    return object;
}

const ObjectFunction *objects_find_function(OpenObject *object, const RawFunction *raw)
{
    const uint64_t address = raw->record->address;
    KnownFunction *known = g_hash_table_lookup(object->functions, &address);
    if (known)
        return &known->function;

    SymbolsFunction described = {0};
    if (object->symbols) {
        described = symbols_object_function(object->symbols, address);
        /* This reads the function's lines and inlined calls while other threads can work too. */
        symbols_object_locate(object->symbols, address);
    }
    known = g_new0(KnownFunction, 1);
    known->address = address;
    known->demangled = *raw->symbol ? symbols_demangle(raw->symbol) : NULL;
    const bool is_readable =
        known->demangled && !(g_str_has_prefix(known->demangled, "_Z") && described.name);
    const char *name = is_readable ? known->demangled : described.name;
    known->function = (ObjectFunction){
        .name = name,
        .declared = described.declared,
        .is_user_code =
            symbols_is_user_code(name ? name : "", described.declared.file, object->path),
    };
    g_hash_table_insert(object->functions, &known->address, known);
    return &known->function;
}

static void run_job(Job *job)
{
    OpenObject *object = job->object;
    const RawObject *raw = job->raw;
    /* Without DWARF only its vtables are read, and no lines are lost if that fails. */
    GError **failure = raw->record->flags & RECORD_OBJECT_DWARF ? &object->failure : NULL;
    if (!object->was_opened)
        object->symbols = symbols_object_open(raw->path, raw->debug_path, raw->record, failure);
    object->was_opened = true;
    for (guint index = 0; index < job->functions->len; index++)
        objects_find_function(object, job->functions->pdata[index]);
    g_ptr_array_unref(job->functions);
    g_free(job);
}

/* The longest job should start first. */
static int compare_jobs(const void *left, const void *right)
{
    const RecordObject *one = ((const Job *)left)->raw->record;
    const RecordObject *other = ((const Job *)right)->raw->record;
    const uint64_t one_size = one->file.size + one->debug_file.size;
    const uint64_t other_size = other->file.size + other->debug_file.size;
    return (one_size < other_size) - (one_size > other_size);
}

static void *run_queued_jobs(void *queue)
{
    for (Job *job; (job = g_async_queue_try_pop(queue));)
        run_job(job);
    return NULL;
}

/* GThreadPool would abort where no thread can be made, as under a limit on processes. */
static void run_on_all_cores(const GList *jobs)
{
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    for (; jobs; jobs = jobs->next)
        g_async_queue_push(queue, jobs->data);
    GSList *threads = NULL;
    for (int left = MIN((int)g_get_num_processors(), g_async_queue_length(queue)); left > 1;
         left--) {
        GThread *thread = g_thread_try_new("objects", run_queued_jobs, queue, NULL);
        if (thread)
            threads = g_slist_prepend(threads, thread);
    }
    run_queued_jobs(queue);
    for (; threads; threads = g_slist_delete_link(threads, threads))
        g_thread_join(threads->data);
}

OpenObject **objects_open(ObjectCache *cache, const RawRecord *raw)
{
    OpenObject **objects = g_new0(OpenObject *, raw->objects.count);
    /* An object that was loaded twice has two numbers, but is for one thread. */
    g_autoptr(GHashTable) job_of = g_hash_table_new(NULL, NULL);
    for (uint32_t id = 1; id < raw->functions.count; id++) {
        RawFunction *function = &raw->functions.at[id];
        const uint32_t number = function->record->object;
        if (!function->is_used || !number)
            continue;
        if (!objects[number])
            objects[number] = find_object(cache, &raw->objects.at[number]);
        if (g_hash_table_contains(objects[number]->functions, &function->record->address))
            continue;
        Job *job = g_hash_table_lookup(job_of, objects[number]);
        if (!job) {
            job = g_new(Job, 1);
            *job = (Job){objects[number], &raw->objects.at[number], g_ptr_array_new()};
            g_hash_table_insert(job_of, job->object, job);
        }
        g_ptr_array_add(job->functions, function);
    }

    g_autoptr(GList) jobs = g_list_sort(g_hash_table_get_values(job_of), compare_jobs);
    run_on_all_cores(jobs);
    return objects;
}

/* Most runs have one record, which asks for few addresses twice. */
SymbolsLocation objects_locate(OpenObject *object, uint64_t address)
{
    if (!object || !object->symbols)
        return (SymbolsLocation){.end = UINT64_MAX};
    if (object->uses == 1)
        return symbols_object_locate(object->symbols, address);
    const uint32_t count = object->locations.count;
    const uint32_t id = table_intern(&object->locations.any, &(KnownLocation){.address = address});
    if (id == count)
        object->locations.at[id].location = symbols_object_locate(object->symbols, address);
    return object->locations.at[id].location;
}

SymbolsObject *objects_symbols(const OpenObject *object)
{
    return object ? object->symbols : NULL;
}

const char *objects_problem(const OpenObject *object)
{
    if (object->failure)
        return object->failure->message;
    return object->symbols ? symbols_object_problem(object->symbols) : NULL;
}
