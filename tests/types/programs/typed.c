// C's allocations, with their types in comments as in typed.cpp.
// clang-format off
#include <stdio.h>

#include "probe.h"

volatile int three = 3;
FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

struct node {
    struct node *next;
    double *weights;
    struct point *corners[2];
};
struct point {
    int x, y, z;
};
typedef struct {
    long low, high;
} Interval;
struct base {
    long kind, flags;
};
struct derived {
    struct base base;
    long a, b;
};
struct text {
    size_t length;
    char bytes[];
};
struct other {
    float u, v, w;
};
union either {
    struct point *point;
    struct other *other;
};

struct point *origin;
struct {
    int count;
    Interval *intervals;
} schedule;

FRAME void variables(void)
{
    struct point *point = malloc(sizeof *point); // is: point
    Interval *interval = calloc(1, sizeof *interval); // is: Interval
    int *numbers = malloc(three * sizeof *numbers); // is: int[]
    struct point *points = calloc(three, sizeof *points); // is: point[]
    char *buffer = malloc(three); // is: char[]
    char **words = calloc(three, sizeof *words); // is: char*[]
    use(point), use(interval), use(numbers), use(points), use(buffer), use(words);
}

FRAME void header_of_a_multiple(void)
{
    struct point *header = malloc(sizeof *header + three * sizeof(struct other)); // may be: point + data
    struct other *volatile rest = (struct other *)(header + 1);
    use(header), use(rest);
}

FRAME void odd_sizes(void)
{
    struct text *text = malloc(sizeof *text + 8 * three); // is: text
    float *vector = aligned_alloc(64, 64); // is: float[]
    struct base *base = malloc(sizeof(struct derived)); // may be: derived
    struct point *padded = malloc(sizeof *padded + 1); // may be: point + data
    void *raw = malloc(sizeof(struct point)); // may be:
    use(text), use(vector), use(base), use(padded), use(raw);
    struct derived described = {0};
    use(&described);
}

FRAME void aligned(void)
{
    double *lanes;
    REQUIRE(posix_memalign((void **)&lanes, 64, 64) == 0); // is: double[]
    use(lanes);
}

FRAME void growth(void)
{
    long *items = NULL;
    for (int count = 1; count < 3 * three; count++) {
        items = realloc(items, count * sizeof *items); // is: long[]
        use(items);
    }
    free(items);
}

FRAME void with_payloads(void)
{
    for (int extra = 0; extra <= 8 * three; extra += 12) {
        Interval *header = malloc(2 * sizeof *header + extra); // is: Interval + data
        use(header);
    }
}

FRAME void fields(struct node *node, union either *either, struct point **result)
{
    node->next = malloc(sizeof *node); // is: node
    node->weights = calloc(three, sizeof(double)); // is: double[]
    use(node);
    node->next->next = malloc(sizeof *node); // may be: node
    node->corners[1] = malloc(sizeof(struct point)); // is: point
    either->other = malloc(sizeof(struct other)); // may be: other
    *result = malloc(sizeof **result); // is: point
    origin = malloc(sizeof *origin); // is: point
    schedule.intervals = calloc(three, sizeof(Interval)); // is: Interval[]
    use(node), use(either), use(result);
}

FRAME struct other *returned(void)
{
    return malloc(sizeof(struct other)); // is: other
}

FRAME void initialize(struct node *node)
{
    node->next = NULL;
    use(node);
}

FRAME void *checked(size_t size)
{
    void *memory = malloc(size); // is: point; Interval[]
    if (!memory)
        abort();
    return memory;
}

FRAME void *zeroed(size_t size)
{
    return memset(checked(size), 0, size);
}

FRAME void *with_header(size_t size)
{
    size_t *header = malloc(size + 2 * sizeof *header); // is: base
    *header = size;
    return header + 2;
}

FRAME void *with_guards(size_t size)
{
    char *memory = malloc(size + 32); // may be: base
    memory[0] = 1;
    memory[16 + size] = 1;
    return memory + 16;
}

char *arena;
FRAME void *from_arena(size_t size)
{
    if (!arena)
        arena = malloc(100 * sizeof(struct point)); // may be: char[]
    void *memory = arena;
    arena += size;
    return memory;
}

FRAME void wrappers(void)
{
    struct point *point = checked(sizeof *point);
    Interval *intervals = zeroed(three * sizeof *intervals);
    struct base *base = with_header(sizeof *base);
    struct base *guarded = with_guards(sizeof *guarded);
    use(guarded);
    struct point *first = from_arena(sizeof *first);
    struct other *second = from_arena(sizeof *second);
    use(point), use(intervals), use(base), use(first), use(second);
}

// Objects of many kinds behind one header, as in an interpreter.
struct number {
    long kind, flags;
    double real, imaginary;
};
struct name {
    long kind, flags;
    char letters[64];
};

FRAME struct base *new_object(size_t size, size_t offset)
{
    char *memory = malloc(size); // may be: number; name
    struct base *object = (struct base *)(memory + offset);
    object->kind = 1;
    use(memory);
    return object;
}

FRAME void objects(void)
{
    struct number *number = (struct number *)new_object(sizeof *number, 0);
    struct name *name = (struct name *)new_object(3 * sizeof(struct base), 0);
    use(number), use(name);
}

FRAME void chosen_later(int kind)
{
    void *memory = malloc(sizeof(struct point)); // may be:
    if (kind) {
        struct point *point = memory;
        point->x = three;
        use(point);
        point->y = three;
    } else {
        struct other *other = memory;
        other->w = three;
        use(&other->v);
        other->v = three;
    }
}

int main(void)
{
    variables();
    header_of_a_multiple();
    odd_sizes();
    aligned();
    growth();
    with_payloads();
    struct node node;
    union either either;
    struct point *result;
    fields(&node, &either, &result);
    use(returned());
    initialize(malloc(sizeof(struct node))); // is: node
    wrappers();
    objects();
    chosen_later(three);
    chosen_later(three - 3);
    use(strdup("text")); // is: char[]
    use(fopen("/dev/null", "r")); // is: FILE
}
