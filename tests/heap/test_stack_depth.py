"""--stacks=yes, on stacks whose depths are known."""

import re
from pathlib import Path

import pytest
from support import build, profile, valgrind, vgprof

KIB = 1024
GENERATORS = [[], ["--codegen=vex"]]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("depths") / "depths"
    return build("depths.c", "-O2", "-pthread", "-Wl,-z,now", output=output)


def stack_levels(path):
    return [int(size) for size in re.findall(r"^mem_stacks_B=(\d+)", Path(path).read_text(), re.M)]


def test_each_stack_has_its_depth_and_the_calls_that_reached_it(program):
    found = [
        profile(program, "others", options=["--stacks=yes", *generator]).heap("stackB")
        for generator in GENERATORS
    ]
    assert found[0] == found[1]
    assert {stack: round(size / KIB, -1) for stack, size in found[0].items()} == {
        "main;t_descend;t_leaf": 500,
        "t_thread": 200,
        "t_coroutine": 60,
        "t_handler": 20,
    }


def test_it_is_absent_by_default(program):
    assert "stackB" not in profile(program).totals


def test_massif_agrees_and_the_export_has_the_depth_over_time(program):
    options = ["--stacks=yes", "--peak-inaccuracy=0", "--massif-out-file=real"]
    valgrind(*options, program, tool="massif")
    result = profile(program, options=["--stacks=yes"])
    vgprof("export", "--format=massif", "-o", "exported", result.path)
    levels = stack_levels("exported")
    assert (
        max(levels) == result.totals["stackB"] == pytest.approx(max(stack_levels("real")), abs=64)
    )
    # t_leaf and t_shallow take the same time.
    deep = sum(size >= 500 * KIB for size in levels)
    assert sum(50 * KIB <= size < 52 * KIB for size in levels) == pytest.approx(deep, rel=0.05)
    assert deep > 100


def test_dumps_keep_the_deepest(program):
    result = profile(program, options=["--stacks=yes", "--dump-every=300000"])
    assert len(result.files) > 2
    assert list(result.heap("stackB")) == ["main;t_descend;t_leaf"]


def test_the_summary(program):
    done = vgprof("run", "--stacks=yes", "-o", "run.out", "--", program)
    assert re.search(
        r"Stack +50\d\.\d KiB deep, in main > t_descend > t_leaf",
        done.stdout + done.stderr,
    )
