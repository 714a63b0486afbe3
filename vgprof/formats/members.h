/* Filling the objects and arrays of json-c, for all that writes JSON. */
#ifndef VGPROF_FORMATS_MEMBERS_H
#define VGPROF_FORMATS_MEMBERS_H

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

/* These add a member to an object. `key` must outlive it. */
void members_put(json_object *object, const char *key, json_object *value);
/* The text is made valid UTF-8; NULL is null. */
void members_put_text(json_object *object, const char *key, const char *text);
void members_put_number(json_object *object, const char *key, uint64_t number);
void members_put_flag(json_object *object, const char *key, bool flag);
void members_put_if_known(json_object *object, const char *key, uint64_t number, bool is_known);
/* `json` is written as it is. */
void members_put_json(json_object *object, const char *key, const char *json);

/* Adds a member whose key is a number. */
void members_put_numbered(json_object *object, uint64_t key, json_object *value);

/* These add an empty array to an object, or an empty object to an array, and return it. */
json_object *members_put_array(json_object *object, const char *key);
json_object *members_append_object(json_object *array);

/* Appends valid UTF-8 to an array. */
void members_append_text(json_object *array, const char *text);

#endif
