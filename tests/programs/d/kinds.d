/// Each t_ function allocates one kind of block, a known number of times.
module kinds;

import core.memory : GC;
import std.array : appender;

interface Shape {}
class Circle : Shape { long[3] data; }
class Box(T) { T content; }
class Oops : Exception { this() { super("oops"); } }
struct Point { long x, y, z; }
struct Pair(A, B) { A a; B b; }
enum Colour : ubyte { red }

/// Allocates while an associative array is hashing it.
struct Key
{
    int value;

    pragma(inline, false) size_t toHash() const nothrow @trusted
    {
        keep(new Circle);
        keep(GC.malloc(7));
        return value;
    }

    bool opEquals(const Key other) const { return value == other.value; }
}

__gshared const(void)* sink;
__gshared size_t two = 2;
__gshared string word = "word";

pragma(inline, false) void keep(T)(T block) nothrow @trusted
{
    static if (is(T == E[], E) || is(T == delegate))
        sink = block.ptr;
    else
        sink = *cast(void**)&block;
}

pragma(inline, false):

void t_classes()
{
    foreach (i; 0 .. 10)
        keep(new Circle); // circles
    keep(new Box!int);
}

void t_items()
{
    foreach (i; 0 .. 7)
        keep(new Point);
    keep(new Pair!(int, string));
    keep(new int);
    keep(new Point*);
}

void t_arrays()
{
    keep(new Point[two]);
    keep(new Circle[two]);
    keep(new Shape[two]);
    keep(new Colour[two]);
    keep(new string[two]);
    keep(new double[3][two]);
    keep(new int[string][two]);
    keep(new const(Point)*[two]);
    keep(new void delegate(int)[two]);
    keep(new int function(int)[two]);
    keep(new byte[][](1, two));
    keep(new ubyte[100_000]);
    keep([two, two]);
}

void t_text()
{
    foreach (i; 0 .. 5)
        keep(word ~ word);
    keep(word ~ word ~ word);
    keep(word.dup);
}

void t_append()
{
    foreach (i; 0 .. 4)
    {
        short[] numbers;
        numbers ~= 1;
        numbers ~= 2; // fits
        keep(numbers);
    }
    float[] stretched;
    stretched.length = two;
    keep(stretched);
    wchar[] reserved;
    reserved.reserve(100);
    keep(reserved);
}

void t_appender()
{
    auto text = appender!string;
    text.reserve(100);
    keep(text[]);
}

// The buckets grow from 8 to 32 to 128.
void t_maps()
{
    int[string] counts;
    foreach (i; 0 .. 4)
        counts[word[i .. $]] = i;
    keep(counts);

    long[int] plain;
    foreach (i; 0 .. 50)
        plain[i] = i;
    keep(plain);

    keep([two: Point(), two + 1: Point()]);
}

// After those three sets of buckets, 32 again, and the same anew.
void t_shrinking_map()
{
    bool[short] seen;
    foreach (short i; 0 .. 50)
        seen[i] = true;
    foreach (short i; 10 .. 50)
        seen.remove(i);
    keep(seen.rehash);
}

void t_hashing()
{
    int[Key] keyed;
    keyed[Key(1)] = 1;
    keep(keyed);
}

int delegate() t_counter(int start)
{
    return () => ++start;
}

void t_closures()
{
    foreach (i; 0 .. 6)
        keep(t_counter(i));
}

void t_exceptions()
{
    foreach (i; 0 .. 3)
        try
            throw new Oops;
        catch (Oops oops)
            keep(oops);
}

void t_raw()
{
    keep(GC.malloc(100));
    keep(GC.calloc(200));
    keep(GC.qalloc(300).base);
    keep(GC.malloc(0));
    GC.free(GC.malloc(400));
    GC.free(null);
}

void t_realloc()
{
    auto block = GC.realloc(null, Point.sizeof, 0, typeid(Point));
    block = GC.realloc(block, 30); // in place
    block = GC.realloc(block, 3000, 0, typeid(Colour));
    keep(GC.realloc(block + 16, 5000)); // no block
    keep(GC.realloc(block, 0));
}

void t_extend()
{
    auto block = GC.malloc(10_000);
    if (GC.extend(block, 4096, 4096) != 16_384 || GC.extend(block, 1UL << 40, 1UL << 40))
        assert(0);
    GC.free(block);
}

void t_grow_in_place()
{
    auto numbers = new uint[50_000];
    const start = numbers.ptr;
    numbers.length = 60_000;
    if (numbers.ptr != start)
        assert(0);
    keep(numbers);
}

void main()
{
    GC.disable();
    t_classes();
    t_items();
    t_arrays();
    t_text();
    t_append();
    t_appender();
    t_maps();
    t_shrinking_map();
    t_hashing();
    t_closures();
    t_exceptions();
    t_raw();
    t_realloc();
    t_extend();
    t_grow_in_place();
}
