// Virtual calls whose targets keep changing: the evaluation of random expression trees.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>

struct Expression {
    virtual ~Expression() = default;
    virtual unsigned value(unsigned x) const = 0;
};

using Operand = std::unique_ptr<Expression>;

struct Variable : Expression {
    unsigned value(unsigned x) const override
    {
        return x;
    }
};

template <unsigned N> struct Constant : Expression {
    unsigned value(unsigned) const override
    {
        return N;
    }
};

template <class Operation> struct Binary : Expression {
    Operand left, right;

    Binary(Operand left, Operand right) : left(std::move(left)), right(std::move(right))
    {
    }

    unsigned value(unsigned x) const override
    {
        return Operation()(left->value(x), right->value(x));
    }
};

static Operand grow(std::minstd_rand &random, int depth);

template <class Operation> static Operand grow_binary(std::minstd_rand &random, int depth)
{
    Operand left = grow(random, depth - 1);
    return std::make_unique<Binary<Operation>>(std::move(left), grow(random, depth - 1));
}

static Operand grow(std::minstd_rand &random, int depth)
{
    switch (depth > 0 ? 3 + random() % 4 : random() % 3) {
    case 0:
        return std::make_unique<Variable>();
    case 1:
        return std::make_unique<Constant<3>>();
    case 2:
        return std::make_unique<Constant<7>>();
    case 3:
        return grow_binary<std::plus<>>(random, depth);
    case 4:
        return grow_binary<std::minus<>>(random, depth);
    case 5:
        return grow_binary<std::multiplies<>>(random, depth);
    default:
        return grow_binary<std::bit_xor<>>(random, depth);
    }
}

int main(int argc, char **argv)
{
    std::minstd_rand random;
    const Operand expression = grow(random, 10);
    unsigned checksum = 0;
    for (int x = argc > 1 ? std::atoi(argv[1]) : 1; x > 0; x--)
        checksum += expression->value(x);
    std::printf("%u\n", checksum);
}
