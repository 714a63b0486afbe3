#include "tool/calls/segment.h"

#include "tool/base/recorder.h"
#include "tool/base/vector.h"

static Vector users; /* NodeUser */
static SizeT users_budget;
static SizeT users_memory;
static void (*check_room)(void);

#define CALL_USERS(member, ...)                                                                    \
    for (UInt i = 0; i < users.count; i++)                                                         \
        if (VECTOR_AT(&users, NodeUser, i)->member)                                                \
    VECTOR_AT(&users, NodeUser, i)->member(__VA_ARGS__)

void segment_init(SizeT budget, void (*check_room_on_disk)(void))
{
    check_room = check_room_on_disk;
    users_budget = budget / 4;
    tree_set_budget(budget - users_budget);
}

void segment_add_user(const NodeUser *user)
{
    *VECTOR_REACH(&users, NodeUser, users.count) = *user;
}

void segment_charge(SizeT bytes)
{
    users_memory += bytes;
}

void segment_record(void)
{
    CALL_USERS(before_record);
    recorder_begin_chunk(RECORD_SEGMENT, NULL, 0);
    tree_record();
    CALL_USERS(record);
}

static void visit_held_nodes(NodeVisitor *visit)
{
    CALL_USERS(visit_nodes, visit);
}

static void discard(Bool frees_memory)
{
    users_memory = 0;
    CALL_USERS(before_move);
    tree_compact(visit_held_nodes, frees_memory);
    CALL_USERS(after_move);
}

void segment_discard(void)
{
    discard(True);
}

void segment_make_room(void)
{
    if (LIKELY(!tree_is_full() && users_memory < users_budget))
        return;
    check_room();
    segment_record();
    discard(False);
    tree_require_room();
}
