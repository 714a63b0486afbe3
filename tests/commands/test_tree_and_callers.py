"""`vgprof tree`, `callers` and `annotate`."""

import os
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from support import build, line_of, profile, source_path, vgprof
from support.samples import as_json, units

OWN = ["--hide-system", "--focus=main", "--ignore=pthread_create*"]


def outline(rows):
    return [f"{'  ' * row['depth']}{row['name']} {units(row['cost'])}" for row in rows]


def test_top_down(queries):
    rows = as_json("tree", *OWN, "--ignore=malloc", "--ignore=t_render", queries.path)["rows"]
    rows = [row for row in rows if row["name"] != "_start"]
    top = rows[0]["depth"]
    assert [line[2 * top :] for line in outline(rows)] == [
        "main 20",
        "  t_eval 12",
        "    t_sort 12",
        "      t_eval 11",
        "        t_leaf 11",
        "  t_parse 8",
        "    t_shared 6",
    ]
    assert [(row["calls"], units(row["self"])) for row in rows[-2:]] == [(1, 2), (2, 6)]


def test_bottom_up(queries):
    options = ["--bottom-up", "--event=totB", "--focus=t_shared", "--depth=3"]
    rows = as_json("tree", *options, queries.path)["rows"]
    assert [(row["depth"], row["name"], row["cost"]) for row in rows if not row["pruned"]] == [
        (0, "t_shared", 300),
        (1, "t_parse", 200),
        (2, "main", 200),
        (1, "t_render", 100),
        (2, "main", 100),
    ]


@pytest.mark.parametrize("threshold", [0, 1, 20])
def test_pruning_is_visible_and_loses_nothing(queries, threshold):
    tree = as_json("tree", f"--threshold={threshold}%", queries.path)
    rows, total = tree["rows"], queries.body.totals["Ir"]
    assert sum(row["cost"] if row["pruned"] else row["self"] for row in rows) == total
    assert all(row["pruned"] or row["cost"] * 100 >= total * threshold for row in rows)
    text = vgprof("tree", f"--threshold={threshold}", queries.path).stdout
    assert (f"below {threshold}% are pruned" in text) == (threshold > 0)
    assert ("t_leaf" in text, "t_parse" in text) == (True, threshold < 20)


def neighbours(result, *arguments):
    rows = as_json("callers", *arguments, result.path)["rows"]
    return [
        (row["role"], row["name"], units(row["cost"]), row["calls"])
        for row in rows
        if (row["name"] or "").startswith(("t_", "main"))
    ]


def test_callers_and_callees(queries):
    assert neighbours(queries, "t_shared")[:2] == [
        ("caller", "t_parse", 6, 2),
        ("caller", "t_render", 3, 1),
    ]
    assert neighbours(queries, "t_render") == [
        ("caller", "main", 12, 1),
        ("inclusive", "t_render", 12, 1),
        ("self", "t_render", 5, 1),
        ("callee", "t_blend", 4, None),
        ("callee", "t_shared", 3, 1),
    ]
    text = vgprof("callers", "t_render", queries.path).stdout
    assert re.search(r"role +Ir +% +calls +function\ncaller .* main\ninclusive .* t_render\n", text)


def test_a_recursion_counts_each_cost_once(queries):
    assert neighbours(queries, "t_eval") == [
        ("caller", "main", 12, 1),
        ("caller", "t_sort", 0, 1),
        ("inclusive", "t_eval", 12, 2),
        ("self", "t_eval", 0, 2),
        ("callee", "t_leaf", 11, 1),
        ("callee", "t_sort", 1, 1),
    ]


def test_callers_by_line(queries):
    rows = as_json("callers", "t_shared", "--lines", queries.path)["rows"]
    assert {row["line"] for row in rows if row["name"] == "t_parse"} == {
        line_of("queries.c", text) for text in ("first call", "second call")
    }


@pytest.mark.parametrize("event", ["Ir", "totB"])
def test_both_sides_add_up_for_every_function(queries, event):
    sums = defaultdict(Counter)
    for row in as_json("callers", "*", f"--event={event}", queries.path)["rows"]:
        sums[row["of"]][row["role"]] += row["cost"]
    assert len(sums) > 50
    for name, costs in sums.items():
        assert costs["caller"] == costs["inclusive"] == costs["self"] + costs["callee"], name


def annotated(text, marker):
    (line,) = (line for line in text.splitlines() if marker in line)
    return [int(figure.replace(",", "")) for figure in re.match(r"[\d, ]+", line)[0].split()]


def test_annotate(queries):
    text = vgprof("annotate", queries.path).stdout
    assert re.search(r"self Ir +incl. Ir +incl. totB +line +source", text)
    assert annotated(text, "shared work") == [180_003, 180_003, line_of("queries.c", "shared work")]
    assert annotated(text, "shared block")[2] == 300
    assert "_GNU_SOURCE" not in text and "malloc.c" not in text
    assert "_GNU_SOURCE" in vgprof("annotate", "--context=99", queries.path).stdout
    narrow = vgprof(
        "annotate", "--event=totB", "--threshold=50", "--context=0", queries.path
    ).stdout
    assert "LEAK(5000)" in narrow and "LEAK(1000)" not in narrow


def test_annotate_with_moved_changed_and_missing_sources():
    os.makedirs("old/src")
    source = Path(shutil.copy(source_path("context.c"), "old/src")).absolute()
    result = profile(build(source, "-O2"))
    os.rename("old", "new")
    missing = vgprof("annotate", result.path).stdout
    assert "--source-dir" in missing and re.search(r"180,001 +180,001 +12\n", missing)

    moved = Path("new/src/context.c")
    text = vgprof("annotate", "--source-dir=new", "--source=context.c", result.path).stdout
    assert annotated(text, "WORK(9)")[0] == 180_001 and "newer" not in text

    moved.write_bytes(moved.read_bytes().replace(b"\n", b"\r\n"))
    os.utime(moved, (0, result.path.stat().st_mtime + 5))
    text = vgprof("annotate", "--source-dir=new", result.path).stdout
    assert "newer than the profile" in text and "WORK(9);\n" in text
