/* The limits of --fail-above. */
#ifndef VGPROF_CLI_GATE_H
#define VGPROF_CLI_GATE_H

#include "cli/changes.h"

typedef struct {
    const char *text; /* "Ir=2%" */
    char *event;
    bool is_relative;
    long double limit;
    Change total;
    bool has_failed;
} Gate;

/* A Gate for each of the NULL-terminated `texts`, which must outlive them. `texts` may be NULL.
 * It treats `error` as cli_choose does. */
GArray *gate_parse_all(char *const *texts, GError **error);

/* Sets `total` and `has_failed`. `views` and `doubts` (see filter_apply)
 * are by side. A gate on what is not known is an error: to pass it would be a guess. */
bool gate_judge(Gate *gate, const View *views, const ProfileCosts *doubts, GError **error);

/* "Ir changed by +1,234 (+5.0%), above the limit of 2%". Free with g_free. */
char *gate_explain(const Gate *gate);

#endif
