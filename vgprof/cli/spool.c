#include "config.h"

#include "cli/spool.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/serve.h"

enum { EVENT_MEMORY_LIMIT = (SERVE_MEMORY_LIMIT_MB / 2) << 20 };

typedef struct {
    off_t start;
    off_t end;
} Extent;

typedef struct {
    char *const *folder; /* the NULL at the end of the folders stands for memory */
    char *path;
    int descriptor;
} Place;

struct Spool {
    char *const *folders;
    Place place;
    off_t size;
    GArray *counts; /* Extent: all that is not events */
    bool lacks_events;
    char *problem;
    bool is_kept;
};

static Place create(char *const *folder)
{
    if (*folder) {
        char *path = g_build_filename(*folder, "vgprof-XXXXXX.raw", NULL);
        return (Place){folder, path, g_mkstemp(path)};
    }
    const int descriptor = memfd_create("vgprof", 0);
    return (Place){folder, g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor), descriptor};
}

static void leave(const Place *place, bool keeps_file)
{
    if (place->descriptor >= 0) {
        close(place->descriptor);
        if (*place->folder && !keeps_file)
            g_unlink(place->path);
    }
    g_free(place->path);
}

static bool copy(int to, int from, Extent extent)
{
    while (extent.start < extent.end)
        if (sendfile(to, from, &extent.start, extent.end - extent.start) <= 0)
            return false;
    return true;
}

static bool move_to(Spool *spool, char *const *folder)
{
    const bool drops_events = !*folder && spool->size > EVENT_MEMORY_LIMIT;
    const Place next = create(folder);
    const Extent whole = {0, spool->size};
    const Extent *extents = drops_events ? (const Extent *)spool->counts->data : &whole;
    bool is_copied = next.descriptor >= 0;
    for (guint index = 0; is_copied && index < (drops_events ? spool->counts->len : 1); index++)
        is_copied = copy(next.descriptor, spool->place.descriptor, extents[index]);
    leave(is_copied ? &spool->place : &next, false);
    if (!is_copied)
        return false;
    spool->place = next;
    if (drops_events) {
        spool->size = lseek(next.descriptor, 0, SEEK_CUR);
        spool->lacks_events = true;
        g_array_append_vals(g_array_set_size(spool->counts, 0), &(Extent){0, spool->size}, 1);
    }
    return true;
}

static bool move_on(Spool *spool)
{
    for (char *const *folder = spool->place.folder; *folder;)
        if (move_to(spool, ++folder))
            return true;
    return false;
}

Spool *spool_new(char *const *folders)
{
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){.folders = folders,
                     .place = create(folders),
                     .counts = g_array_new(FALSE, FALSE, sizeof(Extent))};
    return spool;
}

static bool write_at_end(const Spool *spool, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(spool->place.descriptor, bytes + done, size - done, spool->size + (off_t)done);
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

void spool_append(Spool *spool, const void *bytes, size_t size, bool is_events)
{
    if (is_events && !spool->lacks_events && spool_bytes_in_memory(spool) > EVENT_MEMORY_LIMIT)
        move_to(spool, spool->place.folder);
    while (!spool->problem && !(is_events && spool->lacks_events)) {
        if (write_at_end(spool, bytes, size)) {
            const Extent added = {spool->size, spool->size + (off_t)size};
            if (!is_events)
                g_array_append_val(spool->counts, added);
            spool->size = added.end;
            return;
        }
        const int cause = errno;
        if (!move_on(spool))
            spool->problem = g_strconcat("cannot write the raw record: ", g_strerror(cause), NULL);
    }
}

bool spool_lacks_events(const Spool *spool)
{
    return spool->lacks_events;
}

const char *spool_problem(const Spool *spool)
{
    return spool->problem;
}

const char *spool_path(const Spool *spool)
{
    return spool->place.path;
}

const char *spool_lasting_path(const Spool *spool)
{
    return *spool->place.folder && !spool->lacks_events && !spool->problem ? spool->place.path : "";
}

uint64_t spool_bytes_in_memory(const Spool *spool)
{
    return *spool->place.folder ? 0 : spool->size;
}

static bool is_on_disk_of(const Spool *spool, const char *folder)
{
    struct stat ours;
    struct stat theirs;
    return fstat(spool->place.descriptor, &ours) == 0 && stat(folder, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev;
}

bool spool_vacate(Spool *spool, const char *folder)
{
    bool has_moved = false;
    while (is_on_disk_of(spool, folder) && move_on(spool))
        has_moved = true;
    return has_moved;
}

bool spool_keep(Spool *spool)
{
    for (char *const *folder = spool->folders; *folder && !*spool->place.folder; folder++)
        move_to(spool, folder);
    return spool->is_kept = *spool->place.folder != NULL;
}

void spool_free(Spool *spool)
{
    leave(&spool->place, spool->is_kept);
    g_array_unref(spool->counts);
    g_free(spool->problem);
    g_free(spool);
}
