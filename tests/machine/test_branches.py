"""--branch-sim=yes gives the mispredictions that a program was built to have."""

import pytest

from support import CODE_GENERATORS, build, profile


@pytest.mark.parametrize("codegen", CODE_GENERATORS)
@pytest.mark.parametrize("loops, turns, mispredicted", [("long", 50, 100), ("short", 3, 0)])
def test_each_stack_has_its_own_mispredictions(codegen, loops, turns, mispredicted):
    program = build("known_branches.c", "-O1", "-static")
    result = profile(program, loops, options=["--branch-sim=yes", f"--codegen={codegen}"])
    loop = f"main;t_{loops}_loops;t_loop"
    assert result.marked_stacks("Bc")[loop] == 100 * turns
    assert result.marked_stacks("Bcm").get(loop, 0) == mispredicted

    assert result.marked_stacks("Bi") == {
        "main": 1,
        "main;t_steady;t_call": 1000,
        "main;t_alternating;t_call": 1000,
    }
    assert result.marked_stacks("Bim") == {"main;t_alternating;t_call": 1000}
    assert "Dr" not in result.totals
    result.check_sums()
