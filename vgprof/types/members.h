/* A class as a flat list of what each of its bytes is for. */
#ifndef VGPROF_TYPES_MEMBERS_H
#define VGPROF_TYPES_MEMBERS_H

#include "types/directory.h"

typedef enum {
    SPAN_MEMBER,
    SPAN_PADDING,
    SPAN_UNKNOWN, /* a gap in a class that has a virtual base, or a member that is not described */
} SpanKind;

typedef struct {
    /* "position.x". Members that share bytes, as in a union, are one span: "count | next". */
    char *name;
    uint64_t offset;
    uint64_t size; /* 0 for a last array of no fixed length */
    SpanKind kind;
} MemberSpan;

/* MemberSpans in order, with no gaps; none if `type` is no class. It goes into bases and into the
 * members whose classes are the user's, but not into arrays. Free with g_array_unref. */
GArray *members_list(Directory *directory, Die *type);

#endif
