/* The model: everything that a profile says, as tables that refer to each other by id.
 *
 * An id is an index into a table (see table.h); ids start at 1, and 0 means none or unknown. All
 * text belongs to the profile, is never NULL in a real row, may hold any bytes but NUL, and is
 * stored once, so equal texts of one profile are equal pointers.
 *
 * A profile has one of two shapes. One with stacks has `contexts`, `recursions`, `heap` and
 * `lines`, whose costs are in columns beside them (see columns.h). A flat one, read from a plain
 * callgrind file or a trace.log, has `flat` instead. */
#ifndef VGPROF_PROFILE_PROFILE_H
#define VGPROF_PROFILE_PROFILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "profile/columns.h"
#include "profile/table.h"

typedef enum {
    PROFILE_HEAP_C,
    PROFILE_HEAP_GC,
    PROFILE_HEAP_POOL,
    /* The rest have no blocks. What an allocator maps is in the rows of its own heap. */
    PROFILE_HEAP_MAPPED, /* what the program maps for itself */
    PROFILE_HEAP_STACKS,
    PROFILE_HEAP_COUNT,
} ProfileHeapKind;
enum {
    PROFILE_BLOCK_HEAPS = (1 << PROFILE_HEAP_MAPPED) - 1,
    PROFILE_ALL_HEAPS = (1 << PROFILE_HEAP_COUNT) - 1,
};

/* How an instruction with a `rep` prefix was counted. */
typedef enum {
    PROFILE_REP_BY_ITERATION, /* as callgrind and cachegrind do, and vgprof 0.1.0 */
    PROFILE_REP_BY_VECTOR,    /* 1, plus 1 for each 32 bytes */
    PROFILE_REP_MIXED,        /* in a sum of profiles of both kinds */
    PROFILE_REP_COSTS,
} ProfileRepCost;

/* "iteration", "vector" and "mixed". */
extern const char *const profile_rep_cost_names[PROFILE_REP_COSTS];

/* A simulated cache. */
typedef struct {
    uint32_t size;
    uint32_t ways;
    uint32_t line_size;
} ProfileCache;

/* ---- Code ---- */

typedef enum {
    PROFILE_OBJECT_PROGRAM = 1 << 0,
    PROFILE_OBJECT_NO_SYMTAB = 1 << 1,
    PROFILE_OBJECT_NO_DWARF = 1 << 2,
} ProfileObjectFlag;

typedef struct {
    const char *path;
    uint32_t flags; /* ProfileObjectFlag */
} ProfileObject;

typedef struct {
    uint32_t file;
    uint32_t line; /* 0 if unknown */
    /* Of one instruction, in the file of its real function's object; or 0. See addresses.h. */
    uint64_t address;
} ProfileLocation;

typedef enum {
    /* The user's own code, so it can be a site: no allocator, runtime or installed library. */
    PROFILE_FUNCTION_USER = 1 << 0,
    PROFILE_FUNCTION_ALLOCATOR = 1 << 1, /* a watched entry point that allocates or frees */
    PROFILE_FUNCTION_UNNAMED = 1 << 2,   /* it has no symbol: the name is object+0xoffset */
    PROFILE_FUNCTION_GENERATED = 1 << 3, /* code that is in no object */
    PROFILE_FUNCTION_REGION = 1 << 4,    /* a frame that the program opened by request */
    /* One call of it is one garbage collection. Its outermost contexts give the number of
     * collections (calls), their instructions (the subtree) and their sites (the stack). */
    PROFILE_FUNCTION_COLLECTS = 1 << 5,
    /* It allocates or frees for its caller, so it is no site although it is the user's. */
    PROFILE_FUNCTION_WRAPPER = 1 << 6,
    /* Its name is another profiler's, as "<module>" is, so brackets hold no arguments. */
    PROFILE_FUNCTION_VERBATIM = 1 << 7,
    /* Only in a digest (see digest.h): what the contexts said of the function. */
    PROFILE_FUNCTION_NEVER_CALLED = 1 << 16,
    PROFILE_FUNCTION_INLINED = 1 << 17,
    PROFILE_FUNCTION_FOLDED = 1 << 18,
    PROFILE_FUNCTION_UNSPLIT = 1 << 19,
} ProfileFunctionFlag;

