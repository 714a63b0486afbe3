"""Times one command, and finds the most memory that it and its children held at once."""

import os
import select
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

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
            memory = max(memory, sum(_resident_by_program(process.pid, {}).values()))
        wall = time.perf_counter() - start
        os.close(ending)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        said = messages.read()[-1000:].decode(errors="replace")
        return Measurement(
            wall=wall,
            cpu=usage.ru_utime + usage.ru_stime,
            memory=max(memory, usage.ru_maxrss * 1024),
            output=sum(file.stat().st_size for file in Path(directory).iterdir()),
            error=f"status {process.returncode}\n{said}" if process.returncode else None,
        )
