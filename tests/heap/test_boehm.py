"""Boehm's collector, as Debian ships it: shared and stripped, or static."""

import json

import pytest
from support import build, profile, vgprof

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
