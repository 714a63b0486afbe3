/* The writers behind `vgprof export`, one file each.
 *
 * They take a profile with stacks. One that fails has written nothing; the caller checks `stream`
 * for errors. */
#ifndef VGPROF_FORMATS_EXPORT_H
#define VGPROF_FORMATS_EXPORT_H

#include <stdio.h>

#include "formats/source_text.h"
#include "profile/merged_tree.h"

typedef struct {
    const Profile *profile;
    const Profile *baseline; /* to compare it with, or NULL */
    uint32_t event;   /* of `profile`, to write or to show first; the baseline knows it too */
    double threshold; /* stacks below this share of the total, from 0 to 1, are summed up */
    bool type_frames; /* heap stacks end in the type of their blocks */
    const SourceSearch *sources; /* if the export is to have source text; or NULL */
} Export;

typedef bool ExportWriter(const Export *export, FILE *stream, GError **error);

/* `root;...;leaf n` for each stack, or `root;...;leaf before after` with a baseline. */
ExportWriter folded_write;
/* Every known event, with the type, heap, thread and process as labels. */
ExportWriter pprof_write;
ExportWriter speedscope_write;
/* Fails unless the profile is of one process and knows its live bytes. */
ExportWriter massif_write;
/* Every known event, in a page that needs no other file. It prunes what would make it slow. */
ExportWriter html_write;

/* ---- What the writers share ---- */

/* Asks a merged tree for an event of the profile, pruned by the export's threshold. */
MergedQuery export_make_query(const Export *export, uint32_t event);

/* Whether the profile has all of the event. Other formats have no way to say "unknown". */
bool export_knows_event(const Profile *profile, uint32_t event);

/* The same for the event of that name. */
bool export_knows_name(const Profile *profile, const char *name);

/* profile_list_notes, and which events are left out as unknown. Free with g_strfreev. */
char **export_list_notes(const Profile *profile);

/* The process that all contexts belong to, or 0 if there are several. */
uint32_t export_find_only_process(const Profile *profile);

/* Whether the process's timeline also counts blocks that a filter has dropped. */
bool export_timeline_has_more(const Profile *profile, uint32_t process);

/* `text` as valid UTF-8. Free with g_free. */
char *export_make_text(const char *text);

/* The same, with a space for each control character or line separator. */
char *export_make_line(const char *text);

/* What the profile is of: its first command, and the number of others. Free with g_free. */
char *export_make_title(const Profile *profile);

#endif
