"""When a profile cannot be finished, the program is unharmed, an earlier profile survives, and the
message says what happened."""

import re
import shutil
import signal
from pathlib import Path

import pytest
from support import TOOL_DIR, VGPROF, Profile, build, profile, run, valgrind, write

EARLIER = "an earlier profile\n"
OPTIONS = ["--vgprof-out-file=profiles/out", "--vgdb=no"]


@pytest.fixture
def endings():
    write("profiles/out", EARLIER)
    return build("endings.c", "-O2")


def run_to_the_end(program, ending="_exit", status=3, **options):
    """Returns what was said, once the program has ended as it should."""
    env = {"TMPDIR": Path("profiles").absolute()} | options.pop("env", {})
    return valgrind(
        *OPTIONS, program, ending, status=status, env=env, umask=0o022, **options
    ).stderr


def symbolizer(script):
    """The environment in which the collector finds this shell script in place of `vgprof`."""
    tools = Path("tools").absolute()
    shutil.copytree(TOOL_DIR, tools, symlinks=True)
    (tools / "vgprof").unlink()
    if script:
        write(tools / "vgprof", f"#!/bin/sh\nreal='{VGPROF}'\n{script}\n").chmod(0o755)
    return {"VALGRIND_LIB": tools}


def with_fault(fault):
    """A script for `symbolizer`, in which a system call goes wrong as strace describes it."""
    return f'exec {shutil.which("strace")} -f -o /dev/null --inject={fault} "$real" "$@"'


def leftovers():
    return [path for path in Path("profiles").iterdir() if path.name != "out"]


@pytest.mark.parametrize(
    "script, cause",
    [
        ("kill -KILL $$", "signal 9"),
        (with_fault("linkat:signal=KILL"), "signal 9"),
        (with_fault("linkat:error=ENOSPC"), "No space left"),
    ],
    ids=["killed", "killed while writing", "no room for the profile"],
)
def test_a_failed_symbolizer_leaves_a_record_and_the_command_that_finishes_it(
    endings, script, cause
):
    said = run_to_the_end(endings, env=symbolizer(script))
    assert re.search(cause, said)
    assert Path("profiles/out").read_text() == EARLIER
    (record,) = leftovers()
    assert record.stat().st_mode & 0o077 == 0

    (arguments,) = re.findall(r"vgprof (symbolize .*)", said)
    run("sh", "-c", f"'{VGPROF}' {arguments}")
    assert Profile("profiles/out").work() == {"main": 1, "main;t_last": 2}
    assert leftovers() == []


def first_server_with_fault(fault):
    """The environment in which only the first server that is started has that fault."""
    mark = Path("started").absolute()
    script = f'[ -e {mark} ] && exec "$real" "$@"\n: >{mark}\n{with_fault(fault)}'
    Path("tmp").mkdir()
    return symbolizer(script) | {"TMPDIR": Path("tmp").absolute()}


@pytest.mark.parametrize("pieces", [2, 30])
def test_a_server_that_is_killed_in_the_middle_of_a_record_loses_nothing(pieces):
    program = build("many_contexts.c", "-O2")
    env = first_server_with_fault(f"pwrite64:signal=KILL:when={pieces}")
    result = profile(program, options=["--tree-memory=1"], env=env)
    assert result.calls()["t_level1>t_level0"] == 4**8
    assert result.own("totB")["t_level0"] == 24 * 4**8
    result.check_sums()
    assert "no profile" not in result.process.stderr


@pytest.mark.parametrize("message", [2, 3, 4], ids=["before", "during", "after"])
def test_nor_does_one_that_is_killed_around_a_conversion(message):
    env = first_server_with_fault(f"sendmsg:signal=KILL:when={message}")
    program = build("dump_then_look.c", "-O2")
    assert "no profile" not in valgrind("--vgprof-out-file=out", program, env=env).stderr
    assert sorted(path.name for path in Path().glob("out*")) == ["out", "out.1", "out.2", "out.3"]
    assert Profile(*Path().glob("out*")).work() == {"main;t_work": 3}


