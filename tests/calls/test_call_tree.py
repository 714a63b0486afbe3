"""Calls, tail calls, recursion and inlining give the stacks that really occurred."""

from pathlib import Path

import pytest
from support import ARCH, build, line_of, profile, without_recursion

pytestmark = pytest.mark.exactness
each_compiler = pytest.mark.parametrize("compiler", ["gcc", "clang"])


def test_every_instruction_is_counted_once():
    result = profile(build("counted.S", "-nostdlib", "-static"))
    assert result.stacks() == {
        "_start": 1 + 1000 * 3 + 3,
        "_start;t_branchy": 1000 * 2 + 250 * 3 + 750,
        "_start;t_branchy;t_leaf": 250 * 201,
    }
    assert result.body.calls == {("_start", "t_branchy"): 1000, ("t_branchy", "t_leaf"): 250}
    by_line = {line: costs["Ir"] for (_, _, line), costs in result.body.lines.items()}
    assert by_line[line_of("counted.S", f"{ARCH} jumps")] == 250
    assert by_line[line_of("counted.S", f"{ARCH} returns")] == 750
    assert by_line[line_of("counted.S", f"{ARCH} exits")] == 1


@pytest.mark.parametrize(
    "flags", ["-O0", "-O2", "-O2 -static", "-O2 -g0 -fno-asynchronous-unwind-tables"]
)
def test_a_shared_function_keeps_its_callers_apart(flags):
    result = profile(build("context.c", *flags.split()))
    light, heavy = "main;t_reader;t_through;t_light", "main;t_writer;t_through;t_heavy"
    assert result.work() == {light: 1, heavy: 9}
    assert result.heap() == {light: 100, heavy: 900}
    result.check_sums()


@pytest.mark.parametrize("compiler, level", [("gcc", "-O2"), ("clang", "-O2"), ("clang", "-Os")])
def test_a_tail_call_is_a_call(compiler, level):
    result = profile(build("tail_calls.c", level, compiler=compiler))
    assert result.work() == {
        "main": 5,
        "main;t_first;t_by_pointer": 6,
        "main;t_first;t_by_pointer;t_last": 3,
    }
    assert result.heap() == {"main;t_first;t_by_pointer;t_last": 300, "main;t_wrapper": 700}
    assert result.calls() == {
        "main>t_first": 3,
        "t_first>t_by_pointer": 3,
        "t_by_pointer>t_last": 3,
        "main>t_wrapper": 1,
        "main>t_ping": 1,
        "t_ping>t_pong": 10,
        "t_pong>t_ping": 10,
    }


def test_mutual_recursion():
    result = profile(build("recursion.c", "-O2"), "mutual")
    assert without_recursion(result.work()) == {"main;t_even;t_odd;t_work": 10}
    assert without_recursion(result.heap()) == {"main;t_even;t_odd;t_work": 500}
    assert result.calls() == {
        "main>t_even": 1,
        "t_even>t_odd": 20,
        "t_odd>t_even": 20,
        "t_even>t_work": 1,
    }
    rows = result.rows()
    assert (rows["t_even"]["calls"], rows["t_odd"]["calls"]) == (21, 20)
    assert rows["t_even"]["inclusive"]["curB"] == rows["t_odd"]["inclusive"]["curB"] == 500
    result.check_sums()


def test_recursion_100000_deep():
    result = profile(build("recursion.c", "-O2"), "deep")
    assert result.heap() == {"main;t_descend;t_work": 500}
    assert result.calls() == {
        "main>t_descend": 1,
        "t_descend>t_descend": 100_000,
        "t_descend>t_work": 1,
    }
    result.check_sums()


def test_a_function_reentered_through_another_leaves_it_the_work():
    result = profile(build("recursion.c", "-O2"), "reentered")
    assert result.work() == {
        "main;t_eval": 1,
        "main;t_eval;t_work": 10,
        "main;t_eval;t_sort": 3,
        "main;t_eval;t_sort;t_eval": 2,
        "main;t_eval;t_sort;t_eval;t_work": 20,
    }
    rows = result.rows()
    assert rows["t_sort"]["inclusive"]["curB"] == 1000
    assert rows["t_eval"]["inclusive"]["curB"] == 1500


@each_compiler
@pytest.mark.parametrize("dwarf", ["-gdwarf-4", "-gdwarf-5"])
def test_inlined_functions_are_frames(compiler, dwarf):
    source = "inlined_twice.c"
    result = profile(build(source, "-O2", dwarf, compiler=compiler))
    inner = "main;t_host;t_outer;t_inner"
    assert result.work() == {"main;t_host": 10, inner: 20, f"{inner};t_called": 30}
    assert result.heap() == {inner: 1000}
    assert result.calls() == {"main>t_host": 10, "t_host>t_called": 10}

    lines = {
        line: costs
        for (function, file, line), costs in result.body.lines.items()
        if function == "t_host" and Path(file).name == source
    }
    assert lines[line_of(source, "the host's work")]["Ir"] == 10 * 20_001
    assert lines[line_of(source, "the inlined work")]["Ir"] == 10 * 40_001


@pytest.mark.parametrize("flags", ["-O0 -gdwarf-5", "-O2 -gdwarf-5", "-O0 -gdwarf-4"])
def test_a_clang_program_of_two_units(flags):
    second = build(
        "two_units.cpp", "-c", "-DSECOND", *flags.split(), compiler="clang", output="2.o"
    )
    result = profile(build("two_units.cpp", second, *flags.split(), compiler="clang"))
    assert result.work() == {"main;t_second": 10}
    assert result.heap() == {"main;t_second": 700}
    row = result.rows()["t_second(std::vector<int, std::allocator<int> > const&)"]
    assert (Path(row["file"]).name, row["calls"]) == ("two_units.cpp", 10)


@pytest.mark.only_on("amd64")
def test_code_that_only_looks_like_calls_and_returns():
    result = profile(build("unusual_code.S", "-nostdlib", "-static"))
    assert result.stacks() == {
        "_start": 11,
        "_start;t_loops_to_its_entry": 11,
        "_start;t_reads_its_address": 4,
        "_start;t_reads_its_address;t_leaf": 1,
        "_start;t_falls_through": 1,
        "_start;t_falls_through;t_leaf": 1,
        "_start;t_returns_to_a_callee": 3,
        "_start;t_returns_to_a_callee;t_leaf": 1,
        "_start;t_pops_its_argument": 1,
        "_start;t_returns_by_jump": 2,
        "_start;t_catches": 3,
        "_start;t_catches;t_throws": 2,
        "_start;t_catches;t_handles": 2,
        "_start;t_exit": 2,
    }
    assert set(result.body.calls.values()) == {1}
