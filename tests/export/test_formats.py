"""`vgprof export`: each format is read by the program that it is for. test_page.py has the page."""

import gzip
import json
import os
import pty
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import VALGRIND, Callgrind, Profile, build, profile, run, valgrind, vgprof, write
from support.browser import open_browser
from support.exported import ODD_NAMES, line_of
from support.speedscope import speedscope_table

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
FORMATS = ["folded", "pprof", "speedscope", "massif", "callgrind", "html"]


def export(source, name, *options):
    vgprof("export", f"--format={name}", "-o", name, *options, *source.files)
    return Path(name).absolute()


def number(text):
    return int(text.replace(",", ""))


# ---- folded ----


def flame_graph(source, *options):
    """What flamegraph.pl draws: {name: (inclusive cost, the rest of its label)}."""
    drawn = run("perl", FLAMEGRAPH, "--minwidth=0", export(source, "folded", *options))
    assert drawn.stderr == ""
    titles = ElementTree.fromstring(drawn.stdout).iter("{http://www.w3.org/2000/svg}title")
    labels = (re.fullmatch(r"(.*) \(([\d,]+) samples, (.*)\)", title.text) for title in titles)
    return {label[1]: (number(label[2]), label[3]) for label in labels}


def test_flamegraph_draws_each_event(sample):
    boxes = flame_graph(sample, "--event=totB")
    assert [
        boxes[name][0] for name in ("main", "t_outer", "t_widgets", "t_host", "t_inlined()")
    ] == [
        1_000_780,
        1_000_480,
        480,
        300,
        300,
    ]
    boxes = flame_graph(sample)
    assert boxes["all"][0] == sample.body.totals["Ir"]
    assert boxes["t_buffer"][0] == pytest.approx(1_000_000, rel=0.01)


def test_flamegraph_draws_a_difference(sample, changed):
    options = ["--event=totBk", f"--baseline={sample.path}"]
    assert ";main;t_outer;t_widgets 10 30\n" in export(changed, "folded", *options).read_text()
    boxes = flame_graph(changed, *options)
    assert boxes["t_widgets"][0] == 30 and "; +" in boxes["t_widgets"][1]
    assert boxes["t_buffer"][1].endswith("; 0.00%")


def test_flamegraph_keeps_odd_names_apart(odd):
    boxes = flame_graph(odd, "--event=totBk")
    names = [
        "semi:colon",
        "phase_2",
        'quote" back\\slash #1',
        "two lines",
        "größe",
        "bad\ufffdbyte",
    ]
    assert [boxes[name][0] for name in names] == [3, 4, 5, 6, 8, 9]
    assert boxes["main"][0] == 45


def test_folded_stacks_can_end_in_types(sample):
    stacks = sample.stacks("totB", "--types")
    assert [cost for stack, cost in stacks.items() if stack.endswith("s;[type] Widget")] == [480]


def test_a_threshold_sums_up_small_stacks_and_loses_nothing(sample):
    stacks = sample.stacks("totB", "--threshold=1%")
    assert {s[s.index(";main;") + 1 :]: n for s, n in stacks.items() if ";main;" in s} == {
        "main;t_outer;t_buffer": 1_000_000,
        "main;t_outer;[below threshold]": 480,
        "main;[below threshold]": 300,
    }
    assert sum(stacks.values()) == sample.body.totals["totB"]


def test_a_deep_stack_is_whole(deep):
    assert deep.heap() == {"main;" + ";".join(f"t_{i}" for i in range(1500)): 64}


# ---- pprof ----


def pprof(file, *options):
    program = max(Path("/usr/lib").glob("go-*/pkg/tool/linux_amd64/pprof"))
    done = run(program, "-nodefraction=0", "-unit=B", *options, file)
    assert done.stderr == ""
    return done.stdout


def pprof_top(file, *options):
    """{name: (own, inclusive)}"""
    rows = re.findall(
        r"(?m)^ *(\d+)B? +\S+% +\S+% +(\d+)B? +\S+% +(.*)$", pprof(file, "-top", *options)
    )
    return {name: (int(own), int(inclusive)) for own, inclusive, name in rows}


