#include "symbolizer/boehm.h"

/* The exported functions that mark from the roots. */
static bool pushes_roots(const ProfileFunction *function)
{
    return g_str_has_prefix(function->name, "GC_push_");
}

/* Of the functions between the collector's entry points and the marking of roots, a collection is
 * the outermost that was called once for each. */
void boehm_flag_collections(Profile *profile, uint64_t collections)
{
    if (!collections)
        return;
    const ProfileContext *contexts = profile->contexts.at;
    ProfileFunction *functions = profile->functions.at;
    g_autofree uint64_t *calls = g_new0(uint64_t, profile->functions.count);
    g_autofree bool *leads_to_roots = g_new0(bool, profile->contexts.count);
    for (uint32_t id = profile->contexts.count - 1; id > 0; id--) {
        if (contexts[id].kind == PROFILE_ROOT)
            continue;
        const ProfileFunction *function = &functions[contexts[id].function];
        leads_to_roots[id] |= pushes_roots(function);
        if (!leads_to_roots[id] || function->flags & PROFILE_FUNCTION_ALLOCATOR) {
            leads_to_roots[id] = false;
            continue;
        }
        leads_to_roots[contexts[id].parent] = true;
        calls[contexts[id].function] += contexts[id].calls;
    }
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        if (leads_to_roots[id] && calls[contexts[id].function] == collections) {
            functions[contexts[id].function].flags |= PROFILE_FUNCTION_COLLECTS;
            return;
        }
    }
}
