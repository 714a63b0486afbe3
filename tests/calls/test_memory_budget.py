"""Past its memory budget the collector moves counts to disk, and loses none."""

import pytest
from support import build, profile, write

LEAVES = 4**8


def check_many_contexts(result):
    levels = {f"t_level{n + 1}>t_level{n}": 4 ** (8 - n) for n in range(8)}
    recursion = {"main>t_even": 1, "t_even>t_odd": 2, "t_odd>t_even": 2, "t_even>t_level8": 1}
    assert result.calls() == levels | recursion
    assert round(result.own()["t_even"] / 20_000) == 3
    assert result.work()["t_suspended"] == 7
    assert result.own("totB") == {"t_level0": 24 * LEAVES, "t_suspended": 1000}
    assert result.own("totFdBk") == {"t_level0": LEAVES - 1}
    assert result.own("curB") == result.own("peakB") == {"t_level0": 24, "t_suspended": 1000}
    result.check_sums()


def test_a_small_budget_changes_no_figure():
    program = build("many_contexts.c", "-O2")
    # Which stacks have inlined frames would otherwise depend on when the lines' budget runs out.
    all_lines = "--line-memory=192"
    small = profile(program, options=["--tree-memory=1", all_lines])
    check_many_contexts(small)
    assert small.stacks() == profile(program, options=[all_lines]).stacks()


@pytest.mark.only_on("amd64")
def test_calls_that_never_end_stop_the_run_and_keep_the_profile():
    # Each call's return address is thrown away, so the machine's stack does not grow.
    source = write(
        "endless.S",
        """
        .globl main
        .type main, @function
        main:   call t_endless
        .type t_endless, @function
        t_endless:
                add $8, %rsp
                call t_endless
        .section .note.GNU-stack, "", @progbits
        """,
    )
    result = profile(build(source), status=1)
    assert "limit of 33,554,432 nested calls" in result.process.stderr
    assert 2**25 - 100 < result.calls()["t_endless>t_endless"] < 2**25