def test_pprof_has_every_event(sample):
    file = export(sample, "pprof")
    for event, total in sample.body.totals.items():
        assert sum(own for own, _ in pprof_top(file, f"-sample_index={event}").values()) == total
    top = pprof_top(file, "-sample_index=curB")
    assert top["main"] == (0, 780)
    assert top["t_widgets"] == (480, 480)
    assert top["t_inlined() (inline)"] == (300, 300)
    assert top["t_host"] == (0, 300)


def test_pprof_has_lines_and_starts_at_the_chosen_event(sample):
    top = pprof_top(export(sample, "pprof", "--event=totB"), "-lines")
    by_line = {re.sub(r" \S*/", " ", name): costs for name, costs in top.items()}
    assert by_line[f"t_buffer exported.cpp:{line_of('malloc(1000000)')}"] == (1_000_000, 1_000_000)
    assert by_line[f"t_outer exported.cpp:{line_of('CALL(t_widgets())')}"] == (0, 480)
    assert by_line[f"t_host exported.cpp:{line_of('t_inlined();')}"] == (0, 300)


@pytest.mark.parametrize("options", [[], ["--threshold=1"]])
def test_pprof_has_the_lines_of_each_stack(options):
    source = """
        #include "probe.h"
        FRAME void t_either(int which) {
            if (which)
                WORK(9);
            else
                WORK(1);
        }
        FRAME void t_first(void) { CALL(t_either(1)); }
        FRAME void t_second(void) { CALL(t_either(0)); }
        int main(void) { t_first(); t_second(); return 0; }"""
    file = export(profile(build(write("either.c", source), "-O1")), "pprof", *options)
    for caller, line, cost in (("t_first", 4, 180_000), ("t_second", 6, 20_000)):
        top = pprof_top(file, "-lines", f"-focus={caller}")
        large = {name.split(":")[-1]: own for name, (own, _) in top.items() if own > 100}
        assert large == {str(line): pytest.approx(cost, abs=5)}


def test_pprof_has_types_as_labels(sample):
    top = pprof_top(export(sample, "pprof", "--event=totBk"), "-tagfocus=type=^Widget$")
    assert {name: own for name, (own, _) in top.items() if own} == {"t_widgets": 10}


def test_pprof_sums_up_what_is_small_in_every_event(bushy):
    file = export(bushy, "pprof", "--threshold=20")
    top = pprof_top(file, "-sample_index=totBk")
    assert top["t_0"] == (1, 32768)
    assert top["t_1"] == (1, 16384)
    assert top["[below threshold]"] == (32764, 32764)
    assert "t_3" not in top
    assert sum(own for own, _ in pprof_top(file).values()) == bushy.body.totals["Ir"]


def test_pprof_keeps_odd_names(odd):
    top = pprof_top(export(odd, "pprof", "--event=totBk"))
    names = [name.replace("\n", " ").replace("\udcff", "\ufffd") for name in ODD_NAMES]
    assert [top[name][0] for name in names] == list(range(1, 10))


# ---- speedscope ----


def test_speedscope_imports_it(sample, odd):
    with open_browser() as browser:
        table = speedscope_table(browser, export(sample, "speedscope", "--event=totBk"))
        assert table["main"] == (12, 0)
        assert table["t_outer"] == (11, 0)
        assert table["t_widgets"] == (10, 10)
        assert table["t_inlined()"] == (1, 1)

        table = speedscope_table(browser, export(odd, "speedscope", "--event=totBk"))
        names = [name.replace("\udcff", "\ufffd") for name in ODD_NAMES]
        assert [table[name][1] for name in names] == list(range(1, 10))


def test_speedscope_gets_an_event_with_no_cost(deep):
    (only,) = json.loads(export(deep, "speedscope", "--event=totFdB").read_text())["profiles"]
    assert (only["events"], only["endValue"], only["unit"]) == ([], 0, "bytes")


# ---- massif ----


def ms_print(file):
    done = run(VALGRIND.with_name("ms_print"), "--threshold=0", file)
    assert done.stderr == ""
    return done.stdout


