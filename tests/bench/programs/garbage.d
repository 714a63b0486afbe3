/// D with the collector: classes, appends, concatenation, associative arrays and closures.
module garbage;

import std.algorithm : filter, map, sum;
import std.array : array;
import std.conv : to;
import std.stdio : writeln;

class Tree
{
    Tree left, right;
    int[] marks;

    this(int depth)
    {
        foreach (mark; 0 .. depth)
            marks ~= mark;
        if (depth > 0)
        {
            left = new Tree(depth - 1);
            right = new Tree(depth - 1);
        }
    }

    size_t weight() const
    {
        return marks.length + (left ? left.weight + right.weight : 1);
    }
}

int delegate(int) adder(int amount)
{
    return x => x + amount;
}

size_t tally(int round)
{
    int[string] counts;
    foreach (i; 0 .. 3000)
        counts["key " ~ to!string(adder(round)(i) % 700)]++;
    return counts.byValue.filter!(n => n > 1).map!(n => n * 2).array.sum;
}

void main(string[] arguments)
{
    Tree[8] recent;
    size_t checksum;
    foreach (round; 0 .. arguments.length > 1 ? arguments[1].to!int : 1)
    {
        recent[round % $] = new Tree(11);
        checksum += recent[round % $].weight + tally(round);
    }
    writeln(checksum);
}
