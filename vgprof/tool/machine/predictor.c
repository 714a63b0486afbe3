#include "tool/machine/predictor.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_machine.h>

enum { LEAST_FOR_TAKEN = 2, GREATEST_COUNTER = 3 };

Predictor predictor;
BranchColumns predictor_conditional;
BranchColumns predictor_indirect;

void predictor_init(void)
{
    predictor_conditional.executed = column_new("Bc");
    predictor_conditional.mispredicted = column_new("Bcm");
    predictor_indirect.executed = column_new("Bi");
    predictor_indirect.mispredicted = column_new("Bim");
    for (Int step = 0; step < PREDICTOR_STEPS; step++) {
        const Int counter = step / 2;
        const Bool is_taken = step % 2;
        predictor.counter_after[step] =
            2 * (is_taken ? VG_MIN(counter + 1, GREATEST_COUNTER) : VG_MAX(counter - 1, 0));
        predictor.is_mispredicted[step] = is_taken != (counter >= LEAST_FOR_TAKEN);
    }
}

UChar *predictor_counters_for(Addr address)
{
    return predictor.counters[address / VG_MIN_INSTR_SZB % PREDICTOR_CONDITIONAL_ADDRESSES];
}

Addr *predictor_target_for(Addr address)
{
    return &predictor.targets[address / VG_MIN_INSTR_SZB % PREDICTOR_INDIRECT_ADDRESSES];
}
