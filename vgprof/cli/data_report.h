/* The tables of `vgprof report` that are about the use of data. */
#ifndef VGPROF_CLI_DATA_REPORT_H
#define VGPROF_CLI_DATA_REPORT_H

#include "cli/view.h"

/* --by=field: each type's fields, in the order of their offsets. */
bool data_report_fields(const View *view, const ViewOptions *options, ViewFormat format,
                        GError **error);

/* --by=access: each line of code with each field that it accessed. */
bool data_report_accesses(const View *view, const ViewOptions *options, ViewFormat format,
                          GError **error);

/* The events of the options, or else the `usual` list. Fails unless fields have them all. */
bool data_report_choose_events(const View *view, const ViewOptions *options, const char *usual,
                               ViewEvents *events, GError **error);

#endif
