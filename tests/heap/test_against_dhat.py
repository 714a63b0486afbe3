"""On real programs, the heap's figures are dhat's. docs/heap.md explains what differs."""

import json
from pathlib import Path

import pytest
from support import SOURCE, build, profile, valgrind

BENCH = SOURCE / "tests/bench/programs"
FIELDS = {"totB": "tb", "totBk": "tbk", "peakB": "gb", "curB": "eb", "curBk": "ebk"}
COMMANDS = {
    "bzip2": lambda: ["bzip2", "--stdout", SOURCE / "COPYING"],
    "lua": lambda: ["lua5.4", BENCH / "interpreted.lua", 1],
    "sqlite": lambda: ["sqlite3", ":memory:", ".param set @rows 500", f".read {BENCH}/orders.sql"],
    "containers": lambda: [build(BENCH / "containers.cpp", "-O1")],
}


def dhat(*command, **options):
    keep_buffers = ["--run-libc-freeres=no", "--run-cxx-freeres=no"]
    valgrind("--dhat-out-file=dhat.json", *keep_buffers, *command, tool="dhat", **options)
    points = json.loads(Path("dhat.json").read_text())["pps"]
    return lambda field: sum(point[field] for point in points)


@pytest.mark.parametrize("name", COMMANDS)
def test_totals_peak_and_accesses(name):
    command = COMMANDS[name]()
    strings = build("plain_strings.c", "-O1", "-fno-builtin", "-shared", "-fPIC")
    theirs = dhat(*command, env={"LD_PRELOAD": strings})
    ours = profile(*command, options=["--access=yes"], env={"LD_PRELOAD": strings}).totals
    assert {event: ours[event] for event in FIELDS} == {e: theirs(f) for e, f in FIELDS.items()}
    # Only the containers leave libc no string work of its own, as in printf or strcoll.
    tolerance = 0 if name == "containers" else 0.01
    assert ours["rdB"] == pytest.approx(theirs("rb"), rel=tolerance)
    assert ours["wrB"] == pytest.approx(theirs("wb"), rel=tolerance)
