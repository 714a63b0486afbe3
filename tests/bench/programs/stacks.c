/* A few functions on 4 million distinct stacks, each of which runs once: the worst case for a
 * profiler that keeps stacks, beside one that keeps pairs of caller and callee. */
static volatile int calls;

#define FUNCTION(name, body)                                                                       \
    static __attribute__((noipa)) void name(void)                                                  \
    {                                                                                              \
        body;                                                                                      \
        calls++;                                                                                   \
    }
/* Two functions, each of which calls the two below. */
#define LEVEL(name, below)                                                                         \
    FUNCTION(name##_left, below##_left(); below##_right())                                         \
    FUNCTION(name##_right, below##_left(); below##_right())
#define FOUR_LEVELS(name, below)                                                                   \
    LEVEL(name##_1, below) LEVEL(name##_2, name##_1) LEVEL(name##_3, name##_2) LEVEL(name, name##_3)

FUNCTION(leaf_left, )
FUNCTION(leaf_right, )
FOUR_LEVELS(level4, leaf)
FOUR_LEVELS(level8, level4)
FOUR_LEVELS(level12, level8)
FOUR_LEVELS(level16, level12)
FOUR_LEVELS(level20, level16)

int main(void)
{
    level20_left();
    level20_right();
}
