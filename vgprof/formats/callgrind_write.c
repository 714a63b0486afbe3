#include "config.h"

#include "formats/callgrind_write.h"

#include <inttypes.h>

#include "formats/block.h"
#include "formats/callgrind_body.h"
#include "formats/output.h"
#include "profile/caches.h"
#include "profile/processes.h"

const char *const callgrind_event_names[] = {
    "Ir", "Dr",  "Dw", "I1mr", "D1mr", "D1mw",     "ILmr",    "DLmr",       "DLmw",
    "Bc", "Bcm", "Bi", "Bim",  "Ge",   "sysCount", "sysTime", "sysCpuTime", NULL};

typedef struct {
    FILE *stream;
    const Profile *profile;
    const CallgrindOptions *options;
    const Body *body;
    uint32_t columns[PROFILE_EVENT_LIMIT]; /* the events that are written */
    uint32_t column_count;
    /* Which names have their number. */
    bool *numbered_functions;
    bool *numbered_files;
    bool *numbered_objects;
    /* callgrind_annotate complains of a source file unless one of its lines has all events. */
    bool *complete_files;
    /* Where a reader is. */
    uint32_t object;
    uint32_t file;
    uint32_t line;    /* 0 after a change of function or file, where readers differ */
    uint64_t address; /* the same */
} Writer;

/* ---- Words ---- */

enum { LONGEST_NUMBER = sizeof "18446744073709551615" - 1 };

/* Spells a number so that it ends at `end`, and returns its start. printf would take most of the
 * time of writing. */
