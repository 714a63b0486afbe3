/* What the body of a callgrind file says, in the order of writing, and adapted to what its viewers
 * make of it. callgrind_write.c spells it out. */
#ifndef VGPROF_FORMATS_CALLGRIND_BODY_H
#define VGPROF_FORMATS_CALLGRIND_BODY_H

#include "profile/profile.h"

typedef struct {
    char *name;
    uint32_t object;
    uint32_t file;
    uint32_t line;
} BodyFunction;

/* The own costs of a line or an instruction; with a callee, those of its calls; or a jump. */
typedef struct {
    uint32_t function;
    uint32_t file;
    uint32_t line;
    uint32_t callee;
    uint64_t address;
    const ProfileJump *jump;
    uint64_t calls;
    const uint64_t *costs; /* by event */
} BodyEntry;

typedef struct {
    BodyFunction *functions; /* the profile's, then made-up ones */
    uint32_t function_count;
    bool is_as_callgrind;
    char **files;             /* by the profile's ids */
    char **objects;           /* by the profile's ids, and one more for the types */
    TABLE(BodyEntry) entries; /* by function, file, line and address; calls and jumps come last */
    bool has_addresses;
    ProfileCosts totals;
    ProfileFlat *graph; /* holds the costs of the entries, unless the profile does */
} Body;

/* The first frames of stacks have no callers, so where a function is one and is called too, viewers
 * would miss that part of its cost. */
#define BODY_ROOT "[first frame of a stack]"
#define BODY_TYPE_PREFIX "[type] "

/* The file and line that are written for a location in a function. */
ProfileLocation body_locate(const Body *body, const Profile *profile, uint32_t function,
                            uint32_t location);

/* With `is_as_callgrind`, it has nothing of the heap, and functions may share a name. */
Body *body_new(const Profile *profile, bool is_as_callgrind);
void body_free(Body *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Body, body_free)

#endif
