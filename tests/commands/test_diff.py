"""`vgprof diff`, and its gates."""

import contextlib
import re

import pytest
from support import SOURCE as SOURCE_TREE
from support import Profile, build, profile, valgrind, vgprof, write
from support.records import CONSTANTS, Record
from support.samples import as_json, units

SOURCE = """
    #include "probe.h"
    struct Item { virtual ~Item() {} char data[92]; };
    %(padding)s
    extern "C" FRAME void t_same() {
        WORK(50); LEAK(500);
        %(padding)s
        LEAK(700);
    }
    extern "C" FRAME void t_load() { WORK(%(work)d); for (int i = %(items)d; i--;) KEEP(new Item); }
    extern "C" FRAME void %(extra)s() { WORK(%(extra_work)d); }
    int main() { t_same(); t_load(); %(extra)s(); }
"""


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two builds whose folders, names, lines and addresses all differ."""
    versions = {
        "a/app.cpp": dict(padding="", work=10, items=10, extra="t_gone", extra_work=2),
        "b/c/app.cpp": dict(padding="\n" * 9, work=30, items=15, extra="t_added", extra_work=5),
    }
    with contextlib.chdir(tmp_path_factory.mktemp("pair")):
        return [
            profile(build(write(name, SOURCE % values), "-O1", output=f"{name[0]}.bin")).path
            for name, values in versions.items()
        ]


def changes(pair, *options, scale=1):
    rows = as_json("diff", "--focus=main", *options, *pair)["rows"]
    figures = {row["name"]: (round(row["old"] / scale), round(row["new"] / scale)) for row in rows}
    return {name: (old, new) for name, (old, new) in figures.items() if old != new}


def test_by_function_and_stack(pair):
    expected = {"t_load": (10, 30), "t_added": (0, 5), "t_gone": (2, 0)}
    assert list(changes(pair, scale=20_000).items()) == list(expected.items())
    assert changes(pair, "--inclusive", scale=20_000)["main"] == (62, 85)
    stacks = changes(pair, "--by=stack", "--event=totBk")
    assert [(name.split(";")[-2:], n) for name, n in stacks.items()] == [
        (["main", "t_load"], (10, 15))
    ]


def test_by_site_and_type(pair):
    assert changes(pair, "--by=site") == {"t_load (app.cpp:27)": (1040, 1560)}
    assert changes(pair, "--by=type", "--event=curBk") == {"Item": (10, 15)}


@pytest.mark.parametrize("key", ["line", "file", "object", "thread", "process", "heap"])
def test_other_keys_match_across_builds(pair, key):
    ((old, new),) = changes(pair, f"--by={key}", "--event=totBk").values()
    assert old >= 10 and new == old + 5


def test_a_function_whose_parameters_changed():
    def version(parameter, units):
        text = f"""
            #include "probe.h"
            FRAME void t_draw({parameter}) {{ WORK({units}); }}
            FRAME void t_draw(char) {{ WORK(4); }}
            int main() {{ t_draw(({parameter})1); t_draw('a'); }}
        """
        return profile(build(write("draw.cpp", text), "-O1")).path

    assert changes([version("int", 2), version("long", 3)], scale=20_000) == {
        "t_draw(long)": (2, 3)
    }


def test_a_profile_does_not_differ_from_itself(queries):
    text = vgprof(
        "diff", "--fail-above=Ir=0", "--fail-above=peakB=0%", queries.path, queries.path
    ).stdout
    assert "Ir by function: no change" in text and "totB by site: no change" in text


@pytest.mark.parametrize(
    "limit, status",
    [
        ("totBk=5", 0),
        ("totbk=4", 1),
        ("totBk=50%", 0),
        ("totBk=49.9%", 1),
        ("totB=1K", 0),
        ("Ir=150%", 1),
    ],
)
def test_gates(pair, limit, status):
    done = vgprof("diff", "--focus=t_load", f"--fail-above={limit}", *pair, status=status)
    assert ("FAILED" in done.stdout) == ("t_load" in done.stderr) == bool(status)
    vgprof("diff", "--focus=t_load", f"--fail-above={limit}", *reversed(pair))


def test_growth_from_nothing_fails_any_percentage(pair):
    result = as_json("diff", "--focus=t_added", "--fail-above=Ir=1000%", *pair, status=1)
    (gate,) = result["gates"]
    assert (gate["old"], units(gate["new"]), gate["failed"]) == (0, 5, True)


def test_a_renamed_function_does_not_open_the_gate(pair):
    assert as_json("diff", "--focus=t_gone", *pair)["rows"][0]["new"] == 0
    done = vgprof("diff", "--focus=t_gone", "--fail-above=Ir=0", *pair, status=2)
    assert "no function matches 't_gone'" in done.stderr


@pytest.mark.parametrize(
    "option, message",
    [
        ("--fail-above=Ir", "EVENT=N"),
        ("--fail-above=Ir=-1", "whole number"),
        ("--fail-above=Ir=nan%", "percentage"),
        ("--fail-above=Ir=1,5%", "percentage"),
        ("--fail-above=totBx=1", "did you mean"),
        ("--fail-above=rdB=1", "--access=yes"),
        ("--focus=t_lood", "did you mean 't_load'"),
    ],
)
def test_a_gate_that_cannot_be_judged_is_an_error(pair, option, message):
    done = vgprof("diff", option, *pair, status=2)
    assert message in done.stderr and not done.stdout


def test_markdown(pair):
    options = ["--format=markdown", "--focus=t_load", "--fail-above=curBk=0"]
    text = vgprof("diff", *options, *pair, status=1).stdout
    assert "- **FAILED**: curBk changed by +5 (+50.0%), above the limit of 0" in text
    assert "| 10 | 15 | +5 | +50.0% | `t_load (app.cpp:27)` | `Item` |" in text
    tables = [block.splitlines() for block in text.split("\n\n") if block.startswith("|")]
    assert len(tables) == 5
    for table in tables:
        assert re.fullmatch(r"(\| ---:? )+\|", table[1])
        assert len({line.count("|") for line in table}) == 1


def test_two_dumps_of_one_run():
    source = write(
        "server.c",
        """
        #include <valgrind/callgrind.h>
        #include "probe.h"
        FRAME void t_start(void) { LEAK(9000); }
        FRAME void t_serve(void) { LEAK(100); }
        int main(void)
        {
            t_start();
            for (int request = 1; request <= 30; request++) {
                t_serve();
                if (request == 10 || request == 30)
                    CALLGRIND_DUMP_STATS;
            }
        }
        """,
    )
    valgrind("--vgprof-out-file=out", build(source, "-O1"))
    result = as_json("diff", "out.1", "out.2")
    assert result["event"] == "curB"
    assert result["rows"] == [dict(name="t_serve (server.c:4)", old=1000, new=3000, change=2000)]


def sample(name, stacks, peak=0, **process):
    """A profile of {stack: instructions}, where `grow` had `peak` of its 900 bytes at the peak."""
    record = Record(peak_bytes=peak, **process)
    for stack, instructions in stacks.items():
        record.stack(stack, instructions)
    record.blocks(record.stack("main;grow;malloc"), 9, 100, at_peak=(peak // 100, peak))
    return record.symbolize(to=name).path


def titles(*arguments):
    return re.findall(r"^(\w+ by \w+)", vgprof("diff", *arguments).stdout, re.M)


def test_the_peak_has_a_table_if_it_moved():
    low, high = (sample(f"peak{peak}", {"main": 5}, peak) for peak in (100, 900))
    assert titles(low, low) == ["Ir by function", "totB by site"]
    assert titles(low, high) == ["Ir by function", "totB by site", "peakB by site"]
    table = vgprof("diff", low, high).stdout.split("peakB by site")[1]
    assert re.search(r"100 +900 +\+800 .* grow", table)


def test_several_events_have_a_table_each():
    old, new = sample("old", {"main": 5}, 100), sample("new", {"main": 8}, 300)
    assert titles("--event=peakBk,ir", old, new) == ["peakBk by site", "Ir by function"]
    assert as_json("diff", "--event=peakBk,Ir", old, new)["rows"] == [
        dict(name="grow", old=1, new=3, change=2, by="site", event="peakBk"),
        dict(name="main", old=5, new=8, change=3, by="function", event="Ir"),
    ]


def test_two_dumps_begin_with_what_stayed_live():
    dumps = [sample(f"dump{part}", {"main": part}, part=part) for part in (1, 2)]
    events = re.findall(r"\b(curB|curBk|Ir|totB)\b", vgprof("diff", *dumps).stdout)
    assert events == ["curB", "curBk", "curB", "Ir", "totB"]


def test_stacks_are_abridged_and_stay_apart():
    shared = ";".join(f"f{n}" for n in range(30))
    stacks = [f"main;a;left;{shared}", f"main;a;right;{shared}", "main;a"]
    old = sample("old", dict.fromkeys(stacks, 1))
    new = sample("new", dict(zip(stacks, (40, 30, 20))))

    def names(*options):
        table = vgprof("diff", "--by=stack", *options, old, new).stdout.split("Ir by stack")[1]
        return [line.split("%  ")[1] for line in table.splitlines()[2:]]

    end = "… > f26 > f27 > f28 > f29"
    assert names() == [f"… > left > {end}", f"… > right > {end}", "main > a"]
    assert names("--full-names") == stacks


def test_counts_of_rep_are_not_mixed_silently():
    flags = CONSTANTS["SAW_MALLOC"] | CONSTANTS["REP_BY_VECTOR"]
    iteration = sample("iteration", {"main": 5}, pid=1)
    vector, vector2 = (sample(f"vector{n}", {"main": 5}, pid=n, flags=flags) for n in (2, 3))
    stored = SOURCE_TREE / "tests/formats/frozen/stacks-1.profile"
    foreign = write("foreign", "events: Ir\nfn=main\n1 5\n")
    for old in iteration, stored, foreign:
        assert "--rep-cost" in vgprof("diff", old, vector).stdout
        assert "--rep-cost" in vgprof("diff", "--fail-above=Ir=1%", old, vector, status=2).stderr
        assert "--rep-cost" not in vgprof("diff", "--fail-above=Ir=1%", old, iteration).stdout
    vgprof("diff", "--fail-above=totB=0", iteration, vector)
    folded = vgprof("export", "--format=folded", f"--baseline={iteration}", vector)
    assert "--rep-cost" in folded.stderr

    assert vgprof("merge", "-o", "same", vector, vector2).stderr == ""
    vgprof("diff", "--fail-above=Ir=5", vector, "same")
    assert "--rep-cost" in vgprof("merge", "-o", "mixed", vector, iteration).stderr
    assert "--rep-cost" in vgprof("report", "mixed").stdout
    vgprof("diff", "--fail-above=Ir=5", "mixed", "mixed", status=2)

    lines = vector.read_text().splitlines(keepends=True)
    write("uncommented", "".join(line for line in lines if not line.startswith("#")))
    vgprof("diff", "--fail-above=Ir=0", "uncommented", vector)


def test_against_a_callgrind_baseline():
    program = build("queries.c", "-O2", "-pthread")
    valgrind("--callgrind-out-file=old", program, tool="callgrind")
    new = profile(program, options=["--rep-cost=iteration"]).path
    rows = as_json("diff", "--fail-above=Ir=2%", "old", new)["rows"]
    assert not [row for row in rows if row["name"].startswith("t_") and abs(row["change"]) > 100]
    assert units(Profile("old").rows()["t_render"]["self"]["Ir"]) == 9


def test_a_clone_in_a_callgrind_baseline_is_its_function():
    for file, name in [("old", "f(int) [clone .isra.0]"), ("new", "f(int)")]:
        write(file, f"# callgrind format\nevents: Ir\nfl=a.c\nfn={name}\n1 7\ntotals: 7\n")
    assert as_json("diff", "old", "new")["rows"] == []


def test_against_a_memcheck_baseline():
    program = build("context.c", "-O2")
    valgrind("--xtree-memory=full", "--xtree-memory-file=old", program, tool="memcheck")
    result = as_json("diff", "--fail-above=totB=0", "old", profile(program).path)
    assert (result["event"], result["gates"][0]["old"], result["gates"][0]["new"]) == (
        "totB",
        1000,
        1000,
    )
