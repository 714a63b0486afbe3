"""Profiles a program, and reads the result.

The *marked* functions are `main` and those whose names begin with `t_`. The methods `work`, `heap`
and `calls` show only these, so a test can state its whole expected answer without naming libc's
insides.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from functools import cached_property
from pathlib import Path

from . import await_all
from .callgrind import Callgrind
from .commands import valgrind, vgprof

WORK_UNIT = 20_000  # instructions in WORK(1) of tests/programs/probe.h


def marked(name):
    """The bare name of a marked function, or None."""
    match = re.match(r"(main|t_\w+)(?!\w)", name)
    return match and match[1]


def without_recursion(stacks):
    """What folding recursion must keep of each stack: its functions in order of first entry, and
    which of them was running. So "main;t_a;t_b;t_a;t_b;t_a" becomes "main;t_a;t_b;t_a"."""
    folded = Counter()
    for stack, cost in stacks.items():
        frames = stack.split(";")
        entered = list(dict.fromkeys(frames))
        folded[";".join(entered if entered[-1] == frames[-1] else [*entered, frames[-1]])] += cost
    return dict(folded)


class Profile:
    """Profile files, read as one. `process` is the finished run that wrote them, if known."""

    def __init__(self, *files, process=None):
        self.files = [Path(file).absolute() for file in files]
        self.process = process

    @property
    def path(self):
        """The only file."""
        assert len(self.files) == 1
        return self.files[0]

    @cached_property
    def body(self):
        """The only file as other viewers read it: a Callgrind."""
        return Callgrind(self.path)

    def report(self, *options):
        """All of `vgprof report --format=json OPTIONS`."""
        return json.loads(
            vgprof("report", "--format=json", "--top=0", *options, *self.files).stdout
        )

    def rows(self, *options):
        """The report's rows by name."""
        return {row["name"]: row for row in self.report(*options)["rows"]}

    @cached_property
    def totals(self):
        """{event: n}"""
        return self.report()["totals"]

    def stacks(self, event="Ir", *options):
        """{"root;...;leaf": n}, from `vgprof export --format=folded`."""
        folded = vgprof("export", "--format=folded", f"--event={event}", *options, *self.files)
        stacks = Counter()
        for line in folded.stdout.split("\n")[:-1]:
            stack, cost = line.rsplit(" ", 1)
            stacks[stack] += int(cost)
        return stacks

    def marked_stacks(self, event, *options):
        """The stacks that end in a marked function, with the other frames left out."""
        stacks = Counter()
        for stack, cost in self.stacks(event, *options).items():
            frames = [marked(frame) for frame in stack.split(";")]
            if frames[-1] and cost:
                stacks[";".join(filter(None, frames))] += cost
        return dict(stacks)

    def work(self):
        """Where WORK(n) ran: {"main;t_outer;t_inner": n}."""
        units = {stack: round(cost / WORK_UNIT) for stack, cost in self.marked_stacks("Ir").items()}
        return {stack: n for stack, n in units.items() if n}

    def heap(self, event="curB"):
        """A heap event of the marked functions that call an allocator: {"main;t_inner": n}."""
        return self.marked_stacks(event)

    def calls(self):
        """Direct calls between marked functions, from the body: {"t_outer>t_inner": count}."""
        calls = Counter()
        for file in self.files:
            for (caller, callee), count in Callgrind(file).calls.items():
                if marked(caller) and marked(callee):
                    calls[f"{marked(caller)}>{marked(callee)}"] += count
        return dict(calls)

    def own(self, event="Ir"):
        """The marked functions' own cost, from the body: {"t_inner": n}."""
        own = Counter()
        for file in self.files:
            for function, costs in Callgrind(file).own.items():
                if marked(function) and costs[event]:
                    own[marked(function)] += costs[event]
        return dict(own)

    def check_sums(self):
        """Asserts that all views agree on the totals, and that no function exceeds them."""
        report = self.report()
        totals = report["totals"]
        for event in ("Ir", "totB", "curB", "totFdB", "peakB"):
            assert sum(self.stacks(event).values()) == totals[event], event
        for event, total in totals.items():
            assert sum(row["self"].get(event, 0) for row in report["rows"]) == total, event
            assert max(row["inclusive"].get(event, 0) for row in report["rows"]) <= total, event
        bodies = [Callgrind(file) for file in self.files]
        for body in bodies:
            assert body.totals == body.stated("summary") == body.stated("totals")
        assert sum(body.totals["Ir"] for body in bodies) == totals["Ir"]


def profile(*command, options=(), **run_options):
    """Runs `valgrind --tool=vgprof OPTIONS COMMAND`, and returns a Profile of all that it wrote.

    Other keywords, such as `status` and `env`, are those of `run`.
    """
    directory = Path(tempfile.mkdtemp(prefix="profiles.", dir=".")).absolute()
    process = valgrind(f"--vgprof-out-file={directory}/%p.out", *options, *command, **run_options)
    files = sorted(directory.iterdir())
    assert files, f"no profile was written:\n{process.stderr}"
    return Profile(*files, process=process)


def profile_with_memory(*command, **options):
    """As `profile`, with the peak resident bytes of the collector or the symbolizer."""
    launcher = ["time", "--format=%M", "--output=memory", sys.executable, "-I", await_all.__file__]
    result = profile(*command, launcher=launcher, **options)
    return result, int(Path("memory").read_text()) * 1024
