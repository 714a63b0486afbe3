/* Types whose spellings double with each of DEPTH levels, while their symbols grow by a few bytes.
 * The two differ only in their innermost argument. */
#include <vector>

template <class Left, class Right> struct Pair {
    int value;
};

template <class Leaf, int Depth> struct Doubled {
    using Half = typename Doubled<Leaf, Depth - 1>::Type;
    using Type = Pair<Half, Half>;
};

template <class Leaf> struct Doubled<Leaf, 0> {
    using Type = Leaf;
};

void *volatile sink;

template <class Type> __attribute__((noinline)) void use(int count)
{
    sink = (new std::vector<Type>(count))->data();
}

int main()
{
    use<Doubled<int, DEPTH>::Type>(100);
    use<Doubled<long, DEPTH>::Type>(200);
}
