"""`vgprof report`, by every key and in every format."""

import csv
import io
import re

import pytest
from support import build, line_of, profile, source_path, vgprof, write
from support.samples import as_json, units, work_by_name

SELF = dict(t_shared=9, t_parse=2, t_blend=4, t_render=5, t_leaf=11, t_sort=1, t_worker=7)
INCLUSIVE = SELF | dict(t_parse=8, t_render=12, t_sort=12, t_eval=12)
KEYS = ["function", "line", "file", "object", "site", "type", "heap", "thread", "process"]


def at(text):
    return f"{source_path('queries.c')}:{line_of('queries.c', text)}"


def test_by_function(queries):
    rows = queries.rows()
    assert work_by_name(rows.values()) == SELF
    assert work_by_name(rows.values(), "inclusive").items() >= INCLUSIVE.items()
    assert [rows[name]["calls"] for name in ("t_shared", "t_eval", "t_blend")] == [3, 2, None]
    assert rows["t_blend"]["inlined"] and not rows["t_render"]["inlined"]
    assert (rows["t_render"]["self"]["totB"], rows["t_render"]["inclusive"]["totB"]) == (0, 140)
    assert f"{rows['t_leaf']['file']}:{rows['t_leaf']['line']}" == at("void t_leaf")


def test_an_inlined_function_whose_host_has_several_callers():
    source = write(
        "hosts.c",
        """
        #include "probe.h"
        INLINED void t_body(void) { WORK(2); }
        FRAME void t_host(int is_long) { WORK(1); if (is_long) t_body(); }
        FRAME void t_first(void) { CALL(t_host(0)); }
        FRAME void t_second(void) { CALL(t_host(1)); CALL(t_host(1)); }
        int main(void) { t_first(); t_second(); }
        """,
    )
    result = profile(build(source, "-O2"), options=["--line-memory=0"])
    rows = result.rows().values()
    assert work_by_name(rows) == dict(t_host=3, t_body=4)
    assert work_by_name(rows, "inclusive") == dict(
        main=7, t_first=1, t_second=6, t_host=7, t_body=4
    )
    neighbours = as_json("callers", "t_body", result.path)["rows"]
    assert (neighbours[0]["name"], units(neighbours[0]["cost"])) == ("t_host", 4)
    assert units(result.report("--focus=t_body")["totals"]["Ir"]) == 4
    assert "on no stack of their own" in result.report("--ignore=t_body")["notes"][-1]


def test_by_line(queries):
    rows = queries.rows("--by=line")
    costs = {
        text: tuple(units(rows[at(text)][kind]["Ir"]) for kind in ("self", "inclusive"))
        for text in ("shared work", "blend work", "first call", "t_eval(1)")
    }
    assert costs == {
        "shared work": (9, 9),
        "blend work": (4, 4),
        "first call": (0, 3),
        "t_eval(1)": (0, 12),
    }
    assert units(rows[at("inlined call")]["inclusive"]["Ir"]) == 4
    assert rows[at("shared block")]["self"]["totB"] == 300


def test_by_file_object_and_thread(queries):
    assert units(queries.rows("--by=file")[f"{source_path('queries.c')}"]["self"]["Ir"]) == 39
    (own,) = (row for name, row in queries.rows("--by=object").items() if name.endswith("/queries"))
    assert (units(own["self"]["Ir"]), own["self"]["totB"]) == (39, 6340)
    worker = queries.rows("--by=thread")["thread 2 (helper)"]
    assert (units(worker["self"]["Ir"]), worker["self"]["totB"]) == (7, 5000)


def test_by_site_and_type(habits):
    site = habits.report("--by=site")["rows"][0]
    assert site["name"] == f"t_peak (heap_habits.cpp:{line_of('heap_habits.cpp', 'new Tile')})"
    assert site["types"] == [{"name": "Tile", "blocks": 250, "bytes": 1_000_000}]
    types = habits.rows("--by=type")
    assert [types["Tile"]["self"][event] for event in ("peakB", "totFdBk", "curB")] == [
        10**6,
        250,
        0,
    ]
    assert types["Note"]["self"]["curB"] == 192 and types["Note"]["evidence"]
    assert "Ir" not in types["Note"]["self"]


@pytest.mark.parametrize("key", KEYS)
def test_rows_add_up_and_all_formats_agree(queries, key):
    report = queries.report(f"--by={key}", "--event=totB")
    rows = report["rows"]
    for event in rows[0]["self"]:
        assert sum(row["self"][event] for row in rows) == queries.body.totals[event], event
        assert all(
            row.get("inclusive", row["self"])[event] <= report["totals"][event] for row in rows
        )

    options = [f"--by={key}", "--event=totB", "--full-names", queries.path]
    table = list(csv.DictReader(io.StringIO(vgprof("report", "--format=csv", *options).stdout)))
    assert len(table) == len(rows)
    for cells, row in zip(table, rows):
        assert cells["name"] == row["name"]
        for kind in {"self", "inclusive"} & row.keys():
            assert {event: int(cells[f"{kind}.{event}"]) for event in row[kind]} == row[kind]

    text = vgprof("report", "--top=0", *options).stdout
    for row in rows:
        name = re.escape(row["name"]).replace("\\ ", " +")
        if row["self"]["totB"]:
            assert re.search(rf"^ *{row['self']['totB']:,} .* {name}", text, re.M)


def test_order_and_top(queries):
    def first(*options):
        report = as_json(
            "report", "--top=2", "--hide-system", "--focus=main", *options, queries.path
        )
        assert report["omittedRows"] > 0
        return [row["name"] for row in report["rows"]]

    assert first() == ["t_leaf", "t_shared"]
    assert first("--event=TOTB") == ["t_parse", "t_shared"]
    assert first("--event=totB", "--inclusive") == ["main", "t_parse"]
    assert re.search(r"\d+ more rows; --top=0", vgprof("report", "--top=1", queries.path).stdout)


def test_several_files_add_up(queries, habits):
    rows = as_json("report", "--by=process", queries.path, habits.path)["rows"]
    assert [row["self"]["Ir"] for row in rows] == [p.body.totals["Ir"] for p in (habits, queries)]


def test_a_large_profiles_ready_made_table_is_that_of_its_tree():
    calls = "".join(
        f"FRAME void t_{level}(void) {{ CALL(t_{level - 1}());\nCALL(t_{level - 1}()); }}\n"
        for level in range(1, 16)
    )
    leaf = "INLINED void t_0(void) { LEAK(2); }\n"
    source = write("wide.c", f'#include "probe.h"\n{leaf}{calls}int main(void) {{ t_15(); }}')
    result = profile(build(source, "-O2"))
    content = result.path.read_text()
    assert "# digest by" in content
    rows = result.rows()
    assert (rows["t_1"]["calls"], rows["t_1"]["inclusive"]["totB"]) == (2**14, 2**16)

    # What comes through a pipe is read whole.
    for options in (["--format=json"], ["--top=0", "--inclusive"]):
        piped = vgprof("report", *options, "/dev/stdin", input=content).stdout
        direct = vgprof("report", *options, result.path).stdout
        assert direct.replace(str(result.path), "/dev/stdin") == piped

    middle = (content.index("block begins") + len(content)) // 2
    write("damaged", content[:middle] + content[middle + 8 :])
    assert "damaged" in vgprof("report", "damaged", status=2).stderr
