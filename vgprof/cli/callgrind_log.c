#include "config.h"

#include "cli/callgrind_log.h"

#include <inttypes.h>
#include <string.h>

#include "formats/callgrind_write.h"

/* The first of callgrind_event_names. */
enum { IR, DR, DW, I1MR, D1MR, D1MW, ILMR, DLMR, DLMW, BC, BCM, BI, BIM };

typedef struct {
    FILE *stream;
    int widths[3]; /* of a sum and its two terms */
} Log;

/* A sum's two terms. */
typedef struct {
    uint64_t first;
    uint64_t second;
} Pair;

typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} Figure;

static Figure group_digits(uint64_t number)
{
    Figure digits;
    Figure figure = {""};
    const int count = snprintf(digits.text, sizeof digits.text, "%" PRIu64, number);
    for (int index = 0, length = 0; index < count; index++) {
        if (index && (count - index) % 3 == 0)
            figure.text[length++] = ',';
        figure.text[length++] = digits.text[index];
    }
    return figure;
}

static int width_of(uint64_t number)
{
    return (int)strlen(group_digits(number).text);
}

static double percent(uint64_t part, uint64_t whole)
{
    return (double)part * 100 / (double)MAX(whole, 1);
}

static void print_count(const Log *log, const char *label, uint64_t count)
{
    fprintf(log->stream, "%-15s%*s\n", label, log->widths[0], group_digits(count).text);
}

static void print_sum(const Log *log, const char *label, Pair pair, bool is_branches)
{
    fprintf(log->stream, "%-15s%*s  (%*s %s + %*s %s)\n", label, log->widths[0],
            group_digits(pair.first + pair.second).text, log->widths[1],
            group_digits(pair.first).text, is_branches ? "cond" : "rd", log->widths[2],
            group_digits(pair.second).text, is_branches ? "ind" : "wr");
}

static void print_rates(const Log *log, const char *label, Pair part, Pair whole, bool is_branches)
{
    fprintf(log->stream, "%-15s%*.1f%% (%*.1f%%%s + %*.1f%%%s)\n", label, log->widths[0],
            percent(part.first + part.second, whole.first + whole.second), log->widths[1],
            percent(part.first, whole.first), is_branches ? "    " : "  ", log->widths[2],
            percent(part.second, whole.second), is_branches ? "   " : "  ");
}

static void print_caches(const Log *log, const uint64_t *of)
{
    print_count(log, "I1  misses:", of[I1MR]);
    print_count(log, "LLi misses:", of[ILMR]);
    fprintf(log->stream, "I1  miss rate: %*.2f%%\nLLi miss rate: %*.2f%%\n\n", log->widths[0],
            percent(of[I1MR], of[IR]), log->widths[0], percent(of[ILMR], of[IR]));

    const Pair accesses = {of[DR], of[DW]};
    const Pair first_level = {of[D1MR], of[D1MW]};
    const Pair last_level = {of[DLMR], of[DLMW]};
    print_sum(log, "D   refs:", accesses, false);
    print_sum(log, "D1  misses:", first_level, false);
    print_sum(log, "LLd misses:", last_level, false);
    print_rates(log, "D1  miss rate:", first_level, accesses, false);
    print_rates(log, "LLd miss rate:", last_level, accesses, false);
    fputc('\n', log->stream);

    const Pair misses = {of[ILMR] + of[DLMR], of[DLMW]};
    print_sum(log, "LL refs:", (Pair){of[I1MR] + of[D1MR], of[D1MW]}, false);
    print_sum(log, "LL misses:", misses, false);
    print_rates(log, "LL miss rate:", misses, (Pair){of[IR] + of[DR], of[DW]}, false);
}

static void print_branches(const Log *log, const uint64_t *of)
{
    const Pair branches = {of[BC], of[BI]};
    const Pair mispredicted = {of[BCM], of[BIM]};
    fputc('\n', log->stream);
    print_sum(log, "Branches:", branches, true);
    print_sum(log, "Mispredicts:", mispredicted, true);
    print_rates(log, "Mispred rate:", mispredicted, branches, true);
}

/* Zeros at the end are left out. */
static void print_collected(const uint64_t *of, const Profile *dump, FILE *stream)
{
    size_t last = IR;
    fputs("Events    :", stream);
    for (size_t index = 0; callgrind_event_names[index]; index++) {
        if (profile_find_event(dump, callgrind_event_names[index]) >= 0)
            fprintf(stream, " %s", callgrind_event_names[index]);
        last = of[index] ? index : last;
    }
    fputs("\nCollected :", stream);
    for (size_t index = 0; index <= last; index++)
        if (profile_find_event(dump, callgrind_event_names[index]) >= 0)
            fprintf(stream, " %" PRIu64, of[index]);
    fputs("\n\n", stream);
}

void callgrind_log_add(ProfileCosts *totals, const Profile *dump)
{
    const ProfileCosts costs = profile_sum_costs(dump);
    for (size_t index = 0; callgrind_event_names[index]; index++) {
        const int event = profile_find_event(dump, callgrind_event_names[index]);
        totals->of[index] += event < 0 ? 0 : costs.of[event];
    }
}

void callgrind_log_print(const ProfileCosts *totals, const Profile *dump, FILE *stream)
{
    const uint64_t *of = totals->of;
    const Log log = {
        stream, {width_of(of[IR]), width_of(MAX(of[DR], of[BC])), width_of(MAX(of[DW], of[BI]))}};
    print_collected(of, dump, stream);
    print_count(&log, "I   refs:", of[IR]);
    if (profile_find_event(dump, "Dr") >= 0)
        print_caches(&log, of);
    if (profile_find_event(dump, "Bc") >= 0)
        print_branches(&log, of);
}
