"""In D, what holds a block is what the collector would find."""

import pytest
from support import SOURCE, Profile, profile
from support.d import PAIRED_BUILDS, build_d
from support.holders import HOLDERS, dump_numbered, held_by_path, holders

GARBAGE = "(garbage that awaits a collection)"


def run_held(how, collector="conservative"):
    program = build_d("held.d", how, SOURCE / "include/vgprof.d")
    return profile(program, f"--DRT-gcopt=parallel:0 gc:{collector}", options=HOLDERS)


def path_to(held, name):
    (path,) = (path for path in held if path[-1] == name)
    return path


@pytest.mark.parametrize("how", [PAIRED_BUILDS[0], *PAIRED_BUILDS[3:]])
def test_known_holders(how):
    result = run_held(how)
    tree = holders(dump_numbered(result, 1))
    held = held_by_path(tree)
    by_slice = ("held.parser (thread-local)", "held.Parser", "Parser.lookahead", "held.Token[]")
    assert 240_000 <= held[by_slice][0] < 240_032
    assert held["held.rows (global)", "held.Row[]", "Row.cents", "held.Pinned"] == (2000, 1)
    assert held["held.grown (global)", "held.Appended*[]", "held.Appended"] == (300, 1)
    assert held["held.callback (global)", "closure of held.build()", "captured (captured)"] == (
        900,
        1,
    )
    assert path_to(held, "Setting.value")[0] == "held.settings (global)"
    assert path_to(held, "held.Registered")[0] == "held.inMalloc (global)"
    assert path_to(held, "held.OnFiber")[0] != GARBAGE
    assert path_to(held, "held.Unscanned")[0] == path_to(held, "held.Unregistered")[0] == GARBAGE
    assert tree["falselyHeldB"] == 2000

    # The collector itself is the judge of what was garbage, and none of that is a leak.
    collected = Profile(dump_numbered(result, 2)).report("--heap=GC")["totals"]
    assert collected["totFdB"] == holders(dump_numbered(result, 1), "--heap=GC")["garbageB"]
    assert tree["totals"]["lostB"] == 0

    at_end = held_by_path(holders(dump_numbered(result, None), "--at=end"))
    assert at_end[by_slice] == held[by_slice]


def test_a_precise_collector_has_no_false_pointers():
    tree = holders(dump_numbered(run_held(PAIRED_BUILDS[0], "precise"), 1))
    assert path_to(held_by_path(tree), "held.Pinned")[0] == GARBAGE
    assert tree["falselyHeldB"] == 0
