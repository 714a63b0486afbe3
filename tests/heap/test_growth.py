"""The timeline by site and by type, and the sites that keep growing from dump to dump."""

import json
import re
from pathlib import Path

import pytest
from support import build, profile, run, vgprof
from support.profiles import WORK_UNIT

ROUND = 50 * WORK_UNIT
LEVELS = {
    "t_leak": [1000 * n for n in range(1, 11)],
    "t_slow_leak": [10 * n for n in range(1, 11)],
    "t_cache": [100_000, 200_000] + [300_000] * 8,
    "t_buffer": [0, 50_000] * 5,
    "t_carve": [1000, 2000, 3000, 4000, 4000, 4000, 0, 0, 0, 0],
    "t_arena": [7000, 6000, 5000, 4000, 4000, 4000, 8000, 8000, 8000, 8000],
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("rounds") / "rounds"
    return build("rounds.c", "-O2", "-fno-builtin", "-fno-optimize-sibling-calls", output=output)


def heap(*files):
    return json.loads(vgprof("heap", "--format=json", *files).stdout)


def amid_rounds(times, levels):
    """The level near the middle of each round. The last ends with the run."""
    middles = [times[-1] - (9.5 - number) * ROUND for number in range(10)]
    return [min(zip(times, levels), key=lambda pair: abs(pair[0] - time))[1] for time in middles]


@pytest.mark.parametrize(
    "arguments, options", [([], []), (["dump"], []), ([], ["--dump-instr=yes"])]
)
def test_each_site_and_type_follows_its_course(program, arguments, options):
    (process,) = heap(*profile(program, *arguments, options=options).files)["processes"]
    split = process["split"]
    sites, types = (
        {row["name"].split()[0]: amid_rounds(split["times"], row["bytes"]) for row in split[key]}
        for key in ("sites", "types")
    )
    assert sites == LEVELS
    assert (types["Entry"], types["Piece"]) == (LEVELS["t_leak"], LEVELS["t_carve"])
    for key in ("sites", "types"):
        assert list(map(sum, zip(*(row["bytes"] for row in split[key])))) == split["bytes"]
    assert max(split["bytes"]) == process["peakBytes"]
    assert arguments or 64 <= len(split["times"]) <= 130


def test_the_terminal_draws_each_site(program):
    text = vgprof("heap", profile(program).path).stdout
    (line,) = re.findall(r"^ *9.8 KiB +9.8 KiB +([▁-█]+) +t_leak", text, re.M)
    assert list(line) == sorted(line) and len(set(line)) == 8
    assert "keep growing" not in text


def test_the_massif_export_has_the_sites_and_the_overhead(program):
    vgprof("export", "--format=massif", "--threshold=0", "-o", "out", profile(program).path)
    times, leaked, sums = [], [], set()
    for snapshot in Path("out").read_text().split("snapshot=")[1:]:
        figures = {key: int(n) for key, n in re.findall(r"^(\w+)=(\d+)$", snapshot, re.M)}
        if figures["mem_heap_B"]:
            sums.add(figures["mem_heap_B"] + figures["mem_heap_extra_B"])
        if found := re.search(r"^ n\d+: (\d+) 0x0: t_leak", snapshot, re.M):
            times.append(figures["time"])
            leaked.append(int(found[1]))
    assert amid_rounds(times, leaked) == LEVELS["t_leak"]
    # With their overhead, the blocks fill the pages that malloc has taken.
    assert {size % 4096 for size in sums} == {0}
    assert "t_cache" in run("ms_print", "out").stdout


def test_only_leaks_keep_growing(program):
    files = profile(program, "dump").files
    growing = [
        (row["function"], row["firstBytes"], row["lastBytes"], row["newHighs"])
        for row in heap(*files)["growing"]
    ]
    assert growing == [("t_leak", 1000, 10_000, 9), ("t_slow_leak", 10, 100, 9)]
    vgprof("merge", "-o", "sum", *reversed(files))
    assert re.search(
        r"8.8 KiB +1000 B +9.8 KiB +9 of 9 +t_leak",
        vgprof("heap", "sum").stdout.replace("1,000 B", "1000 B"),
    )
    assert heap(*files[1:3])["growing"] is None
