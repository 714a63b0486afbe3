"""Steering a process while it runs: `vgprof control`, vgdb, and dumps by the clock."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support import TOOL_DIR, VALGRIND, Profile, build, profile, run, vgprof, write
from support.await_all import adopt_orphans
from support.commands import HANG_SECONDS, environment

ECHO = """
    #include <unistd.h>
    #include "probe.h"
    FRAME void t_serve(void) { WORK(1); LEAK(10); }
    FRAME void t_spin(void) { for (;;) WORK(1); }
    int main(void)
    {
        for (char letter; read(0, &letter, 1) == 1;) {
            t_serve();
            REQUIRE(write(1, &letter, 1) == 1);
            if (letter == 's')
                t_spin();
        }
        return 0;
    }
"""


@contextlib.contextmanager
def started(*command):
    """Its temporary folder is not that of the commands that steer it."""
    Path("private").mkdir()
    env = environment({"VALGRIND_LIB": TOOL_DIR, "TMPDIR": Path("private").absolute()})
    # A shell starts a background job with SIGINT ignored, which the program would inherit.
    words = ["env", "--default-signal=INT", VALGRIND, "--tool=vgprof", "-q"]
    words += ["--vgprof-out-file=out", *command]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(words, env=env, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def ask(process, letters):
    for letter in letters:
        process.stdin.write(letter.encode())
        assert process.stdout.read(1) == letter.encode()


def control(process, *words):
    return vgprof("control", process.pid, *words).stdout


def dump(process, *label):
    return Profile(control(process, "dump", *label).removeprefix("Profile: ").rstrip("\n"))


@pytest.fixture
def echo():
    return build(write("echo.c", ECHO), "-O2")


def test_each_command(echo):
    with started("--instr-atstart=no", echo) as process:
        ask(process, "a")
        assert "Counting: off\nThreads: 1\nDumps: 0\n" in control(process, "status")
        assert control(process, "start") == "Counting: on\n"
        ask(process, "bb")
        control(process, "zero")
        ask(process, "ccc")
        assert control(process, "stop") == "Counting: off\n"
        ask(process, "dddd")
        first = dump(process, "after 'd' 100%s")
        assert first.work() == {"main;t_serve": 3}
        assert (first.totals["totB"], first.totals["curB"]) == (30, 100)
        assert "Trigger: dump after 'd' 100%s" in first.body.header["desc"]

        control(process, "start")
        ask(process, "s")
        assert dump(process).work().keys() == {"main;t_serve", "main;t_spin"}


def test_vgdb_takes_callgrind_s_words(echo):
    with started(echo) as process:

        def monitor(*words):
            vgdb = VALGRIND.with_name("vgdb")
            return run(vgdb, f"--pid={process.pid}", *words, env={"TMPDIR": "private"}).stdout

        ask(process, "a")
        assert "vgprof monitor commands" in monitor("help")
        monitor("instrumentation", "off")
        ask(process, "bb")
        monitor("instrumentation", "on")
        ask(process, "cccc")
        monitor("dump")
        assert Profile("out.1").work() == {"main;t_serve": 5}


def test_what_cannot_be_steered(echo):
    assert "does not run under vgprof" in vgprof("control", os.getpid(), "dump", status=2).stderr
    assert "no process" in vgprof("control", 2**31 - 1, "dump", status=2).stderr
    assert "dump" in vgprof("control", os.getpid(), "dupm", status=2).stderr
    assert "by its id" in vgprof("control", "dump", status=2).stderr
    with started("--vgdb=no", echo) as process:
        ask(process, "a")
        assert "--vgdb=no" in vgprof("control", process.pid, "dump", status=2).stderr


def test_dumps_by_the_clock_add_up_to_the_run():
    program = build("regions.c", "-O2")
    whole = profile(program, "nested", "wrapped")
    parts = profile(program, "nested", "wrapped", options=["--dump-every=50000"])
    assert len(parts.files) == whole.totals["Ir"] // 50_000 + 1
    for event in "Ir", "totB", "curB", "peakB":
        assert parts.stacks(event, "--hide-inlined") == whole.stacks(event, "--hide-inlined"), event
    longest_block = 100
    for file in parts.files[1:]:
        assert abs(Profile(file).body.totals["Ir"] - 50_000) < longest_block


def descendants(pid):
    children = [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return children + [grandchild for child in children for grandchild in descendants(child)]


@pytest.fixture
def symbolizers():
    """A function that lists the detached server of the test's run, and then its workers."""
    earlier = set(descendants(os.getpid()))
    adopt_orphans()
    yield lambda: [
        pid
        for pid in descendants(os.getpid())
        if pid not in earlier and Path(f"/proc/{pid}/comm").read_text() == "vgprof\n"
    ]
    adopt_orphans(False)


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return not os.readlink(f"/proc/{pid}/exe")
    return True


