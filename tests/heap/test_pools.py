"""A declared block takes its bytes from the block around it, so none counts twice."""

import contextlib

import pytest
from support import build, line_of, profile

CHUNK = 10_000


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("pools")):
        return build("pools.c", "-O2")


# The most bytes that each scene has out at once, and all that it allocates and leaves, by stack.
SCENES = {
    "typed": (1057, {"t_typed;t_nodes": (1000, 800), "t_typed": (157, 157)}),
    "reused": (1000, {"t_reused;t_nodes": (30_000, 0)}),
    "malloc_like": (320, {"t_malloc_like": (420, 300)}),
    "mempool": (500, {"t_mempool": (500 + 30 + 5 + 1, 135)}),
    "meta": (2000, {"t_meta": (2 * 940, 940), "t_meta;t_inner": (120, 60)}),
}


def on_stacks(blocks, column):
    return {f"main;{stack}": sizes[column] for stack, sizes in blocks.items() if sizes[column]}


@pytest.mark.parametrize("scene", SCENES)
def test_a_pool_in_a_block(pools, scene):
    most, blocks = SCENES[scene]
    allocated, live = on_stacks(blocks, 0), on_stacks(blocks, 1)
    result = profile(pools, scene)
    assert result.heap("totB") == {"main;t_chunk": CHUNK - most, **allocated}
    assert result.heap("curB") == {"main;t_chunk": CHUNK - sum(live.values()), **live}
    assert result.heap("peakB")["main;t_chunk"] == CHUNK - most
    assert result.totals["peakB"] == CHUNK
    result.check_sums()


def test_freeing_a_block_frees_those_inside_it(pools):
    result = profile(pools, "meta", "release")
    assert result.totals["curB"] == result.totals["curBk"] == 0
    assert result.heap("totFdB") == {"main;t_meta": 1000, "main;t_release": CHUNK - 1000}


def test_a_declared_type_has_the_line_of_its_request(pools):
    result = profile(pools, "typed")
    assert result.rows("--by=type")["Node"]["self"]["totB"] == 1150
    (site,) = (row for row in result.report("--by=site")["rows"] if row["function"] == "t_nodes")
    assert site["line"] == line_of("pools.c", '"Node"')


def test_alloc_fn_hides_a_pools_function(pools):
    result = profile(pools, "typed", options=["--alloc-fn=t_nodes"])
    assert result.heap("curB") == {"main;t_chunk": CHUNK - 957, "main;t_typed": 957}


def test_a_pool_that_realloc_moves(pools):
    result = profile(pools, "moved")
    assert result.heap("curB") == {"main;t_moved": 1_000_000}
    assert result.report("--heap=pool")["totals"]["curB"] == 100


def test_pools_outside_the_heap(pools):
    result = profile(pools, "elsewhere")
    assert [result.totals[event] for event in ("totB", "peakB", "curB")] == [4321, 4321, 321]


@pytest.mark.parametrize("access", ["no", "yes"])
def test_wild_requests_harm_nothing(pools, access):
    result = profile(pools, "wild", options=[f"--access={access}"])
    assert result.heap("totB") == {"main;t_chunk": CHUNK - 8, "main;t_wild": 8}
    assert result.heap("curB") == {"main;t_chunk": CHUNK}
    assert any("pool blocks were left out" in note for note in result.report()["notes"])


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_pool_in_d(level):
    result = profile(build("pools.d", level))
    for function, heap, live in (("t_chunk", "GC", 880), ("t_nodes", "pool", 120)):
        sites = result.report("--by=site", f"--heap={heap}")["rows"]
        assert sum(row["self"]["curB"] for row in sites if row["function"] == function) == live
    assert result.rows("--by=type")["Node"]["self"]["totB"] == 320
