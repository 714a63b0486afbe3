// Objects that are put in memory which was allocated as bytes. The comments are as in typed.cpp.
// clang-format off
#include <map>
#include <memory>
#include <stack>
#include <string>
#include <vector>

#include "probe.h"

volatile int three = 3;
FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

struct State {
    FRAME explicit State(int count) : count(count) {}
    long count;
    State *link = nullptr;
};

FRAME void placed(size_t extra)
{
    char *space = std::allocator<char>().allocate(sizeof(State) + extra); // is: State + data
    use(new (space) State(1));
    char *bytes = new char[sizeof(State) + extra]; // is: State + data
    use(new (bytes) State(2));
    char *exact = new char[sizeof(State)]; // is: State
    use(new (exact) State(3)), use(exact);
    use(new (operator new(sizeof(State) + extra)) State(4)); // is: State + data
    use(std::allocator<char>().allocate(extra)); // is: char[]
}

struct Arena {
    std::vector<char *> blocks{10};
    FRAME char *AllocateBlock(size_t size)
    {
        char *block = new char[size]; // is: char[]
        blocks[0] = block;
        return block;
    }
};

struct Call {
    int count;
    int *arguments;
};

FRAME void add_arguments(std::stack<Call> &calls, int count)
{
    Call *call = &calls.top();
    call->arguments = new int[count]; // is: int[]
}

// clang leaves the map's own frames out of a copy that is nested in another.
struct Value {
    std::map<int, Value> *members = nullptr;
    Value() = default;
    FRAME Value(const Value &other)
    {
        if (other.members)
            members = new std::map<int, Value>(*other.members); // may be: std::map<int, Value>; std::map<int, Value> node
    }
};

FRAME void nested_copy()
{
    Value outer;
    outer.members = new std::map<int, Value>;
    Value &inner = (*outer.members)[1];
    inner.members = new std::map<int, Value>;
    (*inner.members)[2];
    Value copy(outer);
    use(&copy);
}

FRAME void member_pointers()
{
    using Field = int Call::*;
    auto *fields = new Field[three]; // is: int Call::*[]
    use(fields), use(fields);
}

struct alignas(64) Line {
    FRAME ~Line() { use(this); }
};

FRAME void arrays_with_counts()
{
    Line *lines = new Line[three]; // is: Line[]
    use(lines);
    delete[] lines;
    std::shared_ptr<float[]> shared(new float[three]); // is: float[]; std::shared_ptr<float[]> control block
    use(&shared);
}

// Only the source tells these apart from an allocation of another type.
using Rune = int;
struct Pattern {
    union {
        Rune *runes;
        char *name;
    };
};

FRAME void fill(Pattern &first, Pattern &second, Pattern &third)
{
    first.runes = new int[8]; // is: int[]
    second.runes = new Rune[8]; // is: int[]
    third.name = new char[32]; // is: char[]
}

struct Absent : Call {};
struct Constructed : State {};
using Alias = Call;
struct Pooled {
    static void *operator new(size_t size) { return malloc(size); } // may be: AbsentPooled
    long value;
};
struct AbsentPooled : Pooled {};

template <typename T> FRAME void make(Call *&call)
{
    call = new T; // is: Call
}

FRAME void derived(Call *&call, State *&state)
{
    call = new Absent; // may be: Absent
    use(&call);
    state = new Constructed{State(1)}; // may be: Constructed
    use(&state);
    Alias *const alias = new Alias; // is: Call
    use(alias), use(alias);
    call = new (std::nothrow) struct ::Call; // is: Call
    make<Call>(call);
    use(&call);
#define CALL_CLASS Call
    call = new CALL_CLASS; // is: Call
    Pooled *const pooled = new AbsentPooled;
    use(pooled), use(pooled);
}

int main()
{
    placed(16 * three), placed(32 * three);
    Arena arena;
    use(new (arena.AllocateBlock(4096)) State(5));
    std::stack<Call> calls;
    calls.push({});
    add_arguments(calls, three);
    use(&calls);
    nested_copy();
    member_pointers();
    arrays_with_counts();
    Pattern patterns[3];
    fill(patterns[0], patterns[1], patterns[2]);
    Call *call;
    State *state;
    derived(call, state);
}