/* A function of the source: its inlined and out-of-line copies in one object are one. */
typedef struct {
    const char *name; /* demangled, in full; not unique, see profile_unique_names */
    uint32_t object;
    uint32_t file; /* where it is defined */
    uint32_t line;
    uint32_t twin;  /* tells apart functions that agree in all of the above; mostly 0 */
    uint32_t flags; /* ProfileFunctionFlag */
} ProfileFunction;

/* ---- Who ran ---- */

/* A process's anonymous mappings at their peak, in bytes. */
typedef struct {
    uint64_t mapped;
    uint64_t heap; /* the most that the allocators had handed out while the peak lasted */
    /* In memory when they were unmapped, or else at the dump. */
    uint64_t resident_of_allocators;
    uint64_t resident_of_program;
    uint64_t resident_of_stacks;
    uint32_t is_resident_unknown;
} ProfileFootprint;

typedef struct {
    const char *command;
    uint32_t pid;
    uint32_t parent_pid;
    uint64_t identity;   /* tells apart runs that agree in the above, as in containers; or 0 */
    const char *trigger; /* why the dump was made */
    uint32_t part;       /* the number of the dump; after a merge, of the latest */
    uint32_t peak_part;  /* the dump that the peak is from */
    /* On the process's instruction clock. */
    uint64_t start_time;
    uint64_t end_time;
    uint64_t peak_time;
    uint64_t peak_bytes;
    ProfileFootprint footprint;
} ProfileProcess;

typedef struct {
    uint32_t process;
    uint32_t number;  /* 1 for the process's first thread */
    const char *name; /* or "" */
    uint32_t kernel_id;
} ProfileThread;

/* ---- Stacks ---- */

typedef enum {
    /* Not a frame: it has no parent, function or cost. There is one for each thread, and its
     * children are the first frames of the thread, its coroutines and its signal handlers. */
    PROFILE_ROOT,
    /* A real frame. `calls` is 0 if it was entered before counting began, or only by recursions. */
    PROFILE_CALL,
    /* An inlined frame. How often it was entered is unknown, and `calls` is 0. */
    PROFILE_INLINED,
} ProfileContextKind;

/* A frame on a stack. A parent comes before its children. Siblings may have the same function,
 * called from different lines. A function may be on a stack more than once: its inclusive cost is
 * that of the subtrees of its outermost contexts.
 *
 * Its costs are its own. A real frame whose lines were not counted apart from those of other stacks
 * also holds the costs of its inlined bodies; `lines` has them in any case. */
typedef struct {
    uint32_t parent;
    uint32_t function;
    union {
        uint32_t location; /* of the call, in the parent's function */
        uint32_t thread;   /* of a root */
    };
    uint32_t kind; /* ProfileContextKind */
    uint64_t calls;
} ProfileContext;

/* Calls to a function that was on the stack already. They have no cost of their own, and are not
 * in the callee's `calls`: a function's calls are those of its contexts plus these. */
typedef struct {
    uint32_t caller; /* a context */
    uint32_t callee; /* a context, earlier or later */
    uint32_t location;
    uint64_t calls;
} ProfileRecursion;

/* ---- Costs by line ---- */

/* A function's own body, or a body inlined into another scope, which comes before it. */
typedef struct {
    uint32_t parent; /* 0 for the host: the function that has the real frame */
    uint32_t function;
    uint32_t location; /* of the inlined call */
} ProfileScope;

/* The lines of a host add up to the costs of its contexts and their inlined ones; those with no
 * known line are at line 0. Several rows may have the same key. */
typedef struct {
    uint32_t scope;
    uint32_t location;
    uint32_t process;
    /* The real or inlined frame that has these costs. 0 if they are those of several together. */
    uint32_t context;
} ProfileLine;

/* A jump within a real function, over all stacks and processes. */
typedef struct {
    uint32_t function;
    uint32_t source; /* a location, as is the target */
    uint32_t target;
    uint32_t is_conditional;
    uint64_t executed;
    uint64_t taken;
} ProfileJump;

/* ---- The heap ---- */

/* Size class n holds the sizes from 2^(n-1) + 1 to 2^n; class 0 holds 0 and 1. */
enum { PROFILE_SIZE_CLASSES = 65, PROFILE_NO_SIZE = 255 };

