/* The raw record: all that the collector tells the symbolizer about one dump.
 *
 * A record is a RecordHeader and then chunks, the last of them RECORD_END. A chunk is a
 * RecordChunk and `size` bytes, padded with zeros to a multiple of 8. Everything is in the host's
 * byte order. A record lives only until the same build of vgprof has turned it into a profile, so
 * the layout may change freely as long as RECORD_VERSION changes with it.
 *
 * Objects, functions, sites, threads and type names are numbered from 1 in the order of their
 * chunks' entries; 0 stands for none. An address is the one in the object's ELF file, not the one
 * it was loaded at. These tables may follow the chunks that refer to them.
 *
 * The tree comes in one or more *segments*, since the collector empties its memory whenever it
 * reaches its budget. RECORD_SEGMENT starts one; nodes and origins are numbered within it. The
 * same context may be in many segments, and its figures add up.
 *
 * Nodes, stretches and tallies hold the costs that every run has. Any other event is a *column*,
 * which the record names, and whose costs come in chunks of their own: see RecordCost. */
#ifndef VGPROF_RECORD_RECORD_H
#define VGPROF_RECORD_RECORD_H

#include <stdint.h>

#define RECORD_MAGIC "vgprofRW"
enum { RECORD_VERSION = 4, RECORD_ALIGNMENT = 8 };

typedef struct {
    char magic[8];
    uint64_t version;
} RecordHeader;

/* "Many" chunks hold an array, which the next chunk of that kind continues. Text has a final NUL.
 */
typedef enum {
    RECORD_PROCESS = 1,       /* one RecordProcess */
    RECORD_OUTPUT,            /* text: the absolute path of the profile to write */
    RECORD_ARGUMENT,          /* text: one word of the command line, the program first */
    RECORD_TRIGGER,           /* text: why this dump was made, in callgrind's words */
    RECORD_ALLOC_FN,          /* text: one pattern of --alloc-fn */
    RECORD_NOTE,              /* text: a sentence that the profile's reader must see */
    RECORD_OBJECT,            /* one RecordObject, its path, and the path of its debug file or "" */
    RECORD_FUNCTION,          /* one RecordFunction and its mangled symbol or "" */
    RECORD_THREAD,            /* one RecordThread and its name or "" */
    RECORD_TYPE_NAME,         /* one RecordTypeName and its text */
    RECORD_SITES,             /* many RecordSite */
    RECORD_STRETCHES,         /* many RecordStretch */
    RECORD_SEGMENT,           /* empty */
    RECORD_NODES,             /* many whole RecordNode, as packed_node.h says */
    RECORD_ORIGINS,           /* many RecordOrigin */
    RECORD_TALLIES,           /* many RecordTally */
    RECORD_TIMELINE,          /* many RecordSample */
    RECORD_TRACE,             /* a RecordTrace, and a block of trace_event.h */
    RECORD_CODE_EVENT,        /* text: the name of the next column of nodes and stretches */
    RECORD_HEAP_EVENT,        /* text: the name of the next column of tallies */
    RECORD_NODE_COSTS,        /* many RecordCost, in a segment, in the order of their nodes */
    RECORD_STRETCH_COSTS,     /* many RecordCost: what each run costs, a stretch's together */
    RECORD_TALLY_COSTS,       /* many RecordCost, in a segment, in the order of their tallies */
    RECORD_COUNTS,            /* many RecordCount, in a segment, in the order of their nodes */
    RECORD_JUMPS,             /* many RecordJump */
    RECORD_CACHES,            /* one RecordCache for each RecordCacheLevel, after --cache-sim=yes */
    RECORD_BLOCK_KINDS,       /* many RecordBlockKind: see holders.h for these four */
    RECORD_HOLDER_ROOT,       /* one RecordRoot and its mangled symbol or "" */
    RECORD_HOLDER_TREE,       /* one RecordHolderTree */
    RECORD_HOLDERS,           /* many RecordHolder, of the last tree */
    RECORD_LEVEL_CHANGES,     /* many RecordLevelChange, in a segment */
    RECORD_FOOTPRINT,         /* one RecordFootprint */
    RECORD_MAPPERS,           /* many RecordMapper, in the last segment */
    RECORD_DEPTHS,            /* many RecordDepth, in the last segment */
    RECORD_BOEHM_COLLECTIONS, /* one uint64_t: how many that collector has made */
    RECORD_ACCESSES,          /* many RecordAccess, in a segment: see access.h */
    RECORD_VARIABLE,          /* one RecordVariable and its mangled symbol or "" */
    RECORD_END,               /* empty */
} RecordKind;

