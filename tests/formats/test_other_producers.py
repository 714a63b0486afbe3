"""Reading the callgrind files of cachegrind and of other languages' profilers, and odd D logs."""

import gzip
import re
from pathlib import Path

import pytest
from support import VALGRIND, VGPROF, Profile, build, run, valgrind, vgprof, write

BANNER = "\n==== NEW PROFILING FILE ==============================================\n"
XDEBUG = """\
version: 1
creator: xdebug 3.2.0 (PHP 8.2.1)
cmd: /srv/page.php
events: Time Memory

fl=(1) php:internal
fn=(1) php::{callee}
2 70 16

fl=(2) /srv/page.php
fn=(2) {{main}}
1 30 8
cfl=(1)
cfn=(1)
calls=1 0 0
2 70 16

summary: 104 40960
"""
PAGE = XDEBUG.format(callee="sort")


def figures(path, event):
    rows = Profile(path).report(f"--event={event}")["rows"]
    return {row["name"]: (row["self"][event], row["inclusive"][event]) for row in rows}


def shown_names(path):
    lines = vgprof("report", path).stdout.split("function\n")[1].splitlines()
    return {line.split(None, 5)[5] for line in lines}


@pytest.mark.parametrize(
    "contents",
    [
        PAGE.encode(),
        PAGE.split("\n\nsummary")[0].encode(),
        (BANNER + PAGE).encode(),
        gzip.compress(PAGE.encode()),
        PAGE.replace("calls=", "rcalls=").encode(),
        PAGE.replace("cmd:", "Timeframe (BB): 0 - 9\ncmd:").encode(),
        PAGE.replace("1 30", "1-9 30").encode(),
        PAGE.replace("1 30 8", "-7 30 .").encode(),
        re.sub(r"\(\d\) |cfl.*\n", "", PAGE).replace("cfn=(1)", "cfn=php::sort").encode(),
    ],
    ids="plain no-newline banner gzip rcalls header range odd-numbers no-called-file".split(),
)
def test_spellings_of_one_profile(contents):
    Path("out").write_bytes(contents)
    assert len(Profile("out").report()["rows"]) == 2
    assert figures("out", "Time") == {"php::sort": (70, 70), "{main}": (30, 100)}


def test_appended_runs_are_summed_though_they_reuse_numbers():
    runs = [BANNER + XDEBUG.format(callee=callee) for callee in ("sort", "trim")]
    Path("out.gz").write_bytes(b"".join(gzip.compress(text.encode()) for text in runs))
    expected = {"php::sort": (70, 70), "php::trim": (70, 70), "{main}": (60, 200)}
    assert figures("out.gz", "Time") == expected
    assert "2 runs" in run("sh", "-c", 'cat out.gz | "$0" report -', VGPROF).stdout


def test_bad_gzip_data_is_refused():
    packed = gzip.compress(PAGE.encode())
    Path("cut").write_bytes(packed[:-4])
    assert "cut short" in vgprof("report", "cut", status=2).stderr
    Path("changed").write_bytes(packed[:-8] + bytes(8))
    assert "damaged" in vgprof("report", "changed", status=2).stderr


def test_negative_costs_are_an_event_of_their_own():
    write("out", PAGE.replace("70 16", "70 -512"))
    assert Profile("out").totals == {"Time": 100, "Memory+": 8, "Memory-": 512}
    assert figures("out", "Memory-") == {"php::sort": (512, 512), "{main}": (0, 512)}
    assert "total of Memory is -504" in Profile("out").report()["notes"][0]


def test_old_callgrind_gives_an_unknown_object_a_number_and_no_name():
    text = "creator: callgrind-0.10.1\nevents: Ir\nob=(8)\nfn=(1) f\n1 5\ntotals: 5\n"
    assert figures(write("out", text), "Ir") == {"f": (5, 5)}


def test_parts_may_have_different_events():
    write("out", "events: A B\nfn=f\n1 1 2\npart: 2\nevents: C A\nfn=f\n1 30 40\n")
    assert Profile("out").totals == {"A": 41, "B": 2, "C": 30}


@pytest.mark.parametrize(
    "ending, note", [("1 5", "cut short"), ("1 5\ntotals: 6\n", "do not add up")]
)
def test_a_doubtful_end_gets_a_note(ending, note):
    result = Profile(write("out", "events: Ir\nfn=main\n" + ending))
    assert result.totals == {"Ir": 5}
    assert note in result.report()["notes"][0]


def test_an_event_s_name_need_not_be_ascii():
    write("out", "events: Time_(µs)\nfn=main\n1 5\n")
    vgprof("merge", "-o", "twice", "out", "out")
    assert Profile("twice").totals == {"Time_(µs)": 10}


def test_stray_lines_are_left_out_with_a_note():
    result = Profile(write("out", "Starting...\nevents: T\nfn=f\n1 5\nDone!\nfn=g\n1 7\n"))
    assert figures("out", "T") == {"f": (5, 5), "g": (7, 7)}
    assert "2, from line 1 on" in result.report()["notes"][0]
    settings = write("settings", "[service]\nevents: all\n")
    assert "not a profile" in vgprof("report", settings, status=2).stderr


def test_a_sampling_profiler_s_calls_are_unknown():
    write("out", "events: T\nfn=f\n1 5\ncfn=g\ncalls=0 1\n1 7\nfn=g\n1 7\n")
    assert [row["calls"] for row in Profile("out").report()["rows"]] == [None, None]


