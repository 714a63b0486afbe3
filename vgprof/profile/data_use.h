/* How the code used the data: the reads, writes and cache misses of each field, and the lines that
 * made them. A profile has this after a run with --access=yes and --cache-sim=yes. */
#ifndef VGPROF_PROFILE_DATA_USE_H
#define VGPROF_PROFILE_DATA_USE_H

#include "profile/stacks.h"

/* ---- Building ---- */

/* Copies the name. */
uint32_t data_use_intern_field(Profile *profile, ProfileField field);

/* Adds the figures of `access` to the row with its key, and returns that row's id, for its costs.
 */
uint32_t data_use_add(Profile *profile, const ProfileAccess *access);

/* ---- Reading ---- */

/* The events of code that are known by data too: Dr, Dw and their misses. Or none. */
EventSet data_use_events(const Profile *profile);

/* Those of them that are incomplete, since only some of the profiles in a sum had them. */
EventSet data_use_unknown_events(const Profile *profile);

static inline bool data_use_is_of_blocks(const ProfileAccess *access)
{
    return access->origin_context || access->origin_function;
}

static inline bool data_use_has_offset(const ProfileField *field)
{
    return field->kind <= PROFILE_FIELD_PADDING;
}

/* The site that allocated the blocks. `user_calls` is from stacks_find_user_calls. */
StackPlace data_use_find_origin(const Profile *profile, const uint32_t *user_calls,
                                const ProfileAccess *access);

/* "D1mr" and so on; NULL-terminated. */
enum { DATA_EVENTS = 6 };
extern const char *const data_use_event_names[DATA_EVENTS + 1];

typedef struct {
    uint64_t reads;
    uint64_t writes;
    uint64_t costs[DATA_EVENTS]; /* see data_use_event_names */
} DataUse;

/* What one site did to a field. A site is the innermost line of the user's code. */
typedef struct {
    StackPlace site;
    uint32_t field;
    DataUse use;
} SiteUse;

typedef struct {
    uint32_t id;
    DataUse use;
    bool is_never_read; /* it is a member, and that is certain */
    GArray *sites;      /* SiteUse, the costliest first */
} FieldUse;

/* Its reads and writes count an access once for each field. */
typedef struct {
    uint32_t type;
    DataUse use;
    uint64_t size; /* of one value; this and the next two are 0 if its fields are not known */
    uint64_t padding;
    uint64_t never_read; /* bytes */
    GArray *fields;      /* FieldUse, by offset, and then those that have none */
} TypeUse;

/* A TypeUse for each type, global and so on that was accessed. The costliest in `event`, an index
 * of data_use_event_names, is first, and of equal ones the most accessed. Free with g_array_unref.
 */
GArray *data_use_list_types(const Profile *profile, uint32_t event);

/* A SiteUse for each site and each field that it accessed, in the same order. */
GArray *data_use_list_sites(const Profile *profile, uint32_t event);

/* Its name, or "(padding)" and the like. "" if it is all of the data. */
const char *data_use_name_field(const ProfileField *field);

/* "Order.price", given what its type is called. Free with g_free. */
char *data_use_qualify_field(const ProfileField *field, const char *type_name);

#endif
