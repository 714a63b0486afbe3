// Allocations whose types are known by construction. A comment gives those of its line:
//   is: A; B     the line's blocks have exactly these types
//   may be: A    they may be untyped, and have no other type
// clang-format off
#include <array>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "probe.h"
#include "typed_elsewhere.h"

volatile int three = 3;
FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

namespace ns
{
struct Widget {
    long id = three;
    double weight = 1;
};
template <class T, int N> struct Ring {
    T items[N];
    FRAME Ring() : items()
    {
    }
};
} // namespace ns
using ns::Widget;

namespace
{
struct Hidden {
    long a = three, b = three, c = three;
};
} // namespace

struct Plain {
    int x, y, z;
};
struct Counted {
    long count;
    FRAME Counted() : count(0)
    {
    }
    FRAME ~Counted()
    {
        use(this);
    }
};
struct Wrapper {
    Counted only;
};
struct Longer {
    Counted first;
    long rest[3];
};
struct alignas(64) Aligned {
    int x = three;
};
struct Empty {
    FRAME Empty()
    {
        use(this);
    }
};
struct Half {
    long a, b;
};
struct Twice : Half {
    long c, d;
};
struct Tagged : Half {
};
enum class Colour : short { red };

struct Shape {
    virtual ~Shape() = default;
    virtual int sides() const = 0;
    long id = three;
};
struct Circle : Shape {
    int sides() const override
    {
        return 1;
    }
};
struct Square : Shape {
    int sides() const override
    {
        return 4;
    }
};
struct Rhombus : Square {
    int sides() const override
    {
        return 5;
    }
};
struct Named {
    virtual ~Named() = default;
    long name = three;
};
struct Both : Named, Circle {
};
struct Left : virtual Named {
    long left = three;
};
struct HasShape {
    Circle circle;
    long more = three;
};

struct Owner {
    Plain *plain;
    float *samples;
    std::unique_ptr<Half> half;
    FRAME Owner()
    {
        plain = new Plain; // is: Plain
        samples = new float[three]; // is: float[]
        half.reset(new Half); // may be: Half
    }
};

template <class T> struct Mallocator {
    using value_type = T;
    Mallocator() = default;
    template <class U> Mallocator(const Mallocator<U> &)
    {
    }
    T *allocate(size_t count)
    {
        return static_cast<T *>(malloc(count * sizeof(T))); // is: std::vector<int, Mallocator<int>> storage
    }
    void deallocate(T *pointer, size_t)
    {
        free(pointer);
    }
};

FRAME void objects()
{
    use(new Widget); // is: ns::Widget
    use(new Hidden); // is: (anonymous namespace)::Hidden
    use(new ns::Ring<short, 5>); // is: ns::Ring<short, 5>
    use(new Counted); // may be: Counted
    use(new Wrapper); // may be: Wrapper
    use(new Wrapper{Counted()}); // may be: Wrapper
    use(new Longer); // may be: Longer
    use(new Aligned); // is: Aligned
    use(new Empty); // is: Empty
    use(new (std::nothrow) Widget); // is: ns::Widget
    use(new Elsewhere(1)); // is: Elsewhere
    use(new InlineElsewhere); // is: InlineElsewhere
    use(new std::ostringstream); // may be: std::ostringstream
    use(new std::vector<Widget>); // may be: std::vector<ns::Widget>
    use(new std::pair<long, Plain>()); // may be: std::pair<long, Plain>
}

FRAME void variables()
{
    Plain *plain = new Plain; // is: Plain
    use(plain);
    int *number = new int(three); // is: int
    use(number);
    Colour *colour = new Colour; // is: Colour
    use(colour);
    Half *twice = new Twice; // may be: Twice
    use(twice);
    Half *tagged = new Tagged; // may be: Tagged
    use(tagged);
    Longer *longer = new Longer; // is: Longer
    use(longer);
    Wrapper *wrapper = new Wrapper; // is: Wrapper
    use(wrapper);
    void *raw = operator new(sizeof(Plain)); // may be:
    use(raw);
    use(new (malloc(sizeof(Counted))) Counted); // may be: Counted
    use(plain), use(number), use(colour), use(twice), use(tagged), use(longer), use(wrapper);
    Tagged described{};
    use(&described);
}

FRAME void arrays()
{
    Plain *plains = new Plain[three]; // is: Plain[]
    Widget *widgets = new Widget[three]; // is: ns::Widget[]
    Counted *counted = new Counted[three]; // is: Counted[]
    double *one = new double[1]; // is: double[]
    char *text = new char[three]; // is: char[]
    Plain **pointers = new Plain *[three]; // is: Plain*[]
    int(*rows)[4] = new int[three][4]; // is: int[][4]
    Circle *circles = new Circle[three]; // is: Circle[]
    use(new Longer[2]); // may be: Longer[]
    use(plains), use(widgets), use(counted), use(one), use(text), use(pointers), use(rows);
    use(circles);
    delete[] counted;
}

FRAME Shape *make_shape(int kind)
{
    return kind == 0 ? (Shape *)new Circle : kind == 1 ? (Shape *)new Square : new Rhombus; // is: Circle; Square; Rhombus
}

FRAME void *any_size(size_t size)
{
    return operator new(size); // is: Circle; Rhombus
}

FRAME void destroy(Shape *shape)
{
    delete shape;
}

