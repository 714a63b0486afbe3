// Allocations for any architecture, with no headers or libraries. They are never run. A comment
// gives the size and the type of the block on its line.
// clang-format off
using size_t = decltype(sizeof 0);
extern "C" {
void *malloc(size_t);
void *calloc(size_t, size_t);
int posix_memalign(void **, size_t, size_t);
void use(const void *);
int choose();
}

struct Point { int x, y, z; };
struct Triple { long a, b, c; };
struct Wide { long words[7]; };
struct Chunk { Chunk *next; size_t used; };
struct Owner { long id; Point *point; Triple *triples; Chunk *first, *last; Wide *table[4]; };
struct Shape { virtual int sides(); long id; };
struct Square : Shape { int sides() override; };
struct Foreign { Foreign(); long state[5]; };
int Shape::sides() { return 0; }
int Square::sides() { return 4; }
Point *origin;
Foreign *described;

void variable()
{
    Point *point = (Point *)malloc(sizeof *point); // 12 Point
    use(point), use(point);
}

void fields(Owner *owner, long index)
{
    owner->point = (Point *)malloc(sizeof(Point)); // 12 Point
    owner->first = owner->last = (Chunk *)malloc(sizeof(Chunk)); // 16 Chunk
    owner->table[index] = (Wide *)malloc(sizeof(Wide)); // 56 Wide
}

void global()
{
    origin = (Point *)malloc(sizeof *origin); // 12 Point
}

void arrays(Owner *owner, size_t count, int small_count)
{
    owner->triples = (Triple *)malloc(count * sizeof(Triple)); // 24 Triple[]
    owner->first = (Chunk *)malloc(count * sizeof(Chunk)); // 64 Chunk[]
    owner->point = (Point *)malloc(small_count * sizeof(Point)); // 48 Point[]
    owner->table[1] = (Wide *)malloc(count * sizeof(Wide)); // 112 Wide[]
    owner->last = (Chunk *)calloc(5, sizeof(Chunk)); // 80 Chunk[]
}

void headers(Owner *owner, size_t count)
{
    owner->first = (Chunk *)malloc(sizeof(Chunk) + count); // 64 Chunk + data
    owner->last = (Chunk *)malloc(sizeof(Chunk) + 8 * count); // 64 Chunk + data
}

void unknown_extent(Owner *owner, size_t size)
{
    owner->first = (Chunk *)malloc(size); // 64
}

Triple *checked_and_returned()
{
    void *memory = malloc(sizeof(Triple)); // 24 Triple
    if (!memory)
        return nullptr;
    use(memory);
    return (Triple *)memory;
}

void stored_through_an_argument()
{
    double *lanes;
    if (posix_memalign((void **)&lanes, 64, 64) == 0) // 64 double[]
        use(lanes);
}

void objects(size_t count)
{
    use(new Square); // 16 Square
    use(new Foreign); // 40 Foreign
    Point *points = new Point[count]; // 36 Point[]
    use(points), use(points);
}

void after_a_loop_and_branches(Owner *owner)
{
    while (choose())
        if (choose() & 4)
            use(owner);
    owner->point = (Point *)malloc(sizeof(Point)); // 12 Point
}