typedef struct {
    uint32_t kind;
    uint32_t size;
} RecordChunk;

/* ---- The process ---- */

/* They stay below HOOK_PRIVATE_FLAG, where the collector's own begin. */
typedef enum {
    RECORD_SAW_MALLOC = 1 << 0,        /* some object defines a C or C++ allocator */
    RECORD_SAW_GC = 1 << 1,            /* some object defines D's collector */
    RECORD_GC_DEATHS_UNKNOWN = 1 << 2, /* so live bytes and the peak are unknown for the GC heap */
    RECORD_ACCESS = 1 << 3,            /* --access=yes: bytes read and written are known */
    RECORD_SAW_GC_SWEEP = 1 << 4,    /* some object defines the sweep that the collector follows */
    RECORD_SAW_D = 1 << 5,           /* some object has D modules, even if it is stripped */
    RECORD_TRACED = 1 << 6,          /* a trace is to be written, even if it has no events */
    RECORD_REP_BY_VECTOR = 1 << 7,   /* --rep-cost=vector */
    RECORD_FREES_UNSEEN = 1 << 8,    /* malloc or new has handed out a block that seemed live */
    RECORD_STACKS = 1 << 9,          /* --stacks=yes */
    RECORD_BY_INSTRUCTION = 1 << 10, /* --dump-instr=yes */
    RECORD_AS_CALLGRIND = 1 << 11,   /* functions are to have the names that callgrind gives */
} RecordProcessFlag;

typedef struct {
    uint32_t pid;
    uint32_t parent_pid;
    uint32_t part;  /* 1 for the process's first dump */
    uint32_t flags; /* RecordProcessFlag */
    /* When the process began, in microseconds, which tells two with one pid apart; then three
     * digits for how often it has exec'd. */
    uint64_t identity;
    /* The instruction clock counts the instructions of all threads. */
    uint64_t start_time;
    uint64_t end_time;
    uint64_t peak_time;
    uint64_t peak_bytes;
} RecordProcess;

typedef struct {
    uint32_t kernel_id;
    uint32_t number; /* 1 for the first thread; never reused */
} RecordThread;

/* A simulated cache. */
typedef enum { RECORD_I1, RECORD_D1, RECORD_LL, RECORD_CACHE_LEVELS } RecordCacheLevel;
typedef struct {
    uint32_t size;
    uint32_t ways;
    uint32_t line_size;
} RecordCache;

/* ---- Columns ---- */

/* A cost of one node, stretch or tally in one column. Costs add up, and what has none is 0.
 * A tally's cost goes to
 * its allocating or its freeing stack, as the table in profile/event.c says. */
typedef struct {
    uint32_t entry;       /* numbered from 1: nodes and tallies within their segment */
    uint16_t column;      /* numbered from 1, those of code and those of the heap apart */
    uint16_t instruction; /* in a stretch, from 0 */
    uint64_t cost;
} RecordCost;

/* ---- Code ---- */

/* What tells a file from another that later takes its path. */
typedef struct {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    uint64_t modified_ns;
} RecordFileStamp;

typedef enum {
    RECORD_OBJECT_PROGRAM = 1 << 0,
    RECORD_OBJECT_SYMTAB = 1 << 1, /* it has a full symbol table, not only exported names */
    /* It or its debug file has DWARF. Otherwise only --dump-instr=yes gives it stretches, and its
     * sites addresses. */
    RECORD_OBJECT_DWARF = 1 << 2,
} RecordObjectFlag;

