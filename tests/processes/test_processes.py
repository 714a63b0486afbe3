"""Over all the files of a run, all work appears once; and a process may end however it likes."""

import signal
from pathlib import Path

import pytest
from support import Profile, build, profile, valgrind

pytestmark = pytest.mark.exactness

PARENT = {"main;t_before": 1, "main;t_after": 4}
TRACED = {
    "fork": (0, PARENT | {"main;t_start;t_child": 2}),
    "fork-exec": (0, PARENT | {"main;t_child": 2}),
    "vfork": (0, PARENT | {"main;t_child": 2}),
    "spawn": (0, PARENT | {"main;t_child": 2}),
    "exec": (7, {"main;t_before": 1, "main;t_child": 2}),
    "bad-exec": (0, PARENT),
}


def check_once(result, work):
    assert result.work() == work
    in_bytes = {stack: 100 * units for stack, units in work.items()}
    assert result.heap("totB") == result.heap("curB") == in_bytes
    assert {row["calls"] for name, row in result.rows().items() if name.startswith("t_")} == {1}


@pytest.mark.parametrize("name", ["out.%p", "out"])
@pytest.mark.parametrize("way", TRACED)
def test_traced_children(way, name):
    status, work = TRACED[way]
    program = build("processes.c", "-O2")
    valgrind("--trace-children=yes", f"--vgprof-out-file={name}", program, way, status=status)
    check_once(Profile(*Path().glob("out*")), work)


@pytest.mark.unemulated
@pytest.mark.parametrize("way", ["fork-exec", "spawn", "exec", "bad-exec"])
def test_untraced_children(way):
    status, work = TRACED[way]
    result = profile(build("processes.c", "-O2"), way, status=status)
    check_once(result, {stack: n for stack, n in work.items() if "t_child" not in stack})


def test_a_forked_child_starts_from_zero_on_its_parents_stack():
    valgrind("--vgprof-out-file=out", build("processes.c", "-O2"), "fork")
    (child,) = Path().glob("out.*")
    assert Profile("out").work() == PARENT
    assert Profile(child).work() == {"main;t_start;t_child": 2}
    assert Profile(child).body.header["pid"] == [child.suffix[1:]]
    Profile(child).check_sums()


@pytest.mark.parametrize(
    "ending, status",
    [
        ("crash", -signal.SIGSEGV),
        ("abort", -signal.SIGABRT),
        ("_exit", 3),
        ("terminate", -signal.SIGTERM),
        ("interrupt", -signal.SIGINT),
        # Under qemu-user, Valgrind may never end a thread that waits.
        pytest.param("other-thread", 5, marks=pytest.mark.unemulated),
    ],
)
def test_an_abrupt_end_leaves_a_full_profile(ending, status):
    result = profile(build("endings.c", "-O2"), ending, status=status)
    assert result.work() == {"main": 1, "main;t_last": 2}
    assert result.heap() == {"main;t_last": 200}
    result.check_sums()


def test_the_report_of_a_stack_overflow_names_the_function():
    result = profile(build("endings.c", "-O2"), "overflow", status=-signal.SIGSEGV)
    assert ": t_overflow (" in result.process.stderr
    assert result.heap() == {"main;t_last": 200}


@pytest.mark.parametrize(
    "change",
    [
        "directory",
        "descriptors",
        "no-descriptors-left",
        "environment",
        "ignore-children",
        "block-signals",
    ],
)
def test_the_program_and_the_symbolizer_do_not_disturb_each_other(change):
    program = build("unsettling.c", "-O2")
    process = valgrind(program, change, status=6, launcher=["prlimit", "--nofile=256"])
    assert process.stdout == ""
    files = set(Path().iterdir()) - {Path(program.name)}
    assert len(files) == 2
    assert [Profile(file).work() for file in files] == [{"main;t_work": 1}] * 2
