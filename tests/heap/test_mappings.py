"""Anonymous mappings by stack, and the summary that sets them beside the heap."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import pytest
from support import build, profile, valgrind, vgprof, write
from support.profiles import Profile, marked

MIB = 1 << 20
PAGE = 4096
OUTSIDE = "Most memory is outside the heap"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("mappings") / "mappings"
    return build("mappings.c", "-O2", "-pthread", output=output)


def by_function(result, event):
    """The bytes under each innermost function whose name begins with t_."""
    sums = Counter()
    for stack, cost in result.stacks(event).items():
        names = [name for name in map(marked, stack.split(";")) if name and name != "main"]
        if names and cost:
            sums[names[-1]] += cost
    return dict(sums)


def footprint(result):
    return json.loads(vgprof("heap", "--format=json", *result.files).stdout)["mappings"]


def summary(*command, **options):
    done = vgprof("run", "-o", "run.out", "--", *command, **options)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "case, at_end, at_peak",
    [
        (
            "parts",
            {"t_first": 10 * MIB, "t_cover": 3 * MIB, "t_third": PAGE},
            {"t_first": 16 * MIB, "t_second": 4 * MIB},
        ),
        (
            "remap",
            {"t_first": 3 * MIB, "t_remap": 2 * MIB},
            {"t_first": 3 * MIB, "t_remap": 10 * MIB},
        ),
        ("break", {"t_break": 2 * MIB - 100}, {"t_break": 3 * MIB}),
        ("reserve", {"t_open": 2 * MIB}, {"t_open": 2 * MIB}),
        (
            "dumps",
            {"t_first": MIB, "t_third": 2 * MIB},
            {"t_first": MIB, "t_second": 8 * MIB},
        ),
    ],
)
def test_known_mappings(program, case, at_end, at_peak):
    result = profile(program, case)
    assert by_function(result, "mapB") == at_end
    assert by_function(result, "mapPeakB") == at_peak
    assert result.totals["peakB"] == 0


def test_a_mapping_is_the_own_cost_of_the_line_that_asks_for_it(program):
    assert profile(program, "break").own("mapPeakB") == {"t_break": 3 * MIB}


def test_a_forked_child_has_only_its_own_mappings(program):
    found = [by_function(Profile(file), "mapB") for file in profile(program, "fork").files]
    assert sorted(found, key=str) == [{"t_first": 4 * MIB}, {"t_second": 2 * MIB}]


def test_a_stack_keeps_its_mappings_when_the_tree_is_emptied(program):
    result = profile(program, "parts", "blocks", options=["--dump-every=1000000"])
    assert len(result.files) > 5
    assert by_function(result, "mapB")["t_first"] == 10 * MIB


def test_massifs_pages_agree(program):
    options = ["--pages-as-heap=yes", "--peak-inaccuracy=0", "--threshold=0"]
    valgrind(*options, "--massif-out-file=real", program, "parts", tool="massif")
    peak = Path("real").read_text().split("heap_tree=peak")[1].split("#---")[0]
    pages = {name: int(size) for size, name in re.findall(r": (\d+) 0x\w+: (t_\w+)", peak)}
    assert by_function(profile(program, "parts"), "mapPeakB") == pages


def test_the_gap_is_divided(program):
    figures = footprint(profile(program, "blocks"))
    assert figures["blockBytes"] == pytest.approx(100_000 * 40, abs=1000)
    # glibc gives 48 bytes for 40, and asks for 128 KiB more than it needs.
    assert 100_000 * 8 <= figures["overheadBytes"] <= 100_000 * 8 + (140 << 10)


def test_blocks_that_come_later_fill_the_memory_of_the_peak(program):
    assert footprint(profile(program, "trim"))["blockBytes"] == 50_001


def test_what_is_resident(program):
    figures = footprint(profile(program, "touch"))
    assert figures["ownBytes"] == pytest.approx(32 * MIB, abs=MIB / 4)
    assert figures["residentBytes"] == pytest.approx(12 * MIB, abs=MIB / 4)


def test_the_summary_names_who_mapped_most_memory(program):
    text = summary(program, "touch")
    assert re.search(rf"{OUTSIDE} .*\n.*\n *32.0 MiB +24.0 MiB +map \(mappings.c", text)
    assert "PYTHONMALLOC" not in text


@pytest.mark.parametrize("case", ["thread", "parts", "blocks"])
def test_untouched_memory_and_the_allocators_are_not_outside_the_heap(program, case):
    text = summary(program, case)
    assert OUTSIDE not in text
    assert ("thread stacks 16.0 MiB" in text) == (case == "thread")


@pytest.mark.unemulated
@pytest.mark.parametrize("allocator", [None, "malloc"])
def test_cpython(allocator):
    script = "kept = [str(n) for n in range(150_000)]"
    text = summary(sys.executable, "-S", "-c", script, env={"PYTHONMALLOC": allocator})
    assert (OUTSIDE in text, "PYTHONMALLOC=malloc" in text) == (
        not allocator,
        not allocator,
    )


def test_the_zero_device_gives_anonymous_memory():
    source = """
        #include <fcntl.h>
        #include <sys/mman.h>
        int main(int count, char **arguments) {
            mmap(0, 3 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE, open("/dev/zero", O_RDWR), 0);
            mmap(0, 4096, PROT_READ, MAP_PRIVATE, open(arguments[0], O_RDONLY), 0);
            return 0;
        }"""
    result = profile(build(write("zeros.c", source), "-O0"))
    assert result.rows()["main"]["inclusive"]["mapB"] == 3 << 20