typedef struct {
    RecordFileStamp file;
    RecordFileStamp debug_file; /* found by build-id or debuglink, and known to match */
    uint64_t flags;             /* RecordObjectFlag */
} RecordObject;

typedef enum {
    RECORD_CODE,      /* named by its symbol, or else as object+0xaddress */
    RECORD_ALLOCATOR, /* the same, and a watched entry point that allocates, frees or collects */
    RECORD_GENERATED, /* code in no ELF object: a perf map's function, or all the rest */
    /* A frame that the program opened by request. The symbol is plain text, and the object that of
     * the function which opened it, whose code it runs. */
    RECORD_REGION,
} RecordFunctionKind;

typedef struct {
    uint64_t address;
    uint32_t object;
    uint32_t kind; /* RecordFunctionKind */
} RecordFunction;

/* A call or jump that enters a function. */
typedef struct {
    uint64_t address; /* of the instruction; or 0: see RECORD_OBJECT_DWARF */
    uint32_t object;
    uint16_t length;
    uint16_t is_jump;
} RecordSite;

/* Consecutive instructions of one function. Stretches may overlap. */
enum { RECORD_STRETCH_LIMIT = 64 };
typedef struct {
    uint64_t address;
    uint32_t object;
    uint16_t instructions;      /* at least one */
    uint16_t stub_instructions; /* of the PLT entry that the last instruction goes through */
    uint8_t lengths[RECORD_STRETCH_LIMIT];
} RecordStretch;

/* How often a stretch ran in a node or, with a column, what one of its instructions cost there
 * beyond what each run does. The nodes of a function that have no counts of their own share those
 * of node 0. A node's costs are those of its counts, plus what ran in stubs, which have no line. */
typedef struct {
    uint32_t node;
    uint32_t function; /* only for node 0 */
    uint32_t stretch;  /* 0 in the one count of a node that ran none */
    uint16_t column;
    uint16_t instruction;
    int64_t count; /* negative for instructions that a fault kept from running */
} RecordCount;

/* A jump within a function, on all stacks. */
typedef struct {
    uint64_t source;
    uint64_t target;
    uint64_t taken;
    uint64_t executed; /* 0 unless it is conditional */
    uint32_t function;
    uint32_t unused;
} RecordJump;

/* ---- The tree ---- */

typedef enum {
    /* The top of a tree, with no function or cost. Its children are the first frames of a thread,
     * or of a coroutine stack or signal handler that ran on it. `site` is the thread. */
    RECORD_ROOT,
    /* A function that was not on the stack, entered from `parent` at `site`, which is 0 under a
     * root. It opens a group. `calls` may be 0: the frame was entered before counting began. */
    RECORD_CALL,
    /* The one node, in the group of the nearest RECORD_CALL above it, for a function that is on
     * the stack already. It has no site and no calls: only RECORD_RECURSION leads to it. Its
     * parent is the first node that called it, which may differ from segment to segment. */
    RECORD_MEMBER,
    /* Not a context but an edge: `calls` calls from `parent` at `site` to the node `function`,
     * which is the opener or a member of the parent's group. */
    RECORD_RECURSION,
} RecordNodeKind;

/* Nodes are numbered from 1, and refer only to earlier ones. */
typedef struct {
    uint32_t kind; /* RecordNodeKind */
    uint32_t parent;
    uint32_t site;
    uint32_t function;
    uint64_t calls;
    uint64_t instructions; /* its own */
} RecordNode;

/* ---- The heap ---- */

typedef enum { RECORD_HEAP_C, RECORD_HEAP_GC, RECORD_HEAP_POOL, RECORD_HEAP_COUNT } RecordHeap;

