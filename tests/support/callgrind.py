"""A strict reader of the callgrind format that shares nothing with vgprof's own."""

import re
from collections import Counter, defaultdict
from pathlib import Path

_HEADER = re.compile(r"([a-z]+): *(.*)")
_POSITION = re.compile(r"(c?ob|c?f[lien])=(?:\((\d+)\)(?: |$))?(.*)")
_COSTS = re.compile(r"(\*|[+-]?\d+)((?: +\d+)*) *")
_CALLS = re.compile(r"calls=(\d+) +(\*|[+-]?\d+) *")
_NAME_SPACES = {"ob": "object", "fn": "function", "fl": "file", "fi": "file", "fe": "file"}


class Callgrind:
    """One file with `positions: line`. Any line that the format does not allow fails the test.

    header    {key: [value, ...]}
    events    the event names, in order
    totals    {event: n}, added up from the body
    own       {function: {event: n}}
    lines     {(function, file, line): {event: n}}
    calls     {(caller, callee): count}
    arcs      {(caller, callee): {event: inclusive cost}}
    objects   {function: object}
    """

    def __init__(self, path):
        self.header = defaultdict(list)
        self.events = []
        self.totals = Counter()
        self.own = defaultdict(Counter)
        self.lines = defaultdict(Counter)
        self.calls = Counter()
        self.arcs = defaultdict(Counter)
        self.objects = {}
        self._names = {}
        self._current = {}
        self._line = 0
        self._call_count = None
        for text in Path(path).read_bytes().decode(errors="surrogateescape").split("\n"):
            if text and not text.startswith("#"):
                self._read_line(text)

    def stated(self, key):
        """The figures of the `summary` or `totals` line, by event."""
        (figures,) = self.header[key]
        return self._by_event(figures)

    def _by_event(self, figures):
        numbers = [int(figure) for figure in figures.split()]
        assert len(numbers) <= len(self.events)
        return Counter({event: n for event, n in zip(self.events, numbers) if n})

    def _read_line(self, text):
        if match := _COSTS.fullmatch(text):
            self._read_costs(*match.groups())
        elif match := _POSITION.fullmatch(text):
            self._read_position(*match.groups())
        elif match := _CALLS.fullmatch(text):
            self._call_count = int(match[1])
        elif match := _HEADER.fullmatch(text):
            self.header[match[1]].append(match[2])
            if match[1] == "events":
                self.events = match[2].split()
        else:
            raise AssertionError(f"not callgrind format: {text!r}")

    def _read_position(self, key, number, name):
        if number:
            identity = (_NAME_SPACES[key.removeprefix("c")], number)
            if name:
                assert self._names.setdefault(identity, name) == name
            name = self._names[identity]
        self._current["fl" if key in ("fi", "fe") else key] = name
        if key == "fn":
            self.objects[name] = self._current.get("ob")

    def _read_costs(self, position, figures):
        if position != "*":
            self._line = int(position) + (self._line if position[0] in "+-" else 0)
        costs = self._by_event(figures)
        function = self._current["fn"]
        if self._call_count is None:
            self.totals.update(costs)
            self.own[function].update(costs)
            self.lines[function, self._current.get("fl"), self._line].update(costs)
        else:
            arc = (function, self._current["cfn"])
            self.calls[arc] += self._call_count
            self.arcs[arc].update(costs)
            self._call_count = None
