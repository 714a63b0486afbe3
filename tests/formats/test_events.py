"""Events beyond the standard ones go from a raw record through every command and export."""

import base64
import gzip
import json
import os
import re
from pathlib import Path

import pytest
from support import Profile, build, line_of, run, vgprof, write
from support.records import CONSTANTS, Record
from support.samples import as_json

SOURCE = """
    static inline __attribute__((always_inline)) void inner(void)
    {
        asm volatile("nop"); /* inlined line */
    }
    void once(void)
    {
        asm volatile("in_once: nop"); /* own line */
        inner();
    }
    void twice(void)
    {
        asm volatile("in_twice: nop"); /* shared line */
        inner();
    }
    int main(void) {}
"""


class App:
    """A program whose functions `once` and `twice` run a line of their own and one of `inner`."""

    def __init__(self):
        self.source = write("app.c", SOURCE)
        self.path = build(self.source, "-O1")
        symbols = (
            line.split() for line in run("nm", "--defined-only", self.path).stdout.splitlines()
        )
        self.addresses = {name: int(address, 16) for address, _, name in symbols}

    def line(self, mark):
        return line_of(self.source, mark)

    def profile(self, to, events=("D1mr", "Spin"), scale=1, **process):
        """Each cost of code is in the first event as given, and ten times in the second."""
        record = Record(**process)
        facts = os.stat(self.path)
        stamp = facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtime_ns
        flags = CONSTANTS["OBJECT_SYMTAB"] | CONSTANTS["OBJECT_DWARF"]
        program = record.object(str(self.path), file=stamp, flags=flags)
        columns = {name: record.add("CODE_EVENT", None, None, name) for name in events}

        def by_column(cost):
            return [
                (n, cost * scale * (10 if name == "Spin" else 1)) for name, n in columns.items()
            ]

        main = record.stack("main", 1)
        callers = {"once": {main: 7}, "twice": {main: 100, record.call(main, "other", 1): 200}}
        for name, by_line in {"once": (3, 4), "twice": (250, 50)}.items():
            function = record.function(name, address=self.addresses[name], object=program)
            for caller, cost in callers[name].items():
                node = record.call(caller, function, 2)
                for column, amount in by_column(cost):
                    record.add("NODE_COSTS", "RecordCost", (node, column, 0, amount))
            address = self.addresses[f"in_{name}"]
            runs = len(callers[name])
            stretch = record.stretch((1, 1), runs, address, program, function=function)
            for instruction, cost in enumerate(by_line):
                for column, amount in by_column(cost):
                    count = (0, function, stretch, column, instruction, amount)
                    record.add("COUNTS", "RecordCount", count)

        record.blocks(record.stack("main;make;malloc", 1), 2, 50, type="Node")
        column = record.add("HEAP_EVENT", None, None, "oddB")
        record.add("TALLY_COSTS", "RecordCost", (1, column, 0, 60 * scale))
        return record.symbolize(to=to)


@pytest.fixture
def app():
    return App()


STACKS = {"main;once": 3, "main;once;inner": 4, "main;twice": 100, "main;other;twice": 200}


def times(factor, costs):
    return {name: factor * cost for name, cost in costs.items()}


def column(result, event, *options, kind="self"):
    rows = result.report(*options)["rows"]
    return {row["name"]: row[kind][event] for row in rows if row[kind][event]}


@pytest.mark.parametrize("event, factor", [("D1mr", 1), ("Spin", 10)])
def test_an_event_of_code_is_exact_by_stack_function_and_line(app, event, factor):
    result = app.profile("out")
    assert result.stacks(event) == times(factor, STACKS)
    assert column(result, event) == times(factor, {"once": 3, "twice": 250, "inner": 54})
    inclusive = {"main": 307, "once": 7, "twice": 300, "other": 200, "inner": 54}
    assert column(result, event, kind="inclusive") == times(factor, inclusive)
    lines = {"own line": 3, "shared line": 250, "inlined line": 54}
    lines = {f"{app.source}:{app.line(mark)}": cost for mark, cost in lines.items()}
    assert column(result, event, "--by=line") == times(factor, lines)
    assert list(column(result, event, "--by=thread").values()) == [307 * factor]
    assert {name: own[event] for name, own in result.body.own.items() if own[event]} == times(
        factor, {"once": 7, "twice": 300}
    )
    assert result.body.arcs["main", "other"][event] == 200 * factor
    result.check_sums()


