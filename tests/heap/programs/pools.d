/// A pool in a block of the garbage collector's.
import core.memory : GC;
import vgprof;

__gshared ubyte[] chunk;

extern (C) pragma(inline, false) void t_chunk()
{
    chunk = (cast(ubyte*) GC.malloc(1000))[0 .. 1000];
}

extern (C) pragma(inline, false) void t_nodes()
{
    vgprofPoolAlloc(null, chunk[0 .. 10]);
    vgprofPoolFreeAll(null);
    foreach (i; 0 .. 3)
        vgprofPoolAlloc(&chunk, chunk[100 * i .. 100 * i + 100], "Node and more"[0 .. 4]);
    vgprofPoolResize(&chunk, &chunk[200], chunk[500 .. 520]);
    vgprofPoolFree(&chunk, &chunk[0]);
}

void main()
{
    t_chunk();
    t_nodes();
    GC.collect();
    import core.stdc.stdlib : _Exit;

    _Exit(0);
}