@pytest.mark.parametrize("looker", ["self", "child"])
def test_a_dump_exists_by_the_time_that_anyone_can_look(looker):
    env = symbolizer(with_fault("linkat:delay_enter=100000"))
    valgrind("--vgprof-out-file=out", build("dump_then_look.c", "-O2"), looker, env=env)


def test_a_full_temporary_folder_loses_nothing():
    # Mounting a small disk is not allowed in a container or a chroot.
    program = build("many_contexts.c", "-O2")
    calls = Path("calls").absolute()
    script = with_fault("pwrite64:error=ENOSPC:when=5..6").replace("/dev/null", str(calls))
    options = ["--tree-memory=1"]
    moved = profile(program, options=options, env=symbolizer(script))
    assert calls.read_text().count("ENOSPC") == 2 and "memfd_create" in calls.read_text()
    assert moved.marked_stacks("Ir") == profile(program).marked_stacks("Ir")


def test_counts_that_outgrow_the_disk_and_the_memory_stop_the_run_and_are_kept():
    env = symbolizer(with_fault("pwrite64:error=ENOSPC:when=5..6"))
    options = ["--tree-memory=1", "--lower-limits=1000000"]
    result = profile(build("many_contexts.c", "-O2"), options=options, env=env, status=1)
    assert "limit of 1,000,000 bytes of counts that the full disk" in result.process.stderr
    leaves = result.calls()["t_level1>t_level0"]
    assert 0 < leaves < 4**8
    assert result.own("totB")["t_level0"] in (24 * leaves, 24 * (leaves - 1))
    result.check_sums()


@pytest.mark.parametrize("failing, cause", [(1, "no room for it"), (2, "No space left")])
def test_a_trace_gives_way_to_the_profile(endings, failing, cause):
    env = symbolizer(with_fault(f"linkat:error=ENOSPC:when={failing}"))
    said = run_to_the_end(endings, env=env | {"VALGRIND_OPTS": "--trace=calls"})
    assert re.search(f"no trace is written: .*{cause}", said)
    assert Profile("profiles/out").work() == {"main": 1, "main;t_last": 2}
    assert leftovers() == []


def test_a_missing_symbolizer_is_noticed_before_the_program_starts(endings):
    assert "Install vgprof again" in run_to_the_end(endings, status=2, env=symbolizer(None))


def test_no_room_for_the_record(endings):
    said = run_to_the_end(endings, launcher=["prlimit", "--fsize=2048"])
    assert "File too large" in said
    assert Path("profiles/out").read_text() == EARLIER
    assert leftovers() == []


def test_a_program_that_limits_the_size_of_its_own_files():
    valgrind("--vgprof-out-file=out", "sh", "-c", "ulimit -S -f 0")
    assert Profile("out").totals["Ir"] > 0


def test_nowhere_to_write_at_all():
    Path("profiles").mkdir()
    said = valgrind(
        *OPTIONS, "rmdir", "profiles", env={"TMPDIR": Path("profiles").absolute()}
    ).stderr
    assert "No such file or directory" in said
    assert "no profile" in said and "is kept" not in said


def test_temporary_files_are_removed_and_the_profile_has_the_usual_mode(endings):
    run_to_the_end(endings)
    assert leftovers() == []
    assert Path("profiles/out").stat().st_mode & 0o777 == 0o644


def test_a_killed_run_leaves_nothing_behind(endings):
    # Valgrind would see a SIGKILL that the program sent to itself.
    script = "sh -c 'kill -KILL $PPID'; exit 1"
    valgrind(*OPTIONS, "sh", "-c", script, status=-signal.SIGKILL)
    assert Path("profiles/out").read_text() == EARLIER
    assert [path for path in leftovers() if not re.fullmatch(r"out\.\d+", path.name)] == []
