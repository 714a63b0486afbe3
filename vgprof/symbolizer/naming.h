/* Turns the functions and addresses of one raw record into a profile's functions and locations. */
#ifndef VGPROF_SYMBOLIZER_NAMING_H
#define VGPROF_SYMBOLIZER_NAMING_H

#include "profile/profile.h"
#include "sites/installed.h"
#include "symbolizer/objects.h"

/* The id of the only process in the profile of a record. */
enum { NAMING_PROCESS = 1 };

typedef struct {
    uint32_t inlined;  /* the innermost NamedInline, or 0 in the host's own code */
    uint32_t location; /* in the profile */
} NamedPlace;

/* One inlined call. */
typedef struct {
    const SymbolsInline *key;
    NamedPlace called;
    uint32_t function; /* in the profile */
} NamedInline;

typedef struct {
    uint32_t id;        /* in the profile */
    bool is_split_part; /* see symbols_is_split_part */
} NamedFunction;

typedef struct {
    const char *key; /* as an object has it */
    uint32_t id;
} NamedFile;

typedef struct {
    NamedPlace place;
    uint32_t call_location;
    bool is_located;
} NamedSite;

typedef struct {
    const RawRecord *raw;
    Profile *profile;
    Installed *installed;
    /* By their numbers in the record. */
    OpenObject **objects;
    uint32_t *object_ids;
    NamedFunction *functions; /* only those that are used */
    NamedSite *sites;
    uint32_t code_events[PROFILE_EVENT_LIMIT]; /* by column */
    uint32_t heap_events[PROFILE_EVENT_LIMIT];
    TABLE(NamedInline) inlines;
    TABLE(NamedFile) files;
} Naming;

/* Adds the objects and functions that ran to `profile`. */
Naming *naming_new(ObjectCache *cache, const RawRecord *raw, Profile *profile);
void naming_free(Naming *naming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Naming, naming_free)

/* The place of an address in the record's `object`, which holds up to the address `end`. */
NamedPlace naming_locate(Naming *naming, uint32_t object, uint64_t address, uint64_t *end);

static inline bool naming_is_by_instruction(const Naming *naming)
{
    return naming->raw->process->flags & RECORD_BY_INSTRUCTION;
}

/* If the record is by instruction, the place of the one at `address`, which is in `place`. */
NamedPlace naming_add_address(Naming *naming, NamedPlace place, uint64_t address);

/* The place of a site; all zeros for site 0. */
NamedPlace naming_locate_site(Naming *naming, uint32_t site);

/* The same, as naming_add_address gives it. */
NamedPlace naming_locate_call(Naming *naming, uint32_t site);

/* Finds or adds the contexts of an inlined call and of those around it, under the frame `host`,
 * and returns the innermost: `host` itself if `inlined` is 0. */
uint32_t naming_enter_inlined(Naming *naming, uint32_t host, uint32_t inlined);

/* The same for the one call `inlined`, under the frame that makes it. */
uint32_t naming_enter_call(Naming *naming, uint32_t caller, uint32_t inlined);

/* Adds a note for each object whose debug information could not all be read. */
void naming_note_problems(const Naming *naming);

#endif
