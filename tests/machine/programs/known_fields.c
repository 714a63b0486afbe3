/* Accesses whose number follows from the loops, in data of known layouts. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum { COUNT = 20000, ROUNDS = 3, CACHE_BYTES = 1 << 16, LINE = 64 };

struct point {
    long x, y;
};

/* One cache line. */
struct body {
    char is_alive;
    struct point position;
    struct point velocity;
    int history[3];
    long unused;
};

struct link {
    struct link *next;
    unsigned small : 3, other : 5;
    union {
        int number;
        float fraction;
    };
    char name[16];
};

struct packet {
    int length;
    short kind;
    char bytes[];
};

/* Its size is twice a prime that is too large for a period. */
struct odd {
    char first[10007];
    char second[10007];
};

static volatile int counter;
static volatile struct point corners[100];
static volatile char other_lines[CACHE_BYTES] __attribute__((aligned(LINE)));

APART static void evict(void)
{
    for (int i = 0; i < CACHE_BYTES; i += LINE)
        other_lines[i] = 1;
}

APART static long x_of(const volatile struct point *point)
{
    return point->x;
}

APART static long sum_positions(volatile struct body *bodies)
{
    long sum = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < COUNT; i++)
            sum += bodies[i].position.y; /* the sweep */
    return sum;
}

/* Each of these instructions reaches several fields or offsets, in no order. */
APART static long hop(volatile struct body *bodies, int terms)
{
    long sum = 0;
    for (long i = 0; i < COUNT; i++) {
        volatile struct body *body = &bodies[i * 7919 % COUNT];
        sum += x_of(i % 4 ? &body->velocity : &body->position);
        for (int term = 0; term < terms; term++)
            body->history[term] = term;
    }
    return sum;
}

APART static long use_bodies(int terms)
{
    struct body *bodies = aligned_alloc(LINE, COUNT * sizeof *bodies); /* the bodies */
    evict();
    long sum = sum_positions(bodies);
    evict();
    sum += hop(bodies, terms);
    free(bodies);
    return sum;
}

APART static long use_links(void)
{
    struct link *list = NULL;
    for (int i = 0; i < 100; i++) {
        struct link *link = malloc(sizeof *link);
        ((volatile struct link *)link)->next = list;
        ((volatile struct link *)link)->number = i;
        list = link;
    }
    if (write(open("/dev/null", O_WRONLY), list->name, sizeof list->name) < 0)
        abort();
    long sum = 0;
    for (volatile struct link *link = list; link; link = link->next)
        sum += link->small;
    return sum;
}

APART static void use_packet(int length)
{
    struct packet *packet = malloc(sizeof *packet + length);
    volatile struct packet *same = packet;
    same->length = length;
    for (int i = 0; i < length; i++)
        same->bytes[i] = 0;
    free(packet);
}

APART static long use_odd(int count)
{
    struct odd *odds = calloc(count, sizeof *odds);
    long sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += ((volatile char *)odds)[i * i * 7919 % (count * sizeof *odds)];
    for (int i = 0; i < count; i++)
        ((volatile struct odd *)odds)[i].second[5] = 1;
    free(odds);
    return sum;
}

APART static void use_globals(void)
{
    for (int i = 0; i < 100; i++)
        corners[i].y = counter;
}

int main(int count, char **arguments)
{
    (void)arguments;
    volatile long sum = use_bodies(count + 2) + use_links() + use_odd(count * 100);
    use_packet(count * 5000);
    use_globals();
    (void)sum;
    return 0;
}
