"""Times one command, and finds the most memory that it and its descendants held at once."""

import os
import select
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support.await_all import adopt_orphans, reap_all

SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class Measurement:
    wall: float
    cpu: float
    memory: int  # bytes
    output: int  # bytes left in the directory
    error: str | None = None


def _resident_by_program(pid, sizes):
    """A fork shares its parent's pages, so the processes of one executable count once."""
    process = Path(f"/proc/{pid}")
    try:
        program = os.readlink(process / "exe")
        pages = int((process / "statm").read_text().split()[1])
        sizes[program] = max(sizes.get(program, 0), pages * os.sysconf("SC_PAGESIZE"))
        for children in process.glob("task/*/children"):
            for child in children.read_text().split():
                _resident_by_program(child, sizes)
    except OSError:
        pass  # it has just ended
    return sizes


def measure(command, env=None):
    """Runs `command` in an empty directory, until it has ended and its files are written."""
    with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile() as messages:
        adopt_orphans()
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=directory,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=messages,
        )
        ending = os.pidfd_open(process.pid)
        memory = 0
        while not select.select([ending], [], [], SAMPLE_SECONDS)[0]:
            sizes = _resident_by_program(os.getpid(), {})
            del sizes[os.readlink("/proc/self/exe")]
            memory = max(memory, sum(sizes.values()))
        wall = time.perf_counter() - start
        os.close(ending)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        usages = [usage, *reap_all()]
        messages.seek(0)
        said = messages.read()[-1000:].decode(errors="replace")
        return Measurement(
            wall=wall,
            cpu=sum(each.ru_utime + each.ru_stime for each in usages),
            memory=max(memory, *(each.ru_maxrss * 1024 for each in usages)),
            output=sum(file.stat().st_size for file in Path(directory).iterdir()),
            error=f"status {process.returncode}\n{said}" if process.returncode else None,
        )
