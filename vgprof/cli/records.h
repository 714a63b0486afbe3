/* A table for programs, on the standard output, as JSON or as CSV.
 *
 * A row is a JSON object, and all rows of a table have the same keys. In CSV, a nested key is a
 * column such as "self.Ir", null is an empty cell, and arrays are left out. */
#ifndef VGPROF_CLI_RECORDS_H
#define VGPROF_CLI_RECORDS_H

#include <json.h>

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

/* These add a member to an object. `key` must outlive it. */
void records_put(json_object *object, const char *key, json_object *value);
/* The text is made valid UTF-8; NULL is null. */
void records_put_text(json_object *object, const char *key, const char *text);
void records_put_number(json_object *object, const char *key, uint64_t number);
void records_put_if_known(json_object *object, const char *key, uint64_t number, bool is_known);
/* "file" and "line". */
void records_put_location(json_object *object, const Profile *profile, ProfileLocation location);
/* {EVENT: n} for the present events that have a bit in `events`. */
void records_put_costs(json_object *object, const char *key, const Profile *profile,
                       const GroupCosts *costs, uint64_t events);

/* These add an empty array to an object, or an empty object to an array, and return it. */
json_object *records_put_array(json_object *object, const char *key);
json_object *records_append_object(json_object *array);

/* Appends valid UTF-8 to an array. */
void records_append_text(json_object *array, const char *text);

#endif
