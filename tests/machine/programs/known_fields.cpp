// Classes with bases, in the standard containers and in arrays.
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#define APART __attribute__((noinline))

struct Base {
    virtual ~Base() = default;
    int id = 0;
};

struct Shape : Base {
    std::string label;
    long area = 0;
};

struct Cell {
    int key = 0;
    long value = 0;
};

struct Counted {
    APART ~Counted()
    {
        *static_cast<volatile int *>(&first) = 0;
    }
    int first;
    long second;
    long third;
};

APART static long peek(const volatile long &number)
{
    return number;
}

Counted *volatile counted;

int main(int count, char **)
{
    long sum = 0;
    std::vector<Cell> cells(count * 3000);
    for (const Cell &cell : cells)
        sum += peek(cell.value);

    std::list<Cell> chain(50);
    for (const Cell &cell : chain)
        sum += peek(cell.value);

    std::map<int, Cell> index;
    for (int i = 0; i < 40; i++)
        sum += peek(index[i].value);

    const auto shared = std::make_shared<Cell>();
    sum += peek(shared->value);

    Shape *const shape = new Shape;
    sum += peek(shape->area) + peek(shape->area);

    counted = new Counted[count * 500];
    for (int i = 0; i < count * 500; i++)
        peek(counted[i].third);
    delete[] counted;
    return static_cast<int>(sum);
}