def test_namesakes_from_windows_are_told_apart_by_file():
    write("out", "events: T\nfl=C:\\app\\a.py\nfn=run\n1 5\nfl=C:\\app\\b.py\nfn=run\n1 7\n")
    assert shown_names("out") == {"run [a.py]", "run [b.py]"}


def test_the_names_of_other_languages_are_shown_as_they_are():
    names = [
        "<built-in method builtins.exec>",
        "Job.run.<locals>.<lambda> job.py:3",
        "<Class::File>#open",
        "Array#<<",
        "main.(*Server).handle",
        "{closure:/srv/a.php:3-5}",
        "Order->save(draft)",
        "_Decoder.part@line",
    ]
    text = "events: Ticks\n1 1\n" + "".join(f"fn={name}\n1 5\n" for name in names)
    for path in ("a.py", "b/__init__.py", "c/__init__.py"):
        text += f"fl={path}\nfn=<module>\n1 5\n"
    modules = {
        "<module> [a.py]",
        "<module> [b/__init__.py]",
        "<module> [c/__init__.py]",
    }
    assert shown_names(write("out", text)) == {*names, *modules, "???"}
    vgprof("merge", "-o", "merged", "out")
    assert shown_names("merged") == shown_names("out")


def test_cachegrind_has_one_function_under_several_files():
    write(
        "ring.h",
        "static inline void spin(void) { for (volatile int i = 0; i < 9999; i++); }\n",
    )
    source = """
        #include "ring.h"
        __attribute__((noipa)) int scan(int n) { spin(); return n * n; }
        int main(int argc, char **argv) { return scan(argc) - 1; }
    """
    program = build(write("demo.c", source), "-O2", "-g")
    valgrind("--cachegrind-out-file=out", "--cache-sim=no", program, tool="cachegrind")
    text = Path("out").read_text()
    pieces = re.findall(r"^fn=scan\n((?:\d.*\n)+)", text, re.MULTILINE)
    assert len(pieces) == 2
    result = Profile("out")
    (row,) = (row for row in result.report()["rows"] if row["name"].startswith("scan"))
    assert row["self"]["Ir"] == sum(map(int, "".join(pieces).split()[1::2]))
    assert row["file"].endswith("demo.c")
    assert result.totals["Ir"] == int(text.split("summary:")[1])


def test_a_difference_by_cg_diff():
    for name, (up, down) in {"old": (10, 500), "new": (40, 100)}.items():
        body = f"fl=a.c\nfn=up\n1 {up}\nfn=down\n2 {down}\nsummary: {up + down}\n"
        write(name, "desc: I1 cache: none\ncmd: demo\nevents: Ir\n" + body)
    write("out", run(VALGRIND.with_name("cg_diff"), "old", "new").stdout)
    assert Profile("out").totals == {"Ir+": 30, "Ir-": 400}


def test_the_empty_file_beside_those_of_threads_is_passed_over():
    program = build(write("idle.c", "int main(void) {}\n"))
    valgrind("--callgrind-out-file=out", "--separate-threads=yes", program, tool="callgrind")
    stated = int(Path("out-01").read_text().split("totals:")[1])
    assert Profile("out", "out-01").totals["Ir"] == stated
    assert "empty" in vgprof("report", write("other", ""), "out-01", status=2).stderr


ENTRY = b"------------------\n"
TIMER = b"\n======== Timer Is 1000 Ticks/Sec, Times are in Microsecs ========\n\n 1 9 9 9 D main\n"
MAIN = ENTRY + b"_Dmain\t0\t100\t100\n"


@pytest.mark.parametrize(
    "junk",
    [
        b"",
        b"7",
        b"4 x",
        b"\xfe\x01 y",
        b"=\x80",
        b"a\nb",
        b"\x00z",
        b"======== Timer Is 9 Ticks/Sec ====",
        ENTRY.strip(),
    ],
)
def test_a_junk_name_in_a_trace_log_spoils_nothing_else(junk):
    entry = ENTRY + b"\t    1\t_Dmain\n" + junk + b"\t1\t7\t7\n"
    Path("log").write_bytes(entry + MAIN + b"\t    1\t" + junk + b"\n" + TIMER)
    assert Profile("log").totals == {"Ticks": 107}
    assert figures("log", "Ticks")["D main"] == (100, 100)
    assert all(name.strip() for name in shown_names("log"))


def test_the_shortened_symbols_of_dmd_for_windows():
    """The second "5Crate" is 6 bytes from 9 back, and the second "5depot" 6 from 34 back."""
    symbol = b"_D5depot12__T5CrateTiZ\x80\x86\x894packMFS\x80\x86\xa24Box\xc0Zv"
    Path("log").write_bytes(ENTRY + symbol + b"\t1\t7\t7\n" + TIMER)
    assert figures("log", "Ticks") == {"depot.Crate!(int).Crate.pack(depot.Boxx)": (7, 7)}


def test_joined_trace_logs_are_summed():
    Path("log").write_bytes(MAIN + TIMER + MAIN.replace(b"_D", b"__D") + TIMER)
    assert figures("log", "Ticks") == {"D main": (200, 200)}
    assert "2 logs" in vgprof("report", "log").stdout


@pytest.mark.parametrize(
    "second, cause",
    [(MAIN, "cut short"), (MAIN + TIMER.replace(b"1000", b"25"), "timers differ")],
)
def test_trace_logs_that_cannot_be_summed(second, cause):
    Path("log").write_bytes(MAIN + TIMER + second)
    assert cause in vgprof("report", "log", status=2).stderr
