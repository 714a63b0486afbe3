/// Many collections that find next to nothing to free among two million live blocks.
module survivors;

import core.memory : GC;

__gshared long*[] kept;

void main()
{
    kept = new long*[2_000_000];
    foreach (ref one; kept)
        one = new long;
    foreach (round; 0 .. 40)
    {
        kept[round] = new long;
        GC.collect();
    }
}
