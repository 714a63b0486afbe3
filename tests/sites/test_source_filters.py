"""The filters by source path, on a function that is inlined in one that runs on two stacks."""

import pytest
from support import build, profile


@pytest.fixture(name="vendoring")
def profile_vendoring():
    return profile(build("vendoring.c", "-O2"))


@pytest.mark.parametrize(
    "option, expected",
    [
        ("--hide-file=vendor/*", {"main;t_user": 314}),
        ("--ignore-file=vendor/*", {"main;t_user": 14}),
        ("--focus-file=list.h", {"main;t_user;t_list_push": 300}),
    ],
)
def test_blocks(vendoring, option, expected):
    assert vendoring.marked_stacks("totB", option) == expected


def test_a_focus_finds_the_instructions_of_an_inlined_function(vendoring):
    assert round(vendoring.report("--focus-file=vendor/*")["totals"]["Ir"], -4) == 80_000
