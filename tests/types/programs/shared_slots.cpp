// Blocks that are held in a stack slot which a variable of another type has later. The comments are
// as in typed.cpp.
// clang-format off
#include <any>
#include <functional>
#include <string>

#include "probe.h"

FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

template <typename T> FRAME void look(const T &object)
{
    KEEP(&object);
}

using Callback = std::function<int()>;
Callback kept;

struct Triple { long first, second, third; };
struct Point { double x, y, z; };
struct Opaque { void *block; long rest[3]; };
struct Path { Point *points; long rest[3]; };
struct Series { double *values; long rest[3]; };
struct Text { char *characters; long rest[3]; };

FRAME void passed(int n, int *p, int *q)
{
    look<Callback>([n, p, q] { return n + *p + *q; }); // may be: passed(int, int*, int*)::{lambda()}
    std::string text(n, 'x');
    use(&text);
}

FRAME void assigned(int n, int *p, int *q)
{
    kept = [n, p, q] { return n + *p + *q; }; // may be: assigned(int, int*, int*)::{lambda()}
    std::string text(n, 'x');
    use(&text);
}

FRAME void in_a_block(int n, int *p, int *q)
{
    {
        Callback callback = [n, p, q] { return n + *p + *q; }; // may be: in_a_block(int, int*, int*)::{lambda()}
        use(&callback);
    }
    Path path{};
    use(&path);
}

FRAME void in_a_loop(int n, int *p, int *q)
{
    for (int i = 0; i < n; i++) {
        look<Callback>([i, p, q] { return i + *p + *q; }); // may be: in_a_loop(int, int*, int*)::{lambda()}
        Series series{};
        use(&series);
    }
}

FRAME void on_one_line(int n, int *p, int *q)
{
    look<Callback>([n, p, q] { return n + *p + *q; }); std::string text(n, 'x'); // may be: on_one_line(int, int*, int*)::{lambda()}
    use(&text);
}

FRAME void in_any(long n)
{
    look<std::any>(Triple{n, n, n}); // may be: Triple
    struct { long tag; char *characters; } text{};
    use(&text);
}

FRAME void before_characters(long n)
{
    look(Opaque{new Triple{n, n, n}}); // may be: Triple
    Text text{};
    use(&text);
}

FRAME void before_a_struct()
{
    look(Opaque{malloc(sizeof(Point))}); // may be:
    Path path{};
    use(&path);
}

// gcc gives the store of the block's address a line of the later variable.
struct Owner {
    void *block;
    ~Owner() { free(block); }
};

FRAME void owned_before_a_string(int n)
{
    look(Owner{malloc(24)}); // may be:
    std::string text(n, 'x');
    use(&text);
}

FRAME void owned_before_a_pointer()
{
    look(Owner{malloc(sizeof(Point))}); // may be:
    Point *point = nullptr;
    use(&point);
}

// A variable still gives the type, from its declaration on.
struct Buffer {
    explicit Buffer(size_t size) : bytes((char *)malloc(size)) {} // is: char[]
    char *bytes;
};

FRAME void declared(size_t n)
{
    Text text{(char *)malloc(n + 30)}; // is: char[]
    use(&text);
    Path path{};
    use(&path);
    path.points = (Point *)malloc(sizeof(Point)); // is: Point
    use(&path);
    struct { long tag; Buffer buffer; } tagged{1, Buffer(n + 40)};
    use(&tagged);
}

int main(int n, char **)
{
    passed(n, &n, &n);
    assigned(n, &n, &n);
    in_a_block(n, &n, &n);
    in_a_loop(n, &n, &n);
    on_one_line(n, &n, &n);
    in_any(n);
    before_characters(n);
    before_a_struct();
    owned_before_a_string(n);
    owned_before_a_pointer();
    declared(n);
}
