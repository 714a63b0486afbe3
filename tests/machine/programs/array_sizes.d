/// Arrays on both sides of the size at which the runtime puts a prefix before the elements.
module array_sizes;

import std.meta : AliasSeq;

struct Item(size_t count, size_t alignment = 2)
{
align(alignment):
    short first;
align(2):
    short second;
    short third;
}

struct Grown
{
    long first;
    long second;
    long third;
}

__gshared long sum;

pragma(inline, false) void peek(T)(const ref T number)
{
    sum += number;
}

void main()
{
    static foreach (count; AliasSeq!(100, 338, 339, 340, 341, 342, 343, 5000))
        foreach (ref item; new Item!count[count])
            peek(item.third);
    foreach (ref item; new Item!(500, 64)[500])
        peek(item.third);

    Grown[] grown;
    foreach (long i; 0 .. 3000)
        grown ~= Grown(i, i, i);
    foreach (ref item; grown)
        peek(item.second);
}
