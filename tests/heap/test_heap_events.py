"""Each allocation counts once, at its requested size, on the stack that made it."""

import pytest
from support import Profile, build, profile
from support.paths import LIBRARIES

pytestmark = pytest.mark.exactness

# Blocks and bytes allocated, blocks and bytes freed, and bytes live at the end.
INTERFACES = {
    "t_malloc": (1, 101, 0, 0, 101),
    "t_empty": (1, 0, 0, 0, 0),
    "t_calloc": (1, 102, 0, 0, 102),
    "t_realloc_null": (1, 103, 0, 0, 103),
    "t_reallocarray": (1, 104, 0, 0, 104),
    "t_posix_memalign": (1, 105, 0, 0, 105),
    "t_aligned_alloc": (1, 128, 0, 0, 128),
    "t_memalign": (1, 107, 0, 0, 107),
    "t_valloc": (1, 108, 0, 0, 108),
    "t_pvalloc": (1, 4096, 0, 0, 4096),
    "t_seed": (3, 1110, 0, 0, 0),
    "t_grow": (1, 9000, 1, 10, 9000),
    "t_shrink": (1, 9, 1, 1000, 9),
    "t_realloc_zero": (0, 0, 1, 100, 0),
    "t_free_null": (0, 0, 0, 0, 0),
    "t_fail": (0, 0, 0, 0, 0),
    "t_fail_aligned": (0, 0, 0, 0, 0),
    "t_fail_grow": (1, 200, 0, 0, 200),
    "t_fail_throwing": (1, 201, 0, 0, 201),
    "t_new": (3, 7, 3, 7, 0),
    "t_new_array": (3, 7, 3, 7, 0),
    "t_new_aligned": (3, 7, 3, 7, 0),
    "t_new_aligned_array": (3, 7, 3, 7, 0),
}


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -static"])
def test_every_allocation_interface(flags):
    result = profile(build("allocation_api.cpp", "-std=c++17", "-fno-builtin", *flags.split()))
    events = ("totBk", "totB", "totFdBk", "totFdB", "curB")
    found = {
        name.partition("(")[0]: tuple(row["self"].get(event, 0) for event in events)
        for name, row in result.rows().items()
        if name.startswith("t_")
    }
    assert found == INTERFACES
    result.check_sums()


def test_the_peak_is_exact():
    result = profile(build("lifetimes.c", "-O2"))
    assert result.heap("peakB") == {"main;t_base": 1_000_000, "main;t_spike;t_scratch": 5000}
    assert result.heap("peakBk") == {"main;t_base": 1, "main;t_spike;t_scratch": 1}
    assert result.totals["peakB"] == 1_005_000


def test_what_becomes_of_each_block():
    result = profile(build("lifetimes.c", "-O2"))
    early, spike = "main;t_early;t_scratch", "main;t_spike;t_scratch"
    assert result.heap("totBk") == {"main;t_base": 1, early: 3, spike: 1, "main;t_late": 1}
    assert result.heap("totFdB") == {early: 48, spike: 5000, "main;t_release": 1_000_000}
    assert result.heap("tmpBk") == {early: 3, spike: 1}
    assert result.heap("curB") == {"main;t_late": 4999}
    assert result.heap("curBk") == {"main;t_late": 1}


def test_the_allocators_instructions_are_charged_to_its_caller():
    result = profile(build("lifetimes.c", "-O2", "-Wl,-z,now"))
    rows = result.rows()
    for name in ("t_base", "t_scratch", "t_late", "t_release"):
        own, inclusive = rows[name]["self"], rows[name]["inclusive"]
        assert own["allocIr"] == inclusive["Ir"] - own["Ir"] > 0


def test_the_program_keeps_its_own_allocator():
    result = profile(build("own_new.cpp", "-O2"))
    assert result.heap("totB") == {
        "main;t_own_new": 300,
        "main;t_huge_alignment": 1 << 25,
        "main;t_slack": 1,
    }


@pytest.mark.parametrize(
    "flags, preloaded",
    [
        (["-ljemalloc"], None),
        ([f"{LIBRARIES}/libjemalloc_pic.a", "-lm", "-lstdc++"], None),
        ([], f"{LIBRARIES}/libtcmalloc_minimal.so.4"),
        ([], f"{LIBRARIES}/libmimalloc.so.2"),
    ],
    ids=["jemalloc", "static jemalloc", "tcmalloc", "mimalloc"],
)
def test_another_malloc(flags, preloaded):
    result = profile(build("lifetimes.c", "-O2", *flags), env={"LD_PRELOAD": preloaded})
    assert result.heap("curB") == {"main;t_late": 4999}
    assert result.heap("peakB") == {"main;t_base": 1_000_000, "main;t_spike;t_scratch": 5000}


def test_a_free_belongs_to_the_period_in_which_it_happened():
    files = profile(build("frees_before_requests.c", "-O2", "-fno-builtin")).files
    last, dumped = (Profile(file).totals for file in files)
    assert (dumped["totFdB"], dumped["curB"], dumped["peakB"]) == (4020, 50_000, 54_320)
    assert (last["totFdB"], last["curB"]) == (50_000, 0)
