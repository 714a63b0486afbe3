#include "tool/instrument/access_groups.h"

#include "tool/heap/access_log.h"
#include "tool/instrument/sums.h"

typedef struct {
    Sum first;
    ShapeRef shape; /* 0 if no access can join */
} Group;

static Vector groups; /* Group: those of the log's last entries */
static UInt calls_before_groups;

static Bool join_group(Sum address, UInt size, Bool is_write)
{
    for (UInt back = 1; back <= groups.count; back++) {
        Group *const group = VECTOR_AT(&groups, Group, groups.count - back);
        if (!group->shape || group->first.base != address.base)
            continue;
        const ShapeRef shape = access_shape_extend(
            group->shape, (Word)(address.offset - group->first.offset), size, is_write);
        if (!shape)
            continue;
        group->shape = shape;
        ir_store(ir_read(&access_log.next),
                 (Word)offsetof(PlainLogEntry, shape) - (Word)(back * sizeof(PlainLogEntry)),
                 ir_int(shape));
        return True;
    }
    return False;
}

void access_groups_add(IRExpr *address, IRExpr *guard, UInt size, Bool is_write)
{
    if (calls_before_groups != ir_call_count())
        groups.count = 0;
    calls_before_groups = ir_call_count();
    const Sum sum = sums_of(address);
    if (!guard && join_group(sum, size, is_write))
        return;

    const ShapeRef shape = access_shape_extend(0, 0, size, is_write);
    *VECTOR_REACH(&groups, Group, groups.count) = (Group){sum, guard ? 0 : shape};
    IRExpr *const entry = ir_read(&access_log.next);
    ir_store(entry, offsetof(PlainLogEntry, address), address);
    ir_store(entry, offsetof(PlainLogEntry, shape), ir_int_if(guard, shape));
    ir_write(&access_log.next, ir_plus(entry, sizeof(PlainLogEntry)));
}
