"""At a limit, the collector stops the program, names the limit, and writes what it has."""

import pytest
from support import build, profile, vgprof
from support.profiles import WORK_UNIT

LIMIT = 14_400


@pytest.fixture(scope="module")
def outgrow(tmp_path_factory):
    output = tmp_path_factory.mktemp("limits") / "outgrow"
    return build("outgrow.c", "-O2", "-pthread", output=output)


def stopped(program, case, note, *options):
    result = profile(program, case, options=[f"--lower-limits={LIMIT}", *options], status=1)
    assert f"stopped early, at the limit of {note}." in result.process.stderr
    shown = vgprof("report", result.path)
    assert note in " ".join((shown.stdout + shown.stderr).split())
    assert result.own()["t_first"] // WORK_UNIT == 3
    assert result.own("curB")["t_first"] == 1000
    assert result.body.totals["Ir"] == result.totals["Ir"]
    return result


def test_below_its_limits_a_program_runs_to_its_end(outgrow):
    result = profile(outgrow, options=[f"--lower-limits={LIMIT}"])
    assert "stopped early" not in result.process.stderr
    assert result.work() == {"main;t_first": 3}


def test_blocks_of_code(outgrow):
    result = stopped(outgrow, "code", "14,400 blocks of code")
    # Each block is one instruction, and starting the program takes some thousands of blocks.
    assert LIMIT // 2 < result.own()["t_blocks_of_code"] < LIMIT


def test_live_blocks_whose_accesses_are_counted(outgrow):
    result = stopped(outgrow, "blocks", "14,400 live blocks with --access=yes", "--access=yes")
    assert LIMIT - 5 < result.own("curBk")["t_live_blocks"] < LIMIT


def test_stacks_with_live_blocks(outgrow):
    result = stopped(outgrow, "types", "14,400 stacks with live blocks")
    assert LIMIT - 5 < result.totals["curBk"] < LIMIT


def test_contexts_that_blocks_keep_in_use(outgrow):
    # The limit leaves a reserve of 1/24, and 1/8 of the rest to work in.
    result = stopped(outgrow, "paths", "12,075 contexts in use at once")
    leaves = result.calls()["t_level1>t_level0"]
    assert LIMIT // 4 < leaves < LIMIT
    assert result.own("curBk")["t_level0"] in (leaves, leaves - 1)


def test_contexts_that_are_all_needed_in_one_step(outgrow):
    result = stopped(outgrow, "migrate", "14,400 contexts in use at once")
    assert result.body.calls["link7998", "link7999"] == 1
