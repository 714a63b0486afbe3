"""The timeline, lifetimes, sizes and growth of a program that is built to have known ones."""

import contextlib
import json
import re

import pytest
from support import VALGRIND, build, profile, run, vgprof
from support.manual import check_page
from support.profiles import WORK_UNIT

STEP = 100 * WORK_UNIT


@pytest.fixture(scope="module")
def staircase(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("staircase")):
        return profile(build("staircase.c", "-O2", "-fno-builtin"))


@pytest.fixture(scope="module")
def heap(staircase):
    return json.loads(vgprof("heap", "--format=json", staircase.path).stdout)


def site(heap, function):
    (row,) = (row for row in heap["rows"] if row["function"] == function and row["self"]["totBk"])
    return row


def test_the_timeline_has_each_step_and_the_spike(heap):
    (process,) = heap["processes"]
    origin = process["peakTime"] - 3 * STEP
    changes = {}
    for before, sample in zip(process["timeline"], process["timeline"][1:]):
        if sample["bytes"] != before["bytes"] and sample["time"] > origin + STEP / 10:
            changes[round((sample["time"] - origin) / STEP, 1), sample["bytes"]] = True
    assert list(changes) == [
        (1.0, 2_000_000),
        (1.5, 2_500_000),
        (1.5, 2_000_000),
        (2.0, 3_000_000),
        (3.0, 4_000_000),
        (4.0, 0),
    ]
    assert 512 <= len(process["timeline"]) <= 1024


def test_lifetimes(heap):
    assert site(heap, "t_step")["meanLifetime"] == pytest.approx(2.5 * STEP, rel=0.001)
    assert site(heap, "t_spike")["meanLifetime"] < 10


def test_sizes(heap):
    row = site(heap, "t_sizes")
    classes = {1: 2, 2: 1, 4: 2, 8: 4, 16: 8, 32: 16, 64: 32, 128: 36}
    assert {size["upTo"]: size["blocks"] for size in row["sizes"]} == classes
    assert (row["smallest"], row["largest"], row["self"]["tmpBk"]) == (0, 100, 101)


def test_growth_by_realloc(heap):
    row = site(heap, "t_doubling")
    assert (row["resizedBlocks"], row["resizedBytes"], row["largest"]) == (10, 2046, 1024)


def massif_peak(path):
    return max(map(int, re.findall(r"^mem_heap_B=(\d+)", path.read_text(), re.M)))


def test_the_massif_export_has_massifs_peak(staircase, tmp_path):
    vgprof("export", "--format=massif", "-o", "exported", staircase.path)
    options = ["--tool=massif", "--peak-inaccuracy=0", "--massif-out-file=real"]
    run(VALGRIND, *options, build("staircase.c", "-O2", "-fno-builtin"))
    assert massif_peak(tmp_path / "exported") == massif_peak(tmp_path / "real") == 4_000_000
    assert re.search(r"\(4,000,000B\).*t_step", run("ms_print", "exported").stdout)


@pytest.mark.only_on("amd64")
def test_the_manuals_page():
    check_page("heap.md")
