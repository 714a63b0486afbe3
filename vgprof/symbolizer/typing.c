#include "symbolizer/typing.h"

#include "symbolizer/inference.h"

struct Typing {
    Naming *naming;
    BlockType *named; /* by the record's type names */
    Inference *inference;
};

Typing *typing_new(Naming *naming)
{
    Typing *typing = g_new(Typing, 1);
    *typing =
        (Typing){naming, g_new0(BlockType, naming->raw->type_names.count), inference_new(naming)};
    return typing;
}

void typing_free(Typing *typing)
{
    inference_free(typing->inference);
    g_free(typing->named);
    g_free(typing);
}

static BlockType read_type_name(const Typing *typing, uint32_t type_name)
{
    Profile *profile = typing->naming->profile;
    const RawTypeName *name = &typing->naming->raw->type_names.at[type_name];
    BlockType *known = &typing->named[type_name];
    if (type_name && !known->type && *name->text && name->record->source == RECORD_TYPE_DECLARED) {
        known->type = profile_intern_name(profile, &profile->types.any, name->text);
        known->evidence = profile_intern_name(profile, &profile->evidences.any, "declared");
    }
    return *known;
}

BlockType typing_find(Typing *typing, const RawSegment *segment, const RecordOrigin *origin,
                      const RecordTally *tally)
{
    if (origin->type_name || origin->heap == RECORD_HEAP_POOL)
        return read_type_name(typing, origin->type_name ? origin->type_name : tally->type_name);
    Profile *profile = typing->naming->profile;
    const TypesAnswer found = inference_find(typing->inference, segment, origin, tally);
    return (BlockType){profile_intern_name(profile, &profile->types.any, found.name),
                       profile_intern_name(profile, &profile->evidences.any, found.evidence),
                       found.node, found.header_size};
}
