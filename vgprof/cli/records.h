/* A table for programs, on the standard output, as JSON or as CSV.
 *
 * A row is a JSON object, and all rows of a table have the same keys. In CSV, a nested key is a
 * column such as "self.Ir", null is an empty cell, and arrays are left out. */
#ifndef VGPROF_CLI_RECORDS_H
#define VGPROF_CLI_RECORDS_H

#include "formats/members.h"
#include "profile/group.h"

typedef struct {
    bool is_csv;
    bool has_begun; /* a row, or in CSV the titles, have been written */
} Records;

/* Takes over `head`, whose members stand before "rows" in JSON. In CSV its "notes" go to stderr. */
Records records_begin(bool is_csv, json_object *head);
/* Takes over `row`, and writes it. */
void records_add(Records *records, json_object *row);
/* `bare_titles` is the first line of a CSV table that has no rows. */
void records_end(const Records *records, const char *bare_titles);

/* Adds "file" and "line" to an object. */
void records_put_location(json_object *object, const Profile *profile, ProfileLocation location);
/* Adds {EVENT: n} for the present events that have a bit in `events`. */
void records_put_costs(json_object *object, const char *key, const Profile *profile,
                       const GroupCosts *costs, uint64_t events);

#endif
