#include "config.h"

#include "formats/html_files.h"

#include <string.h>

#include "formats/export.h"
#include "formats/members.h"

enum { CONTEXT_LINES = 2, LONGEST_LINE = 400 };

struct HtmlFiles {
    const Profile *profile;
    const char **names; /* by file: an end of its path */
    GArray **lines;     /* by file: those that are shown, or NULL */
};

/* The next longer end of `path` that begins at a folder's name. `end` is not the whole path. */
static const char *lengthen(const char *path, const char *end)
{
    for (end--; end > path && end[-1] != '/';)
        end--;
    return end;
}

HtmlFiles *html_files_new(const Profile *profile)
{
    const uint32_t count = profile->files.count;
    HtmlFiles *files = g_new(HtmlFiles, 1);
    *files = (HtmlFiles){profile, g_new0(const char *, count), g_new0(GArray *, count)};

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t id = 1; id < count; id++) {
        const char *path = profile->files.at[id];
        for (const char *end = strchr(path, '\0'); end > path;) {
            end = lengthen(path, end);
            if (!g_hash_table_add(seen, (char *)end))
                g_hash_table_add(shared, (char *)end);
        }
    }
    for (uint32_t id = 1; id < count; id++) {
        const char *path = profile->files.at[id];
        const char *end = strchr(path, '\0');
        while (end > path && (!*end || g_hash_table_contains(shared, end)))
            end = lengthen(path, end);
        files->names[id] = end;
    }
    return files;
}

void html_files_free(HtmlFiles *files)
{
    for (uint32_t id = 1; id < files->profile->files.count; id++)
        g_clear_pointer(&files->lines[id], g_array_unref);
    g_free(files->lines);
    g_free(files->names);
    g_free(files);
}

char *html_files_name_place(const HtmlFiles *files, ProfileLocation location, uint32_t object)
{
    if (!location.file)
        return object ? g_path_get_basename(files->profile->objects.at[object].path) : NULL;
    const char *name = files->names[location.file];
    return location.line ? g_strdup_printf("%s:%u", name, location.line) : g_strdup(name);
}

void html_files_keep(HtmlFiles *files, ProfileLocation location)
{
    if (!location.file)
        return;
    if (!files->lines[location.file])
        files->lines[location.file] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(files->lines[location.file], location.line);
}

static json_object *describe_line(const char *line)
{
    g_autofree char *expanded = source_text_expand_tabs(line);
    g_autofree char *valid = export_make_text(expanded);
    if (g_utf8_strlen(valid, -1) <= LONGEST_LINE)
        return json_object_new_string(valid);
    g_autofree char *start = g_utf8_substring(valid, 0, LONGEST_LINE);
    g_autofree char *cut = g_strconcat(start, "…", NULL);
    return json_object_new_string(cut);
}

static void add_text(json_object *entry, const SourceText *source, const GArray *shown)
{
    const uint64_t length = g_strv_length(source->lines);
    g_autofree bool *is_wanted = g_new0(bool, length + 1);
    for (uint32_t i = 0; i < shown->len; i++) {
        const uint64_t middle = g_array_index(shown, uint32_t, i);
        for (uint64_t line = middle - MIN(middle, CONTEXT_LINES);
             middle && line <= MIN(middle + CONTEXT_LINES, length); line++)
            is_wanted[line] = true;
    }
    json_object *text = json_object_new_object();
    for (uint64_t line = 1; line <= length; line++)
        if (is_wanted[line])
            members_put_numbered(text, line, describe_line(source->lines[line - 1]));
    members_put(entry, "text", text);
    members_put_text(entry, "problem", source->problem);
}

json_object *html_files_describe(const HtmlFiles *files, const SourceSearch *search)
{
    json_object *all = json_object_new_object();
    for (uint32_t id = 1; id < files->profile->files.count; id++) {
        if (!files->lines[id])
            continue;
        json_object *entry = json_object_new_object();
        members_put_numbered(all, id, entry);
        members_put_text(entry, "name", files->names[id]);
        if (search) {
            g_auto(SourceText) source = source_text_read(search, files->profile->files.at[id]);
            add_text(entry, &source, files->lines[id]);
        }
    }
    return all;
}
