/* Serves a running collector, as record/serve.h describes. */
#ifndef VGPROF_CLI_SERVE_H
#define VGPROF_CLI_SERVE_H

#include <stdbool.h>

/* Tells whether the profile was written, having said why if not. */
typedef bool Symbolizer(const char *raw_path, bool sums_up, void *context);

/* Returns when the collector has no more requests. */
void serve(Symbolizer *symbolize, void *context);

#endif
