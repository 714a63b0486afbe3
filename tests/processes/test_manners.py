"""What all commands do alike: help, slips, terminals, pipes, bad files and other tools' files."""

import contextlib
import csv
import io
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import termios
from pathlib import Path

import pytest
from support import VGPROF, build, run, valgrind, vgprof, write
from support.commands import environment
from support.samples import as_json, units

READERS = ["report", "tree", "callers main", "annotate", "heap", "diff FILE"]


def words(command, file):
    return [file if word == "FILE" else word for word in command.split()] + [file]


def start_on_terminal(*arguments, columns=80, env=None):
    """Returns the process, and the other end of the terminal that it writes to."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    env = environment({"TERM": "xterm", "NO_COLOR": None, "COLUMNS": None} | (env or {}))
    process = subprocess.Popen([VGPROF, *arguments], stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    return process, open(ours, "rb", buffering=0)


def read_to_end(process, terminal):
    output = b""
    with terminal, contextlib.suppress(OSError):
        while chunk := terminal.read(4096):
            output += chunk
    assert process.wait() == 0
    return output.decode()


def test_every_command_has_help_with_examples_whose_options_exist():
    commands = re.findall(r"^  (\w+)  +[A-Z]", vgprof("--help").stdout, re.M)
    assert {"run", "report", "tree", "callers", "annotate", "heap", "diff"} <= set(commands)
    for command in commands:
        text = vgprof(command, "--help").stdout
        assert text == vgprof("help", command).stdout
        description, examples = text.split("Examples:\n")
        assert f"vgprof {command}" in examples
        for line in re.findall(rf"vgprof {command} ([^|&>\n]*)", examples):
            for option in re.findall(r"--[a-z-]+", line):
                assert option in description


@pytest.mark.parametrize(
    "command, message",
    [
        ("reprot", "did you mean 'report'"),
        ("report --evnet=Ir", "did you mean '--event'"),
        ("report --event=peekB", "did you mean 'peakB'"),
        ("report --event=cycles", "choose from Ir, totB"),
        ("report --event=", "unknown event"),
        ("report --by=fucntion", "did you mean 'function'"),
        ("report --format=xml", "choose from text, json, csv"),
        ("report --top=-1", "--top needs"),
        ("report --by=site --event=Ir", "allocIr"),
        ("report --by=type --inclusive", "--inclusive applies"),
        ("report --min-size=2K --max-size=1K", "--min-size is above"),
        ("tree --threshold=101", "--threshold needs"),
        ("tree --event=Ir,totB", "one event"),
        ("callers t_lief", "did you mean 't_leaf'"),
        ("annotate --source=querys.c", "did you mean 'queries.c'"),
        ("diff", "two profiles"),
    ],
)
def test_slips(queries, command, message):
    done = vgprof(*command.split(), queries.path, status=2)
    assert message in done.stderr and not done.stdout


def test_the_newest_profile_is_the_default(queries, habits):
    assert "no profile in this folder" in vgprof("report", status=2).stderr
    for age, (source, name) in enumerate([(habits, "any name"), (queries, "vgprof.out.1")]):
        os.utime(shutil.copy(source.path, name), (0, 1000 - age))
    write("notes.txt", "newer, but no profile")
    done = vgprof("report")
    assert "any name" in done.stderr and "t_peak" in done.stdout
    Path("vgprof.out.2").touch()
    assert "vgprof.out.2" in vgprof("report", status=2).stderr


@pytest.mark.parametrize("command", READERS)
def test_output_fits_the_terminal_and_is_coloured_only_there(habits, command):
    arguments = words(command, shutil.copy(habits.path, "p"))
    coloured = read_to_end(*start_on_terminal(*arguments, columns=72))
    plain = read_to_end(*start_on_terminal(*arguments, columns=72, env={"NO_COLOR": "1"}))
    assert plain == re.sub(r"\x1b\[\d+m", "", coloured) != coloured
    assert max(len(line) for line in plain.splitlines() if not line.startswith("/")) <= 72
    assert "\x1b" not in vgprof(*arguments).stdout


def test_progress_shows_while_a_read_takes_long(queries):
    os.mkfifo("slow")
    process, terminal = start_on_terminal("report", "slow")
    assert terminal.read(4096).startswith(b"\rvgprof: reading slow")
    Path("slow").write_bytes(queries.path.read_bytes())
    assert re.search(r"\r +\r.*t_leaf", read_to_end(process, terminal), re.S)


@pytest.mark.parametrize("trap", ["", "trap '' PIPE; "])
def test_a_closed_pipe_is_quiet(queries, trap):
    reading, writing = os.pipe()
    os.close(reading)
    command = trap + "exec " + shlex.join([str(VGPROF), "report", "--top=0", str(queries.path)])
    done = run("sh", "-c", command, stdout=writing, status=0 if trap else -signal.SIGPIPE)
    os.close(writing)
    assert done.stderr == ""


def test_a_full_disk_is_an_error(queries):
    with open("/dev/full", "w") as full:
        assert "No space" in vgprof("report", queries.path, stdout=full, status=2).stderr


@pytest.mark.parametrize("command", READERS)
def test_a_bad_file_gives_no_output(queries, command):
    whole = queries.path.read_bytes()
    for name, content in dict(
        empty=b"", cut=whole[: len(whole) // 2], foreign=b"\x7fELF\0"
    ).items():
        Path(name).write_bytes(content)
    for name in ("empty", "cut", "foreign", "absent"):
        done = vgprof(*words(command, name), status=2)
        assert name in done.stderr and not done.stdout


def test_what_was_not_measured_is_unknown_everywhere():
    source = write("hidden.c", "#include <stdlib.h>\nint main(void) { return !malloc(100); }")
    screen = vgprof("run", "-o", "out", build(source, "-O0", "-static", "-s")).stderr
    assert re.search(r"Heap +unknown", screen)
    report = as_json("report", "out")
    assert report["totals"]["totB"] is None and report["rows"][0]["self"]["peakB"] is None
    table = csv.DictReader(io.StringIO(vgprof("report", "--format=csv", "out").stdout))
    assert {row["self.totB"] for row in table} == {""}
    assert "(totB): unknown" in vgprof("report", "--by=site", "out").stdout
    assert re.search(r"unknown +totB", vgprof("diff", "out", "out").stdout)
    assert "no change" not in vgprof("diff", "--event=totB", "out", "out").stdout
    for command in ("tree --event=totB", "diff --fail-above=totB=0 FILE"):
        assert "totB is unknown" in vgprof(*words(command, "out"), status=2).stderr


def test_names_stay_text():
    names = ["=cmd()", 'a,"b"', "esc\x1b[2J", "bad\udcff", "x|`y`<b>"]
    costs = "".join(f"fn={name}\n1 {9 - index}\n" for index, name in enumerate(names))
    write("new", f"# callgrind format\nevents: Ir\nfl=a.c\n{costs}totals: 35\n")
    write("old", "# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n1 1\ntotals: 1\n")

    table = csv.DictReader(io.StringIO(vgprof("report", "--format=csv", "new").stdout))
    assert [row["name"] for row in table][:2] == ["'=cmd()", 'a,"b"']
    assert [row["name"] for row in as_json("report", "new")["rows"]][:2] == names[:2]
    text = vgprof("report", "--full-names", "new", binary=True).stdout.decode()
    assert "\x1b" not in text and "bad\\xff" in text
    markdown = vgprof("diff", "--format=markdown", "--full-names", "old", "new").stdout
    assert "| `` x\\|`y`<b> `` |" in markdown


def test_a_plain_callgrind_file():
    valgrind(
        "--callgrind-out-file=flat", "--cache-sim=yes", build("context.c", "-O2"), tool="callgrind"
    )
    rows = {row["name"]: row for row in as_json("report", "--event=Dw", "flat")["rows"]}
    assert (units(rows["t_through"]["inclusive"]["Ir"]), rows["t_through"]["calls"]) == (10, 2)
    callers = as_json("callers", "t_through", "flat")["rows"][:2]
    assert [(row["name"], units(row["cost"])) for row in callers] == [
        ("t_writer", 9),
        ("t_reader", 1),
    ]
    assert re.search(
        r"180,001 +12 +WORK\(9\)", vgprof("annotate", "--source=context.c", "flat").stdout
    )
    for command in (
        "tree",
        "heap",
        "report --by=site",
        "report --focus=main",
        "diff --by=stack FILE",
    ):
        assert "flat: it has no stacks" in vgprof(*words(command, "flat"), status=2).stderr


def test_a_trace_log_has_calls_but_no_cost_for_each_caller():
    source = write(
        "traced.d",
        """
        int leaf(int n) { return n * 2; }
        int twice(int n) { return leaf(n) + leaf(n); }
        void main() { foreach (i; 0 .. 5) twice(i); leaf(0); }
        """,
    )
    run(build(source, "-fdmd-trace-functions"))
    rows = as_json("callers", "leaf")["rows"]
    assert [(row["calls"], row["cost"]) for row in rows if row["role"] == "caller"] == [
        (10, None),
        (1, None),
    ]
    assert re.search(r"caller +unknown +10 +traced.twice", vgprof("callers", "leaf").stdout)
    assert re.search(r" 11 +traced.leaf\n", vgprof("report").stdout)
