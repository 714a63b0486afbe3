"""Reading what callgrind, --xtree-memory and D's runtime write."""

import re
from pathlib import Path

import pytest
from support import SOURCE, VALGRIND, Callgrind, Profile, build, run, valgrind, vgprof, write

REENTERED = """
    #include "probe.h"
    FRAME void t_eval(int depth);
    FRAME void t_work(void) { WORK(5); LEAK(700); }
    FRAME void t_sort(int depth) { WORK(1); CALL(t_eval(depth - 1)); }
    FRAME void t_eval(int depth) { if (depth) CALL(t_sort(depth)); else CALL(t_work()); }
    int main(void) { WORK(20); LEAK(5000); t_eval(3); }
"""


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--dump-instr=yes --collect-jumps=yes --cache-sim=yes --compress-strings=no",
        "--dump-every-bb=50000 --combine-dumps=yes --compress-pos=no",
    ],
)
def test_callgrinds_own_file(options):
    program = build(write("reentered.c", REENTERED), "-O2")
    valgrind("--callgrind-out-file=out", *options.split(), program, tool="callgrind")
    result = Profile("out")
    stated = re.findall(r"^totals: (\d+)", Path("out").read_text(), re.MULTILINE)
    assert result.totals["Ir"] == sum(map(int, stated))
    rows = result.rows()
    assert {
        name: (*(rows[name][kind]["Ir"] // 20_000 for kind in ("self", "inclusive")), row["calls"])
        for name, row in rows.items()
        if name.startswith("t_")
    } == {"t_eval": (0, 8, 4), "t_sort": (3, 8, 3), "t_work": (5, 5, 1)}
    assert "no stacks" in vgprof("tree", "out", status=2).stderr


def test_an_xtree_file():
    program = build(write("reentered.c", REENTERED), "-O2")
    valgrind("--xtree-memory=full", "--xtree-memory-file=out.kcg", program, tool="memcheck")
    rows = Profile("out.kcg").rows("--event=curB")
    assert {
        name: (row["self"]["curB"], row["inclusive"]["curB"]) for name, row in rows.items()
    } == {
        "main": (5000, 5700),
        "t_eval": (0, 700),
        "t_sort": (0, 700),
        "t_work": (700, 700),
    }
    assert rows["t_work"].get("calls") is None


def test_overlapping_calls_never_pass_the_total():
    text = "events: Ir\nfn=a\n0 1\ncfn=b\ncalls=3 0\n0 50\nfn=b\n0 9\ncfn=a\ncalls=2 0\n0 40\n"
    report = Profile(write("out", text)).report()
    assert [row["inclusive"]["Ir"] for row in report["rows"]] == [10, 10]
    assert "too high" in report["notes"][0]


TRACE_LOG = (SOURCE / "tests/formats/frozen/trace.log").read_text()


@pytest.mark.parametrize(
    "text", [TRACE_LOG, TRACE_LOG.replace("\n", "\r\n\r\n"), "\ufeff" + TRACE_LOG.expandtabs()]
)
def test_a_trace_log_gets_labels(text):
    result = Profile(write("trace.log", text))
    assert {
        name: (row["calls"], row["inclusive"]["Ticks"], row["self"]["Ticks"])
        for name, row in result.rows().items()
    } == {
        "app.fib(int)": (22, 1200, 1200),
        "app.scan(int)": (1, 300, 200),
        "D main": (1, 1750, 350),
    }
    assert "3579545 ticks a second" in result.report()["notes"][0]


def test_a_trace_log_opens_in_viewers_and_its_estimates_are_called_so():
    vgprof("export", "--format=callgrind", "-o", "out", write("trace.log", TRACE_LOG))
    body = Callgrind("out")
    assert any("estimate" in line for line in body.header["desc"])
    assert {arc: costs["Ticks"] for arc, costs in body.arcs.items()} == {
        ("D main", "app.fib(int)"): 900,
        ("app.scan(int)", "app.fib(int)"): 300,
        ("app.fib(int)", "app.fib(int)"): 0,
        ("D main", "app.scan(int)"): 300,
    }
    assert run(VALGRIND.with_name("callgrind_annotate"), "out").stderr == ""
    assert "unknown" in vgprof("callers", "app.fib", "out").stdout


def test_the_trace_log_of_a_real_program():
    source = "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    run(build(write("app.d", source + "void main() { fib(10); }"), "-fdmd-trace-functions"))
    assert Profile("trace.log").rows()["app.fib(int)"]["calls"] == 177


HEAD = "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\nfn=main\n"


@pytest.mark.parametrize(
    "text, cause",
    [
        (HEAD + "1 5\n", "cut short: its totals are missing"),
        (HEAD + "1 5\ntotals: 6\n", "do not add up"),
        (HEAD + "1 5 6\n", "line 5: it has more costs"),
        (HEAD + "1 -5\n", "line 5: a cost"),
        (HEAD + f"1 {2**64}\n", "line 5: a cost"),
        (HEAD + f"1 {2**63}\n2 {2**63}\n", "line 6: its costs add up"),
        (HEAD + "-1 5\n", "line 5: it has a bad line number"),
        (HEAD + "fn=(4000000000)\n", "line 5: it uses the number"),
        (HEAD + "calls=1 0\n1 5\n", "line 5: a call lacks"),
        (HEAD + "what is this\n", "line 5"),
        ("creator: vgprof 0.2.0\nevents: Ir\nfn=main\n1 5", "cut short"),
        ("version: 2\nevents: Ir\n", "newer version"),
        ("events: " + " ".join(f"e{n}" for n in range(52)) + "\n", "more events"),
        (TRACE_LOG[:-90], "cut short"),
        (TRACE_LOG.replace("\t22\t", "\tmany\t"), "line 5"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    done = vgprof("report", write("bad.file", text), status=2)
    assert "bad.file" in done.stderr and cause in done.stderr
    assert done.stdout == ""