/* The heap events of one line in one context, for blocks of one kind. */
typedef struct {
    uint32_t context;   /* the frame that called the allocator, or that freed the blocks */
    uint32_t location;  /* of that call */
    uint32_t type;      /* 0: untyped */
    uint32_t evidence;  /* for the type */
    uint8_t heap;       /* ProfileHeapKind */
    uint8_t size_class; /* PROFILE_NO_SIZE in a row that has only allocIr for several classes */
    uint16_t is_resize; /* the blocks took the place of others, as by realloc */
    uint64_t lifetimes; /* of the totBk blocks, in instructions, summed; unknown where curB is */
    uint64_t untouched_blocks; /* never read or written; known where rdB is */
    uint64_t untouched_bytes;  /* of any block */
    uint64_t smallest;         /* size, of the blocks allocated or freed here */
    uint64_t largest;
} ProfileHeapRow;

/* The most bytes that were live in one interval of a process's clock. Ordered by process, then
 * time. */
typedef struct {
    uint64_t time;
    uint64_t bytes;
    uint32_t process;
    uint64_t overhead; /* what the allocators had mapped beyond their blocks; known where mapB is */
    uint64_t stacks;   /* the most that the threads' stacks took; known where stackB is */
} ProfileSample;

typedef enum {
    PROFILE_SLICE_TOTAL,       /* all live bytes */
    PROFILE_SLICE_SITE,        /* those of one of the largest sites */
    PROFILE_SLICE_TYPE,        /* those of one of the largest types */
    PROFILE_SLICE_DUMP,        /* no bytes: one of the several dumps of the process was made then */
    PROFILE_SLICE_DUMPED_SITE, /* those of any site, in that dump */
    PROFILE_SLICE_KINDS,
} ProfileSliceKind;

/* Live bytes at one instant. Ordered by process, time and kind; layers.h reads them. */
typedef struct {
    uint64_t time;
    uint32_t process;
    uint32_t kind;     /* ProfileSliceKind */
    uint32_t function; /* and location, of a site */
    uint32_t location;
    uint32_t type;
    uint64_t bytes;
} ProfileSlice;

/* ---- Who holds the blocks: see record/holders.h, and holder_tree.h for the query ---- */

typedef struct {
    uint32_t process;
    uint32_t part;   /* the dump that brought it */
    uint32_t moment; /* HoldersMoment */
    uint32_t kind;   /* HoldersTreeKind */
    uint64_t time;   /* on the process's instruction clock */
} ProfileHolderTree;

/* A root, or some blocks. A parent comes before its children, and is in the same tree. */
typedef struct {
    /* Of a root, its variables; of blocks, the parent's fields that point to them. Or "". */
    const char *name;
    uint32_t parent;
    uint32_t tree;
    uint32_t root;   /* RootKind; ROOT_NONE for blocks */
    uint32_t object; /* of a root that is in one */
    /* Of a root that is a frame or a mapping. Blocks have a context and a location as a heap row
     * has; if a filter has dropped their stack, they have their site's function instead. */
    uint32_t function;
    uint32_t context;
    uint32_t location;
    uint32_t type;
    uint8_t heap; /* ProfileHeapKind */
    uint8_t size_class;
    uint16_t flags; /* HolderFlag */
    uint32_t unused;
    uint64_t bytes; /* their own */
    uint64_t blocks;
    uint64_t smallest;
    uint64_t largest;
} ProfileHolder;

/* ---- Which data the code used: see data_use.h for the queries ---- */

typedef enum {
    PROFILE_FIELD_MEMBER,
    PROFILE_FIELD_PADDING,
    /* The rest have no offset or size. */
    PROFILE_FIELD_WHOLE, /* all of some data whose fields are not known */
    PROFILE_FIELD_OTHER, /* bytes of the block that are in no known member, as an array's count */
    PROFILE_FIELD_UNCERTAIN, /* stands for any of the members */
    PROFILE_FIELD_SCANNED,   /* what a garbage collector touched */
    PROFILE_FIELD_KINDS,
} ProfileFieldKind;

/* In an array, it stands for that field of all the elements. */
typedef struct {
    const char *name; /* of a member; or "" */
    uint32_t type;    /* of blocks; or what a global, the stack or other memory is called */
    uint32_t kind;    /* ProfileFieldKind */
    uint64_t offset;
    uint64_t size; /* 0 for an array of no fixed length */
} ProfileField;

/* What one line in one context did to one field. Its costs are those events of code that are about
 * data. An access to several fields is a read or write of each, and a cost of the first. */
