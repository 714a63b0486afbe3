#include "config.h"

#include "symbolizer/wrappers.h"

#include "sites/wrapper.h"

enum { FRAME_LIMIT = 32 };

/* One call in a real frame, for all stacks that have it. The key ends with `frees`. */
typedef struct {
    uint32_t function; /* in the record, as are the next two */
    uint32_t site;
    uint32_t callee;
    Convention asked; /* the callee's; all zeros if a library has broken the chain */
    bool frees;

    /* The user's functions at the call, from the innermost inlined one outward, up to the first
     * that is no wrapper. They are rows of `voters`. */
    uint32_t first_voter;
    uint32_t voter_count;
    bool is_last;     /* the last voter is no wrapper */
    Convention given; /* the frame's own */
    uint64_t blocks;
} Call;

/* The verdict on the first copy of an inlined call holds for the others. */
typedef struct {
    uint32_t function; /* in the profile, as is the next */
    uint32_t location;
    uint32_t frees;
    bool is_wrapper;
} InlinedCall;

struct Wrappers {
    Naming *naming;
    TABLE(Call) calls;
    TABLE(InlinedCall) inlined_calls;
    TABLE(uint32_t) voters; /* functions of the profile */
};

Wrappers *wrappers_new(Naming *naming)
{
    Wrappers *const wrappers = g_new(Wrappers, 1);
    wrappers->naming = naming;
    TABLE_INIT(wrappers->calls, offsetof(Call, first_voter));
    TABLE_INIT(wrappers->inlined_calls, offsetof(InlinedCall, is_wrapper));
    TABLE_INIT(wrappers->voters, 0);
    return wrappers;
}

static bool is_users(const Wrappers *wrappers, uint32_t function)
{
    return wrappers->naming->profile->functions.at[function].flags & PROFILE_FUNCTION_USER;
}

/* Its `code` is NULL if the function cannot be read, or the chain is broken. */
static WrapperCall describe(const Wrappers *wrappers, const Call *call)
{
    const Naming *const naming = wrappers->naming;
    const RawFunction *const function = &naming->raw->functions.at[call->function];
    const RawFunction *const callee = &naming->raw->functions.at[call->callee];
    const uint32_t object = function->record->object;
    SymbolsObject *const symbols = objects_symbols(naming->objects[object]);
    const RecordSite *const site = call->site ? raw_entry(&naming->raw->sites, call->site) : NULL;
    const bool can_judge = symbols && (call->asked.operands || call->asked.has_no_operands) &&
                           function->record->kind == RECORD_CODE;
    return (WrapperCall){
        .code = can_judge ? symbols_object_code(symbols) : NULL,
        .symbol = function->symbol,
        .entry = function->record->address,
        .is_library = !is_users(wrappers, naming->functions[call->function].id),
        .site = site && site->object == object && raw_has_dwarf(naming->raw, object) ? site->address
                                                                                     : 0,
        .callee = {callee->record->object == object ? callee->record->address : 0, callee->symbol},
        .convention = call->asked,
        .frees = call->frees,
        .is_request = callee->record->kind == RECORD_ALLOCATOR && !callee->record->object,
    };
}

static bool judge_inlined(Wrappers *wrappers, const WrapperCall *described, NamedPlace place)
{
    const NamedInline *const inlined = &wrappers->naming->inlines.at[place.inlined];
    InlinedCall call = {inlined->function, place.location, described->frees, false};
    if (!described->code || !described->site)
        return false;
    const uint32_t known = table_find(&wrappers->inlined_calls.any, &call);
    if (known)
        return wrappers->inlined_calls.at[known].is_wrapper;
    call.is_wrapper = wrapper_judge_inlined(described, inlined->key->scope);
    table_append(&wrappers->inlined_calls.any, &call);
    return call.is_wrapper;
}

static void add_voter(Wrappers *wrappers, Call *call, uint32_t function, bool is_wrapper)
{
    table_append(&wrappers->voters.any, &function);
    call->voter_count++;
    call->is_last = !is_wrapper;
}

static void judge(Wrappers *wrappers, Call *call)
{
    Naming *const naming = wrappers->naming;
    const WrapperCall described = describe(wrappers, call);
    call->first_voter = wrappers->voters.count;
    for (NamedPlace place = naming_locate_site(naming, call->site); place.inlined && !call->is_last;
         place = naming->inlines.at[place.inlined].called) {
        const uint32_t function = naming->inlines.at[place.inlined].function;
        if (is_users(wrappers, function))
            add_voter(wrappers, call, function, judge_inlined(wrappers, &described, place));
    }
    if (call->is_last)
        return;
    const bool is_wrapper = described.code && wrapper_judge_frame(&described, &call->given);
    if (!described.is_library)
        add_voter(wrappers, call, naming->functions[call->function].id, is_wrapper);
}

static void add_stack(Wrappers *wrappers, const RawSegment *segment, uint32_t node, bool frees,
                      uint64_t blocks)
{
    const RecordNode *callee = raw_entry(&segment->nodes, node);
    Convention asked =
        wrapper_convention_of(wrappers->naming->raw->functions.at[callee->function].symbol, frees);
    for (unsigned depth = 0; depth < FRAME_LIMIT; depth++) {
        const RecordNode *const caller = raw_entry(&segment->nodes, callee->parent);
        if (caller->kind == RECORD_ROOT)
            return;
        Call key = {.function = caller->function,
                    .site = callee->kind == RECORD_CALL ? callee->site : 0,
                    .callee = callee->function,
                    .asked = asked,
                    .frees = frees};
        uint32_t id = table_find(&wrappers->calls.any, &key);
        if (!id) {
            judge(wrappers, &key);
            id = table_append(&wrappers->calls.any, &key);
        }
        Call *const call = &wrappers->calls.at[id];
        call->blocks += blocks;
        if (call->is_last)
            return;
        asked = call->given;
        callee = caller;
    }
}

void wrappers_add(Wrappers *wrappers, const RawSegment *segment, const RecordOrigin *origin,
                  const RecordTally *tally)
{
    const uint64_t blocks = MAX(tally->allocated.blocks, tally->ended.blocks);
    add_stack(wrappers, segment, origin->node, false, blocks);
    if (tally->freeing_node)
        add_stack(wrappers, segment, tally->freeing_node, true, blocks);
}

typedef struct {
    uint64_t wrapped;
    uint64_t own;
} Votes;

void wrappers_finish(Wrappers *wrappers)
{
    Profile *const profile = wrappers->naming->profile;
    g_autofree Votes *allocations = g_new0(Votes, profile->functions.count);
    g_autofree Votes *frees = g_new0(Votes, profile->functions.count);
    for (uint32_t id = 1; id < wrappers->calls.count; id++) {
        const Call *const call = &wrappers->calls.at[id];
        for (uint32_t i = 0; i < call->voter_count; i++) {
            Votes *const votes =
                &(call->frees ? frees : allocations)[wrappers->voters.at[call->first_voter + i]];
            *(call->is_last && i + 1 == call->voter_count ? &votes->own : &votes->wrapped) +=
                call->blocks;
        }
    }
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const Votes votes =
            allocations[id].wrapped || allocations[id].own ? allocations[id] : frees[id];
        if (votes.wrapped > votes.own)
            profile->functions.at[id].flags |= PROFILE_FUNCTION_WRAPPER;
    }
    table_clear(&wrappers->calls.any);
    table_clear(&wrappers->inlined_calls.any);
    table_clear(&wrappers->voters.any);
    g_free(wrappers);
}
