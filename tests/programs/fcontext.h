/* Boost.Context's own routines, which end in an indirect jump. */
#ifndef FCONTEXT_H
#define FCONTEXT_H

#include <stddef.h>

typedef struct {
    void *context;
    void *data;
} Transfer;
void *make_fcontext(void *top, size_t size, void (*entry)(Transfer));
Transfer jump_fcontext(void *to, void *data);

#endif
