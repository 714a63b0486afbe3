#include "config.h"

#include "profile/data_use.h"

const char *const data_use_event_names[DATA_EVENTS + 1] = {"D1mr", "D1mw", "DLmr", "DLmw",
                                                           "Dr",   "Dw",   NULL};

uint32_t data_use_intern_field(Profile *profile, ProfileField field)
{
    field.name = profile_intern_text(profile, field.name);
    return table_intern(&profile->fields.any, &field);
}

uint32_t data_use_add(Profile *profile, const ProfileAccess *access)
{
    const uint32_t id = table_intern(&profile->accesses.any, access);
    profile->accesses.at[id].reads += access->reads;
    profile->accesses.at[id].writes += access->writes;
    return id;
}

EventSet data_use_events(const Profile *profile)
{
    EventSet events = 0;
    for (int index = 0; index < DATA_EVENTS; index++) {
        const int event = profile_find_event(profile, data_use_event_names[index]);
        if (event < 0 || profile->flat || !profile->events[PROFILE_RD_B].is_present)
            return 0;
        events |= EVENT_BIT(event);
    }
    return events;
}

EventSet data_use_unknown_events(const Profile *profile)
{
    const EventSet events = data_use_events(profile);
    const bool is_partial = events && (profile->events[__builtin_ctzll(events)].unknown_heaps ||
                                       (profile->events[PROFILE_RD_B].unknown_heaps &
                                        ~profile->events[PROFILE_TOT_B].unknown_heaps));
    return is_partial ? events : 0;
}

StackPlace data_use_find_origin(const Profile *profile, const uint32_t *user_calls,
                                const ProfileAccess *access)
{
    return access->origin_context ? stacks_find_site(profile, user_calls, access->origin_context,
                                                     access->origin_location)
                                  : (StackPlace){access->origin_function, access->origin_location};
}

const char *data_use_name_field(const ProfileField *field)
{
    static const char *const names[PROFILE_FIELD_KINDS] = {
        [PROFILE_FIELD_PADDING] = "(padding)",
        [PROFILE_FIELD_OTHER] = "(other bytes)",
        [PROFILE_FIELD_UNCERTAIN] = "(unknown field)",
        [PROFILE_FIELD_SCANNED] = "(scanned by the GC)",
    };
    return names[field->kind] ? names[field->kind] : field->name;
}

char *data_use_qualify_field(const ProfileField *field, const char *type_name)
{
    const char *const own_name = data_use_name_field(field);
    return g_strconcat(type_name, *own_name ? "." : "", own_name, NULL);
}

/* ---- Sites ---- */

static void add_use(DataUse *sum, const DataUse *use)
{
    sum->reads += use->reads;
    sum->writes += use->writes;
    for (int index = 0; index < DATA_EVENTS; index++)
        sum->costs[index] += use->costs[index];
}

static int compare_numbers(uint64_t one, uint64_t other)
{
    return (one > other) - (one < other);
}

static int compare_uses(const DataUse *one, const DataUse *other, uint32_t event)
{
    return 2 * compare_numbers(other->costs[event], one->costs[event]) +
           compare_numbers(other->reads + other->writes, one->reads + one->writes);
}

static int compare_sites(const void *one, const void *other, void *event)
{
    return compare_uses(&((const SiteUse *)one)->use, &((const SiteUse *)other)->use,
                        *(const uint32_t *)event);
}

GArray *data_use_list_sites(const Profile *profile, uint32_t event)
{
    int events[DATA_EVENTS];
    for (int index = 0; index < DATA_EVENTS; index++)
        events[index] = profile_find_event(profile, data_use_event_names[index]);
    g_autofree uint32_t *user_calls = stacks_find_user_calls(profile);
    TABLE(SiteUse) sums;
    TABLE_INIT(sums, sizeof(StackPlace) + sizeof(uint32_t));
    for (uint32_t id = 1; id < profile->accesses.count; id++) {
        const ProfileAccess *access = &profile->accesses.at[id];
        SiteUse one = {stacks_find_site(profile, user_calls, access->context, access->location),
                       access->field,
                       {.reads = access->reads, .writes = access->writes}};
        for (int index = 0; index < DATA_EVENTS; index++)
            if (events[index] >= 0)
                one.use.costs[index] = columns_get(&profile->access_costs, events[index], id);
        const uint32_t sum = table_intern(&sums.any, &one);
        add_use(&sums.at[sum].use, &one.use);
    }
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(SiteUse));
    g_array_append_vals(sites, sums.at + 1, sums.count - 1);
    table_clear(&sums.any);
    g_array_sort_with_data(sites, compare_sites, &event);
    return sites;
}

