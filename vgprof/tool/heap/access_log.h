/* Translated code notes its accesses in this log, and they are counted in batches. */
#ifndef VGPROF_TOOL_HEAP_ACCESS_LOG_H
#define VGPROF_TOOL_HEAP_ACCESS_LOG_H

#include "record/access.h"
#include "tool/calls/node.h"
#include "tool/heap/access_shape.h"

/* A group of accesses. */
typedef struct __attribute__((packed, aligned(4))) {
    Addr address; /* of its first */
    ShapeRef shape;
} PlainLogEntry;

/* These lie above an access's size, in a detailed log. */
enum {
    ACCESS_SIZE_BITS = 24,
    ACCESS_SIZE_MASK = (1 << ACCESS_SIZE_BITS) - 1,
    ACCESS_WRITES = RECORD_ACCESS_WRITES << ACCESS_SIZE_BITS,
    ACCESS_IS_SIMULATED = RECORD_ACCESS_IS_SIMULATED << ACCESS_SIZE_BITS,
    ACCESS_IS_SCAN = RECORD_ACCESS_IS_SCAN << ACCESS_SIZE_BITS,
    ACCESS_IS_RUN = RECORD_ACCESS_IS_RUN << ACCESS_SIZE_BITS, /* only in a tally */
    ACCESS_IS_ON_STACK = ACCESS_IS_RUN << 1, /* known from how its address was computed */
    ACCESS_MISSED_FIRST_LEVEL = ACCESS_IS_RUN << 2,
    ACCESS_MISSED_LAST_LEVEL = ACCESS_IS_RUN << 3,
};

/* What the log has instead while accesses are tallied by data: each access by itself. */
typedef struct {
    Addr address;
    UInt size_and_flags; /* 0 if the access did not happen */
    NodeRef context;
    struct Accessor *accessor;
} DetailedLogEntry;

/* The most entries that one translation may add. */
enum { ACCESS_LOG_SLACK = 8192 };

typedef struct {
    void *next;
    const void *full; /* a translation that finds `next` past this calls access_read_log */
    Bool is_detailed;
} AccessLog;

extern AccessLog access_log;

#endif
