"""Each stack has its own lines and inlined frames."""

from collections import Counter

import pytest

from support import ARCH, SOURCE, Profile, build, line_of, profile, valgrind, vgprof, write

PROGRAM = "shared_host.c"
SIMULATING = ["--cache-sim=yes"]
WRITES = {"main;t_counter;t_host;t_count": 3000, "main;t_scanner;t_host;t_count": 10}


@pytest.fixture
def program():
    return build(PROGRAM, "-O1")


def inlined(stacks):
    return {stack: n for stack, n in stacks.items() if stack.endswith(("t_count", "t_scan"))}


def on_line(result, text, event, *filters):
    line = line_of(PROGRAM, text)
    rows = result.report("--by=line", *filters)["rows"]
    return sum(row["self"][event] for row in rows if row["name"].endswith(f"{PROGRAM}:{line}"))


def test_inlined_frames_have_every_event_on_each_stack(program):
    result = profile(program, options=SIMULATING)
    assert inlined(result.marked_stacks("Dw")) == WRITES
    assert inlined(result.marked_stacks("DLmr")) == {"main;t_scanner;t_host;t_scan": 2000}
    result.check_sums()


@pytest.mark.parametrize("options", [[], ["--dump-instr=yes"]])
def test_a_filter_keeps_the_lines_of_its_stacks(program, options):
    result = profile(program, options=[*SIMULATING, *options])
    assert on_line(result, "counts", "Dw") == 3010
    assert on_line(result, "counts", "Dw", "--focus=t_counter") == 3000
    assert on_line(result, "counts", "Dw", "--ignore=t_counter") == 10
    assert on_line(result, "scans", "Dr", "--focus=t_scan") == 2000
    assert on_line(result, "t_count(turns);", "Dw", "--focus=t_scanner", "--hide-inlined") == 10
    with_call = 3000 + (ARCH == "amd64")  # where a call writes its return address
    assert on_line(result, "t_host(3000, 0)", "Dw", "--hide=t_host", "--hide=t_count") == with_call

    vgprof("merge", "-o", "twice", result.path, profile(program, options=SIMULATING).path)
    assert on_line(Profile("twice"), "counts", "Dw", "--focus=t_scanner") == 20


def test_each_threads_file_has_its_own_lines(program):
    valgrind("--vgprof-out-file=out", "--separate-threads=yes", *SIMULATING, program, "thread")
    assert [on_line(Profile(f"out-0{n}"), "counts", "Dw") for n in (1, 2)] == [3000, 10]


def test_the_flame_graph_agrees_with_the_table():
    result = profile(build(SOURCE / "docs/examples/raytracer.cpp", "-O2"), "/dev/null", 40)
    leaves = Counter()
    for stack, cost in result.stacks("Ir", "--threshold=0").items():
        leaves[stack.rsplit(";", 1)[-1]] += cost
    rows = result.rows()
    (dot,) = (name for name in rows if name.startswith("dot"))
    assert rows[dot]["inlined"] and leaves[dot] == rows[dot]["self"]["Ir"] > 0
    assert not result.report()["notes"]


def test_code_that_a_return_leads_into_adds_nothing_to_the_callers_lines():
    result = profile(build("runs_on.S"), options=SIMULATING)
    assert not result.report()["notes"]
    lines = {line: n["Ir"] for (name, _, line), n in result.body.lines.items() if name == "t_first"}
    assert lines[line_of("runs_on.S", "the last call")] == 100


def many_stacks(depth):
    """2^depth stacks end in a function with over 100 branches, and an inlined body."""
    branches = "".join(f"if (n & {1 << bit % 8}) sink = {bit};" for bit in range(120))
    forks = "".join(
        f"FRAME void t_{level}(int n) {{ CALL(t_{level - 1}(n));\nCALL(t_{level - 1}(n + 1)); }}\n"
        for level in range(1, depth + 1)
    )
    source = f"""
        #include "probe.h"
        volatile int sink;
        INLINED void t_inner(void) {{ __asm__ volatile("nop; nop; nop"); }}
        FRAME void t_0(int n) {{ t_inner(); {branches} }}
        {forks}
        int main(void) {{ CALL(t_{depth}(0)); }}
        """
    return build(write("many.c", source), "-O1", "-static")


def test_past_the_budget_stacks_share_their_lines_and_no_count_is_lost():
    program = many_stacks(12)
    whole, short, segmented = (
        profile(program, options=options)
        for options in ([], ["--line-memory=1"], ["--tree-memory=1"])
    )

    def in_frames(result):
        return sum(n for stack, n in result.marked_stacks("Ir").items() if "t_inner" in stack)

    def lines(result):
        return {key: n for key, n in result.body.lines.items() if key[1].endswith("many.c")}

    assert in_frames(whole) == in_frames(segmented) == 3 * 2**12
    assert 0 < in_frames(short) < 3 * 2**12
    assert short.rows()["t_inner"]["self"]["Ir"] == 3 * 2**12
    assert lines(short) == lines(segmented) == lines(whole)
    assert ["--line-memory" in note for note in short.report()["notes"]] == [True]
    assert not whole.report()["notes"]
    short.check_sums()
