/// D structures whose holders are known. Each holds blocks of a type and a size of its own.
module held;

import core.memory : GC;
import core.stdc.stdlib : calloc;
import core.thread : Fiber;
import vgprof;

struct Token { string text; long line; }
struct Row { string name; size_t cents; }
struct Pinned { ubyte[2000] bytes; }
struct Unscanned { ubyte[1000] bytes; }
struct Registered { ubyte[600] bytes; }
struct Unregistered { ubyte[700] bytes; }
struct Appended { ubyte[300] bytes; }
struct OnFiber { ubyte[400] bytes; }
struct Captured { ubyte[900] bytes; }
struct Setting { int id; Captured* value; }

class Parser { int line; Token[] lookahead; }

Parser parser;
__gshared Row[] rows;
__gshared size_t[] numbers;
__gshared void** inMalloc;
__gshared Appended*[] grown;
__gshared int delegate() callback;
__gshared Fiber fiber;
__gshared Setting[string] settings;

pragma(inline, false) void build()
{
    auto tokens = new Token[10_000];
    parser = new Parser;
    parser.lookahead = tokens[$ - 2 .. $];

    rows = new Row[500];
    rows[400].cents = cast(size_t) new Pinned;
    numbers = new size_t[4];
    numbers[1] = cast(size_t) new Unscanned;

    inMalloc = cast(void**) calloc(2, (void*).sizeof);
    GC.addRange(inMalloc, (void*).sizeof);
    inMalloc[0] = new Registered;
    inMalloc[1] = new Unregistered;

    grown = new Appended*[9]; // its block has room for more
    grown ~= null;
    grown ~= new Appended;

    auto captured = new Captured;
    callback = () => captured.bytes[0];
    settings["a"] = Setting(1, new Captured);
}

/// It comes first, since a fiber saves registers that may have pointers left in them.
pragma(inline, false) void suspendFiber()
{
    fiber = new Fiber({
        auto kept = new OnFiber;
        Fiber.yield();
        kept.bytes[0]++;
    });
    fiber.call();
}

pragma(inline, false) void wipeStack()
{
    import core.volatile : volatileStore;

    ulong[2000] words = void;
    foreach (ref word; words)
        volatileStore(&word, 0);
}

void main()
{
    GC.disable();
    suspendFiber();
    build();
    wipeStack();
    vgprofDump("built");
    GC.collect();
    vgprofDump("collected");
}