static char *spell_backwards(char *end, uint64_t number)
{
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* For a few bytes, this is quicker than a call of fwrite. */
static void put_bytes(const Writer *writer, const char *start, const char *end)
{
    FILE *const stream = writer->stream;
    for (; start < end; start++)
        putc_unlocked(*start, stream);
}

static void put_number(const Writer *writer, uint64_t number)
{
    char digits[LONGEST_NUMBER];
    put_bytes(writer, spell_backwards(digits + sizeof digits, number), digits + sizeof digits);
}

/* How many bytes at `at` are one character that no reader takes for white space or a line's end. */
static size_t measure_printable(const char *at)
{
    if (g_ascii_isgraph(*at))
        return 1;
    const gunichar character = g_utf8_get_char_validated(at, -1);
    return g_unichar_validate(character) && g_unichar_isgraph(character) &&
                   !g_unichar_isspace(character)
               ? g_utf8_next_char(at) - at
               : 0;
}

/* Writes the rest of a line. Bytes that a reader would drop or misread become \xNN. */
static void put_text(const Writer *writer, const char *text)
{
    const char *plain = text;
    for (const char *at = text; *at;) {
        size_t size = measure_printable(at);
        if (*at == ' ' && at > text && at[1])
            size = 1;
        else if (*at == '(' && at == text && g_ascii_isdigit(at[1]))
            size = 0;
        if (!size) {
            fwrite_unlocked(plain, 1, at - plain, writer->stream);
            fprintf(writer->stream, "\\x%02x", (unsigned char)*at);
            plain = at + 1;
        }
        at += MAX(size, 1);
    }
    fputs_unlocked(*text ? plain : "[no name]", writer->stream);
    putc_unlocked('\n', writer->stream);
}

static void put_field(const Writer *writer, const char *key, const char *text)
{
    fputs_unlocked(key, writer->stream);
    put_text(writer, text);
}

static void put_name(const Writer *writer, const char *key, bool *numbered, uint32_t id,
                     const char *name)
{
    if (writer->options->repeat_names) {
        put_field(writer, key, name);
        return;
    }
    fputs_unlocked(key, writer->stream);
    putc_unlocked('(', writer->stream);
    put_number(writer, id + 1);
    if (numbered[id])
        fputs_unlocked(")\n", writer->stream);
    else
        put_field(writer, ") ", name);
    numbered[id] = true;
}

static void put_object(const Writer *writer, const char *key, uint32_t id)
{
    put_name(writer, key, writer->numbered_objects, id, writer->body->objects[id]);
}

static void put_file(const Writer *writer, const char *key, uint32_t id)
{
    put_name(writer, key, writer->numbered_files, id, writer->body->files[id]);
}

static void put_function(const Writer *writer, const char *key, uint32_t id)
{
    put_name(writer, key, writer->numbered_functions, id, writer->body->functions[id].name);
}

static void put_costs(const Writer *writer, const uint64_t *costs, uint32_t count)
{
    char line[PROFILE_EVENT_LIMIT * (LONGEST_NUMBER + 1) + 1];
    char *start = line + sizeof line;
    *--start = '\n';
    while (count--) {
        start = spell_backwards(start, costs[writer->columns[count]]);
        *--start = ' ';
    }
    put_bytes(writer, start, line + sizeof line);
}

static uint32_t count_without_last_zeros(const Writer *writer, const uint64_t *costs)
{
    uint32_t count = writer->column_count;
    while (count > 1 && !costs[writer->columns[count - 1]])
        count--;
    return count;
}

/* ---- The body ---- */

static const ProfileCosts nothing;

static void put_difference(const Writer *writer, uint64_t from, uint64_t to)
{
    putc_unlocked(to == from ? '*' : to > from ? '+' : '-', writer->stream);
    if (to != from)
        put_number(writer, MAX(from, to) - MIN(from, to));
}

static bool has_lines(const Writer *writer)
{
    return !writer->body->has_addresses || !writer->options->omits_lines;
}

static void put_line(const Writer *writer, uint32_t from, uint32_t line)
{
    if (!has_lines(writer))
        return;
    if (writer->body->has_addresses)
        putc_unlocked(' ', writer->stream);
    if (writer->options->absolute_lines || !from)
        put_number(writer, line);
    else
        put_difference(writer, from, line);
}

/* Writes an address, if the file has addresses. `from` is the one before, or 0. */
static void put_address(const Writer *writer, uint64_t from, uint64_t address)
{
    if (!writer->body->has_addresses)
        return;
    if (writer->options->absolute_lines || !from)
        fprintf(writer->stream, "%#" PRIx64, address);
    else
        put_difference(writer, from, address);
}

static void put_position(Writer *writer, uint64_t address, uint32_t line)
{
    put_address(writer, writer->address, address);
    put_line(writer, writer->line, line);
    writer->address = address;
    writer->line = line;
}

static void put_cost_line(Writer *writer, uint64_t address, uint32_t line, const uint64_t *costs)
{
    put_position(writer, address, line);
    uint32_t count = writer->column_count;
    if (line && !writer->complete_files[writer->file])
        writer->complete_files[writer->file] = true;
    else
        count = count_without_last_zeros(writer, costs);
    put_costs(writer, costs, count);
}

static void begin_function(Writer *writer, uint32_t id, bool is_first)
{
    const BodyFunction *function = &writer->body->functions[id];
    putc_unlocked('\n', writer->stream);
    if (is_first || function->object != writer->object)
        put_object(writer, "ob=", function->object);
    put_file(writer, "fl=", function->file);
    put_function(writer, "fn=", id);
    writer->object = function->object;
    writer->file = function->file;
    writer->address = writer->line = 0;
}

static void put_call(const Writer *writer, const BodyEntry *entry)
{
    const BodyFunction *callee = &writer->body->functions[entry->callee];
    if (callee->object != writer->object)
        put_object(writer, "cob=", callee->object);
    if (callee->file != writer->file)
        put_file(writer, "cfi=", callee->file);
    put_function(writer, "cfn=", entry->callee);
    /* callgrind_annotate takes an arc without calls for the caller's own cost. */
    fputs_unlocked("calls=", writer->stream);
    put_number(writer, MAX(entry->calls, 1));
    putc_unlocked(' ', writer->stream);
    put_address(writer, 0, 0);
    put_line(writer, 0, callee->line);
    putc_unlocked('\n', writer->stream);
}

static void put_jump(Writer *writer, const BodyEntry *entry)
{
    const ProfileJump *jump = entry->jump;
    const ProfileLocation target =
        body_locate(writer->body, writer->profile, jump->function, jump->target);
    if (target.file != writer->file)
        put_file(writer, "jfi=", target.file);
    if (jump->is_conditional)
        fprintf(writer->stream, "jcnd=%" PRIu64 "/%" PRIu64 " ", jump->taken, jump->executed);
    else
        fprintf(writer->stream, "jump=%" PRIu64 " ", jump->taken);
    put_address(writer, 0, target.address);
    put_line(writer, 0, target.line);
    putc_unlocked('\n', writer->stream);
    put_position(writer, entry->address, entry->line);
    putc_unlocked('\n', writer->stream);
}

static void put_body(Writer *writer)
{
    const Body *body = writer->body;
    for (uint32_t id = 1; id < body->entries.count; id++) {
        const BodyEntry *entry = &body->entries.at[id];
        const BodyEntry *previous = entry - 1;
        const bool is_new_function = id == 1 || entry->function != previous->function;
        if (is_new_function)
            begin_function(writer, entry->function, id == 1);
        if (entry->file != writer->file) {
            put_file(writer, "fi=", entry->file);
            writer->file = entry->file;
            writer->address = writer->line = 0;
        }
        const BodyFunction *function = &body->functions[entry->function];
        if (!entry->line && function->line && entry->file == function->file &&
            !writer->complete_files[entry->file])
            put_cost_line(writer, 0, function->line, nothing.of);
        if (entry->callee) {
            /* callgrind_annotate shows calls only on lines that have a cost of their own. */
            if (entry->line && entry->line != writer->line)
                put_cost_line(writer, entry->address, entry->line, nothing.of);
            put_call(writer, entry);
        }
        if (entry->jump)
            put_jump(writer, entry);
        else
            put_cost_line(writer, entry->address, entry->line, entry->costs);
    }
}

/* ---- The header ---- */

static void put_process(const Writer *writer)
{
    const Profile *profile = writer->profile;
    const uint32_t count = profile->processes.count - 1;
    const ProfileProcess *process = &profile->processes.at[MIN(count, 1)];
    if (!writer->options->continues_file) {
        fprintf(writer->stream, "pid: %u\n", process->pid);
        put_field(writer, writer->options->is_as_callgrind ? "cmd:  " : "cmd: ",
                  count ? process->command : "");
    }
    fprintf(writer->stream, "part: %u\n", MAX(process->part, 1));
    if (writer->options->thread)
        fprintf(writer->stream, "thread: %u\n", writer->options->thread);
    putc('\n', writer->stream);
}

static void put_origin(const Writer *writer)
{
    const Profile *profile = writer->profile;
    const uint32_t count = profile->processes.count - 1;
    const ProfileProcess *process = &profile->processes.at[MIN(count, 1)];
    if (count > 1)
        fprintf(writer->stream, "desc: Processes: %u\n", processes_count(profile));
    else if (count && *process->trigger)
        put_field(writer, "desc: Trigger: ", process->trigger);
}

static void put_caches(const Writer *writer)
{
    const Profile *profile = writer->profile;
    for (uint32_t id = 1; id < profile->caches.count && profile->caches.at[id].size; id++) {
        const ProfileCache *cache = &profile->caches.at[id];
        fprintf(writer->stream, "desc: %s cache: %u B, %u B, ", caches_names[id - 1], cache->size,
                cache->line_size);
        if (cache->ways == 1)
            fputs("direct-mapped\n", writer->stream);
        else
            fprintf(writer->stream, "%u-way associative\n", cache->ways);
    }
}

static void put_notes(const Writer *writer)
{
    const ProfileFlat *flat = writer->profile->flat;
    g_auto(GStrv) notes = profile_list_notes(writer->profile);
    for (char **note = notes; *note; note++)
        put_field(writer, "desc: Note: ", *note);
    if (flat && flat->arc_costs_unknown)
        put_field(writer, "desc: Note: ",
                  "The cost of each call is an estimate: the callee's inclusive "
                  "cost, divided among its callers by their calls.");
    if (flat && flat->calls_unknown)
        put_field(writer, "desc: Note: ", "The numbers of calls are unknown, and all shown as 1.");
}

static void put_description(const Writer *writer)
{
    const Profile *profile = writer->profile;
    put_origin(writer);
    if (profile->events[PROFILE_IR].is_present)
        put_field(writer, "desc: Rep cost: ", profile_rep_cost_names[profile->rep_cost]);
    put_caches(writer);
    put_notes(writer);
}

static void put_callgrind_description(const Writer *writer)
{
    const CallgrindOptions *options = writer->options;
    if (!options->continues_file) {
        putc('\n', writer->stream);
        put_caches(writer);
        if (profile_find_event(writer->profile, "Dr") < 0)
            fputs("desc: I1 cache: \ndesc: D1 cache: \ndesc: LL cache: \n", writer->stream);
        putc('\n', writer->stream);
    }
    fprintf(writer->stream, "desc: Timerange: Basic block %" PRIu64 " - %" PRIu64 "\n",
            options->first_block, options->last_block);
    put_origin(writer);
}

static void put_events(const Writer *writer)
{
    const ProfileEvent *events = writer->profile->events;
    fprintf(writer->stream, "\npositions:%s%s\n", writer->body->has_addresses ? " instr" : "",
            has_lines(writer) ? " line" : "");
    for (uint32_t column = 0; column < writer->column_count; column++) {
        const ProfileEvent *event = &events[writer->columns[column]];
        if (writer->options->is_as_callgrind && !g_str_has_suffix(event->name, "Time"))
            continue;
        fprintf(writer->stream, "event: %s : ", event->name);
        put_text(writer, event->description);
    }
    fputs("events:", writer->stream);
    for (uint32_t column = 0; column < writer->column_count; column++)
        fprintf(writer->stream, " %s", events[writer->columns[column]].name);
    putc('\n', writer->stream);
}

static void put_totals(const Writer *writer, const char *key)
{
    const uint64_t *totals = writer->body->totals.of;
    fputs(key, writer->stream);
    put_costs(writer, totals,
              writer->options->is_as_callgrind ? count_without_last_zeros(writer, totals)
                                               : writer->column_count);
}

static void choose_columns(Writer *writer)
{
    const Profile *profile = writer->profile;
    if (writer->options->is_as_callgrind) {
        for (const char *const *name = callgrind_event_names; *name; name++)
            if (profile_find_event(profile, *name) >= 0)
                writer->columns[writer->column_count++] = profile_find_event(profile, *name);
        return;
    }
    /* The format has no way to say "unknown" but to leave the event out. */
    for (uint32_t id = 0; id < profile->event_count; id++)
        if (profile->events[id].is_present &&
            profile->events[id].unknown_heaps != PROFILE_ALL_HEAPS)
            writer->columns[writer->column_count++] = id;
}

static void put_header(const Writer *writer)
{
    const CallgrindOptions *options = writer->options;
    fputs(options->continues_file ? "\n"
                                  : "# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n",
          writer->stream);
    if (options->run.first_pid && !options->continues_file)
        fprintf(writer->stream, CALLGRIND_RUN_PREFIX "%u %" G_GUINT64_FORMAT "\n",
                options->run.first_pid, options->run.start_ns);
    put_process(writer);
    if (options->is_as_callgrind)
        put_callgrind_description(writer);
    else
        put_description(writer);
    block_announce(writer->stream);
    put_events(writer);
}

void callgrind_write(const Profile *profile, const CallgrindOptions *options, FILE *stream)
{
    BlockJob *block = block_start(profile);
    if (options->reshaped)
        profile = options->reshaped;
    g_autoptr(Body) body = body_new(profile, options->is_as_callgrind);
    g_autofree bool *functions = g_new0(bool, body->function_count);
    g_autofree bool *files = g_new0(bool, profile->files.count);
    g_autofree bool *objects = g_new0(bool, profile->objects.count + 1);
    g_autofree bool *complete_files = g_new0(bool, profile->files.count);
    Writer writer = {
        .stream = stream,
        .profile = profile,
        .options = options,
        .body = body,
        .numbered_functions = functions,
        .numbered_files = files,
        .numbered_objects = objects,
        .complete_files = complete_files,
    };
    choose_columns(&writer);
    put_header(&writer);
    put_totals(&writer, "summary:");
    put_body(&writer);
    put_totals(&writer, "\ntotals:");
    g_clear_pointer(&body, body_free);
    block_finish(block, stream);
}

bool callgrind_write_file(const Profile *profile, const CallgrindOptions *options, const char *path,
                          GError **error)
{
    Output *output = output_open(path, error);
    if (!output)
        return false;
    callgrind_write(profile, options, output_stream(output));
    return output_commit(output, error);
}

bool callgrind_append_to_file(const Profile *profile, const CallgrindOptions *options,
                              const char *path, GError **error)
{
    Output *output = output_open_at_end(path, error);
    if (!output)
        return false;
    CallgrindOptions part = *options;
    part.continues_file = ftello(output_stream(output)) > 0;
    callgrind_write(profile, &part, output_stream(output));
    return output_commit(output, error);
}
