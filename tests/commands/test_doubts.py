"""A figure that is inexact, or of a part of a run, is never shown as exact or whole."""

import pytest
from support import Profile, build, line_of, profile, valgrind, vgprof, write
from support.profiles import WORK_UNIT
from support.records import Record
from support.samples import as_json, units

RECURSIVE = """
    #include "probe.h"
    void t_visit(int depth);
    INLINED void t_descend(void) { CALL(t_visit(0)); } /* inlined call */
    INLINED void t_step(void) { WORK(3); } /* inlined work */
    FRAME void t_pair(void) {
        CALL(t_visit(0)); /* first call */
        CALL(t_visit(0)); /* second call */
    }
    FRAME void t_visit(int depth) {
        t_step();
        if (depth == 1) CALL(t_pair());
        if (depth == 2) t_descend();
    }
    int main(void) {
        CALL(t_visit(1)); /* outer call */
        CALL(t_visit(2));
    }
"""


def test_an_inclusive_cost_in_a_recursion_is_right_or_marked():
    source = write("recursive.c", RECURSIVE)
    result = profile(build(source, "-O1"))
    functions = result.rows()
    for name, work in {"main": 15, "t_visit": 15, "t_pair": 6, "t_step": 15}.items():
        assert units(functions[name]["inclusive"]["Ir"]) == work
        assert not functions[name]["inexact"]
    assert functions["t_descend"]["inexact"]

    lines = {
        row["line"]: row
        for row in result.report("--by=line")["rows"]
        if (row["file"] or "").endswith("recursive.c")
    }
    truth = {"inlined call": 3, "first call": 3, "second call": 3, "outer call": 9}
    for mark, work in truth.items():
        row = lines[line_of(source, mark)]
        assert row["inexact"] == (mark != "outer call"), mark
        assert row["inexact"] or units(row["inclusive"]["Ir"]) == work

    for command in ["report", "--top=0"], ["annotate"], ["callers", "t_descend"]:
        assert "A cost with ? may be far off" in vgprof(*command, result.path).stdout
    assert "?" not in vgprof("callers", "t_pair", result.path).stdout


PASSED_ON = """
    #include "probe.h"
    FRAME void t_each(void (*visit)()) { CALL(visit()); }
    void (*volatile visitor)();
    int main(int count, char **) {
        CALL(t_each(visitor = [] { WORK(3); })); /* lambda */
        if (count > 1) CALL(t_each(visitor));
    }
"""


def test_a_lambda_on_its_callers_line_is_no_recursion():
    source = write("lambda.cpp", PASSED_ON)
    program = build(source, "-O1")

    def lambdas_line(result):
        rows = result.report("--by=line", "--focus=main")["rows"]
        (row,) = (row for row in rows if row["name"].endswith(f"cpp:{line_of(source, 'lambda')}"))
        return row

    once = profile(program)
    assert (units(lambdas_line(once)["inclusive"]["Ir"]), lambdas_line(once)["inexact"]) == (
        3,
        False,
    )
    assert "?" not in vgprof("annotate", once.path).stdout

    twice = profile(program, "again")
    text = vgprof("annotate", twice.path).stdout
    assert lambdas_line(twice)["inexact"]
    assert "may be far off" in text and "recursion" not in text


def test_the_hidden_row_is_explained_where_it_appears():
    record = Record()
    record.call(record.stack("start", 5), "work", 7)
    result = record.symbolize()
    assert result.rows("--hide=start")["[hidden]"]["self"]["Ir"] == 5
    assert "[hidden] has the costs of" in " ".join(result.report("--hide=start")["notes"])
    assert "[hidden]" not in vgprof("report", "--hide=work", result.path).stdout


INLINED_TWICE = """
    #include "probe.h"
    INLINED void t_hot(void) { WORK(%d); }
    FRAME void t_host(int hot) { WORK(1); if (hot) t_hot(); }
    FRAME void t_left(void) { CALL(t_host(1)); }
    FRAME void t_right(void) { CALL(t_host(0)); }
    FRAME void t_sizes(int size) { LEAK(size); }
    int main(void) {
        t_left();
        t_right();
        for (int size = 70; size < 120; size += 10) t_sizes(size);
    }
"""


