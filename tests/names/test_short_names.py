"""Reports shorten template names, and never show two functions under one name."""

import random
import re

import pytest
from support import build, profile, vgprof, write


def shown_names(path, *options):
    text = vgprof("report", "--top=0", *options, path).stdout
    header, *rows = text.split("\n\n")[1].splitlines()
    return [row[header.index("function") :] for row in rows]


def flat_profile(*names):
    costs = "".join(f"fn={name}\n1 {len(names) - index}\n" for index, name in enumerate(names))
    total = len(names) * (len(names) + 1) // 2
    return write("flat", f"# callgrind format\nevents: Ir\nfl=a.d\n{costs}totals: {total}\n")


LONG = "some::very::long::space::Name, another::very::long::space::Name"
RANGE = "std.algorithm.iteration.FilterResult!(shop.total(int).__lambda4, int[]).FilterResult"


@pytest.mark.parametrize(
    "names",
    [
        {"parse(char const*, int)": "parse"},
        {"parse(int)": "parse(int)", "parse(long)": "parse(long)"},
        {"std::vector<int, std::allocator<int> >::push_back(int&&)": "std::vector<int>::push_back"},
        {f"bool ns::sort<{LONG}>(int)": "ns::sort<...>"},
        {"operator<(A const&, A const&)": "operator<", "A::operator()(int) const": "A::operator()"},
        {"A::read(int) const [clone .resume]": "A::read [clone .resume]"},
        {"operator new(unsigned long)": "operator new"},
        {f"std.array.array!({RANGE}).array({RANGE})": "std.array.array!(...)"},
        {"std.algorithm.map!(f)!(int[]).map(int[])": "std.algorithm.map!(f)!(int[])"},
        {f"f<&A::operator->, {{lambda(B<1>)#1}}, [1>0], {LONG}>(int)": "f<...>"},
        {"open<(name": "open<(name>", "x)>": "x)>"},
    ],
)
def test_forms(names):
    path = flat_profile(*names)
    assert shown_names(path) == list(names.values())
    assert shown_names(path, "--full-names") == list(names)


def test_names_that_differ_only_deep_inside_stay_apart():
    names = [f"f<A<B<C<{LONG}, {LONG}, {index}> > > >()" for index in range(3)]
    path = flat_profile(*names)
    shown = shown_names(path)
    assert len(set(shown)) == 3 and max(map(len, shown)) < 40
    for short, full in zip(shown, names):
        rows = vgprof("callers", "--format=csv", short, path).stdout.splitlines()[1:]
        assert len(rows) == 2 and all(full in row for row in rows)


def test_any_names_stay_apart_and_fit():
    dice = random.Random(1)
    pieces = [*"<>()!\"'\\,.:fg é世", "!(", "::", "operator", "const", "std::", " (a.c:1)", " #1"]
    names = {"f" + "".join(dice.choices(pieces, k=dice.randint(0, 40))) + "g" for _ in range(3000)}
    path = flat_profile(*sorted(names))
    assert len(set(shown_names(path))) == len(names)
    narrow = vgprof("report", "--top=0", path, env={"COLUMNS": 70}).stdout
    assert max(len(line) + line.count("世") for line in narrow.splitlines()[1:]) == 70


@pytest.mark.parametrize("compiler", ["ldc2", "gdc"])
def test_d_ranges(compiler):
    source = write(
        "chain.d",
        """
        import std.algorithm, std.array, std.range;
        int main()
        {
            auto a = iota(1000).filter!(n => n % 2).map!(n => n * 3).array;
            auto b = iota(1000).filter!(n => n % 3).map!(n => n * 5).chunks(4).map!sum.array;
            return a.length == b.length;
        }
        """,
    )
    result = profile(build(source, compiler=compiler))
    short, full = shown_names(result.path), shown_names(result.path, "--full-names")
    assert len(set(short)) == len(set(full)) == len(short)
    assert max(map(len, full)) > 300 and max(map(len, short)) < 130
    lambdas = [name for name in short if re.match(r"chain\.main.*__lambda", name)]
    assert sorted(re.search(r"\[chain.d:(\d)\]", name)[1] for name in lambdas) == list("4455")
