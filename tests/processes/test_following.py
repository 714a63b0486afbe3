"""A run covers the programs that it starts, names those that it cannot, and reads as one."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import VALGRIND, Profile, build, run, valgrind, vgprof, write
from support.samples import as_json

JOB = """
    #include "probe.h"
    FRAME void t_job(void) { WORK(10); }
    int main(void) { t_job(); return 0; }
    """


@pytest.fixture
def job():
    return build(write("job.c", JOB), "-O2")


def script(name, text):
    path = write(name, text)
    path.chmod(0o755)
    return path


def flowing(text):
    return " ".join(text.split())


def calls_of_job(*operands):
    rows = as_json("report", "--top=0", *operands)["rows"]
    return sum(row["calls"] for row in rows if row["name"] == "t_job")


def test_a_wrapper_script_shows_its_program(job):
    said = vgprof("run", script("shim", f'#!/bin/sh\nexec {job} "$@"\n'), "x").stderr
    assert f"{job} x\n" in said and "t_job" in said
    assert calls_of_job() == 1


def test_a_process_counts_once_and_the_commands_read_the_whole_run(job):
    Path("a").mkdir()
    said = vgprof("run", "-o", "a/%p", "sh", "-c", f"{job}; {job} 2; {job} 3; true").stderr
    assert ": 4 processes" in said and len(list(Path("a").iterdir())) == 7
    rows = as_json("report", "--by=process", "a")["rows"]
    assert len({row["pid"] for row in rows}) == len(rows) == 4
    assert sum(row["name"].split()[2] == str(job) for row in rows) == 3
    assert calls_of_job("a") == 3

    vgprof("run", "-q", "-o", "out", "sh", "-c", f"{job}; {job}; true")
    assert calls_of_job() == calls_of_job(".") == 2
    assert calls_of_job("a", ".") == 5
    assert "only the first process" in vgprof("report", "out").stderr
    changes = as_json("diff", "--by=function", "--top=0", "a", ".")["rows"]
    (row,) = (row for row in changes if row["name"] == "t_job")
    assert row["old"] * 2 == row["new"] * 3

    vgprof("run", "-q", "-o", "out", job)
    assert calls_of_job() == 1 and vgprof("report", "out").stderr == ""


@pytest.mark.parametrize("start", ["valgrind", "run"])
def test_programs_that_are_not_followed_are_named(job, start):
    command = ["sh", "-c", f"{job}; {job}; /bin/true; exit 0"]
    if start == "run":
        said = vgprof("run", "--trace-children=no", "-o", "out", *command).stderr
    else:
        said = re.sub(r"==\d+==", "", valgrind("--vgprof-out-file=out", *command).stderr)
    note = f"Not profiled: /bin/true, {job}. --trace-children=yes"
    assert flowing(said).count(note) == 1
    assert any(note in text for text in Profile("out").report()["notes"])


def setuid(job):
    shutil.copy(job, "privileged")
    Path("privileged").chmod(0o4755)
    return "./privileged", "setuid"


def setuid_interpreter(job):
    return script("script", f"#!{Path(setuid(job)[0]).absolute()}\n"), "setuid"


def of_32_bits(job):
    source = write("old.S", ".globl _start\n_start: mov $1, %eax; xor %ebx, %ebx; int $0x80\n")
    return build(source, "-m32", "-nostdlib", "-static"), "32-bit"


def sanitized(job):
    return build(write("checked.c", "int main(void) {}"), "-fsanitize=address"), "sanitizer"


def no_room_for_files(job):
    return f"(ulimit -f 0; {job})", "temporary folder"


def valgrind_itself(job):
    return f"{VALGRIND} -q --tool=none {job}", "cannot run itself"


def no_temporary_folder(job):
    return f"TMPDIR=/missing {job}", "temporary folder"


@pytest.mark.parametrize(
    "make",
    [
        setuid,
        setuid_interpreter,
        pytest.param(of_32_bits, marks=pytest.mark.only_on("amd64")),
        sanitized,
        valgrind_itself,
        no_temporary_folder,
        no_room_for_files,
    ],
)
def test_what_valgrind_cannot_run_runs_natively_with_a_note(job, make):
    command, cause = make(job)
    command = f"{command} 2>/dev/null; echo $?; {job}"
    done = vgprof("run", "-o", "out", "sh", "-c", command)
    assert done.stdout == run("sh", "-c", command).stdout
    assert re.search(f"Not profiled: .*{cause}", flowing(done.stderr))
    assert calls_of_job() == 1


def test_a_program_after_a_change_of_user_still_runs(job):
    user = 65534 if os.geteuid() == 0 else os.geteuid()
    done = vgprof("run", "-q", "-o", "out", "setpriv", f"--reuid={user}", "id", "-u")
    assert done.stdout == f"{user}\n"


def test_a_followed_program_keeps_its_name():
    command = ["bash", "-c", "(exec -a -other sh -c 'echo $0'); ls /missing; true"]
    done, native = vgprof("run", "-q", *command), run(*command)
    assert (done.stdout, done.stderr) == (native.stdout, native.stderr)


@pytest.mark.parametrize("last", ["true", "exec /bin/true"])
def test_a_pattern_need_match_in_only_one_process(job, last):
    patterns = ["--toggle-collect=t_job", "--zero-before=absent"]
    said = vgprof("run", "-q", *patterns, "sh", "-c", f"{job}; {last}").stderr
    assert re.findall(r"(\S+) matched no function", said) == ["--zero-before=absent"]