typedef struct {
    uint32_t context;
    uint32_t location;
    uint32_t field;
    /* Where the blocks were allocated, as in a heap row. If a filter has dropped that stack, the
     * function and location are those of the site. All are 0 outside the heap. */
    uint32_t origin_context;
    uint32_t origin_function;
    uint32_t origin_location;
    uint32_t heap; /* ProfileHeapKind */
    uint32_t size_class;
    uint64_t reads;
    uint64_t writes;
} ProfileAccess;

/* ---- Without stacks ---- */

typedef struct {
    uint64_t of[PROFILE_EVENT_LIMIT];
} ProfileCosts;

/* A row of these tables is only as long as the profile's events need: get it with the functions
 * below, and read no more than `event_count` of its costs. */
typedef struct {
    uint32_t function;
    uint32_t location;
    uint64_t costs[]; /* its own */
} ProfileFlatLine;

typedef struct {
    uint32_t caller; /* a function */
    uint32_t callee;
    uint32_t location;
    uint64_t calls;
    uint64_t costs[]; /* inclusive; 0 for calls to a function that was on the stack already */
} ProfileFlatArc;

typedef struct {
    uint32_t function;
    uint64_t calls;
    uint64_t costs[]; /* inclusive, never above the total */
} ProfileFlatTotal;

typedef struct {
    Table lines;
    Table arcs;
    Table totals;
    bool arc_costs_unknown; /* arcs have only their calls, as in a trace.log */
    bool calls_unknown;     /* arcs have only their costs, as in an --xtree-memory file */
} ProfileFlat;

/* ---- The whole ---- */

typedef struct Profile {
    ProfileEvent events[PROFILE_EVENT_LIMIT];
    uint32_t event_count; /* at least PROFILE_STANDARD_EVENTS */
    ProfileRepCost rep_cost;

    TABLE(const char *) files;
    TABLE(const char *) types;
    TABLE(const char *) evidences; /* such as "vtable" */
    TABLE(const char *) notes;     /* see profile_list_notes */
    TABLE(ProfileCache) caches;    /* see caches.h */
    TABLE(ProfileObject) objects;
    TABLE(ProfileLocation) locations;
    TABLE(ProfileFunction) functions;
    TABLE(ProfileProcess) processes;
    TABLE(ProfileThread) threads;
    TABLE(ProfileSample) timeline;
    TABLE(ProfileSlice) slices;

    TABLE(ProfileContext) contexts;
    TABLE(ProfileRecursion) recursions;
    TABLE(ProfileScope) scopes;
    TABLE(ProfileLine) lines;
    TABLE(ProfileJump) jumps;
    TABLE(ProfileHeapRow) heap;
    TABLE(ProfileHolderTree) holder_trees;
    TABLE(ProfileHolder) holders;
    TABLE(ProfileField) fields;
    TABLE(ProfileAccess) accesses;
    Columns access_costs;
    /* By the ids of those tables. The first two have the events of code, and the last the rest. */
    Columns context_costs;
    Columns line_costs;
    Columns heap_costs;

    ProfileFlat *flat; /* NULL if it has stacks */
    GStringChunk *text;
} Profile;

#define PROFILE_ERROR (profile_error_quark())
GQuark profile_error_quark(void);
typedef enum {
    PROFILE_ERROR_INPUT,    /* cut, damaged, foreign or newer */
    PROFILE_ERROR_MISMATCH, /* the profiles cannot be combined */
} ProfileError;

/* Sets a PROFILE_ERROR_INPUT, unless there is an error already, and returns false. */
bool profile_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- Building ----
 * Find or add rows with table_intern(&profile->contexts.any, &row), and then add to their figures.
 * The key of a row is its fields before the figures or flags. */

/* An empty profile with stacks, in which no event is present yet. */
Profile *profile_new(void);
/* A copy of `source` with the same ids, but with no contexts, recursions, lines, jumps, heap rows,
 * holders or rows in `flat`. It does not depend on `source`. */
Profile *profile_new_like(const Profile *source);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Frees the memory that finding rows takes, for a profile that is complete. */
void profile_drop_indexes(Profile *profile);

