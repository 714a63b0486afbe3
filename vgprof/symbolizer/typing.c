#include "symbolizer/typing.h"

struct Typing {
    Naming *naming;
    BlockType *named; /* by the record's type names */
};

Typing *typing_new(Naming *naming)
{
    Typing *typing = g_new(Typing, 1);
    *typing = (Typing){naming, g_new0(BlockType, naming->raw->type_names.count)};
    return typing;
}

void typing_free(Typing *typing)
{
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

BlockType typing_find(Typing *typing, G_GNUC_UNUSED const RawSegment *segment,
                      const RecordOrigin *origin, const RecordTally *tally)
{
    return read_type_name(typing, origin->type_name ? origin->type_name : tally->type_name);
}
