/// The collector scans all of these blocks, many times. That is no use of them.
import core.memory : GC;
import core.volatile : volatileLoad, volatileStore;

__gshared void*[2] kept;
__gshared ulong sink;

extern (C) pragma(inline, false) void t_idle()
{
    kept[0] = GC.calloc(100_000);
}

extern (C) pragma(inline, false) void t_used()
{
    auto words = cast(ulong*) GC.malloc(800);
    kept[1] = words;
    foreach (i; 0 .. 10)
        volatileStore(words + i, i);
    foreach (i; 0 .. 30)
        sink += volatileLoad(words);
}

void main()
{
    t_idle();
    t_used();
    foreach (i; 0 .. 3)
        GC.collect();
}
