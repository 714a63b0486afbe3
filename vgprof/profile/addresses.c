#include "profile/addresses.h"

bool addresses_are_known(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->locations.count; id++)
        if (profile->locations.at[id].address)
            return true;
    return false;
}

uint32_t addresses_locate(Profile *profile, uint32_t location, uint64_t address)
{
    const ProfileLocation *line = &profile->locations.at[location];
    return address ? table_intern(&profile->locations.any,
                                  &(ProfileLocation){line->file, line->line, address})
                   : profile_intern_location(profile, line->file, line->line);
}

static void renumber(Table *table, size_t offset, const uint32_t *locations)
{
    for (uint32_t id = 1; id < table->count; id++) {
        uint32_t *location = (uint32_t *)((char *)table_row(table, id) + offset);
        *location = locations[*location];
    }
    table_drop_index(table);
}

void addresses_forget(Profile *profile)
{
    if (!addresses_are_known(profile))
        return;
    g_auto(Table) old = profile->locations.any;
    table_init(&profile->locations.any, old.row_size, old.key_size);
    g_autofree uint32_t *locations = g_new0(uint32_t, old.count);
    for (uint32_t id = 1; id < old.count; id++) {
        const ProfileLocation *location = table_row(&old, id);
        locations[id] = profile_intern_location(profile, location->file, location->line);
    }

    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        ProfileContext *context = &profile->contexts.at[id];
        if (context->kind != PROFILE_ROOT)
            context->location = locations[context->location];
    }
    table_drop_index(&profile->contexts.any);
    renumber(&profile->recursions.any, offsetof(ProfileRecursion, location), locations);
    renumber(&profile->scopes.any, offsetof(ProfileScope, location), locations);
    renumber(&profile->lines.any, offsetof(ProfileLine, location), locations);
    renumber(&profile->heap.any, offsetof(ProfileHeapRow, location), locations);
    renumber(&profile->slices.any, offsetof(ProfileSlice, location), locations);
    renumber(&profile->holders.any, offsetof(ProfileHolder, location), locations);
    renumber(&profile->accesses.any, offsetof(ProfileAccess, location), locations);
    renumber(&profile->accesses.any, offsetof(ProfileAccess, origin_location), locations);
    renumber(&profile->jumps.any, offsetof(ProfileJump, source), locations);
    renumber(&profile->jumps.any, offsetof(ProfileJump, target), locations);
    if (profile->flat) {
        renumber(&profile->flat->lines, offsetof(ProfileFlatLine, location), locations);
        renumber(&profile->flat->arcs, offsetof(ProfileFlatArc, location), locations);
    }
}
