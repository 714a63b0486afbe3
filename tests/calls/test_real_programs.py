"""On programs from Debian, vgprof agrees with callgrind and dhat, and with itself."""

import contextlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import SOURCE, TOOL_DIR, Callgrind, Profile, build, profile, run, valgrind, write

pytestmark = pytest.mark.exactness
INPUTS = SOURCE / "tests/bench/programs"


def compressor():
    return ["bzip2", "--stdout", SOURCE / "COPYING"]


def database():
    return ["sqlite3", ":memory:", ".param set @rows 2000", f".read {INPUTS / 'orders.sql'}"]


def interpreter():
    # Lua would seed its hashes from the clock and from addresses; Perl can be held still.
    script = r"$n{lc $1}++ while /(\w+)/g; END { print sort { $n{$a} <=> $n{$b} } keys %n }"
    return ["perl", "-ne", script, *[SOURCE / "COPYING"] * 3]


def compiler():
    source = write("dot.i", "int dot(int *a, int n) { int s = 0; while (n--) s += a[n] * n; }")
    proper = run("gcc", "-print-prog-name=cc1").stdout.strip()
    return [proper, "-quiet", "-O1", "-fpreprocessed", "-frandom-seed=1", source, "-o", "-"]


# All tools get one environment, since reading it takes instructions too.
STEADY = {"env": {"VALGRIND_LIB": TOOL_DIR, "PERL_HASH_SEED": 0}, "binary": True}


@dataclass
class Runs:
    ours: Profile
    native_output: bytes
    callgrind: Callgrind
    dhat: list  # its allocation points


@pytest.fixture(
    scope="module",
    params=[
        compressor,
        database,
        interpreter,
        pytest.param(compiler, marks=pytest.mark.unemulated),
    ],
)
def runs(request, tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("real")):
        command = request.param()
        options = ["--callgrind-out-file=callgrind", "--separate-recs=1"]
        valgrind(*options, *command, tool="callgrind", **STEADY)
        valgrind("--dhat-out-file=dhat", "--num-callers=2", *command, tool="dhat", **STEADY)
        return Runs(
            ours=profile(*command, options=["--rep-cost=iteration"], **STEADY),
            native_output=run(*command, **STEADY).stdout,
            callgrind=Callgrind("callgrind"),
            dhat=json.loads(Path("dhat").read_text())["pps"],
        )


def test_the_output_is_unchanged_and_the_stacks_add_up(runs):
    assert runs.ours.process.stdout == runs.native_output
    runs.ours.check_sums()


def test_instructions_agree_with_callgrind(runs):
    assert runs.ours.totals["Ir"] == pytest.approx(runs.callgrind.totals["Ir"], rel=0.005)


def calls_to(body):
    calls = Counter()
    for (_, callee), count in body.calls.items():
        calls[callee] += count
    return calls


# On arm64, callgrind takes every plain branch for a call.
@pytest.mark.only_on("amd64")
def test_functions_agree_with_callgrind(runs):
    ours, theirs = runs.ours.body, runs.callgrind
    # Callgrind misses jumps to functions with no symbol, and between libc's string routines.
    doubtful = {caller for caller, callee in ours.calls if "+0x" in callee}
    doubtful |= {name for name in ours.own if re.match("__(mem|str)", name)}
    busy = {name for name, own in ours.own.items() if own["Ir"] > 5000 and name in theirs.own}
    assert len(busy - doubtful) >= 5
    our_calls, their_calls = calls_to(ours), calls_to(theirs)
    for name in busy - doubtful:
        assert our_calls[name] == pytest.approx(their_calls[name], rel=0.005), name
        # It does not always charge the PLT's one instruction to the caller.
        calls_made = sum(count for (caller, _), count in ours.calls.items() if caller == name)
        slack = calls_made + 0.005 * theirs.own[name]["Ir"]
        assert ours.own[name]["Ir"] == pytest.approx(theirs.own[name]["Ir"], abs=slack), name


def test_the_heap_agrees_with_dhat(runs):
    fields = {"totB": "tb", "totBk": "tbk", "peakB": "gb", "peakBk": "gbk"}
    theirs = {event: sum(point[field] for point in runs.dhat) for event, field in fields.items()}
    assert {event: runs.ours.totals[event] for event in fields} == pytest.approx(theirs, rel=0.001)


@pytest.mark.parametrize("command", [database, lambda: [build("exceptions.cpp", "-O2")]])
def test_the_same_run_gives_the_same_figures(command):
    words = command()
    first, second = profile(*words), profile(*words)
    assert first.body.lines == second.body.lines
    assert first.body.arcs == second.body.arcs
    assert first.stacks() == second.stacks()
