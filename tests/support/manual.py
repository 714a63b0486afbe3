"""Runs the sessions that a page of the manual shows in its `console` blocks."""

import re
import shutil

from .commands import run
from .paths import SOURCE, TOOL_DIR, VGPROF

_BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
_STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
_SEPARATOR = "\f"


def _outline(line):
    """What stays the same with another compiler or libc: the words, and a status on its own."""
    if line.isdigit() or not re.search(r"[A-Za-z]", line):
        return line if len(line) == 1 else ""
    return " ".join(re.sub(r"0x\w+|<?\d[\d,.]*( [KMG]iB| B\b)?|/\S+/|[▁-█]", "", line).split())


def run_sessions(page):
    """Runs the page's commands in one shell, in a copy of docs/examples, and stops at a failure.

    Returns (command, shown output, real output) for each.
    """
    shutil.copytree(SOURCE / "docs/examples", ".", dirs_exist_ok=True)
    text = (SOURCE / "docs" / page).read_text()
    steps = [step for block in _BLOCK.findall(text) for step in _STEP.findall(block)]
    script = "".join(f"{command} || exit\nprintf '{_SEPARATOR}'\n" for command, _ in steps)
    env = {"COLUMNS": 100, "VALGRIND_LIB": TOOL_DIR, "CPATH": SOURCE / "include"}
    prologue = 'exec 2>&1; PATH="$0:$PATH"\n'
    output = run("bash", "-o", "pipefail", "-c", prologue + script, VGPROF.parent, env=env).stdout
    return [(*step, real) for step, real in zip(steps, output.split(_SEPARATOR))]


def check_page(page):
    """Asserts that each command works, and prints the lines shown, whatever their figures."""
    sessions = run_sessions(page)
    assert sessions
    for command, shown, real in sessions:
        printed = {_outline(line) for line in real.splitlines()} | {""}
        assert not [line for line in shown.splitlines() if _outline(line) not in printed], (
            command + "\n" + real
        )