def test_an_event_of_the_heap_has_its_stack_site_and_type(app):
    result = app.profile("out")
    assert result.stacks("oddB") == {"main;make": 60}
    assert column(result, "oddB", "--by=site") == {"make": 60}
    assert column(result, "oddB", "--by=type") == {"Node": 60}
    assert column(result, "oddB", kind="inclusive") == {"main": 60, "make": 60}
    assert result.report("--ignore-type=Node")["totals"]["oddB"] == 0
    assert "--access=yes" in vgprof("report", "--by=site", "--event=D1mr", "out", status=2).stderr


def test_a_derived_event_follows_its_formula(app):
    result = app.profile("out")
    assert result.stacks("CEst")["main;other;twice"] == 2 + 10 * 200
    assert column(result, "CEst")["inner"] == 3 + 10 * 54
    assert "CEst" not in app.profile("plain", events=["Spin"]).totals


def test_the_other_commands_show_it(app):
    app.profile("out")
    tree = as_json("tree", "--event=spin", "--threshold=10", "out")["rows"]
    assert [(row["name"], row["cost"]) for row in tree] == [
        *[("main", 3070), ("other", 2000), ("twice", 2000), ("twice", 1000), (None, 70)]
    ]
    callers = as_json("callers", "inner", "--event=D1mr", "out")["rows"]
    assert [(row["name"], row["cost"]) for row in callers[:2]] == [("twice", 50), ("once", 4)]
    assert re.search(r"250 .*shared line", vgprof("annotate", "--event=D1mr", "out").stdout)
    assert "First-level read misses (D1mr): 307" in vgprof("report", "--event=D1mr", "out").stdout


def test_filters_keep_it_exact(app):
    result = app.profile("out")
    assert result.stacks("D1mr", "--focus=other") == {"main;other;twice": 200}
    assert result.stacks("D1mr", "--hide=twice", "--ignore=once") == {
        "main": 100,
        "main;other": 200,
    }
    assert column(result, "D1mr", "--hide-inlined") == {"once": 7, "twice": 300}
    assert result.stacks("D1mr", "--focus=inner") == {"main;once;inner": 4, "twice;inner": 50}


def test_the_exports_have_it(app):
    app.profile("out")
    speedscope = json.loads(vgprof("export", "--format=speedscope", "--event=Spin", "out").stdout)
    assert speedscope["profiles"][0]["endValue"] == 3070
    vgprof("export", "-o", "out.pb.gz", "--threshold=10", "out")
    assert all(name in gzip.open("out.pb.gz").read() for name in (b"Spin", b"oddB"))
    vgprof("export", "-o", "out.callgrind", "out")
    assert Profile("out.callgrind").stacks("D1mr") == STACKS

    app.profile("old", events=("Spin", "D1mr"), scale=2)
    folded = vgprof("export", "--format=folded", "--event=D1mr", "--baseline=old", "out").stdout
    assert "main;other;twice 400 200\n" in folded
    html = vgprof("export", "--format=html", "--baseline=old", "out").stdout
    page = json.JSONDecoder().raw_decode(html[html.index('{"version"') :])[0]
    events = {event["name"]: (event["before"], event["total"]) for event in page["events"]}
    assert (events["D1mr"], events["Spin"], events["oddB"]) == ((614, 307), (6140, 3070), (120, 60))
    (row,) = (row for row in page["lenses"]["all"]["rows"].values() if row["name"] == "inner")
    column = list(events).index("D1mr")
    assert (row["before"]["self"][column], row["self"][column]) == (108, 54)


