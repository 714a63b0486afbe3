"""What is special about arm64: calls that push nothing, and code that its linkers add."""

import re

import pytest
from support import build, profile, run, valgrind, write

pytestmark = [pytest.mark.exactness, pytest.mark.only_on("arm64")]


def test_functions_that_share_a_stack_pointer():
    result = profile(build("link_register.S", "-nostdlib", "-static"))
    each_round = {
        "t_loops_to_its_entry": 11,
        "t_outer": 4,
        "t_outer;t_inner": 4,
        "t_outer;t_inner;t_leaf": 1,
        "t_outer;t_inner;t_last": 1,
        "t_outer;t_leaf": 1,
        "t_returns_by_jump": 1,
        "t_catches": 7,
        "t_catches;t_passed": 1,
        "t_catches;t_passed;t_throws": 2,
        "t_catches;t_leaf": 1,
        "t_recurs_as_a_leaf": 10,
        "t_falls_through": 1,
        "t_falls_through;t_leaf": 1,
    }
    expected = {f"_start;{stack}": 3 * count for stack, count in each_round.items()}
    assert result.stacks() == expected | {"_start": 1 + 3 * 9 + 3}
    assert set(result.body.calls.values()) == {3}


@pytest.mark.parametrize("has_symbols", [True, False], ids=["with symbols", "stripped"])
@pytest.mark.parametrize(
    "flags, veneer",
    [
        ("-Wl,--fix-cortex-a53-843419=adrp -mno-fix-cortex-a53-843419 -static", 3),
        ("-Wl,--fix-cortex-a53-843419 -fuse-ld=lld -static", 2),
    ],
    ids=["bfd", "lld"],
)
def test_veneers_and_patches_are_no_frames(flags, veneer, has_symbols):
    far = "-Wl,--section-start=.text=0x410000,--section-start=.far=0x20000000"
    program = build("veneers.S", "-nostdlib", far, *flags.split())
    added = re.findall(r"veneer|Thunk|843419", run("nm", program).stdout)
    assert len(set(added)) == 2
    if not has_symbols:
        kept = ("_start", "t_far", "t_jumps_far", "t_patched")
        run("strip", *(f"--keep-symbol={name}" for name in kept), program)
    result = profile(program)
    assert result.stacks() == {
        "_start": 1 + 10 * 5 + 3 + 10 * veneer,
        "_start;t_far": 10,
        "_start;t_jumps_far": 10 * (1 + veneer),
        "_start;t_jumps_far;t_far": 10,
        "_start;t_patched": 10 * 6,
    }
    assert set(result.body.calls.values()) == {10}
    assert not [note for note in result.report()["notes"] if "do not agree" in note]


def test_there_is_no_fast_code_generator():
    message = valgrind(
        "--codegen=fast", build("counted.S", "-nostdlib", "-static"), status=1
    ).stderr
    assert "On arm64 there is only --codegen=vex" in message


@pytest.mark.parametrize("code, is_lacking", [("udf 0", False), (".inst 0x04bf5020", True)])
def test_an_instruction_that_valgrind_lacks_is_told_from_a_crash(code, is_lacking):
    source = write("ill.S", f".globl _start\n_start: {code}\n")
    result = profile(build(source, "-nostdlib", "-static"), status=-4)
    assert any("It lacks SVE" in note for note in result.report()["notes"]) == is_lacking
