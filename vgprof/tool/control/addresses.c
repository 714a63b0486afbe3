#include "tool/control/addresses.h"

#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/feature.h"
#include "tool/calls/segment.h"
#include "tool/core/reservation.h"
#include "tool/core/system.h"
#include "tool/core/translations.h"

/* Translated code knows where the nodes are, and is in a reservation itself. */
static void clear_range(Addr start, SizeT size)
{
    if (!start || !size || !reservation_plan_moves(start, size))
        return;
    core_discard_all_translations();
    segment_write();
    FEATURES_CALL(after_reservations_move);
}

static SizeT size_of_shared_memory(UWord id)
{
    struct vki_shmid64_ds facts;
    return core_syscall(__NR_shmctl, id, VKI_IPC_STAT, (UWord)&facts, 0) ? 0 : facts.shm_segsz;
}

/* An address without MAP_FIXED counts too: the program would get it under any other tool. */
void addresses_make_way(UInt number, const UWord *arguments)
{
    if (number == __NR_mmap || number == __NR_munmap)
        clear_range(arguments[0], arguments[1]);
    else if (number == __NR_mremap && arguments[3] & VKI_MREMAP_FIXED)
        clear_range(arguments[4], arguments[2]);
    else if (number == __NR_mremap && !(arguments[3] & VKI_MREMAP_MAYMOVE))
        clear_range(arguments[0], arguments[2]);
    else if (number == __NR_shmat && arguments[1])
        clear_range(arguments[1], size_of_shared_memory(arguments[0]));
}
