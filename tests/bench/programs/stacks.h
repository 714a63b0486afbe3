/* Functions whose distinct stacks double with each level. */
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