/* The profile's own copy of `text`. */
const char *profile_intern_text(Profile *profile, const char *text);
/* Finds or adds `text` in `files`, `types`, `evidences` or `notes`. NULL and "" are 0. */
uint32_t profile_intern_name(Profile *profile, Table *names, const char *text);
uint32_t profile_intern_object(Profile *profile, const char *path, uint32_t flags);
/* No file and no line is 0. */
uint32_t profile_intern_location(Profile *profile, uint32_t file, uint32_t line);
/* Copies the name, and adds the flags to those that the function has. */
uint32_t profile_intern_function(Profile *profile, const ProfileFunction *function);
void profile_add_note(Profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds the figures of `row` to the row with its key, and returns that row's id, for its costs. */
uint32_t profile_add_heap_row(Profile *profile, const ProfileHeapRow *row);
/* Adds the figures of `jump` to the row with its key. */
void profile_add_jump(Profile *profile, const ProfileJump *jump);

/* Makes the event with the name of `event` present and returns its index, or -1 if there are too
 * many. The rest of `event` counts only if the table of events lacks that name; its label and
 * description may be NULL. A flat profile gets all its events before profile_make_flat. */
int profile_add_event(Profile *profile, const ProfileEvent *event);
void profile_make_flat(Profile *profile);

/* An empty graph whose rows have `event_count` costs. */
ProfileFlat *profile_flat_new(uint32_t event_count);
void profile_flat_free(ProfileFlat *flat);
/* These find or add a row. The pointer lasts until the next row is added to that table. */
ProfileFlatLine *profile_flat_intern_line(ProfileFlat *flat, uint32_t function, uint32_t location);
ProfileFlatArc *profile_flat_intern_arc(ProfileFlat *flat, uint32_t caller, uint32_t callee,
                                        uint32_t location);
ProfileFlatTotal *profile_flat_intern_total(ProfileFlat *flat, uint32_t function);

/* ---- Reading ---- */

/* Rows by id, from 1 to the table's count - 1. */
const ProfileFlatLine *profile_flat_line(const ProfileFlat *flat, uint32_t id);
const ProfileFlatArc *profile_flat_arc(const ProfileFlat *flat, uint32_t id);
const ProfileFlatTotal *profile_flat_total(const ProfileFlat *flat, uint32_t id);

/* The index of the present event with that name in any letter case, or -1. */
int profile_find_event(const Profile *profile, const char *name);

/* The present events that are charged to code; those that are charged to blocks. */
EventSet profile_code_events(const Profile *profile);
EventSet profile_heap_events(const Profile *profile);

static inline bool profile_is_code_event(const Profile *profile, uint32_t event)
{
    return profile->events[event].charge == PROFILE_TO_CODE;
}

/* Whether the instructions of the two can be added or compared: they counted `rep` in one way. */
bool profile_counts_alike(const Profile *one, const Profile *other);
/* The sentences that say that they cannot. */
extern const char profile_unlike_counts_note[];

/* Adds the profile's `event_count` costs to `sum`. Returns false if one overflows. */
bool profile_add_costs(const Profile *profile, uint64_t *sum, const uint64_t *costs);

/* The sum of all own costs. */
ProfileCosts profile_sum_costs(const Profile *profile);

/* The least whole number that is at least `share`, from 0 to 1, of `total`. */
uint64_t profile_find_share(uint64_t total, double share);

/* For each context, its own cost in an event, or with `inclusive` that of its subtree.
 * Free with g_free. */
uint64_t *profile_context_costs(const Profile *profile, uint32_t event, bool inclusive);

/* For each context, its thread. Free with g_free. */
uint32_t *profile_context_threads(const Profile *profile);

/* The real frame that a context is, or is inlined into. */
uint32_t profile_context_host(const Profile *profile, uint32_t context);
/* The same for each context. Free with g_free. */
uint32_t *profile_context_hosts(const Profile *profile);

/* For each scope, the function that it is, or is inlined into. Free with g_free. */
uint32_t *profile_scope_hosts(const Profile *profile);

/* For each function, its claim to a name that others have too. The one with the highest is the one
 * that people mean by it, such as libc's malloc and not the loader's. Free with g_free. */
uint8_t *profile_rank_namesakes(const Profile *profile);

/* For each function, a name that no other has: its own, followed where needed by its file, line or
 * object in brackets. Entry 0 is "". Free with g_strfreev. */
char **profile_unique_names(const Profile *profile);

/* Whether the process went on after its latest dump. */
bool profile_is_interim(const ProfileProcess *process);

/* The sentences that a reader must see: those stored, whether it is only a part of a run, and which
 * objects lack symbols and how much cost that hides. Free with g_strfreev. */
char **profile_list_notes(const Profile *profile);

#endif