def snapshots(printed):
    """[(time, useful bytes)], and the index of the peak."""
    rows = re.findall(r"(?m)^ *\d+ +([\d,]+) +[\d,]+ +([\d,]+) +[\d,]+ +0$", printed)
    peak = int(re.search(r"(\d+) \(peak\)", printed)[1])
    return [(number(time), number(size)) for time, size in rows], peak


def test_ms_print_shows_the_peak_that_massif_finds(sample):
    printed = ms_print(export(sample, "massif", "--threshold=0"))
    ours, peak = snapshots(printed)
    program = sample.path.parents[1] / "exported"
    options = ["--peak-inaccuracy=0", "--massif-out-file=theirs"]
    valgrind(*options, program, tool="massif")
    theirs, their_peak = snapshots(ms_print("theirs"))
    assert ours[peak][1] == theirs[their_peak][1] == max(size for _, size in ours)
    assert [time for time, _ in ours] == sorted(time for time, _ in ours)
    assert ours[-1] == (sample.body.totals["Ir"], ours[peak][1] - 1_000_000 + 300)

    for callee, text, caller, call, size in [
        ("t_buffer", "malloc(1000000)", "t_outer", "CALL(t_buffer())", "1,000,000"),
        (r"t_inlined\(\)", "LEAK(300)", "t_host", "t_inlined();", "300"),
    ]:
        assert re.search(
            rf"\({size}B\) 0x0: {callee} \(exported.cpp:{line_of(text)}\)\n"
            rf".*\({size}B\) 0x0: {caller} \(exported.cpp:{line_of(call)}\)\n",
            printed,
        )


def test_ms_print_shows_what_is_below_the_threshold(sample):
    printed = ms_print(export(sample, "massif", "--threshold=5"))
    assert "(480B) in 1 place, below massif's threshold (5.00%)" in printed
    assert "t_widgets" not in printed


def test_ms_print_reads_odd_names_and_deep_stacks(odd, deep):
    printed = ms_print(export(odd, "massif"))
    assert '(500B) 0x0: quote" back\\slash _1 (' in printed
    assert "(600B) 0x0: two lines (" in printed
    assert re.search(r"t_1410 .*further callers are left out", ms_print(export(deep, "massif")))


def test_massif_needs_one_process(sample, changed):
    done = vgprof("export", "--format=massif", "-o", "out", sample.path, changed.path, status=2)
    assert "one process" in done.stderr
    assert os.listdir() == []

    options = ["--format=massif", "--process=*later", sample.path, changed.path]
    assert " 1440 0x0: t_widgets " in vgprof("export", *options).stdout


def test_a_filtered_massif_file_has_no_unfiltered_sizes(sample):
    sizes, _ = snapshots(ms_print(export(sample, "massif", "--focus=t_widgets")))
    assert [size for _, size in sizes] == [0, 480, 480]


# ---- callgrind ----


def test_callgrind_annotate_reads_a_filtered_profile(sample):
    file = export(sample, "callgrind", "--focus=t_outer")
    done = run(VALGRIND.with_name("callgrind_annotate"), "--show=totB", "--auto=no", file)
    assert done.stderr == ""
    assert re.search(r"(?m)^1,000,480 .*PROGRAM TOTALS", done.stdout)
    assert "t_host" not in done.stdout
    assert Profile(file).heap("totB") == {
        "main;t_outer;t_widgets": 480,
        "main;t_outer;t_buffer": 1_000_000,
    }


def test_a_file_with_no_stacks_is_only_for_callgrind():
    valgrind("--callgrind-out-file=plain", build("context.c", "-O2"), tool="callgrind")
    assert Callgrind(export(Profile("plain"), "callgrind")).totals == Callgrind("plain").totals
    for name in set(FORMATS) - {"callgrind"}:
        done = vgprof("export", f"--format={name}", "plain", status=2)
        assert "plain: it has no stacks" in done.stderr and done.stdout == ""


# ---- The command ----


