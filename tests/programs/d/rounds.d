/// Threads allocate, resize and free at random. After each round it prints the bytes that the
/// collector says are in use, and asks for a profile. Every size fills its bin, and every bin its
/// page, so the collector's figure has no rounding in it.
module rounds;

import core.memory : GC;
import core.stdc.stdio : printf;
import core.sync.barrier : Barrier;
import core.thread : Thread;
import vgprof : vgprofDump;

enum roundCount = 4;
enum stepCount = 6000;
immutable size_t[] sizes = [16, 16, 16, 64, 64, 256, 1024, 4096, 32_768];

/// The runtime ignores GC.free in a finalizer.
class Owner
{
    void* survivor;
    ubyte[40] filler;

    ~this() { GC.free(survivor); }
}

static assert(__traits(classInstanceSize, Owner) == 64);

__gshared Barrier barrier;
__gshared void* survivor;
__gshared void*[128][4] slots;

void step(void*[] held, ref uint seed)
{
    size_t below(size_t limit)
    {
        seed = seed * 1_664_525 + 1_013_904_223;
        return (seed >> 8) % limit;
    }

    const size = sizes[below($)];
    auto slot = &held[below($)];
    const isOwner = (GC.getAttr(*slot) & GC.BlkAttr.FINALIZE) != 0;
    final switch (below(7))
    {
    case 0:
        *slot = GC.malloc(size, GC.BlkAttr.NO_SCAN);
        break;
    case 1:
        *slot = GC.calloc(size);
        break;
    case 2:
        *slot = GC.qalloc(size, GC.BlkAttr.NO_SCAN).base;
        break;
    case 3:
        *slot = isOwner ? null : GC.realloc(*slot, size, GC.BlkAttr.NO_SCAN);
        break;
    case 4:
        GC.extend(*slot, 4096, 8192);
        break;
    case 5:
        GC.free(*slot);
        *slot = null;
        break;
    case 6:
        auto owner = new Owner;
        owner.survivor = survivor;
        *slot = cast(void*) owner;
    }
}

void delegate() worker(uint number)
{
    return {
        uint seed = number;
        foreach (round; 0 .. roundCount)
        {
            barrier.wait();
            foreach (i; 0 .. stepCount)
                step(slots[number], seed);
            barrier.wait();
        }
        barrier.wait();
    };
}

void report()
{
    printf("%zu %zu\n", GC.stats.usedSize, GC.profileStats.numCollections);
    vgprofDump();
}

void main(string[] arguments)
{
    const threadCount = arguments[1][0] - '0';
    __gshared Thread[slots.length] threads;
    barrier = new Barrier(threadCount + 1);
    survivor = GC.malloc(2048);
    foreach (number; 0 .. threadCount)
        threads[number] = new Thread(worker(number)).start();
    GC.collect();
    report();
    foreach (round; 0 .. roundCount)
    {
        barrier.wait();
        barrier.wait();
        if (round == 1)
            GC.collect();
        if (round == 2)
        {
            slots[] = slots[0].init;
            GC.runFinalizers(typeid(Owner).destructor[0 .. 1]);
        }
        report();
    }
    barrier.wait();
}
