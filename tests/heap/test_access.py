"""--access=yes counts the bytes read and written in each block, and those never touched."""

import contextlib
from collections import Counter, defaultdict

import pytest
from support import CODE_GENERATORS, build, profile, write

pytestmark = pytest.mark.translation


def usage_by_function(result, *filters):
    """{function: (bytes read, bytes written, bytes untouched, blocks untouched)}"""
    sums = defaultdict(Counter)
    for row in result.report("--by=site", *filters)["rows"]:
        sums[row["function"]].update(row["self"], bytes=row["untouchedBytes"])
        sums[row["function"]].update(blocks=row["untouchedBlocks"])
    return {name: (n["rdB"], n["wrB"], n["bytes"], n["blocks"]) for name, n in sums.items()}


@pytest.fixture(scope="module", params=CODE_GENERATORS)
def usage(request, tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("access")):
        program = build("accesses.c", "-O2", "-w", "-fno-builtin")
        result = profile(program, options=["--access=yes", f"--codegen={request.param}"])
        result.check_sums()
        return usage_by_function(result)


@pytest.mark.parametrize(
    "function, expected",
    [
        ("t_never", (0, 0, 1100, 2)),
        ("t_sizes", (80 + 16 + 4, 15 + 4, 100 - 15 - 16 - 4, 0)),
        ("t_atomics", (16, 16, 0, 0)),
        ("t_values_unused", (24, 0, 0, 0)),
        ("t_past_the_end", (3, 0, 2, 0)),
        ("t_after_free", (0, 1, 63 + 64, 1)),
        ("t_large", (0, 80, (64 << 20) - 80, 0)),
        ("t_system_calls", (10 + 250, 10 + 300, 10 + 650, 0)),
        ("t_tagged", (0, 2, 22, 0)),
        ("t_realloc", (10, 8 + 10 + 1, 2 + 500_000 - 11, 0)),
        ("t_piece", (4, 6, 50_000 - 7, 0)),
        ("t_chunk", (2, 2, 100_000 - 50_003 - 2, 0)),
        ("t_neighbours", (4 + 3, 1, 13 - 4 - 1 - 3, 0)),
        ("t_outer", (0, 3 + 2, 48 - 8 - 2, 0)),
        ("t_inner", (0, 1, 7, 0)),
        ("t_interrupted", (0, 3, 13, 0)),
        ("t_hot", (600_000 * (4 + 8), 600_000 * 8, 20, 0)),
        ("t_static", (0, 2 * sum(range(9)), 8 * 8, 0)),
    ],
)
def test_known_accesses(usage, function, expected):
    assert usage[function] == expected


def test_a_block_that_serves_as_a_stack(usage):
    assert 100 <= usage["t_stack"][1] < 200


def test_the_frames_of_malloc_and_free_on_such_a_stack(usage):
    """Each of 1000 rounds pushes two return addresses. For a block too large for its cache, glibc
    goes on to _int_malloc and _int_free, which save at least four registers each."""
    assert usage["t_allocators_stack"][1] >= 1000 * 8 * (2 + 2 * 4)


@pytest.mark.parametrize("size", [24, 2400])
def test_zeroing_and_pausing(size):
    source = f"""
        #include <stdlib.h>
        #include <vgprof.h>
        volatile int *t_old(void) {{ return malloc({size}); }}
        volatile int *t_new(void) {{ return malloc({size}); }}
        int main(void)
        {{
            volatile int *old = t_old();
            old[0] = 1;
            VGPROF_ZERO();
            volatile int *new = t_new();
            new[0] = old[1];
            VGPROF_STOP();
            new[1] = old[2];
            VGPROF_START();
            old[3] = new[2];
            free((void *)old);
            free((void *)new);
        }}
        """
    program = build(write("phases.c", source), "-O0")
    usage = usage_by_function(profile(program, options=["--access=yes"]), "--keep-wrappers")
    assert usage["t_old"][:2] == (4, 4)
    assert usage["t_new"] == (4, 4, size - 12, 0)


@pytest.mark.parametrize("compiler, flags", [("ldc2", []), ("gdc", ["-shared-libphobos"])])
def test_the_garbage_collectors_scanning_is_no_use(compiler, flags):
    program = build("accesses.d", "-O2", *flags, compiler=compiler)
    usage = usage_by_function(profile(program, options=["--access=yes"]), "--heap=GC")
    assert usage["t_idle"] == (0, 0, 100_000, 1)
    assert usage["t_used"] == (240, 80, 720, 0)


def test_without_the_option_there_are_no_such_events():
    assert not {"rdB", "wrB"} & profile("true").totals.keys()


@pytest.mark.parametrize("seed, preloaded", [(1, None), (2, None), (3, "libjemalloc.so.2")])
def test_a_random_program_that_keeps_its_own_accounts(seed, preloaded):
    program = build("random_heap.c", "-O1")
    result = profile(program, seed, options=["--access=yes"], env={"LD_PRELOAD": preloaded})
    *accounts, (peak,) = ([*map(int, line.split())] for line in result.process.stdout.splitlines())
    for heap, expected in zip(("C", "pool"), accounts, strict=True):
        report = result.report("--by=site", f"--heap={heap}", "--focus=t_run")
        figures = [report["totals"][event] for event in ("totB", "curB", "rdB", "wrB")]
        assert [*figures, sum(row["untouchedBytes"] for row in report["rows"])] == expected
    assert result.report("--focus=t_run")["totals"]["peakB"] == peak
