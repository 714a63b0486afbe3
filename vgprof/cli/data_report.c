#include "config.h"

#include "cli/data_report.h"

#include "cli/describe.h"
#include "profile/data_use.h"

enum { USUAL_TYPES = 5, USUAL_SITES = 20 };

typedef struct {
    const View *view;
    ViewFormat format;
    uint32_t top;
    ViewEvents events;                     /* the first decides the order */
    uint32_t indexes[PROFILE_EVENT_LIMIT]; /* of each in data_use_event_names */
} Report;

bool data_report_choose_events(const View *view, const ViewOptions *options, const char *usual,
                               ViewEvents *events, GError **error)
{
    ViewOptions chosen = *options;
    chosen.event = options->event ? options->event : (char *)usual;
    if (!view_require_data(view, error) || !view_choose_events(view, &chosen, false, events, error))
        return false;
    for (uint32_t column = 0; column < events->count; column++) {
        const char *name = view->profile->events[events->of[column]].name;
        if (!g_strv_contains(data_use_event_names, name))
            return profile_refuse(error, "fields have no %s, but Dr, Dw, D1mr, D1mw, DLmr and DLmw",
                                  name);
    }
    return true;
}

static bool begin_report(Report *report, const View *view, const ViewOptions *options,
                         ViewFormat format, uint32_t usual_top, GError **error)
{
    *report = (Report){
        .view = view, .format = format, .top = view_choose_top(options, format, usual_top, error)};
    if (*error ||
        !data_report_choose_events(view, options, "D1mr,D1mw,DLmr", &report->events, error))
        return false;
    for (uint32_t column = 0; column < report->events.count; column++) {
        const char *name = view->profile->events[report->events.of[column]].name;
        while (!g_str_equal(name, data_use_event_names[report->indexes[column]]))
            report->indexes[column]++;
    }
    return true;
}

static const ProfileField *get_field(const Report *report, uint32_t id)
{
    return &report->view->profile->fields.at[id];
}

/* ---- Text ---- */

static void put_use(Grid *grid, const Report *report, const DataUse *use)
{
    grid_put(grid, "reads", GRID_FIGURE, terminal_format_count(use->reads));
    grid_put(grid, "writes", GRID_FIGURE, terminal_format_count(use->writes));
    for (uint32_t column = 0; column < report->events.count; column++) {
        const uint32_t index = report->indexes[column];
        grid_put(grid, data_use_event_names[index], GRID_FIGURE,
                 terminal_format_count(use->costs[index]));
    }
}

static char *format_share(const Report *report, const DataUse *use)
{
    return terminal_format_share(use->costs[report->indexes[0]],
                                 report->view->totals.of[report->events.of[0]]);
}

/* The costliest site that read it, or NULL. */
static char *name_readers(const Report *report, const FieldUse *field)
{
    if (field->is_never_read)
        return g_strdup("never read");
    for (guint index = 0; index < field->sites->len; index++) {
        const SiteUse *site = &g_array_index(field->sites, SiteUse, index);
        if (site->use.reads)
            return view_name_place(report->view, site->site);
    }
    return NULL;
}

static void append_size(GString *facts, const char *separator, uint64_t size, const char *label)
{
    g_autofree char *figure = terminal_format_count(size);
    if (size)
        g_string_append_printf(facts, "%s %s %s", separator, figure, label);
}

static void print_type_title(const Report *report, const TypeUse *type)
{
    g_autofree char *name = view_name_type(report->view, type->type);
    g_autofree char *clean = terminal_clean(name);
    g_autofree char *share = format_share(report, &type->use);
    g_autoptr(GString) facts = g_string_new(NULL);
    g_string_printf(facts, "%s of %s", share, data_use_event_names[report->indexes[0]]);
    append_size(facts, ";", type->size, "bytes");
    append_size(facts, ",", type->padding, "of padding");
    append_size(facts, ",", type->never_read, "never read");
    putchar('\n');
    terminal_wrap(stdout, TERMINAL_BOLD, "%s: %s", clean, facts->str);
}

static void print_type(const Report *report, const TypeUse *type)
{
    g_autoptr(Grid) grid = grid_new();
    for (guint index = 0; index < type->fields->len; index++) {
        const FieldUse *use = &g_array_index(type->fields, FieldUse, index);
        const ProfileField *field = get_field(report, use->id);
        if (type->size) {
            grid_put(grid, "offset", GRID_FIGURE,
                     data_use_has_offset(field) ? terminal_format_count(field->offset) : NULL);
            grid_put(grid, "size", GRID_FIGURE,
                     field->size ? terminal_format_count(field->size) : NULL);
            grid_put(grid, "field", GRID_TYPE, g_strdup(data_use_name_field(field)));
        }
        put_use(grid, report, &use->use);
        grid_put(grid, "read most at", GRID_SITE, name_readers(report, use));
        if (field->kind == PROFILE_FIELD_PADDING || use->is_never_read)
            grid_style_row(grid, TERMINAL_FAINT);
        grid_end_row(grid);
    }
    print_type_title(report, type);
    grid_print(grid, stdout);
}