@pytest.mark.parametrize(
    "name, file",
    zip(FORMATS, ["a.folded", "a.pb.gz", "a.speedscope.json", "a.massif", "a.callgrind", "A.HTML"]),
)
def test_a_suffix_chooses_the_format(sample, name, file):
    vgprof("export", "-o", file, sample.path)
    piped = vgprof("export", f"--format={name}", sample.path, binary=True)
    assert Path(file).read_bytes() == piped.stdout != b""


@pytest.mark.parametrize("name", FORMATS)
def test_a_filter_may_leave_nothing(sample, name):
    def readable(*options):
        data = export(sample, name, *options).read_bytes()
        if name == "speedscope":  # its table of frames may list some that are never opened
            whole = json.loads(data)
            opened = {event["frame"] for view in whole["profiles"] for event in view["events"]}
            return str([whole["shared"]["frames"][frame] for frame in opened]).encode()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data

    assert b"t_widgets" in readable()
    assert b"t_widgets" not in readable("--hide=*")


@pytest.mark.parametrize(
    "options, message",
    [
        ([], "needs --format=folded|pprof"),
        (["--format=foldde"], "did you mean 'folded'"),
        (["--format=folded", "--event=totb_"], "did you mean 'totB'"),
        (["--format=folded", "--event=rdB"], "rdB"),
        (["--format=folded", "--threshold=101"], "from 0 to 100"),
        (["--format=folded", "--threshold=1,5"], "not '1,5'"),
        (["--format=pprof", "--baseline=old"], "--baseline does not apply to the pprof format"),
        (["--format=html", "--baseline=missing"], "missing"),
        (["--format=html", "-o", "no/such/folder"], "no/such/folder"),
        (["--format=pprof", "-o", "/dev/full"], "No space left"),
    ],
)
def test_bad_usage_is_named(sample, options, message):
    done = vgprof("export", *options, sample.path, status=2)
    assert message in done.stderr and done.stdout == ""


def test_an_unknown_event_is_not_exported_as_zero(stripped):
    for options in (["--format=folded", "--event=totB"], ["--format=massif"]):
        assert vgprof("export", *options, stripped.path, status=2).stdout == ""
    assert "No allocator was found" in vgprof("export", "--format=folded", stripped.path).stderr
    raw = pprof(export(stripped, "pprof"), "-raw")
    assert "totB/bytes" not in raw and "left out: totB" in raw


def test_the_input_is_not_overwritten_by_another_format(sample):
    Path("mine").write_bytes(sample.path.read_bytes())
    done = vgprof("export", "--format=folded", "-o", "./mine", "mine", status=2)
    assert "mine" in done.stderr
    assert Path("mine").read_bytes() == sample.path.read_bytes()


def test_a_terminal_gets_no_binary(sample):
    controller, terminal = pty.openpty()
    done = vgprof("export", "--format=pprof", sample.path, stdout=terminal, status=2)
    os.close(terminal)
    os.close(controller)
    assert "not for a terminal" in done.stderr


def test_a_closed_pipe_is_quiet(bushy):
    reader, writer = os.pipe()
    os.close(reader)
    done = vgprof("export", "--format=folded", bushy.path, stdout=writer, status=None)
    os.close(writer)
    assert done.stderr == "" and done.returncode in (0, -signal.SIGPIPE)


def test_threads_are_summed_in_stacks_and_labelled_for_pprof():
    source = """
        #include <pthread.h>
        #include "probe.h"
        FRAME void *t_run(void *size) { LEAK((size_t)size); return NULL; }
        int main(void) {
            pthread_t threads[2];
            pthread_create(&threads[0], NULL, t_run, (void *)1000);
            pthread_create(&threads[1], NULL, t_run, (void *)234);
            return pthread_join(threads[0], NULL) + pthread_join(threads[1], NULL);
        }"""
    result = profile(build(write("threads.c", source), "-O1", "-pthread"))
    assert export(result, "folded", "--event=totB").read_text().count(";t_run 1234\n") == 1
    top = pprof_top(export(result, "pprof", "--event=totB"), "-tagfocus=thread=^3$")
    assert top["t_run"] == (234, 234)
