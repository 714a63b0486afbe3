"""One pattern names the same function to the collector, the symbolizer and the commands."""

import contextlib

import pytest
from support import build, profile, vgprof, write

SOURCE = """
    #include "probe.h"
    namespace café {
    template <typename T> FRAME void make(int) { LEAK(sizeof(T)); }
    }
    int main() { café::make<int>(0); café::make<char>(0); }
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
        ("café::make<c*>", 1),
        ("caf?::make", 5),
        ("*a*a*e<int>", 4),
    ],
)
def test_a_pattern_means_the_same_everywhere(sample, pattern, size):
    program, whole = sample
    assert whole.report(f"--focus={pattern}")["totals"]["totB"] == size
    options = [f"--toggle-collect={pattern}", f"--alloc-fn={pattern}"]
    assert profile(program, options=options).heap("totB") == {"main": size}


def test_a_question_mark_is_one_character(sample):
    assert "no function" in vgprof("report", "--focus=caf??::*", sample[1].path, status=2).stderr
