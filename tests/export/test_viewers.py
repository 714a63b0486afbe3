"""The real callgrind_annotate and the real KCachegrind load a profile with no complaint."""

import re
from pathlib import Path

import pytest
from support import SOURCE, VALGRIND, build, profile, run, write


def annotate(path, *options):
    done = run(VALGRIND.with_name("callgrind_annotate"), "--threshold=100", *options, path)
    assert done.stderr == ""
    assert "WARNING" not in done.stdout
    return done.stdout


def figures_by_function(listing):
    """The first column of callgrind_annotate's table."""
    rows = re.findall(r"^ *([\d,]+) .*\.c:(\w+)(?: \[.*)?$", listing, re.MULTILINE)
    return {name: int(figure.replace(",", "")) for figure, name in rows}


def test_callgrind_annotate_shows_the_heap():
    path = profile(build("context.c", "-O2")).path
    own = figures_by_function(annotate(path, "--show=curB", "--sort=curB", "--auto=no"))
    assert {name: n for name, n in own.items() if n} == {"t_heavy": 900, "t_light": 100}
    inclusive = figures_by_function(annotate(path, "--show=curB", "--auto=no", "--inclusive=yes"))
    assert (inclusive["t_reader"], inclusive["t_writer"], inclusive["main"]) == (100, 900, 1000)


def test_callgrind_annotate_shows_the_source():
    listing = annotate(profile(build("context.c", "-O2")).path, "--show=Ir,totB")
    assert re.search(r"^ *180,001 .* WORK\(9\);$", listing, re.MULTILINE)
    assert re.search(r"\) +900 \(90.00%\) +LEAK\(900\);$", listing, re.MULTILINE)


@pytest.mark.parametrize("kind", ["mutual", "deep", "reentered"])
def test_no_inclusive_cost_passes_the_total(kind):
    listing = annotate(profile(build("recursion.c", "-O2"), kind).path, "--inclusive=yes")
    assert "t_work" in listing
    assert max(map(float, re.findall(r"\( *([\d.]+)%\)", listing))) == 100


def open_in_kcachegrind(path):
    """Returns the window's title once the file is loaded, and what KCachegrind said of it."""
    home = Path("home").absolute()
    write(home / ".config/kcachegrindrc", "[TipOfDay]\nRunOnStart=false\n")
    script = """
        kcachegrind "$1" 2>complaints & viewer=$!
        timeout 100 xdotool search --sync --name "$2.*KCachegrind" getwindowname
        kill $viewer
    """
    session = ["xvfb-run", "--auto-servernum", "dbus-run-session", "sh", "-c", script, "sh"]
    env = {"HOME": home, "XDG_CONFIG_HOME": None, "XDG_RUNTIME_DIR": home}
    title = run(*session, path, path.name, env=env).stdout
    return title, [line for line in Path("complaints").read_text().split("\n") if path.name in line]


def test_kcachegrind_loads_a_profile():
    program = build(SOURCE / "docs/examples/raytracer.cpp", "-O2")
    path = profile(program, "/dev/null", 40).path
    title, complaints = open_in_kcachegrind(path)
    assert f"[{program} /dev/null 40]" in title
    assert complaints == []

    # Silence means something only if a fault would have been heard.
    spoiled = write("spoiled.out", path.read_text().replace("\nfn=", "\nnonsense\nfn=", 1))
    assert open_in_kcachegrind(spoiled)[1]


def test_kcachegrind_loads_instructions_jumps_and_misses():
    options = ["--dump-instr=yes", "--collect-jumps=yes", "--cache-sim=yes", "--branch-sim=yes"]
    result = profile(build("context.c", "-O2"), options=options)
    title, complaints = open_in_kcachegrind(result.path)
    assert "context" in title
    assert not complaints
