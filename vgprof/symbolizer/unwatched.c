/* An inlined allocator leaves two kinds of trace. The debug information names its entry point as an
 * inlined frame. And even without that, its slow path stays a function, which is now called from
 * outside any watched call. Neither matters if the memory comes from a watched allocator after all,
 * as with an operator new that calls malloc. */
#include "symbolizer/unwatched.h"

#include "record/record.h"

#define D_GCX "core.internal.gc.impl.conservative.gc.Gcx."

/* Patterns for the code that hands out blocks. */
static const struct {
    const char *allocator;
    const char *functions[6];
} ALLOCATORS[] = {
    {"mimalloc", {"_mi_malloc_generic", "_mi_page_malloc*"}},
    {"jemalloc", {"imalloc_fastpath", "je_malloc_default"}},
    {"tcmalloc",
     {"tcmalloc::allocate_full_*", "*tcmalloc::tcmalloc_internal::*fast_alloc<*",
      "*tcmalloc::tcmalloc_internal::*slow_alloc_*"}},
    {"snmalloc", {"*snmalloc::*::small_refill*", "*snmalloc::*::alloc_not_small*"}},
    {"D's collector", {D_GCX "allocPage(*", D_GCX "smallAlloc(*", D_GCX "bigAlloc(*"}},
    {"malloc", {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign"}},
    {"operator new",
     {"operator new(unsigned long)", "operator new[](unsigned long)",
      "operator new(unsigned long, std::*", "operator new[](unsigned long, std::*"}},
};

/* Where an allocator takes blocks for itself. */
static const char *const HOUSEKEEPING[] = {"*mi_*_init*", "*mi_*_done*", "mi_*stats*", NULL};

typedef struct {
    const char *allocator; /* if the function hands out that one's blocks */
    bool keeps_house;
    bool runs_unwatched;
    bool calls_watched;
} Facts;

static bool matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, name))
            return true;
    return false;
}

/* The loader has an inline malloc for its own tables, and GDC names inlined methods without their
 * class. */
static bool may_be_namesake(const Profile *profile, const ProfileFunction *function)
{
    const char *const file = function->file ? profile->files.at[function->file] : "";
    return g_str_has_suffix(file, "rtld-malloc.h") ||
           (g_str_has_suffix(file, ".d") && !strchr(function->name, '.'));
}

static const char *allocator_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ALLOCATORS); i++)
        if (matches_any(name, ALLOCATORS[i].functions))
            return ALLOCATORS[i].allocator;
    return NULL;
}

static Facts *classify_functions(const Profile *profile)
{
    Facts *facts = g_new0(Facts, profile->functions.count);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const ProfileFunction *function = &profile->functions.at[id];
        /* Most names are turned down here, which is quicker than by the patterns. */
        if (!strstr(function->name, "lloc") && !strstr(function->name, "mi_") &&
            !strstr(function->name, "memalign") && !g_str_has_prefix(function->name, "operator n"))
            continue;
        facts[id].keeps_house = matches_any(function->name, HOUSEKEEPING);
        if (!may_be_namesake(profile, function))
            facts[id].allocator = allocator_of(function->name);
    }
    return facts;
}

static bool is_watched_call(const Profile *profile, const ProfileContext *context)
{
    return context->kind == PROFILE_CALL &&
           profile->functions.at[context->function].flags & PROFILE_FUNCTION_ALLOCATOR;
}

static void read_contexts(const Profile *profile, Facts *facts)
{
    const uint32_t count = profile->contexts.count;
    g_autofree bool *is_inside = g_new0(bool, count);
    for (uint32_t id = 1; id < count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        is_inside[id] = is_inside[context->parent] || is_watched_call(profile, context) ||
                        facts[context->function].keeps_house;
        facts[context->function].runs_unwatched |= !is_inside[id];
    }
    g_autofree bool *calls_watched = g_new0(bool, count);
    for (uint32_t id = count - 1; id > 0; id--) {
        const ProfileContext *context = &profile->contexts.at[id];
        facts[context->function].calls_watched |= calls_watched[id] && !is_inside[id];
        calls_watched[context->parent] |= calls_watched[id] || is_watched_call(profile, context);
    }
}

/* An inlined body that calls nothing may have no context. */
static void read_scopes(const Profile *profile, Facts *facts)
{
    g_autofree bool *is_outside = g_new0(bool, profile->scopes.count);
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        const bool is_allocator =
            profile->functions.at[scope->function].flags & PROFILE_FUNCTION_ALLOCATOR;
        is_outside[id] = scope->parent ? is_outside[scope->parent]
                                       : facts[scope->function].runs_unwatched && !is_allocator;
        facts[scope->function].runs_unwatched |= is_outside[id];
    }
}

/* The name of an allocator that handed out blocks unwatched, or NULL. */
static const char *find_unwatched_allocator(const Profile *profile)
{
    g_autofree Facts *facts = classify_functions(profile);
    read_contexts(profile, facts);
    read_scopes(profile, facts);
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (facts[id].allocator && facts[id].runs_unwatched && !facts[id].calls_watched)
            return facts[id].allocator;
    return NULL;
}

void unwatched_add_notes(Profile *profile, uint32_t flags)
{
    const char *const allocator = find_unwatched_allocator(profile);
    if (allocator)
        profile_add_note(profile,
                         "The heap is incomplete: the compiler has inlined %s, and the blocks that "
                         "it handed out there are not counted. Build the allocator in a file of "
                         "its own, without link-time optimisation.",
                         allocator);
    if (flags & RECORD_FREES_UNSEEN)
        profile_add_note(profile,
                         "Some blocks were freed unseen, as by a free or an operator delete that "
                         "the compiler has inlined. Each counts as live until its address is used "
                         "again, so the live bytes and the peak may be too high.");
}
