"""On programs that were not written for it, the simulations agree with callgrind's."""

import re
from pathlib import Path

import pytest

from support import SOURCE, TOOL_DIR, Callgrind, Profile, build, valgrind

SIMULATIONS = ["--cache-sim=yes", "--branch-sim=yes"]
SIZES = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
COUNTS = ["Ir", "Dr", "Dw", "Bc", "Bi"]
MISSES = ["I1mr", "D1mr", "D1mw", "ILmr", "DLmr", "DLmw", "Bcm", "Bim"]


def ray_tracer():
    return [build(SOURCE / "docs/examples/raytracer.cpp", "-O2"), "/dev/null", 60]


def compressor():
    return ["bzip2", "--stdout", SOURCE / "vgprof/profile/filter.c"]


def interpreter():
    return ["sqlite3", ":memory:", "select sum(length(hex(value))) from generate_series(1, 9000)"]


def run_in_like_setting(tool, *arguments):
    """The environment's size moves the program's stack, so both tools get the same."""
    options = [*SIMULATIONS, "--callgrind-out-file=out"]
    valgrind(*options, *arguments, tool=tool, env={"VALGRIND_LIB": TOOL_DIR}, binary=True)


@pytest.mark.parametrize("prepare", [ray_tracer, compressor, interpreter])
def test_totals(prepare):
    command = prepare()
    run_in_like_setting("callgrind", *SIZES, *command)
    text = Path("out").read_text(errors="replace")
    events, totals = (re.search(f"^{key}: (.*)", text, re.M)[1] for key in ("events", "totals"))
    expected = dict(zip(events.split(), map(int, totals.split())))

    run_in_like_setting("vgprof", "--rep-cost=iteration", *command)
    found = Callgrind("out").totals
    for event in COUNTS + MISSES:
        tolerance = 0.001 if event in COUNTS else 0.02
        assert found[event] == pytest.approx(expected[event], rel=tolerance), event
    Profile("out").check_sums()


@pytest.mark.only_on("amd64")
def test_both_code_generators_give_the_same_lines():
    command = ray_tracer()
    lines = []
    for codegen in ("fast", "vex"):
        run_in_like_setting("vgprof", f"--codegen={codegen}", *command)
        # The loader's work depends on the random bytes that the kernel gives each process.
        own = {key: costs for key, costs in Callgrind("out").lines.items() if "raytr" in key[1]}
        lines.append(own)
    assert len(lines[0]) > 50
    assert lines[0] == lines[1]
