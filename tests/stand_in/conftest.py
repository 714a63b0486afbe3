"""Runs one command under the real callgrind and under `vgprof as-callgrind`."""

import re
from collections import Counter
from pathlib import Path

import pytest
from support import VALGRIND, VGPROF, run

# What harnesses do: find Valgrind, and then clear the environment.
HARNESS = 'found=$(command -v valgrind) && exec env -i "$found" "$@"'


class Part:
    """One dump in a file. Unlike support.Callgrind, this takes all that callgrind writes."""

    def __init__(self, text):
        self.keys = re.findall(r"^(desc: [^:]+|[a-z]+):", text, re.M)
        self.fields = dict(re.findall(r"^(desc: [^:]+|[a-z]+): *(.*)", text, re.M))
        self.events = self.fields["events"].split()
        self.totals = Counter(dict(zip(self.events, map(int, self.fields["totals"].split()))))
        self.functions = set(re.findall(r"^c?fn=(?:\(\d+\) )?(?!\(\d)(.*)", text, re.M))


class Outcome:
    """What a run left in a folder, by file name. Process ids are P1, P2 and so on, in order."""

    def __init__(self, folder):
        self.folder = folder
        pids = sorted({int(pid) for file in folder.iterdir() for pid in self._pids(file)})
        self.paths = {}
        for file in folder.iterdir():
            name = file.name
            for pid in self._pids(file):
                name = name.replace(pid, f"P{pids.index(int(pid)) + 1}")
            self.paths[name] = file
        self.texts = {name: path.read_text() for name, path in self.paths.items()}
        self.parts = {name: self._parts(text) for name, text in self.texts.items()}

    @staticmethod
    def _parts(text):
        pieces = re.split(r"(?m)^(totals:.*)", text)
        return [Part(body + totals) for body, totals in zip(pieces[::2], pieces[1::2])]

    @staticmethod
    def _pids(file):
        return re.findall(r"(?<![-\d])\d{3,}", file.name)

    def log(self, name):
        """The lines of its summary."""
        lines = re.findall(r"^==\d+== ?(.*)", self.texts[name], re.M)
        return lines[[line.startswith("Events") for line in lines].index(True) :]


@pytest.fixture
def beside_callgrind():
    """Takes a function from a folder to Valgrind's words. Returns callgrind's Outcome and ours."""

    def run_both(make_words):
        outcomes = []
        for name, prefix in (("real", []), ("ours", [VGPROF, "as-callgrind", "--"])):
            folder = Path(name).absolute()
            folder.mkdir()
            path = {"PATH": f"{VALGRIND.parent}:/usr/bin:/bin"}
            run(*prefix, "sh", "-c", HARNESS, "sh", *make_words(folder), env=path)
            outcomes.append(Outcome(folder))
        return outcomes

    return run_both
