"""Whichever allocator a program has, and however it is written, each block counts once."""

import os
import re

import pytest
from support import build, profile, run, write

# The prefix of a later mimalloc than Debian's, such as conda-forge's.
MIMALLOC = os.environ.get("VGPROF_MIMALLOC", "/usr")


def doubts_about_the_heap(result):
    notes = " ".join(result.report()["notes"])
    return {doubt for doubt in ("heap is incomplete", "freed unseen") if doubt in notes}


@pytest.mark.parametrize(
    "family, libraries",
    [
        ("JEMALLOC", "-ljemalloc"),
        ("JEMALLOC", "-l:libjemalloc_pic.a -lm -lstdc++ -Wl,--gc-sections,--exclude-libs=ALL"),
        ("TCMALLOC", "-l:libtcmalloc_minimal.so.4"),
        ("TCMALLOC", "-static -ltcmalloc_minimal -lstdc++ -lm -Wl,--gc-sections"),
        ("MIMALLOC", f"-I{MIMALLOC}/include -L{MIMALLOC}/lib -Wl,-rpath={MIMALLOC}/lib -lmimalloc"),
        ("NAMED", ""),
    ],
    ids=["jemalloc", "hidden jemalloc", "tcmalloc", "static tcmalloc", "mimalloc", "named"],
)
def test_an_allocators_own_interface(family, libraries):
    program = build("allocator_apis.c", "-O2", "-fno-builtin", f"-D{family}", *libraries.split())
    expected = [f"main;{name}" for name in re.findall(r" (t_\w+)", run("nm", program).stdout)]
    result = profile(program, env={"TEXT_OF_99": "x" * 99})
    assert len(expected) > 5
    assert not doubts_about_the_heap(result)
    assert result.heap("curB") == dict.fromkeys(expected, 100)
    assert result.heap("curBk") == dict.fromkeys(expected, 1)


@pytest.mark.parametrize("flags", ["-static-pie", "-static -Wl,--gc-sections"])
def test_a_static_program(flags):
    assert profile(build("lifetimes.c", "-O2", *flags.split())).heap() == {"main;t_late": 4999}


@pytest.mark.parametrize("way", ["HEADER", "STATIC_ARENA", "LAZY_ARENA", "PREPARED_ARENA"])
def test_a_programs_own_operator_new(way):
    result = profile(build("operator_new.cpp", "-O2", "-w", f"-D{way}"))
    arena = {"main;t_prepare": 10_000 - 300} if way == "PREPARED_ARENA" else {}
    assert result.heap("totB") == {"main;t_drop": 200, "main;t_keep": 300, **arena}
    assert result.heap("curB") == {"main;t_keep": 300, **arena}
    result.check_sums()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags, blocks, doubts",
    [
        ("-DNEW=FRAME -DDELETE=FRAME", 3, set()),
        ("-DNEW=ALWAYS -DDELETE=ALWAYS -DFROM_MALLOC", 3, set()),
        ("-DNEW=ALWAYS -DDELETE=ALWAYS", 0, {"heap is incomplete"}),
        ("-DNEW=FRAME -DDELETE=ALWAYS", 3, {"freed unseen"}),
    ],
)
def test_an_inlined_allocator_is_followed_or_noted(compiler, flags, blocks, doubts):
    program = build("inlined_allocator.cpp", "-O2", "-w", *flags.split(), compiler=compiler)
    result = profile(program)
    assert result.report("--focus=main")["totals"]["totBk"] == blocks
    assert doubts_about_the_heap(result) == doubts


@pytest.mark.parametrize(
    "symbol, is_watched",
    [("mi_malloc.lto_priv.0", True), ("mi_malloc.llvm.123", True), ("mi_malloc.isra.0", False)],
)
def test_what_link_time_optimisation_leaves_without_debug_information(symbol, is_watched):
    source = write(
        "optimised.c",
        f"""
        #include "probe.h"
        static char arena[100];
        FRAME void *_mi_malloc_generic(size_t size) {{ return arena; }}
        void *renamed(size_t size) __asm__("{symbol}");
        FRAME void *renamed(size_t size) {{ return _mi_malloc_generic(size); }}
        int main(void) {{ KEEP(renamed(100)); }}
        """,
    )
    result = profile(build(source, "-O2", "-g0"))
    assert result.totals["totB"] == 100 * is_watched
    assert doubts_about_the_heap(result) == (set() if is_watched else {"heap is incomplete"})


@pytest.mark.parametrize("preloaded", [None, "libtcmalloc_minimal.so.4", "libjemalloc.so.2"])
def test_a_new_handler_that_allocates_and_frees(preloaded):
    result = profile(build("new_handler.cpp", "-O2"), env={"LD_PRELOAD": preloaded})
    handler = "main;t_ask;t_handler"
    assert result.heap("curB") == {handler: 20, f"{handler};t_log": 30, "main;t_ask": 40}
    assert result.heap("totFdB")[handler] == 1005
    exceptions = [n for stack, n in result.stacks("totBk").items() if "exception" in stack]
    assert exceptions == [1]


def test_functions_that_only_share_a_name():
    result = profile(build("namesakes.c", "-O2", "-fno-builtin"))
    assert (result.totals["totB"], result.totals["curB"]) == (100, 100)
    assert set(result.stacks("allocIr")) == set(result.stacks("totB"))


@pytest.mark.parametrize("access", ["no", "yes"])
def test_a_double_or_wild_free_changes_nothing(access):
    result = profile(
        build("careless.c", "-O2", "-w", "-fno-builtin"), options=[f"--access={access}"]
    )
    assert result.heap("totB") == {"main;t_twice": 100, "main;t_unknown": 23}
    assert result.heap("totFdB") == result.heap("peakB") == {"main;t_twice": 100}
    assert result.heap("curB") == {"main;t_unknown": 23}
    result.check_sums()


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_alloc_fn_hides_wrappers(level):
    patterns = ["xmalloc", "memory::make<*>", "memory::inl?ned", "memory::release(void*)"]
    options = [f"--alloc-fn={pattern}" for pattern in patterns]
    result = profile(build("wrappers.cpp", level), options=options)
    assert result.heap("totB") == {
        "main;t_direct": 10,
        "main;t_layered": 200,
        "main;t_inlined": 3000,
    }
    assert result.heap("totFdB") == {"main;t_direct": 10}
