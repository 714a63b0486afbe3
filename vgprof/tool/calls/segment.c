#include "tool/calls/segment.h"

#include <pub_tool_libcbase.h>

#include "tool/base/inlining.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/core/shortage.h"

enum { LEAST_USERS_BUDGET = 1 << 18 };

static Vector users; /* NodeUser */
static SizeT users_budget;
static SizeT users_memory;
static Bool is_short_of_memory;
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

void segment_drop_counts(void)
{
    users_memory = 0;
    CALL_USERS(before_move);
}

static void discard(Bool frees_memory)
{
    segment_drop_counts();
    tree_compact(visit_held_nodes, frees_memory);
    CALL_USERS(after_move);
}

void segment_discard(void)
{
    discard(True);
}

OUT_OF_LINE void segment_write(void)
{
    check_room();
    limit_suspend_rescue(True);
    segment_record();
    discard(False);
    limit_suspend_rescue(False);
    tree_require_room();
}

void segment_ask_for_next(void)
{
    users_memory = VG_MAX(users_memory, users_budget);
}

void segment_note_shortage(void)
{
    is_short_of_memory = True;
}

OUT_OF_LINE static void write_and_shrink(void)
{
    users_budget = VG_MAX(users_memory / 2, LEAST_USERS_BUDGET);
    tree_halve_budget();
    segment_write();
    tree_shrink();
    is_short_of_memory = False;
    shortage_end();
}

void segment_make_room(void)
{
    if (UNLIKELY(is_short_of_memory))
        write_and_shrink();
    else if (UNLIKELY(tree_is_full() || users_memory >= users_budget))
        segment_write();
}
