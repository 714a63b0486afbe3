"""Programs that repair faults, patch their code or are debugged behave as they do natively."""

import pytest
from support import build, profile, run

pytestmark = pytest.mark.translation


def check_repair(case, expected):
    program = build("repairs.c", "-O1", "-Wl,-z,lazy")
    assert run(program, case).stdout == expected
    result = profile(program, case)
    assert result.process.stdout == expected
    assert result.work() == {"main;t_afterwards": 3}


def test_flags_outlive_a_repaired_fault():
    check_repair("flags", "1010101010")


def test_a_fault_on_the_got_runs_nothing_twice():
    check_repair("got", "moved 0, counted 10")


def test_a_fault_in_a_helper_has_its_own_address():
    check_repair("helper", "2" * 10)


@pytest.mark.parametrize("case, expected", [("successor", "00 10"), ("plt", "00 11")])
def test_patched_code_runs_as_patched(case, expected):
    program = build("patches.c", "-O1", "-fno-pie", "-no-pie")
    assert run(program, case).stdout == expected
    assert profile(program, case, "announce").process.stdout == expected
    assert profile(program, case, options=["--smc-check=all"]).process.stdout == expected