typedef enum {
    RECORD_TYPE_DECLARED, /* as the program gave it in a request */
    RECORD_TYPE_VTABLE,   /* no text: the block starts with what seems to be a vtable's address */
    /* The text is a mangled D type, or empty if that is not known. The block is: */
    RECORD_TYPE_D,         /* one such value, or an instance of that class */
    RECORD_TYPE_D_ARRAY,   /* an array of them */
    RECORD_TYPE_D_ENTRY,   /* a key and its value, in that associative array */
    RECORD_TYPE_D_BUCKETS, /* its hash table */
    RECORD_TYPE_D_HEADER,  /* the rest of it */
} RecordTypeSource;

typedef struct {
    uint32_t source; /* RecordTypeSource: how to read the text */
    uint32_t object; /* of a vtable, as is the address */
    uint64_t address;
} RecordTypeName;

/* Where blocks come from. */
typedef struct {
    uint32_t id; /* what tallies of this segment call it */
    /* The outermost allocator's node. A pool's request is a call to an allocator in no object. */
    uint32_t node;
    uint32_t type_name; /* what was known when the block was allocated */
    uint16_t heap;      /* RecordHeap */
    uint16_t is_resize; /* the blocks took the place of others, as by realloc */
} RecordOrigin;

typedef struct {
    uint64_t blocks;
    uint64_t bytes;
} RecordAmount;

/* Blocks of one origin and size class that met the same end. A size class is the sizes with the
 * same bit length of (size - 1): 0-1, 2, 3-4, 5-8, 9-16 and so on. */
typedef struct {
    uint32_t origin;
    uint32_t freeing_node; /* like an origin's node; 0 if the blocks are live at the dump */
    uint32_t type_name;    /* what the blocks themselves showed later */
    uint32_t unused;
    RecordAmount ended;     /* freed while counting, or else live at the dump */
    RecordAmount allocated; /* those allocated while counting, since the last dump or zeroing */
    RecordAmount at_peak;   /* those live at `peak_time`: void unless that is the process's */
    uint64_t peak_time;
    uint64_t temporary_blocks;
    uint64_t lifetimes; /* of the `allocated` blocks, summed; a live one's runs to the dump */
    uint64_t smallest;
    uint64_t largest;
    uint64_t common_divisor; /* of all the sizes */
    uint64_t bytes_read;
    uint64_t bytes_written;
    RecordAmount untouched; /* blocks never read or written, and bytes of any block that weren't */
} RecordTally;

/* The most bytes that were live in one interval of the clock, and when. In order of time. */
typedef struct {
    uint64_t time;
    uint64_t bytes;
    uint64_t overhead; /* what the allocators had mapped beyond their blocks, at that time */
    uint64_t stacks;   /* the most that all threads' stacks took in the interval */
} RecordSample;

/* The live bytes of a tally's blocks changed by so much, up to one of the instants of instants.h.
 */
typedef struct {
    uint32_t tally;
    uint32_t unused;
    uint64_t elapsed; /* since `start_time`; 0 for all that came before */
    int64_t bytes;
} RecordLevelChange;

/* ---- The memory around the heap ---- */

typedef enum {
    RECORD_FOR_ALLOCATOR,
    RECORD_FOR_PROGRAM,
    RECORD_FOR_STACKS,
    RECORD_MEMORY_USES,
} RecordMemoryUse;

/* The anonymous memory that one context has mapped. */
typedef struct {
    uint32_t node;
    uint32_t use; /* RecordMemoryUse */
    uint64_t bytes;
    uint64_t peak_bytes;
} RecordMapper;

/* The mappings at their peak. */
typedef struct {
    uint64_t mapped_bytes;
    uint64_t heap_bytes; /* the most that the allocators had handed out while the peak lasted */
    uint64_t resident[RECORD_MEMORY_USES]; /* when they were unmapped, or else at the dump */
    uint64_t is_resident_unknown;
} RecordFootprint;

/* The context in which a stack was deepest. */
typedef struct {
    uint32_t node;
    uint32_t unused;
    uint64_t bytes;
} RecordDepth;

/* Heap events refer to the next segment, so the symbolizer must rewrite them. This says where in
 * the block each begins, so that it can copy the events between them unread. */
typedef struct {
    uint16_t heap_event_count;
    uint16_t heap_events[];
} RecordTrace;

#endif