def test_a_gate_does_not_pass_on_an_inexact_filter():
    old, new = (
        profile(
            build(write(f"{work}/app.c", INLINED_TWICE % work), "-O1"), options=["--line-memory=0"]
        ).path
        for work in (1, 9)
    )
    failure = vgprof("diff", "--focus=t_hot", "--fail-above=Ir=10%", old, new, status=1)
    assert "Ir changed by +160,000 " in failure.stderr
    focused = Profile(new).stacks("Ir", "--focus=t_hot")
    assert focused == {"t_host;t_hot": 9 * WORK_UNIT + 1}
    refusal = vgprof("diff", "--ignore=t_hot", "--fail-above=Ir=10%", old, new, status=2)
    assert "cannot be judged" in refusal.stderr and not refusal.stdout
    vgprof("diff", "--ignore=t_hot", "--fail-above=Ir=1M", old, new)
    vgprof("diff", "--focus=t_host", "--fail-above=Ir=10%", old, new, status=1)
    vgprof("diff", "--min-size=100", "--fail-above=totBk=0", old, new, status=2)
    vgprof("diff", "--min-size=65", "--fail-above=totBk=0", old, new)


PHASES = """
    #include "probe.h"
    FRAME void t_first(void) { WORK(2); LEAK(100); }
    FRAME void t_second(void) { WORK(3); LEAK(5000); }
    int main(void) { t_first(); t_second(); }
"""


@pytest.fixture
def phases():
    return build(write("phases.c", PHASES), "-O1")


def test_a_gate_does_not_pass_when_nothing_was_counted(phases):
    old, new = (
        profile(phases, options=[f"--toggle-collect={name}"]).path for name in ("t_first", "gone")
    )
    refusal = vgprof("diff", "--fail-above=Ir=1%", old, new, status=2)
    assert "nothing was counted" in refusal.stderr
    vgprof("diff", "--fail-above=curB=0", old, new)


def test_a_part_of_a_run_and_a_repeated_one_are_pointed_out(phases):
    valgrind("--vgprof-out-file=out", "--dump-after=t_first", phases)

    def notes(*files):
        return " ".join(Profile(*files).report()["notes"])

    assert "a part of a run" in notes("out.1") and "dump 1: --dump-after=t_first" in notes("out.1")
    assert "a part of a run" in notes("out")
    assert notes("out", "out.1") == ""
    vgprof("merge", "-o", "out.all", "out", "out.1")
    assert "counted twice" in notes("out", "out.1", "out.all")


def test_an_export_of_some_blocks_shows_their_bytes(phases):
    path = profile(phases).path
    with open(path) as file:
        folded = vgprof("export", "--format=folded", "--min-size=4097", "-", stdin=file).stdout
    assert folded.endswith(";main;t_second 5000\n") and folded.count("\n") == 1


BASELINE = """
    # callgrind format
    creator: callgrind-3.19.0
    events: Ir
    ob=/lib/libz.so.1
    fn=%s
    1 7
    fn=%s
    1 %d
    totals: %d
"""


def test_callgrinds_spellings_match_across_a_diff():
    write("old", BASELINE % ("fopen@@GLIBC_2.2.5", "_D3app4drawFiZv", 10**6, 10**6 + 7))
    write("new", BASELINE % ("fopen", "app.draw(int)", 10**6 + 20, 10**6 + 27))
    rows = as_json("diff", "old", "new")["rows"]
    assert [(row["name"], row["change"]) for row in rows] == [("app.draw(int)", 20)]
    assert "+0.002%" in vgprof("diff", "old", "new").stdout


def test_a_function_with_no_symbol_matches_callgrinds():
    stripped = build(write("stripped.c", PHASES), "-O1", "-s")
    valgrind("--callgrind-out-file=old", stripped, tool="callgrind")
    new = profile(stripped)
    assert [name for name, row in new.rows().items() if units(row["self"]["Ir"]) and "0x" in name]
    rows = as_json("diff", "old", new.path)["rows"]
    assert all(units(row["change"]) == 0 for row in rows), rows[:4]


def test_an_earlier_runs_trace_is_not_shown_as_this_ones(phases):
    valgrind("--vgprof-out-file=out", "--trace=calls", phases)
    assert "t_second {" in vgprof("trace").stdout
    assert "vgprof trace" in vgprof("report", "trace.out", status=2).stderr
    valgrind("--vgprof-out-file=out", phases)
    assert "from another run" in vgprof("trace", "out", status=2).stderr
    assert "t_second {" in vgprof("trace", "trace.out").stdout


def test_callers_counts_the_rows_that_it_leaves_out(phases):
    path = profile(phases).path
    everything = as_json("callers", "t_*", path)
    some = as_json("callers", "t_*", "--top=1", path)
    assert everything["omittedRows"] == 0 < some["omittedRows"]
    assert len(some["rows"]) + some["omittedRows"] == len(everything["rows"])