@pytest.mark.parametrize("victim", [0, 1], ids=["server", "worker"])
def test_the_symbolizer_outlives_a_ctrl_c_and_is_replaced_if_killed(echo, symbolizers, victim):
    with started(echo) as process:
        ask(process, "a")
        dump(process)
        symbolizer = symbolizers()[victim]
        os.kill(symbolizer, signal.SIGKILL)
        wait_until(lambda: has_ended(symbolizer))
        ask(process, "bb")
        assert dump(process).work() == {"main;t_serve": 2}
        ask(process, "ccc")
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
    assert Profile("out").work() == {"main;t_serve": 3}


def test_a_server_under_load(symbolizers):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = ["-h", "127.0.0.1", "-p", str(port)]
    settings = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--logfile", "log"]
    # Debian's server is this link. Its package would also start one as a service.
    Path("redis-server").symlink_to(shutil.which("redis-check-rdb"))
    with started("./redis-server", *settings) as server:
        wait_until(lambda: Path("log").exists() and "Ready to accept" in Path("log").read_text())
        reads = ["redis-benchmark", *address, "-c", "2", "-l", "-t", "get"]
        with subprocess.Popen(reads, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as load:
            try:
                before = dump(server, "before")
                run("redis-benchmark", *address, "-n", 2000, "-r", 10**9, "-d", 1000, "-t", "set")
                after = dump(server, "after")
            finally:
                load.kill()
        helpers = symbolizers()
        server.send_signal(signal.SIGKILL)
    assert helpers
    wait_until(lambda: all(map(has_ended, helpers)))

    assert sorted(path.name for path in Path().glob("out*")) == ["out.1", "out.2"]
    before.check_sums()
    after.check_sums()
    assert after.rows()["setCommand"]["calls"] == 2000
    assert after.totals["curB"] - before.totals["curB"] > 1990 * 1000
    hidden = "--hide=z*alloc*"
    changes = vgprof("diff", "--event=curB", hidden, "--format=json", before.path, after.path)
    assert "sds" in json.loads(changes.stdout)["rows"][0]["name"]


def test_gdb_stops_at_a_breakpoint_and_changes_no_count():
    program = build("context.c", "-O2")
    with started("--vgdb-error=0", program) as process:
        target = f"target remote | {VALGRIND.with_name('vgdb')} --wait=60 --pid={process.pid}"
        steps = [target, "break t_heavy", "continue", "backtrace", "stepi", "delete", "continue"]
        words = [f"--eval-command={step}" for step in steps]
        said = run("gdb", "-batch", "-nx", *words, program, env={"TMPDIR": "private"}).stdout
        assert process.wait(HANG_SECONDS) == 0
    assert "Breakpoint 1, t_heavy" in said and " in t_writer " in said
    assert Profile("out").work() == {
        "main;t_reader;t_through;t_light": 1,
        "main;t_writer;t_through;t_heavy": 9,
    }