def test_diff_and_merge_match_events_by_name(app):
    app.profile("old", pid=1)
    app.profile("new", events=("Spin", "D1mr"), scale=2, pid=2)
    rows = as_json("diff", "--event=D1mr", "--by=stack", "old", "new")["rows"]
    assert {row["name"]: row["change"] for row in rows} == STACKS
    vgprof("diff", "--fail-above=D1mr=307", "--fail-above=oddB=100%", "old", "new")
    assert "twice" in vgprof("diff", "--fail-above=D1mr=306", "old", "new", status=1).stderr
    assert "make" in vgprof("diff", "--fail-above=oddB=99%", "old", "new", status=1).stderr
    vgprof("merge", "-o", "sum", "old", "new")
    assert Profile("sum").stacks("D1mr") == times(3, STACKS)
    assert column(Profile("sum"), "Spin")["inner"] == 3 * 540


def test_an_event_that_one_file_lacks_is_unknown_in_the_sum(app):
    app.profile("both", pid=1)
    app.profile("one", events=["Spin"], pid=2)
    for files in ("both", "one"), ("one", "both"):
        totals = Profile(*files).totals
        assert (totals["Spin"], totals["D1mr"], totals["CEst"]) == (6140, None, None)
        assert "D1mr is unknown" in vgprof("tree", "--event=D1mr", *files, status=2).stderr
    assert "no D1mr" in vgprof("diff", "--fail-above=D1mr=0", "one", "both", status=2).stderr


def redefine(path, merge):
    """Describes oddB as a later release might: in bytes, with a description and a rule to merge."""
    head, block, tail = re.split("# vgprof block (?:begins|ends)\n", Path(path).read_text())
    plain = run("zstd", "-d", input=base64.b64decode(block), binary=True).stdout
    described = b"\4oddB\x09Odd bytes\1\3Odd\1" + bytes([merge])
    plain, count = re.subn(b"\4oddB\4oddB\0\4oddB\1\0", lambda _: described, plain)
    assert count == 1
    block = base64.b64encode(run("zstd", input=plain, binary=True).stdout).decode()
    write(path, f"{head}# vgprof block begins\n# {block}\n# vgprof block ends\n{tail}")


@pytest.mark.parametrize(
    "merge, scale",
    [(0, 1 + 5 + 3 + 2), (1, 2), (2, 3), (3, 5)],
    ids=["add", "latest", "heap peak", "highest"],
)
def test_an_event_of_a_later_release_keeps_its_description_and_its_rule(app, merge, scale):
    for part, (size, peak) in enumerate([(1, 0), (5, 0), (3, 99), (2, 0)], start=1):
        app.profile(f"dump{part}", scale=size, part=part, peak_bytes=peak)
        redefine(f"dump{part}", merge)
    vgprof("merge", "-o", "pair", "dump4", "dump2")
    vgprof("merge", "-o", "sum", "dump1", "pair", "dump3")
    for files in ["sum"], ["dump1", "dump2", "dump3", "dump4"]:
        assert (
            f"Odd bytes (oddB): {60 * scale}\n" in vgprof("report", "--event=oddB", *files).stdout
        )


@pytest.mark.parametrize(
    "chunks",
    [
        [("NODE_COSTS", "RecordCost", (2, 1, 0, 5))],
        [("CODE_EVENT", None, None, "Dr"), ("NODE_COSTS", "RecordCost", (3, 1, 0, 5))],
        [("CODE_EVENT", None, None, "Dr"), ("NODE_COSTS", "RecordCost", (1, 1, 0, 5))],
        [("CODE_EVENT", None, None, "Dr"), ("STRETCH_COSTS", "RecordCost", (1, 1, 0, 5))],
        [("CODE_EVENT", None, None, "totB")],
        [("CODE_EVENT", None, None, "two words")],
        [("CODE_EVENT", None, None, "x"), ("HEAP_EVENT", None, None, "x")],
        [("CODE_EVENT", None, None, f"e{n}") for n in range(60)],
    ],
    ids="no column,no node,a root,no stretch,charge,name,both kinds,too many".split(","),
)
def test_a_record_with_bad_columns_is_refused(chunks):
    record = Record()
    record.stack("main", 1)
    for chunk in chunks:
        record.add(*chunk)
    Path("record").write_bytes(bytes(record))
    assert "columns of costs" in vgprof("symbolize", "-o", "out", "record", status=2).stderr
