"""The filters, which every command that reads a profile has."""

import random
from collections import Counter

import pytest
from support import Profile, build, line_of, profile, vgprof
from support.samples import as_json, units, work_by_name

PARSE = {"main;t_parse": 2, "main;t_parse;t_shared": 6}
RENDER = {"main;t_render": 5, "main;t_render;t_blend": 4, "main;t_render;t_shared": 3}
EVAL = {"main;t_eval;t_sort": 1, "main;t_eval;t_sort;t_eval;t_leaf": 11}
WORKER = {"t_worker": 7}


def filtered(source, *filters):
    vgprof("merge", "-o", "filtered", *filters, source.path)
    return Profile("filtered")


@pytest.mark.parametrize(
    "filters, expected",
    [
        (["--focus=t_parse"], PARSE),
        (["--focus=t_sort"], EVAL),
        (["--focus=t_parse", "--focus=t_w*"], PARSE | WORKER),
        (["--focus=t_parse", "--ignore=t_shared"], {"main;t_parse": 2}),
        (["--focus=t_blend"], {"main;t_render;t_blend": 4}),
        (["--ignore=t_eval", "--ignore=t_parse"], RENDER | WORKER),
        (["--focus=t_parse", "--hide=t_shared"], {"main;t_parse": 8}),
        (["--focus=t_parse", "--hide=t_parse"], {"main": 2, "main;t_shared": 6}),
        (["--focus=t_render", "--hide-inlined"], {"main;t_render": 9, "main;t_render;t_shared": 3}),
        (
            ["--focus=t_render", "--hide=t_render"],
            {"main": 5, "main;t_blend": 4, "main;t_shared": 3},
        ),
        (["--thread=2"], WORKER),
        (["--thread=help*"], WORKER),
        (["--ignore-thread=helper"], PARSE | RENDER | EVAL),
        (["--focus-object=queries", "--focus=t_parse"], PARSE),
        (["--focus-file=programs/queries.c", "--focus=t_parse"], PARSE),
        (["--ignore-file=programs/*"], {}),
        (["--ignore-object=queries"], {}),
        (["--ignore-object=*.so*"], PARSE | RENDER | EVAL | WORKER),
    ],
)
def test_stacks(queries, filters, expected):
    result = filtered(queries, *filters)
    assert result.work() == expected
    result.check_sums()


@pytest.mark.parametrize("hide", ["--hide-system", "--hide-object=*.so*", "--hide=*"])
def test_hiding_loses_no_cost(queries, hide):
    result = filtered(queries, hide)
    assert result.body.totals == queries.body.totals
    assert "malloc" not in result.rows()
    result.check_sums()


def test_hidden_costs_go_to_the_line_of_the_call(queries):
    rows = {
        row["line"]: row["self"]
        for row in queries.report("--by=line", "--hide=t_shared")["rows"]
        if row["function"] == "t_parse"
    }
    call = rows[line_of("queries.c", "second call")]
    assert (units(call["Ir"]), call["totB"]) == (3, 100)


def test_lines_are_never_estimated():
    shared = profile(build("queries.c", "-O2", "-pthread"), options=["--line-memory=0"])
    rows = shared.rows("--by=line", "--focus=t_parse")
    assert units(rows["(no line) t_shared"]["self"]["Ir"]) == 6
    kept = [row for row in rows.values() if row["line"] == line_of("queries.c", "parse work")]
    assert units(kept[0]["self"]["Ir"]) == 2


def test_random_filters_do_to_folded_stacks_what_they_say(queries):
    dice = random.Random(1)
    whole = {event: queries.stacks(event) for event in ("Ir", "totB")}
    rows = queries.rows()
    namesakes = {name.split(" [")[0] for name in rows if " [" in name}
    heavy = {name for name, row in rows.items() if row["inclusive"]["Ir"] > 3000}
    names = sorted(name for name in heavy - namesakes if name.isidentifier())
    for _ in range(12):
        focus, ignored, hidden = dice.sample(names, 4), dice.sample(names, 1), dice.sample(names, 9)
        options = [
            f"--{option}={name}"
            for option, chosen in [("focus", focus), ("ignore", ignored), ("hide", hidden)]
            for name in chosen
        ]
        for event, stacks in whole.items():
            expected = {}
            for stack, cost in stacks.items():
                frames = stack.split(";")
                if set(frames) & set(focus) and not set(frames) & set(ignored):
                    shown = ";".join(frame for frame in frames if frame not in hidden) or "[hidden]"
                    expected[shown] = expected.get(shown, 0) + cost
            found = queries.stacks(event, *options)
            if event == "Ir" and "begins with that host" in str(queries.report(*options)["notes"]):
                # The focus also found instructions that the stacks leave with a host.
                found &= Counter(expected)
            assert found == expected, options
        filtered(queries, *options).check_sums()


@pytest.mark.parametrize(
    "filters, expected",
    [
        (["--type=Tile"], (250, 1_000_000)),
        (["--type=Tile", "--type=N?te"], (253, 1_000_192)),
        (["--focus=t_*", "--ignore-type=Tile", "--min-size=4K"], (1, 50_000)),
        (["--focus=t_scratch", "--max-size=100"], (300, 7200)),
        (["--min-size=64", "--max-size=64", "--ignore=t_grow"], (3, 192)),
        (["--heap=gc"], (0, 0)),
    ],
)
def test_blocks(habits, filters, expected):
    totals = habits.report(*filters)["totals"]
    assert (totals["totBk"], totals["totB"]) == expected


def test_a_size_that_splits_a_class_is_noted(habits):
    exact = habits.report("--focus=t_grow", "--min-size=513")
    assert exact["totals"]["totBk"] == 49 and len(exact["notes"]) == 1
    assert "some of 49 blocks" in habits.report("--focus=t_grow", "--min-size=600")["notes"][-1]


def test_processes(queries, habits):
    (pid,) = habits.body.header["pid"]
    for option in ("--process=queries", f"--ignore-process={pid}"):
        report = as_json("report", option, queries.path, habits.path)
        assert report["totals"]["Ir"] == queries.body.totals["Ir"]
        assert work_by_name(report["rows"])["t_leaf"] == 11


@pytest.mark.parametrize("command", ["report", "tree", "callers main", "annotate", "heap", "diff"])
def test_every_command_has_them_and_says_so(queries, command):
    files = [queries.path] * (2 if command == "diff" else 1)
    output = vgprof(*command.split(), "--focus=t_parse", *files).stdout
    assert "Filtered by --focus=t_parse" in output and "t_render" not in output.replace(
        "t_render();", ""
    )


def test_a_pattern_that_matches_nothing(queries):
    assert (
        "did you mean 't_parse'"
        in vgprof("report", "--focus=t_prase", queries.path, status=2).stderr
    )
    assert "did you mean '*rend*'" in vgprof("tree", "--focus=rend", queries.path, status=2).stderr
    assert "no thread matches '9'" in vgprof("report", "--thread=9", queries.path, status=2).stderr
    assert "no function matches" in vgprof("report", "--ignore=absent", queries.path).stderr
