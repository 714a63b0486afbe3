"""What `valgrind --tool=vgprof` writes and says, and what it refuses."""

import re
from pathlib import Path

import pytest
from support import Profile, build, run, valgrind, write

LIGHT_AND_HEAVY = {"main;t_reader;t_through;t_light": 1, "main;t_writer;t_through;t_heavy": 9}


def test_a_plain_run_leaves_one_file_and_a_short_summary():
    program = build("context.c", "-O2")
    process = valgrind(program)
    pid = re.match(r"==(\d+)==", process.stderr)[1]
    assert {path.name for path in Path().iterdir()} == {program.name, f"vgprof.out.{pid}"}
    result = Profile(f"vgprof.out.{pid}")
    assert result.work() == LIGHT_AND_HEAVY
    assert f"{result.totals['Ir']:,}" in process.stderr
    assert f"vgprof.out.{pid}" in process.stderr
    assert process.stdout == ""
    assert len(process.stderr.splitlines()) < 20


def test_quiet_prints_nothing():
    assert valgrind("-q", "/bin/true").stderr == ""


def test_the_summary_goes_to_valgrinds_log():
    assert valgrind("--log-file=log", "--vgprof-out-file=the-profile", "/bin/true").stderr == ""
    assert "the-profile" in Path("log").read_text()


def test_the_name_expands_the_pid_and_variables():
    Path("a b").mkdir()
    process = valgrind(
        "--vgprof-out-file=a b/%q{RANK}.%p.%%", "sh", "-c", "echo $$", env={"RANK": 3}
    )
    assert [path.name for path in Path("a b").iterdir()] == [f"3.{process.stdout.strip()}.%"]


def test_an_old_profile_is_replaced():
    write("out", "old\n" * 100_000)
    valgrind("--vgprof-out-file=out", build("context.c", "-O2"))
    assert Profile("out").work() == LIGHT_AND_HEAVY


def test_help_lists_the_options():
    assert "--vgprof-out-file" in valgrind("--help").stdout


@pytest.mark.parametrize(
    "option, cause",
    [
        ("--vgprof-out-file=missing/out", "No such file or directory"),
        ("--vgprof-out-file=/dev/null/out", "Not a directory"),
        ("--vgprof-out-file=.", "directory"),
        ("--vgprof-out-file=" + "x" * 300, "too long"),
        ("--vgprof-out-file=", "--vgprof-out-file"),
        ("--vgprof-out-file=%q{NOT_SET}", "NOT_SET"),
        ("--vgprof-out-file=%z", "%z"),
        ("--vgprof-outfile=out", "--vgprof-outfile"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_option_is_refused_before_the_program_starts(option, cause):
    process = valgrind(option, "touch", "started", status=None)
    assert process.returncode > 0
    assert cause in process.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.only_on("amd64")
def test_a_32_bit_program_is_refused():
    source = write("narrow.S", ".globl _start\n_start: mov $1, %eax; xor %ebx, %ebx; int $0x80\n")
    program = build(source, "-m32", "-nostdlib", "-static")
    assert "Intel 80386" in run("readelf", "--file-header", program).stdout
    assert "cannot profile a 32-bit program" in valgrind(program, status=1).stderr


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_descriptor_of_the_program_takes_the_profile(name):
    process = valgrind(f"--vgprof-out-file={name}", build("context.c", "-O2"))
    assert Profile(write("piped", process.stdout)).work() == LIGHT_AND_HEAVY
