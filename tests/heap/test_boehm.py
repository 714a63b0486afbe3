"""Boehm's collector, as Debian ships it: shared and stripped, or static."""

import json

import pytest
from support import build, profile, vgprof, write

pytestmark = pytest.mark.unemulated

# Stale words on the stacks keep a few blocks.
STRAYS = 100


@pytest.mark.parametrize(
    "flags, threads",
    [(["-lgc"], 1), (["-lgc"], 3), (["-l:libgc.a"], 1), (["-DGC_DEBUG", "-lgc"], 1)],
)
def test_blocks_types_deaths_and_collections(flags, threads):
    program = build("boehm.c", "-O2", "-fno-optimize-sibling-calls", "-pthread", *flags)
    result = profile(program, *["threads"] * (threads > 1))
    heap = json.loads(vgprof("heap", "--format=json", "--heap=GC", result.path).stdout)

    def total(function, event):
        return sum(row["self"][event] for row in heap["rows"] if row["function"] == function)

    assert total("t_keep", "totB") == total("t_keep", "curB") == threads * 1000 * 48
    assert total("t_drop", "totB") == threads * 100_000 * 100
    assert total("t_drop", "curBk") <= STRAYS
    assert total("t_finalizable", "totBk") == 100 and total("t_finalizable", "curBk") < 10
    assert total("t_finalize", "curB") == 77
    kept = 5000 + 8 + (1 << 20) + 300
    assert (total("t_others", "totB"), total("t_others", "curB")) == (
        kept + 10 + 70,
        kept,
    )

    assert not [name for name in result.rows() if name.startswith("0x")]
    totals = heap["totals"]
    assert totals["totB"] == totals["totFdB"] + totals["curB"]
    assert 1 << 20 < totals["peakB"] < totals["mapPeakB"] < totals["totB"]
    assert heap["collections"]["count"] == int(result.process.stdout)
    assert result.rows("--by=type")["Node"]["self"]["totBk"] == threads * 1000


def test_vtables_give_types_to_live_collected_and_deleted_blocks():
    source = """
        #include <gc/gc_cpp.h>
        #include "probe.h"
        struct Shape : gc { virtual ~Shape() { KEEP(this); } long id; };
        struct Circle : Shape { double radius; };
        struct Square : Shape { double side; };
        struct Line : Shape { double length; };
        template <typename T> Shape *construct(void *memory) { return new (memory) T; }
        FRAME Shape *make(Shape *(*volatile construct)(void *)) { return construct(GC_malloc(24)); }
        Shape *volatile kept[100];
        int main() {
            for (int i = 0; i < 1000; i++) {
                KEEP(make(construct<Square>));
                if (i % 10 == 0) kept[i / 10] = make(construct<Circle>);
            }
            GC_gcollect();
            for (int i = 0; i < 7; i++) delete make(construct<Line>);
        }
    """
    program = build(write("shapes.cpp", source), "-O2", "-DGC_NEW_ABORTS_ON_OOM", "-lgc")
    rows = profile(program).rows("--by=type", "--heap=GC")
    blocks = {name: row["self"]["totBk"] for name, row in rows.items() if name != "(untyped)"}
    assert blocks == {"Circle": 100, "Square": 1000, "Line": 7}


def test_an_array_of_a_derived_class_has_fields_unlike_in_d():
    source = """
        #include <gc/gc.h>
        #include "probe.h"
        struct Base { long id; };
        struct Derived : Base { volatile long weight; };
        Derived *all;
        FRAME void fill(int count)
        {
            all = (Derived *)GC_malloc(count * sizeof(Derived));
            for (int i = 0; i < count; i++) all[i].weight = i;
        }
        int main() { fill(100); }
    """
    program = build(write("derived.cpp", source), "-O1", "-lgc")
    result = profile(program, options=["--access=yes", "--cache-sim=yes"])
    rows = result.report("--by=field", "--heap=GC", "--hide-system")["rows"]
    assert [row["self"]["Dw"] for row in rows if row["name"].endswith("weight")] == [100], rows


@pytest.mark.parametrize("library", ["-lgc", "-l:libgc.a"])
def test_the_collectors_scans_read_no_field(library):
    source = """
        #include <gc/gc.h>
        struct node { struct node *next; long value; } *list;
        int main(void) {
            for (int i = 0; i < 1000; i++) {
                struct node *node = GC_malloc(sizeof *node);
                node->next = list;
                list = node;
            }
            GC_gcollect();
            for (struct node *node = list; node; node = node->next) {}
        }
    """
    program = build(write("scanned.c", source), "-O0", library, "-pthread")
    result = profile(program, options=["--access=yes", "--cache-sim=yes"])
    rows = result.report("--by=field", "--type=node")["rows"]
    assert {row["field"]: row["reads"] for row in rows} == {"next": 1000, "value": 0, None: 0}
    assert result.rows("--by=type")["node"]["self"]["rdB"] == 8000
