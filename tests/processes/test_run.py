"""`vgprof run`: the first screen, and standing in for Valgrind without being noticed."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import BUILD, SOURCE, VGPROF, Profile, build, line_of, run, vgprof, write
from support.commands import environment

RAYTRACER = SOURCE / "docs/examples/raytracer.cpp"


def test_first_screen_blames_the_ray_tracers_own_lines():
    program = build(RAYTRACER, "-O2")
    screen = vgprof("run", "-o", "out", "--", program, "x.ppm", 40, env={"COLUMNS": 80}).stderr
    lines = screen.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80

    totals = Profile("out").body.totals
    assert re.search(rf"Allocator +{totals['allocIr'] / totals['Ir']:.1%} of the instr", screen)
    for text, type_name in [
        ("hits.push_back", "(std::)?vector"),
        ("const auto hits = find_hits", "(std::)?vector"),
        ("make_unique<Hit>(Hit{distance, {0", "Hit"),
    ]:
        site = rf"raytracer.cpp:{line_of(RAYTRACER, text)}\)?"
        assert re.search(rf"\d% +[\d,]+ +[\d.]+ [KM]iB .*{site} +{type_name}", screen), screen


def test_the_program_keeps_its_arguments_streams_and_status():
    script = 'read line; echo "$line $1 $2"; echo oops >&2; exit 7'
    done = vgprof("run", "-q", "sh", "-c", script, "sh", "-o", "--help", input="in\n", status=7)
    assert (done.stdout, done.stderr) == ("in -o --help\n", "oops\n")
    (file,) = Path().iterdir()
    assert re.fullmatch(r"vgprof\.out\.\d+", file.name)


def test_death_by_a_signal_is_passed_on_after_the_summary():
    done = vgprof("run", "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
    assert "Instructions" in done.stderr


def test_a_signal_to_vgprof_reaches_the_program():
    source = write(
        "waiting.c",
        """
        #include <signal.h>
        #include <unistd.h>
        static void leave(int number) { _exit(5); }
        int main(void) { signal(SIGTERM, leave); write(1, "ready\\n", 6); sleep(100); }
        """,
    )
    with subprocess.Popen(
        [VGPROF, "run", "-q", "-o", "out", build(source)],
        stdout=subprocess.PIPE,
        env=environment(),
    ) as process:
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
        assert process.wait(60) == 5
    assert Profile("out").totals["Ir"] > 0


def test_options_reach_the_collector():
    vgprof("run", "-q", "-oout", "--alloc-fn=t_heavy", "--", build("context.c", "-O2"))
    assert Profile("out").heap()["main;t_writer;t_through"] == 900


def test_the_summary_covers_children_but_no_other_files():
    vgprof("run", "-q", "-o", "stranger", "true")
    script = "cp stranger out.1; echo text > out.txt"
    done = vgprof("run", "-o", "out", "sh", "-c", script)
    ours = [file for file in Path().glob("out*") if file.name not in ("out.1", "out.txt")]
    assert f"out and {len(ours) - 1} more" in done.stderr
    total = sum(Profile(file).body.totals["Ir"] for file in ours)
    assert re.search(rf"Instructions +{total:,}\n", done.stderr)


def test_the_name_may_have_patterns_and_wildcards():
    done = vgprof("run", "-o", "[a]*%%.%q{RANK}.%p", "true", env={"RANK": "3"})
    (file,) = Path().iterdir()
    assert file.name.startswith("[a]*%.3.") and f"{file.name}: true" in done.stderr


def test_a_moved_prefix_works():
    shutil.copytree(BUILD / "libexec", "else where/libexec", symlinks=True)
    shutil.copytree(BUILD / "bin", "else where/bin")
    os.symlink("else where/bin/vgprof", "link")
    done = run("./link", "run", "sh", "-c", "echo $VALGRIND_LIB", env={"VALGRIND_LIB": "/none"})
    assert done.stdout == f"{Path.cwd()}/else where/libexec/vgprof\n"
    assert "Instructions" in done.stderr


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ([], 2, "no program"),
        (["-o", "--", "true"], 2, "-o needs"),
        (["--", "./absent"], 127, "absent"),
        (["--trace-chidren=yes", "true"], 2, "did you mean '--trace-children'"),
        (["-o", "no/folder", "sh", "-c", "echo started"], 2, "no/folder"),
    ],
)
def test_failures_to_start(arguments, status, message):
    done = vgprof("run", *arguments, status=status)
    assert message in done.stderr and not done.stdout


def test_an_earlier_profile_is_not_shown_as_this_runs():
    vgprof("run", "-q", "-o", "out", "true")
    assert "Instructions" not in vgprof("run", "-o", "out", "./absent", status=127).stderr


def test_a_device_takes_the_profile():
    assert vgprof("run", "-o", "/dev/null", "false", status=1).stderr == ""
