/// Structs in small and large arrays, and an instance of a class.
module known_fields;

import core.memory : GC;

struct Cell
{
    int key;
    long value;
    long spare;
}

struct Pair
{
    long left;
    long right;
}

class Shape
{
    bool isOpen;
    long area;
}

pragma(inline, false) long peek(const long* number)
{
    return *number;
}

int main()
{
    long sum;
    auto cells = new Cell[3000];
    auto pairs = new Pair[10];
    auto shape = new Shape;
    foreach (ref cell; cells)
        sum += peek(&cell.value);
    foreach (ref pair; pairs)
        sum += peek(&pair.right);
    sum += peek(&shape.area);
    GC.collect();
    return cast(int)(sum + cells.length + pairs.length - 3010);
}
