"""Code from the fast generator stays right when it is linked, discarded and interrupted, and gives
the profile that VEX's back end gives."""

import pytest
from support import SOURCE, build, profile, valgrind

pytestmark = [pytest.mark.translation, pytest.mark.only_on("amd64")]

BENCHMARKS = SOURCE / "tests/bench/programs"


@pytest.mark.parametrize(
    "source, rounds", [("calls.c", 1), ("virtual.cpp", 100), ("containers.cpp", 1)]
)
def test_both_generators_give_one_profile(source, rounds):
    program = build(BENCHMARKS / source, "-O2")
    fast, vex = (profile(program, rounds, options=[f"--codegen={c}"]) for c in ("fast", "vex"))
    assert fast.totals["Ir"] > 1_000_000 and fast.totals["totB"] > 0
    assert fast.body.lines == vex.body.lines
    assert fast.body.calls == vex.body.calls
    assert fast.body.arcs == vex.body.arcs
    assert fast.stacks() == vex.stacks()
    assert fast.stacks("totB") == vex.stacks("totB")


def test_rewritten_code_runs_as_rewritten():
    assert profile(build("rewrites.c", "-O1"), 5000).process.stdout == "0 wrong"


def test_code_runs_on_after_its_memory_is_cleared():
    """That happens once 100,000 more blocks have been discarded than are left."""
    result = profile(build("rewrites.c", "-O1"), 110_000, "announce", options=["--smc-check=none"])
    assert result.process.stdout == "0 wrong"
    assert result.rows()["rewrite"]["calls"] == 48 + 110_000


def test_calls_and_returns_need_not_pair_up():
    result = profile(build("returns.c", "-O1", "-pthread"))
    assert result.process.stdout.split() == [str(5 * 400_000 + 20)] * 6


def test_a_turn_may_be_longer_than_the_generators_stack_allows():
    """Valgrind has the option since 3.22."""
    has_option = "--scheduling-quantum" in valgrind("--help").stdout
    options = ["--scheduling-quantum=2000000000"] if has_option else []
    assert profile(build("only_calls.c", "-O1"), options=options).process.stdout == "5000000"


def test_a_loop_that_always_faults_comes_to_the_end_of_its_turn():
    result = profile(build("fault_loop.c", "-O1"))
    assert result.process.stdout.split() == ["interrupted"] * 2
