/// Sets off collections in two ways, and prints how many the runtime has counted.
module collecting;

import core.memory : GC;
import core.stdc.stdio : printf;

class Kept { ubyte[100] payload; }

__gshared Kept[1000] kept;
__gshared void* last;

pragma(inline, false):

void t_keep()
{
    foreach (ref one; kept)
        one = new Kept;
}

void t_ask()
{
    foreach (i; 0 .. 3)
        GC.collect(); // asked
}

void t_churn()
{
    foreach (i; 0 .. 100)
        last = GC.malloc(100_000, GC.BlkAttr.NO_SCAN); // pressed
    last = null;
}

void t_spike()
{
    GC.disable();
    foreach (i; 0 .. 20)
        last = GC.malloc(1_000_000, GC.BlkAttr.NO_SCAN);
    last = null;
    GC.enable();
}

void main()
{
    t_keep();
    t_churn();
    t_ask();
    t_spike();
    printf("%zu\n", GC.profileStats.numCollections);
}
