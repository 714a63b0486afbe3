/* The source files of the page: what they are called, and the text around the lines that it shows.
 *
 *     {FILE: {name, problem, text: {LINE: "..."}}}
 *
 * `problem` and `text` are there only if the export has sources. */
#ifndef VGPROF_FORMATS_HTML_FILES_H
#define VGPROF_FORMATS_HTML_FILES_H

#include <json.h>

#include "formats/source_text.h"
#include "profile/profile.h"

typedef struct HtmlFiles HtmlFiles;

/* The profile must outlive it. Its filtered copies have the same files. */
HtmlFiles *html_files_new(const Profile *profile);
void html_files_free(HtmlFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlFiles, html_files_free)

/* "file:line", with as much of the file's path as tells it from the others; with no file, the
 * object's name; with neither, NULL. Free with g_free. */
char *html_files_name_place(const HtmlFiles *files, ProfileLocation location, uint32_t object);

/* Notes that the page shows this line. */
void html_files_keep(HtmlFiles *files, ProfileLocation location);

/* The files that have such lines. With a NULL `search`, no file is read. */
json_object *html_files_describe(const HtmlFiles *files, const SourceSearch *search);

#endif
