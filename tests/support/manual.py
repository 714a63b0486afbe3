"""Runs the sessions that a page of the manual shows in its `console` blocks."""

import math
import re
import shutil

from .commands import run
from .paths import SOURCE, TOOL_DIR, VGPROF

_BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
_STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
# A change that is only noise can have either sign, or be 0. The figures beside it are checked.
_CHANGE = re.compile(r"(?<!\S)([+-]\d[\d,.]*%?|0)( [KMG]iB| B)?(?!\S)")
_SEPARATOR = "\f"
_MACHINE_DEPENDENT = re.compile(r"mapped|mapping|map(Peak)?B|resident|overhead", re.I)
_START_UP = 100_000  # instructions before main, roughly


def _outline(line):
    """What stays the same with another compiler or libc: the words, and a status on its own."""
    if line.isdigit() or not re.search(r"[A-Za-z]", line):
        return line if len(line) == 1 else ""
    line = _CHANGE.sub("", line)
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


def _figures(line):
    """Each number with its unit, but for changes, process ids and parts of names."""
    line = re.sub(r"\b(process|pid) \d+", "", _CHANGE.sub("", line), flags=re.I)
    found = re.findall(r"(?<![\w.:/+-])(\d[\d,]*(?:\.\d+)?)(%| [KMG]iB| B\b|(?![\w.]))", line)
    return [(float(number.replace(",", "")), unit) for number, unit in found]


def _is_close(shown, real):
    """Counts move a little with the environment, which start-up reads, and with the paths."""
    (a, unit), (b, other_unit) = shown, real
    slack = _START_UP / 2 if a > _START_UP and not unit else 0.3
    return unit == other_unit and math.isclose(a, b, rel_tol=0.02, abs_tol=slack)


def _are_close(shown, real):
    return len(shown) == len(real) and all(map(_is_close, shown, real))


def check_page(page, figures_repeat=True):
    """Asserts that each command works, and prints the lines shown."""
    sessions = run_sessions(page)
    assert sessions
    for command, shown, real in sessions:
        for line in filter(_outline, shown.splitlines()):
            alike = [other for other in real.splitlines() if _outline(other) == _outline(line)]
            if figures_repeat and not _MACHINE_DEPENDENT.search(line):
                alike = [other for other in alike if _are_close(_figures(line), _figures(other))]
            assert alike, f"{command} did not print\n{line}\nbut\n{real}"
