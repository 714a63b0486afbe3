/// Collects while another thread has been given a block, but is still clearing it inside GC.calloc.
module in_flight;

import core.atomic : atomicLoad, atomicStore;
import core.memory : GC;
import core.stdc.stdio : puts;
import core.thread : Thread;

enum size = 64 << 20;

__gshared void* block;
shared bool hasReturned;

void t_allocate()
{
    block = GC.calloc(size, GC.BlkAttr.NO_SCAN);
    atomicStore(hasReturned, true);
}

void main()
{
    auto thread = new Thread(&t_allocate).start();
    while (GC.stats.usedSize < size)
        Thread.yield();
    GC.collect();
    puts(atomicLoad(hasReturned) ? "too late" : "in flight");
    thread.join();
}
