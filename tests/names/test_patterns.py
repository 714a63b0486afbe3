"""One pattern names the same function to the collector, the symbolizer and the commands."""

import contextlib

import pytest
from support import build, profile, vgprof, write

SOURCE = """
    #include "probe.h"
    namespace café {
    template <typename T> FRAME void make(int) { LEAK(sizeof(T)); }
    struct Cache {
        FRAME void load() { LEAK(16); }
        FRAME void operator*() { LEAK(32); }
        FRAME void operator-() { LEAK(64); }
    } cache;
    }
    FRAME void load() { LEAK(128); café::cache.load(); KEEP(0); }
    FRAME void put(char *) { LEAK(256); }
    FRAME void put(char **) { LEAK(512); }
    FRAME void put(void (*)(int)) { LEAK(1024); }
    FRAME void put(void (&)(int), void (*)(int)) { LEAK(2048); }
    struct a_class_with_a_long_name { static FRAME void take() { LEAK(4096); } };
    int main()
    {
        using namespace café;
        make<int>(0), make<char>(0), make<char *>(0);
        load(), cache.load(), *cache, -cache;
        put((char *)0), put((char **)0), put(make<int>), put(make<int>, 0);
        a_class_with_a_long_name::take();
    }
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("patterns")):
        program = build(write("make.cpp", SOURCE), "-O1")
        return program, profile(program)


@pytest.mark.parametrize(
    "pattern, size",
    [
        ("void café::make<int>(int)", 4),
        ("café::make<c?*>", 1 + 8),
        ("café::make<char*>", 8),
        ("café::make<...>", 4 + 1 + 8),
        ("caf?::make", 4 + 1 + 8),
        ("Cache::*", 2 * 16 + 32 + 64),
        ("load", 128 + 2 * 16),
        ("::load", 128 + 16),
        ("operator*", 32),
        ("put(char*)", 256),
        ("put(void (*)(int))", 1024),
        ("put(*)", 256 + 512 + 1024 + 2048),
        ("*a*a*e<int>", 4),
        ("*class_with_a_long_name::take", 4096),
        ("a_class_with_a_l?ng_name::take", 4096),
    ],
)
def test_a_pattern_means_the_same_everywhere(sample, pattern, size):
    program, whole = sample
    assert whole.report(f"--focus={pattern}")["totals"]["totB"] == size
    options = [f"--toggle-collect={pattern}", f"--alloc-fn={pattern}"]
    result = profile(program, options=options)
    assert result.totals["totB"] == size
    callers = {"main", "load()"} if pattern == "Cache::*" else {"main"}
    sites = result.report("--by=site")["rows"]
    assert {site["function"] for site in sites if site["self"]["totB"]} == callers


def test_a_second_toggle_leaves_out_an_inner_function(sample):
    options = ["--toggle-collect=::load", "--toggle-collect=Cache::load"]
    assert profile(sample[0], options=options).totals["totB"] == 128 + 16


def test_a_question_mark_is_one_character(sample):
    assert "no function" in vgprof("report", "--focus=caf??::*", sample[1].path, status=2).stderr
