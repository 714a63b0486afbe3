#include "config.h"

#include "formats/block.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "formats/block_codec.h"
#include "formats/block_layout.h"
#include "profile/digest.h"
#include "profile/merge.h"

#define DIGEST_BEGIN "# digest by " PACKAGE_STRING " of the block with CRC"

/* ---- Writing ---- */

/* A smaller profile is encoded in less time than a thread takes to start. */
enum { FEWEST_ROWS_FOR_THREAD = 2000 };

struct BlockJob {
    const Profile *profile;
    GThread *thread;
    int steps_begun; /* atomic */
    char *text;
    size_t size;
    char *digest_text; /* NULL if there is no digest */
    size_t digest_size;
};

void block_announce(FILE *stream)
{
    fprintf(stream, BLOCK_ANNOUNCEMENT " %d\n", BLOCK_VERSION);
}

static void encode(const Profile *profile, const char *opening, const char *closing, char **text,
                   size_t *size)
{
    FILE *stream = open_memstream(text, size);
    fputs(opening, stream);
    block_encode(profile, stream);
    fputs(closing, stream);
    if (ferror(stream) || fclose(stream) != 0)
        g_error("out of memory for the stack block");
}

static void make_digest(BlockJob *job)
{
    g_autoptr(Profile) digest = digest_new(job->profile);
    if (digest)
        encode(digest, "", "", &job->digest_text, &job->digest_size);
}

static void make_block(BlockJob *job)
{
    encode(job->profile, BLOCK_BEGIN "\n", BLOCK_END "\n", &job->text, &job->size);
}

/* Both threads run this, and each step falls to the one that is free first. */
static void *run_steps(void *pointer)
{
    static void (*const steps[])(BlockJob *) = {make_digest, make_block};
    BlockJob *job = pointer;
    for (size_t step; (step = g_atomic_int_add(&job->steps_begun, 1)) < G_N_ELEMENTS(steps);)
        steps[step](job);
    return NULL;
}

BlockJob *block_start(const Profile *profile)
{
    BlockJob *job = g_new0(BlockJob, 1);
    job->profile = profile;
    /* A limit on the user's processes may leave no room for a thread. */
    if (profile->flat || profile->contexts.count + profile->lines.count >= FEWEST_ROWS_FOR_THREAD)
        job->thread = g_thread_try_new("block", run_steps, job, NULL);
    return job;
}

void block_finish(BlockJob *job, FILE *stream)
{
    run_steps(job);
    if (job->thread)
        g_thread_join(job->thread);
    if (job->digest_text) {
        fprintf(stream, DIGEST_BEGIN " %" PRIu32 "\n", libdeflate_crc32(0, job->text, job->size));
        fwrite(job->digest_text, 1, job->digest_size, stream);
    }
    fwrite(job->text, 1, job->size, stream);
    free(job->digest_text);
    free(job->text);
    g_free(job);
}

/* ---- Reading ---- */

static bool find_announcement(Text text, Text *version)
{
    while (text_take_line(&text, version) && !text_take_prefix(version, "events:"))
        if (text_take_prefix(version, BLOCK_ANNOUNCEMENT))
            return true;
    return false;
}

bool block_is_announced(Text text)
{
    Text version;
    return find_announcement(text, &version);
}

static bool read_version(Text text, uint64_t *version, GError **error)
{
    Text line;
    if (!find_announcement(text, &line) || !text_take_number(&line, version) || !*version)
        return profile_refuse(error, "it is cut short or damaged: its stack block has no version");
    if (*version > BLOCK_VERSION)
        return profile_refuse(error,
                              "it is from a newer vgprof: its stack block has version %" PRIu64
                              ", and this one reads up to %d",
                              *version, BLOCK_VERSION);
    return true;
}

/* Takes the next block off `text`, and what follows it up to the next part, if there is one. */
static bool take_block(Text *text, Text *encoded, GError **error)
{
    *encoded = text_after(*text, "\n" BLOCK_BEGIN);
    Text rest = encoded->at ? text_after(*encoded, BLOCK_END) : *encoded;
    if (!rest.at)
        return profile_refuse(error, "it is cut short: its stack block %s",
                              encoded->at ? "has no end" : "is missing");
    encoded->end = rest.at - strlen(BLOCK_END);
    for (Text line; text_take_line(&rest, &line) && !text_take_prefix(&line, "part:");)
        if (!text_is_empty(line) && (*line.at != '#' || text_take_prefix(&line, BLOCK_BEGIN)))
            return profile_refuse(error,
                                  "it goes on after the end of the profile; to join profiles, "
                                  "use vgprof merge");
    *text = rest;
    return true;
}

static Profile *read_part(Text *text, GError **error)
{
    uint64_t version = 0;
    Text encoded;
    if (!read_version(*text, &version, error) || !take_block(text, &encoded, error))
        return NULL;
    return block_decode(encoded, version, error);
}

Profile *block_read(Text text, GError **error)
{
    Profile *part = read_part(&text, error);
    if (!part || text_is_empty(text))
        return part;
    g_autoptr(Merge) sum = merge_new(false);
    for (; part && merge_add(sum, part, error); part = read_part(&text, error))
        if (text_is_empty(text))
            return merge_finish(sum);
    return NULL;
}

Profile *block_read_digest(Text text)
{
    uint64_t version = 0;
    uint64_t checksum;
    Text digest = text_after(text, "\n" DIGEST_BEGIN " ");
    if (!digest.at || !read_version(text, &version, NULL) || !text_take_number(&digest, &checksum))
        return NULL;
    Text block = text_after(text, BLOCK_BEGIN);
    if (!block.at || block.at < digest.at)
        return NULL;
    digest.end = block.at -= strlen(BLOCK_BEGIN);
    if (libdeflate_crc32(0, block.at, block.end - block.at) != checksum)
        return NULL;
    return block_decode(digest, version, NULL);
}