FRAME void polymorphic()
{
    for (int kind = 0; kind < three; kind++) {
        use(make_shape(kind));
        destroy(make_shape(kind));
    }
    destroy(new Both); // is: Both
    use(new Both); // is: Both
    use(new Left); // is: Left
    use(new HasShape); // may be: HasShape
    use(new (any_size(sizeof(Circle))) Circle);
    destroy(new (any_size(sizeof(Rhombus))) Rhombus);
}

FRAME void sequences()
{
    std::vector<Widget> grown;
    for (int i = 0; i < 3 * three; i++)
        grown.push_back(Widget()); // is: std::vector<ns::Widget> storage
    std::vector<Widget> copied = grown; // is: std::vector<ns::Widget> storage
    std::vector<Circle> circles(1); // is: std::vector<Circle> storage
    std::vector<const char *> words(three); // is: std::vector<const char*> storage
    std::vector<bool> bits(100 * three); // is: std::vector<bool> storage
    std::vector<std::vector<int>> table(three); // is: std::vector<std::vector<int>> storage
    table[0].resize(three); // is: std::vector<int> storage
    auto tables = table; // is: std::vector<std::vector<int>> storage; std::vector<int> storage
    std::deque<Plain> queue(three); // is: std::deque<Plain> storage; std::deque<Plain> index
    std::list<Widget> list(three); // is: std::list<ns::Widget> node
    std::forward_list<int> chain(three); // is: std::forward_list<int> node
    std::vector<int, Mallocator<int>> own(three);
    use(&grown), use(&copied), use(&circles), use(&words), use(&bits), use(&tables), use(&queue);
    use(&list), use(&chain), use(&own);
}

FRAME void associations()
{
    std::map<int, Widget> map;
    map[+three]; // is: std::map<int, ns::Widget> node
    map[three + 1]; // is: std::map<int, ns::Widget> node
    auto copy = map; // is: std::map<int, ns::Widget> node
    std::multimap<int, Widget> multimap;
    multimap.emplace(1, Widget()); // is: std::multimap<int, ns::Widget> node
    std::set<std::string> set;
    set.insert("short"); // is: std::set<std::string> node
    std::set<long, std::greater<long>> reversed;
    reversed.insert(1); // is: std::set<long, std::greater<long>> node
    std::map<Plain *, std::set<int>> nested;
    nested[nullptr].insert(1); // is: std::map<Plain*, std::set<int>> node; std::set<int> node
    std::unordered_map<std::string, int> counts;
    counts["short"]++; // is: std::unordered_map<std::string, int> node; std::unordered_map<std::string, int> buckets
    std::unordered_set<unsigned long> seen;
    seen.insert(1); // is: std::unordered_set<unsigned long> node; std::unordered_set<unsigned long> buckets
    use(&copy), use(&multimap), use(&set), use(&reversed), use(&nested), use(&counts), use(&seen);
}

// gcc merges equal functions that are local to a unit.
FRAME void equal_layouts()
{
    struct Metres { float value; };
    struct Seconds { int value; };
    std::vector<Metres> lengths(three); // is: std::vector<equal_layouts()::Metres> storage
    std::vector<Seconds> times(three); // is: std::vector<equal_layouts()::Seconds> storage
    use(&lengths), use(&times);
}

FRAME void stored_in_containers(std::vector<Plain *> &vector, std::list<Plain *> &list, std::map<int, Plain *> &map)
{
    vector.push_back(new Plain{1, 2, 3}); // is: Plain; std::vector<Plain*> storage
    list.push_back(new Plain); // may be: Plain; std::list<Plain*> node
    map[1] = new Plain; // may be: Plain; std::map<int, Plain*> node
    vector[0] = new Plain; // is: Plain
}

FRAME void strings()
{
    std::string text(50 * three, 'x'); // is: std::string
    text += text; // is: std::string
    std::string sum = text + "!"; // is: std::string
    std::wstring wide(50 * three, L'x'); // is: std::wstring
    std::vector<std::string> texts(1, text); // is: std::vector<std::string> storage; std::string
    use(&sum), use(&wide), use(&texts);
}

FRAME void smart_pointers()
{
    auto unique = std::make_unique<Plain>(); // is: Plain
    auto many = std::make_unique<long[]>(three); // is: long[]
    auto shared = std::make_shared<Widget>(); // is: std::shared_ptr<ns::Widget> storage
    std::shared_ptr<Widget> adopted(new Widget); // is: ns::Widget; std::shared_ptr<ns::Widget> control block
    std::unique_ptr<Shape> shape(new Square); // is: Square
    std::unique_ptr<Plain> plain(new Plain); // is: Plain
    std::array<long, 8> large{};
    std::function<long()> function = [large] { return large[0]; }; // may be: smart_pointers()::{lambda()}; smart_pointers()::{unnamed type}; std::function<long()> storage
    use(&unique), use(&many), use(&shared), use(&adopted), use(&shape), use(&plain), use(&function);
}

int main()
{
    objects();
    variables();
    arrays();
    polymorphic();
    sequences();
    associations();
    equal_layouts();
    std::vector<Plain *> vector;
    std::list<Plain *> list;
    std::map<int, Plain *> map;
    stored_in_containers(vector, list, map);
    strings();
    smart_pointers();
    Owner owner;
    use(&owner);
}
