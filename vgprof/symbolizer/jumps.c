#include "symbolizer/jumps.h"

static uint32_t locate(Naming *naming, uint32_t function, uint64_t address)
{
    const uint32_t object = naming->raw->functions.at[function].record->object;
    uint64_t end;
    return naming_add_address(naming, naming_locate(naming, object, address, &end), address)
        .location;
}

void jumps_add(Naming *naming)
{
    RawCursor jumps = {.array = &naming->raw->jumps};
    for (const RecordJump *jump; (jump = raw_next(&jumps));)
        profile_add_jump(naming->profile,
                         &(ProfileJump){.function = naming->functions[jump->function].id,
                                        .source = locate(naming, jump->function, jump->source),
                                        .target = locate(naming, jump->function, jump->target),
                                        .is_conditional = jump->executed != 0,
                                        .taken = jump->taken,
                                        .executed = jump->executed ? jump->executed : jump->taken});
}