/* ---- Types ---- */

static void clear_field(void *field)
{
    g_array_unref(((FieldUse *)field)->sites);
}

static void clear_type(void *type)
{
    g_array_unref(((TypeUse *)type)->fields);
}

static int compare_fields(const void *left, const void *right, void *data)
{
    const Profile *profile = data;
    const ProfileField *one = &profile->fields.at[((const FieldUse *)left)->id];
    const ProfileField *other = &profile->fields.at[((const FieldUse *)right)->id];
    return data_use_has_offset(one) && data_use_has_offset(other)
               ? compare_numbers(one->offset, other->offset)
               : compare_numbers(one->kind, other->kind);
}

static int compare_types(const void *one, const void *other, void *event)
{
    return compare_uses(&((const TypeUse *)one)->use, &((const TypeUse *)other)->use,
                        *(const uint32_t *)event);
}

static void sum_up(const Profile *profile, TypeUse *type)
{
    g_array_sort_with_data(type->fields, compare_fields, (void *)profile);
    FieldUse *const fields = (FieldUse *)type->fields->data;
    bool has_doubt = false;
    for (guint index = 0; index < type->fields->len; index++) {
        const ProfileFieldKind kind = profile->fields.at[fields[index].id].kind;
        add_use(&type->use, &fields[index].use);
        has_doubt |= (kind == PROFILE_FIELD_UNCERTAIN || kind == PROFILE_FIELD_WHOLE) &&
                     fields[index].use.reads;
    }
    for (guint index = 0; index < type->fields->len; index++) {
        const ProfileField *field = &profile->fields.at[fields[index].id];
        fields[index].is_never_read =
            field->kind == PROFILE_FIELD_MEMBER && !has_doubt && !fields[index].use.reads;
        type->size = MAX(type->size, field->offset + field->size);
        type->padding += field->kind == PROFILE_FIELD_PADDING ? field->size : 0;
        type->never_read += fields[index].is_never_read ? field->size : 0;
    }
}

GArray *data_use_list_types(const Profile *profile, uint32_t event)
{
    g_autoptr(GArray) sites = data_use_list_sites(profile, event);
    g_autofree FieldUse *fields = g_new0(FieldUse, profile->fields.count);
    for (uint32_t id = 1; id < profile->fields.count; id++)
        fields[id] = (FieldUse){.id = id, .sites = g_array_new(FALSE, FALSE, sizeof(SiteUse))};
    GArray *types = g_array_new(FALSE, FALSE, sizeof(TypeUse));
    g_array_set_clear_func(types, clear_type);
    g_autofree GArray **fields_of = g_new0(GArray *, profile->types.count);
    for (guint index = 0; index < sites->len; index++) {
        const SiteUse *site = &g_array_index(sites, SiteUse, index);
        add_use(&fields[site->field].use, &site->use);
        g_array_append_vals(fields[site->field].sites, site, 1);
        const uint32_t type = profile->fields.at[site->field].type;
        if (fields_of[type])
            continue;
        fields_of[type] = g_array_new(FALSE, FALSE, sizeof(FieldUse));
        g_array_set_clear_func(fields_of[type], clear_field);
        g_array_append_vals(types, &(TypeUse){.type = type, .fields = fields_of[type]}, 1);
    }
    for (uint32_t id = 1; id < profile->fields.count; id++) {
        const ProfileField *field = &profile->fields.at[id];
        if (fields_of[field->type] && (data_use_has_offset(field) || fields[id].sites->len))
            g_array_append_val(fields_of[field->type], fields[id]);
        else
            clear_field(&fields[id]);
    }
    for (guint index = 0; index < types->len; index++)
        sum_up(profile, &g_array_index(types, TypeUse, index));
    g_array_sort_with_data(types, compare_types, &event);
    return types;
}
