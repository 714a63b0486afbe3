"""Names that would be enormous are shortened as they are made, and stay apart."""

import re
import string

import pytest

from support import BUILD, build, profile, run

LIMIT = 16384
MARK = r"\.\.\.[0-9a-f]{16}"


def demangle(*symbols):
    text = "".join(f"{symbol}\n" for symbol in symbols)
    return run(BUILD / "tests/drivers/symbols", "demangle", input=text).stdout.splitlines()


def in_base(number, digits):
    more, last = divmod(number, len(digits))
    return (in_base(more, digits) if more else "") + digits[last]


def doubled_in_cxx(leaf, depth):
    """P<P<leaf, leaf>, P<leaf, leaf>> and so on, where the symbol has had one name before."""
    repeats = (in_base(level, string.digits + string.ascii_uppercase) for level in range(1, depth))
    return "1PI" + "S0_I" * (depth - 1) + f"{leaf}{leaf}E" + "".join(f"S{r}_E" for r in repeats)


def doubled_in_rust(leaf, depth):
    """shop::f::<((leaf, leaf), (leaf, leaf))> and so on."""
    start = "INvC4shop1f"
    positions = (len(start) + level for level in range(depth - 1, 0, -1))
    repeats = (
        in_base(position - 1, string.digits + string.ascii_letters) for position in positions
    )
    return f"_R{start}{'T' * depth}{leaf}{leaf}E" + "".join(f"B{r}_E" for r in repeats) + "E"


def doubled_in_d(leaf, depth):
    """shop.f(leaf[leaf][leaf[leaf]]) and so on."""
    mangled = f"H{leaf}{leaf}"
    for _ in range(depth - 1):
        distance = in_base(len(mangled), string.ascii_uppercase)
        mangled = f"H{mangled}Q{distance[:-1]}{distance[-1].lower()}"
    return f"_D4shop1fF{mangled}Zv"


def test_a_name_within_the_limit_is_whole():
    symbol = f"_Z3useI{doubled_in_cxx('i', 10)}Evv"
    (name,) = demangle(symbol)
    assert name == run("c++filt", symbol).stdout.strip() and len(name) > 5000


@pytest.mark.parametrize("depth", [12, 100])
@pytest.mark.parametrize(
    "shape, expected",
    [
        ("_Z3useI{}EvPT_", rf"void use<({MARK})>\(\1\*\)"),
        ("_ZN3BoxI{}E3getEi", rf"Box<{MARK} ?>::get\(int\)"),
        # The demangler searches a pattern for its parameter pack before it prints any of it.
        ("_Z3useIJiEEvDpFv{}T_E", rf"void use<int>\({MARK}\)"),
    ],
)
def test_cxx_keeps_all_but_the_long_arguments(shape, expected, depth):
    names = demangle(*(shape.format(doubled_in_cxx(leaf, depth)) for leaf in "il"))
    assert all(re.fullmatch(expected, name) for name in names), names
    assert names[0] != names[1]


def test_the_variants_of_a_constructor_keep_one_name():
    names = demangle(*(f"_ZN3BoxI{doubled_in_cxx('i', 50)}EC{kind}Ev" for kind in "12"))
    assert re.fullmatch(rf"Box<{MARK}>::Box\(\)", names[0]) and names[0] == names[1]


@pytest.mark.parametrize(
    "doubled, expected",
    [(doubled_in_rust, rf"shop::f::<{MARK}>"), (doubled_in_d, rf"shop\.f\({MARK}\)")],
)
def test_rust_and_d(doubled, expected):
    names = demangle(doubled("l", 13), doubled("m", 13))
    assert all(re.fullmatch(expected, name) for name in names), names
    assert names[0] != names[1]
    assert demangle(doubled("l", 100)) == [doubled("l", 100)]


def test_long_plain_symbols():
    names = demangle(*("\u00e9" * LIMIT + end for end in "ab"))
    assert all(re.fullmatch(f"\u00e9+{MARK}", name) for name in names)
    assert names[0] != names[1] and len(names[0].encode()) <= LIMIT


@pytest.mark.parametrize("flags", ["-g0 -O0 -DDEPTH=40", "-O0 -DDEPTH=12", "-O2 -DDEPTH=12"])
def test_a_profile_of_them_is_small_and_keeps_them_apart(flags):
    result = profile(build("doubling_names.cpp", *flags.split()))
    assert result.path.stat().st_size < 1_000_000
    sizes = {}
    for stack, size in result.stacks("curB").items():
        for function in re.findall(rf";(void use<{MARK}>\(int\))", stack):
            sizes[function] = sizes.get(function, 0) + size
    assert sorted(sizes.values()) == [24 + 400, 24 + 800]
    rows = result.rows("--by=type").values()
    types = [row["name"] for row in rows if row["self"]["curB"] in (400, 800)]
    assert len(types) == 2
    assert all(re.fullmatch(r"std::vector<.{20,60}> storage", name) for name in types), types
