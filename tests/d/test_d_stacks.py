"""Fibers, exceptions, scope guards and the collector's signals leave D's stacks right."""

import re
from collections import Counter

import pytest
from support import profile
from support.d import PAIRED_BUILDS, build_d


def marked_frames(stack):
    return ";".join(re.findall(r"(?:^|;)(?:control\.|D )(main|t_\w+)", stack))


@pytest.mark.parametrize("how", PAIRED_BUILDS)
def test_stacks(how):
    result = profile(build_d("d/control.d", how), "--DRT-gcopt=parallel:0")
    marks = Counter()
    for stack, size in result.stacks("totB", "--heap=GC", "--focus=control.mark*").items():
        marks[marked_frames(stack)] += size
    assert marks == {
        "main;t_catch;t_guarded;t_on_success": 4000,
        "main;t_catch;t_guarded;t_on_exit": 3 * 20,
        "main;t_catch;t_guarded;t_on_failure": 2 * 300,
        "main;t_catch;t_guarded;t_throw": 2 * 1,
        "main;t_catch;t_recover": 2 * 5,
        "t_fiber;t_step": 20 * 60,
        "t_fiber;t_throw": 2 * 1,
        "main;t_resume;t_between": 20 * 700,
        "main;t_resume;t_recover": 2 * 5,
        "t_thread;t_spin": 8000,
        "t_thread": 9,
        "main;t_stop_the_world": 11,
    }

    rows = result.rows()
    assert [rows[f"control.{name}()"]["calls"] for name in ("t_fiber", "t_step")] == [2, 20]
    assert rows["thread_suspendHandler"]["calls"] == 5
    stacks = result.stacks()
    assert all(
        stack.startswith("thread_suspendHandler") for stack in stacks if "ndHandler" in stack
    )
    assert all("_Unwind" not in stack for stack in stacks if re.search("t_on_|t_recover", stack))
    result.check_sums()
