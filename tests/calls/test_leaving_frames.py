"""Frames that are left by other ways than a return."""

import pytest
from support import build, profile, profile_with_memory, run

pytestmark = pytest.mark.exactness
SPLIT = "-freorder-blocks-and-partition"  # part of -O2 on only some architectures
each_build = pytest.mark.parametrize(
    "compiler, flags",
    [("gcc", "-O0"), ("gcc", "-O2 -D_FORTIFY_SOURCE=2"), ("gcc", "-O2 -static"), ("clang", "-O2")],
)


@each_build
def test_longjmp(compiler, flags):
    result = profile(build("long_jump.c", *flags.split(), compiler=compiler))
    assert result.work() == {
        "main": 5,
        "main;t_catcher": 30,
        "main;t_catcher;t_passed;t_jumper": 10,
        "main;t_catcher;t_landed": 20,
        "main;t_nested": 4,
    }
    assert result.heap() == {"main;t_catcher;t_landed": 1000}
    assert result.calls() == {
        "main>t_catcher": 10,
        "t_catcher>t_passed": 10,
        "t_passed>t_jumper": 10,
        "t_catcher>t_landed": 10,
        "main>t_nested": 1,
        "t_nested>t_between": 5,
        "t_between>t_nested": 5,
    }


@each_build
def test_exceptions(compiler, flags):
    result = profile(build("exceptions.cpp", *flags.split(), compiler=compiler))
    cleanup = "main;t_catcher;t_rethrower;t_guarded;t_cleanup"
    assert result.work() == {
        "main": 4,
        "main;t_catcher": 30,
        "main;t_catcher;t_rethrower": 20,
        cleanup: 10,
    }
    assert result.heap() == {"main;t_catcher": 3000, cleanup: 1000}
    calls = {name: row["calls"] for name, row in result.rows().items() if name.startswith("t_")}
    assert calls == dict.fromkeys(
        ["t_catcher()", "t_rethrower()", "t_guarded()", "t_thrower()", "t_cleanup()"], 10
    )
    result.check_sums()


@pytest.mark.parametrize("flags", [[], ["-fexceptions"]], ids=["by longjmp", "by unwinding"])
def test_pthread_exit(flags):
    result = profile(build("threads.c", "-O2", *flags), "exit")
    assert result.work() == {"t_leaver;t_exit;t_job": 3, "t_leaver;t_cleanup": 6}


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_cold_part_is_its_function_without_symbols(linker):
    program = build("cold_part.c", "-O2", SPLIT, f"-fuse-ld={linker}", "-rdynamic")
    run("strip", program)
    result = profile(program)
    assert result.work() == {"main;t_split": 10, "main;t_split;t_common": 50}
    assert result.calls() == {"main>t_split": 1, "t_split>t_rare": 5, "t_split>t_common": 50}


@pytest.mark.only_on("amd64")
def test_blocks_in_sections_of_their_own_are_their_function():
    program = build("cold_part.c", "-O2", "-fbasic-block-sections=all", compiler="clang")
    assert "t_split.__part." in run("nm", program).stdout
    calls = profile(program).calls()
    assert calls == {"main>t_split": 1, "t_split>t_rare": 5, "t_split>t_common": 50}


@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_a_cold_part_is_its_function(debug):
    program = build("cold_part.c", "-O2", SPLIT, debug)
    assert "t_split.cold" in run("nm", program).stdout
    result = profile(program)
    assert result.work() == {"main;t_split": 10, "main;t_split;t_common": 50}
    assert result.heap() == {"main;t_split;t_rare": 500}
    assert result.calls() == {"main>t_split": 1, "t_split>t_rare": 5, "t_split>t_common": 50}
    assert not [name for name in result.rows() if ".cold" in name]


def test_millions_of_tail_calls_take_no_memory():
    program = build("tail_calls.c", "-O2")
    _, little = profile_with_memory(program, 10)
    result, much = profile_with_memory(program, 10_000_000)
    assert result.calls()["t_ping>t_pong"] == result.calls()["t_pong>t_ping"] == 10_000_000
    assert result.work()["main"] == 5
    assert much < little + 5_000_000
