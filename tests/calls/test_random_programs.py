"""Random programs mix all the ways of control, and record the truth for vgprof to match.

VGPROF_TEST_SEEDS=200 tries more of them.
"""

import os

import pytest
from support import ARCH, build, profile, without_recursion, write
from support.profiles import WORK_UNIT
from support.random_program import WORK_UNITS, Truth, generate

pytestmark = pytest.mark.exactness

BUILDS = [
    ("gcc", "-O2"),
    ("clang", "-O2"),
    ("gcc", "-O0"),
    ("clang", "-Os"),
    ("gcc", "-O2 -static"),
    {
        "amd64": ("gcc", "-O2 -mindirect-branch=thunk -mfunction-return=thunk"),
        "arm64": ("clang", "-Oz -mbranch-protection=standard"),  # -Oz outlines code
    }[ARCH],
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("VGPROF_TEST_SEEDS", len(BUILDS)))))
def test_a_random_program(seed):
    compiler, flags = BUILDS[seed % len(BUILDS)]
    program = build(write("random.cpp", generate(seed)), *flags.split(), compiler=compiler)
    result = profile(program, seed)
    truth = Truth(result.process.stdout)

    assert result.calls() == truth.calls
    assert without_recursion(result.heap()) == without_recursion(truth.leaks)
    instructions = without_recursion(result.marked_stacks("Ir"))
    work = {stack: round(n / WORK_UNIT / WORK_UNITS) for stack, n in instructions.items()}
    assert {stack: n * WORK_UNITS for stack, n in work.items() if n} == without_recursion(
        truth.work
    )
    for stack in result.marked_stacks("Ir"):
        frames = stack.split(";")
        assert {f"{caller}>{callee}" for caller, callee in zip(frames, frames[1:])} <= set(
            truth.calls
        )
    result.check_sums()