static void put_site(Grid *grid, const Report *report, const SiteUse *site)
{
    const ProfileField *field = get_field(report, site->field);
    put_use(grid, report, &site->use);
    grid_put(grid, "site", GRID_SITE, view_name_place(report->view, site->site));
    grid_put(grid, "type", GRID_TYPE, view_name_type(report->view, field->type));
    grid_put(grid, "field", GRID_TYPE, g_strdup(data_use_name_field(field)));
    grid_end_row(grid);
}

/* ---- JSON and CSV ---- */

static void describe_use(json_object *record, const DataUse *use)
{
    members_put_number(record, "reads", use->reads);
    members_put_number(record, "writes", use->writes);
    json_object *costs = json_object_new_object();
    members_put(record, "self", costs);
    for (int index = 0; index < DATA_EVENTS; index++)
        members_put_number(costs, data_use_event_names[index], use->costs[index]);
}

static void describe_site(json_object *record, const Report *report, const SiteUse *site)
{
    const View *view = report->view;
    g_autofree char *name = view_name_place(view, site->site);
    members_put_text(record, "name", name);
    members_put_text(record, "function", view->names[site->site.function]);
    records_put_location(record, view->profile, view->profile->locations.at[site->site.location]);
    describe_use(record, &site->use);
}

static void describe_field(json_object *record, const Report *report, const ProfileField *field)
{
    static const char *const kinds[PROFILE_FIELD_KINDS] = {"member", "padding", "whole",
                                                           "other",  "unknown", "scanned"};
    g_autofree char *type = view_name_type(report->view, field->type);
    members_put_text(record, "type", type);
    members_put_text(record, "field", *field->name ? field->name : NULL);
    members_put_text(record, "kind", kinds[field->kind]);
    members_put_if_known(record, "offset", field->offset, data_use_has_offset(field));
    members_put_if_known(record, "size", field->size, field->size != 0);
}

static json_object *describe_field_use(const Report *report, const FieldUse *use)
{
    const ProfileField *field = get_field(report, use->id);
    g_autofree char *type = view_name_type(report->view, field->type);
    g_autofree char *name = data_use_qualify_field(field, type);
    json_object *record = json_object_new_object();
    members_put_text(record, "name", name);
    describe_field(record, report, field);
    members_put_flag(record, "neverRead", use->is_never_read);
    describe_use(record, &use->use);
    json_object *sites = members_put_array(record, "sites");
    for (guint index = 0; index < use->sites->len; index++)
        describe_site(members_append_object(sites), report,
                      &g_array_index(use->sites, SiteUse, index));
    return record;
}

static Records begin_records(const Report *report, const char *key, uint32_t omitted)
{
    json_object *head = describe_view(report->view);
    members_put_text(head, "by", key);
    members_put_number(head, "omittedRows", omitted);
    return records_begin(report->format == VIEW_CSV, head);
}

/* ---- The two tables ---- */

static void write_types(const Report *report, const TypeUse *types, uint32_t count)
{
    uint32_t omitted = 0;
    for (uint32_t index = report->top; index < count; index++)
        omitted += types[index].fields->len;
    Records records = begin_records(report, "field", omitted);
    for (const TypeUse *type = types; type < types + MIN(count, report->top); type++)
        for (guint index = 0; index < type->fields->len; index++)
            records_add(&records,
                        describe_field_use(report, &g_array_index(type->fields, FieldUse, index)));
    records_end(&records, "name");
}

bool data_report_fields(const View *view, const ViewOptions *options, ViewFormat format,
                        GError **error)
{
    Report report;
    if (!begin_report(&report, view, options, format, USUAL_TYPES, error))
        return false;
    g_autoptr(GArray) types = data_use_list_types(view->profile, report.indexes[0]);
    if (format != VIEW_TEXT) {
        write_types(&report, (const TypeUse *)types->data, types->len);
        return true;
    }
    view_print_head(view, &report.events);
    for (guint index = 0; index < MIN(types->len, report.top); index++)
        print_type(&report, &g_array_index(types, TypeUse, index));
    if (types->len > report.top) {
        g_autofree char *more = terminal_format_many(types->len - report.top, "more type");
        putchar('\n');
        terminal_print(stdout, TERMINAL_FAINT, "%s; --top=0 shows all", more);
    }
    return true;
}

bool data_report_accesses(const View *view, const ViewOptions *options, ViewFormat format,
                          GError **error)
{
    Report report;
    if (!begin_report(&report, view, options, format, USUAL_SITES, error))
        return false;
    g_autoptr(GArray) all = data_use_list_sites(view->profile, report.indexes[0]);
    const SiteUse *sites = (const SiteUse *)all->data;
    const uint32_t count = MIN(all->len, report.top);
    if (format != VIEW_TEXT) {
        Records records = begin_records(&report, "access", all->len - count);
        for (uint32_t index = 0; index < count; index++) {
            json_object *record = json_object_new_object();
            describe_site(record, &report, &sites[index]);
            describe_field(record, &report, get_field(&report, sites[index].field));
            records_add(&records, record);
        }
        records_end(&records, "name");
        return true;
    }
    g_autoptr(Grid) grid = grid_new();
    for (uint32_t index = 0; index < count; index++)
        put_site(grid, &report, &sites[index]);
    view_print_head(view, &report.events);
    if (count)
        putchar('\n');
    grid_print(grid, stdout);
    view_print_omitted(all->len - count, stdout);
    return true;
}
