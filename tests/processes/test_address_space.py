"""The collector gives way to the program's mappings, and keeps the profile when memory runs out."""

import re

import pytest
from support import CODE_GENERATORS, IS_SANITIZED, Profile, build, profile, valgrind, vgprof

pytestmark = pytest.mark.only_on("amd64")

WORK = {"main;t_nest;t_leaf": 6, "t_thread;t_leaf": 2}


@pytest.fixture(scope="module")
def fixed_addresses(tmp_path_factory):
    output = tmp_path_factory.mktemp("addresses") / "fixed_addresses"
    return build("fixed_addresses.c", "-O2", "-pthread", output=output)


def check_as_under_none(*command, options=()):
    valgrind(*command, tool="none")
    result = profile(*command, options=options)
    assert result.work() == WORK
    assert result.own("curB")["t_leaf"] == 800
    assert result.own("totFdBk")["t_nest"] == 3
    result.check_sums()
    return result


@pytest.mark.parametrize("way", ["fixed", "steps", "hint", "munmap", "mremap", "shmat"])
def test_the_program_gets_the_addresses_of_the_collectors_tables(fixed_addresses, way):
    check_as_under_none(fixed_addresses, way, "59000000", "a9000000")


@pytest.mark.parametrize("generator", CODE_GENERATORS)
@pytest.mark.parametrize(
    "start, end", [("59000000", "5a000000"), ("90000000", "a0000000"), ("59000000", "100000000")]
)
def test_any_part_of_them(fixed_addresses, generator, start, end):
    check_as_under_none(fixed_addresses, "fixed", start, end, options=[f"--codegen={generator}"])


def test_with_every_feature_that_refers_to_the_tree(fixed_addresses):
    options = ["--cache-sim=yes", "--branch-sim=yes", "--access=yes", "--stacks=yes"]
    options += ["--holders=yes", "--dump-instr=yes", "--collect-jumps=yes"]
    check_as_under_none(fixed_addresses, "steps", "59000000", "f9000000", options=options)


def test_a_program_that_is_linked_there():
    flags = ["-O2", "-pthread", "-no-pie", "-Wl,-Ttext-segment=0x70000000"]
    program = build("fixed_addresses.c", *flags)
    check_as_under_none(program, "fixed", "60000000", "68000000")


def run_within(mebibytes, *command, status):
    """Makes the profile afterwards if the limit was too tight for the symbolizer."""
    launcher = ["prlimit", f"--as={mebibytes << 20}"]
    done = valgrind("--vgprof-out-file=out", *command, launcher=launcher, status=status)
    for record in re.findall(r"vgprof symbolize (\S+)", done.stderr):
        vgprof("symbolize", record)
    return Profile("out", process=done)


needs_little_address_space = pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers map terabytes")


@needs_little_address_space
def test_the_tree_makes_do_with_the_memory_that_there_is():
    result = run_within(150, build("hungry.c", "-O2"), "stacks", status=0)
    assert result.body.calls["t_level1", "t_level0"] == 4**10


@needs_little_address_space
@pytest.mark.parametrize("mebibytes", [150, 180])
def test_without_memory_the_run_stops_and_leaves_its_profile(mebibytes):
    result = run_within(mebibytes, build("hungry.c", "-O2"), "blocks", status=1)
    assert "stopped early, since the collector ran out of memory" in result.process.stderr
    assert "ran out of memory" in " ".join(vgprof("report", "out").stdout.split())
    assert result.work()["main;t_first"] == 3
    assert result.heap("curBk")["main;t_blocks"] > 10_000


@pytest.mark.parametrize("way, status", [("locks", 7), ("writes", 0)])
def test_others_see_what_a_process_leaves_in_shared_memory(way, status):
    program = build("dying_owner.c", "-O2", "-pthread")
    valgrind(program, way, tool="none", status=status)
    profile(program, way, status=status)
