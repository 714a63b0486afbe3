"""The filters by source path, on a function that is inlined in one that runs on two stacks."""

import pytest
from support import build, profile, vgprof, write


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


def test_a_pattern_that_finds_nothing_in_a_stripped_program_names_the_cause():
    source = "int measured(void) { return 0; } int main(void) { return measured(); }"
    for flags, is_stripped in [("-s", True), ("-g", False)]:
        result = profile(build(write("bare.c", source), flags))
        said = vgprof("report", "--focus=absent", result.path, status=2).stderr
        assert ("bare is stripped" in said) == is_stripped
