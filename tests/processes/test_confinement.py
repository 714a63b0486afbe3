"""The program cannot see the server, and nothing that it gives up costs it its profile."""

import os
import select
from pathlib import Path

import pytest
from support import VGPROF, Profile, build, run, valgrind, vgprof, write

AS_ROOT = ["unshare", "--map-root-user"] if os.geteuid() else []
AS_PID_1 = [*(AS_ROOT or ["unshare"]), "--pid", "--fork"]


def by_valgrind(*command, **options):
    return valgrind("-q", "--vgdb=no", "--vgprof-out-file=out", *command, **options)


def by_run(*command, launcher=(), **options):
    return run(*launcher, VGPROF, "run", "-q", "--vgdb=no", "-o", "out", *command, **options)


def whole_run():
    return Profile(*Path().glob("out*"))


@pytest.mark.parametrize("start", [by_valgrind, by_run])
@pytest.mark.parametrize("role", ["plain", "subreaper", "pid 1"])
def test_the_program_has_no_child_but_its_own(start, role):
    start(build("childless.c", "-O2"), role, launcher=AS_PID_1 if role == "pid 1" else [])
    assert whole_run().work() == {"main;t_work": 3}


@pytest.mark.parametrize("start", [by_valgrind, by_run])
@pytest.mark.parametrize(
    "ways",
    [
        "no-processes alone",
        "failing-processes alone",
        "no-files no-processes",
        "no-advice",
        "root",
        "file-size address-space",
        # Only root can become another user.
        *(["user", "root user no-files"] if os.geteuid() == 0 else []),
    ],
)
def test_a_confined_program_and_its_child_leave_their_profiles(start, ways):
    write("jail/tmp/.keep", "")
    Path("tmp").mkdir()
    program = build("confined.c", "-O2")
    env = {"TMPDIR": Path("tmp").absolute()}
    assert start(program, *ways.split(), launcher=AS_ROOT, env=env, status=7).stderr == ""
    assert whole_run().work() == {"main;t_work": 3 if "alone" in ways else 6}
    assert [*Path("tmp").iterdir(), *Path("jail/tmp").iterdir()] == [Path("jail/tmp/.keep")]


def test_pid_1_may_confine_itself_too():
    Path("jail").mkdir()
    by_valgrind(build("confined.c", "-O2"), "root", "no-files", launcher=AS_PID_1, status=7)
    assert whole_run().work() == {"main;t_work": 6}


@pytest.mark.parametrize("mebibytes", [1, 150, 250, 1000])
def test_a_limit_on_the_address_space_is_for_the_program_alone(mebibytes):
    program = build("address_limit.c", "-O2")
    assert by_valgrind(program, mebibytes).stdout == run(program, mebibytes).stdout
    assert whole_run().totals["Ir"] > 0


@pytest.mark.parametrize("follows", ["yes", "no"])
def test_that_limit_passes_to_the_next_program(follows):
    command = ["sh", "-c", f"ulimit -v 150000; exec {build('address_limit.c', '-O2')}"]
    assert by_valgrind(f"--trace-children={follows}", *command).stdout == run(*command).stdout


def test_a_daemon_outlives_the_run_and_leaves_its_profile():
    os.mkfifo("go")
    script = "(read line <go) >/dev/null & echo $!"
    pid = int(vgprof("run", "-q", "-o", "out", "sh", "-c", script, stderr=None).stdout)
    daemon = os.pidfd_open(pid)
    Path("go").write_text("\n")
    select.select([daemon], [], [])
    os.close(daemon)
    assert Profile(f"out.{pid}").totals["Ir"] > 0
