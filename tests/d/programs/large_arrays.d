/// Arrays of whole pages, whose blocks begin with a prefix and can grow in place.
module large_arrays;

import core.memory : GC;
import core.stdc.stdio : printf;

align(64) struct Line
{
    align(64) long word;
}

struct Guarded(size_t alignment)
{
    align(alignment) long word;
    ~this() { finalized++; }
}

__gshared long[] numbers;
__gshared const(void)*[2] guarded;
__gshared size_t finalized;

pragma(inline, false):

void t_append()
{
    foreach (i; 0 .. 250_000)
        numbers ~= i;
    printf("%zu\n", numbers.capacity * long.sizeof);
}

void t_extend_aligned()
{
    auto block = GC.addrOf((new Line[1000]).ptr);
    printf("%zu\n", GC.extend(block, 1 << 20, 1 << 20));
    GC.free(block);
}

void finalizeAll(T)()
{
    const destructor = cast(const(void)*) typeid(T).xdtor;
    GC.runFinalizers(destructor[0 .. 1]);
}

void t_finalize()
{
    guarded[0] = (new Guarded!8[1000]).ptr;
    guarded[1] = (new Guarded!64[1000]).ptr;
    finalizeAll!(Guarded!8);
    finalizeAll!(Guarded!64);
    if (finalized != 2000)
        assert(0);
}

void main()
{
    GC.disable();
    GC.reserve(16 << 20);
    t_extend_aligned();
    t_finalize();
    t_append();
}
