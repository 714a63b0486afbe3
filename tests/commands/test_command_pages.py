"""The manual's pages on the commands, and what they promise about repeatable counts."""

import os

import pytest
from support import SOURCE, VGPROF, Profile, build, profile, run, vgprof, write
from support.manual import check_page

GATE = SOURCE / "docs/examples/gate.sh"


@pytest.mark.parametrize(
    "page",
    [
        "guide.md",
        "commands.md",
        "allocations.md",
        "ci.md",
        "holders.md",
        "../README.md",
    ],
)
def test_the_sessions_shown(page):
    check_page(page)


def gate(*arguments, status=0, **variables):
    path = {"PATH": f"{VGPROF.parent}:{os.environ['PATH']}"}
    return run(GATE, *arguments, status=status, env=path | variables)


def test_the_gate_gives_the_same_figures_in_any_environment():
    program = build("heap_habits.cpp", "-O2")
    gate(program, program)
    first = Profile("new.vgprof").report("--by=line")
    gate(program, program, CI_JOB="x" * 999, LC_ALL="POSIX", COLUMNS=1)
    assert Profile("new.vgprof").report("--by=line") == first


def test_the_gate_does_not_take_a_failing_program_for_a_costly_one():
    assert "false failed" in gate("true", "false", status=2).stderr
    assert "absent failed" in gate("./absent", "true", status=2).stderr


def test_the_environment_moves_only_what_is_outside_main():
    program = build("heap_habits.cpp", "-O2")
    pair = [profile(program, env={"ADDED": value}).path for value in (None, "x" * 9)]
    vgprof("diff", "--fail-above=Ir=0", *pair, status=1)
    assert "no change" in vgprof("diff", "--event=Ir", "--focus=main", *pair).stdout


def test_d_repeats_without_marker_threads():
    source = write(
        "churn.d",
        """
        struct Node { Node* next; }
        __gshared Node* list;
        void main() { foreach (i; 0 .. 200_000) list = new Node(i % 1000 ? list : null); }
        """,
    )
    program = build(source, "-O")
    first, second = (profile(program, "--DRT-gcopt=parallel:0") for _ in range(2))
    longest_pause_bookkeeping = {"Ir": 200, "allocIr": 200}
    for event, total in first.totals.items():
        assert abs(second.totals[event] - total) <= longest_pause_bookkeeping.get(event, 0), event
