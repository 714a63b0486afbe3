"""A strict reader of the callgrind format that shares nothing with vgprof's own."""

import re
from collections import Counter, defaultdict
from pathlib import Path

_HEADER = re.compile(r"([a-z]+): *(.*)")
_POSITION = re.compile(r"(c?ob|[cj]?f[lien])=(?:\((\d+)\)(?: |$))?(.*)")
_NUMBER = r"(?:\*|[+-]?\d+|0x[\da-f]+)"
_COSTS = re.compile(rf"{_NUMBER}(?: +{_NUMBER})* *")
_CALLS = re.compile(rf"calls=(\d+)((?: +{_NUMBER})+) *")
_JUMP = re.compile(rf"(?:jump=(\d+)|jcnd=(\d+)/(\d+))((?: +{_NUMBER})+) *")
_NAME_SPACES = {"ob": "object", "fn": "function", "fl": "file", "fi": "file", "fe": "file"}


class Callgrind:
    """One file. Any line that the format does not allow fails the test.

    header    {key: [value, ...]}
    events    the event names, in order
    totals    {event: n}, added up from the body
    own       {function: {event: n}}
    lines     {(function, file, line): {event: n}}
    calls     {(caller, callee): count}
    arcs      {(caller, callee): {event: inclusive cost}}
    objects   {function: object}

    A position is a line, or with `positions: instr line` an address:

    by_position  {(function, position): {event: n}}
    call_sites   {(caller, position, callee): count}
    jumps        {(function, position, target): (taken, executed or None if unconditional)}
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
        self.by_position = defaultdict(Counter)
        self.call_sites = Counter()
        self.jumps = {}
        self._position = [0]
        self._jump = None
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
            self._read_costs(text.split())
        elif match := _POSITION.fullmatch(text):
            self._read_position(*match.groups())
        elif match := _CALLS.fullmatch(text):
            self._call_count = int(match[1])
            assert len(match[2].split()) == len(self._position)
        elif match := _JUMP.fullmatch(text):
            counts = int(match[1] or match[2]), match[3] and int(match[3])
            self._jump = self._locate(match[4].split())[0], counts
        elif match := _HEADER.fullmatch(text):
            self.header[match[1]].append(match[2])
            if match[1] == "events":
                self.events = match[2].split()
            elif match[1] == "positions":
                self._position = [0] * len(match[2].split())
        else:
            raise AssertionError(f"not callgrind format: {text!r}")

    def _read_position(self, key, number, name):
        if number:
            identity = (_NAME_SPACES[key.lstrip("cj")], number)
            if name:
                assert self._names.setdefault(identity, name) == name
            name = self._names[identity]
        self._current["fl" if key in ("fi", "fe") else key] = name
        if key == "fn":
            self.objects[name] = self._current.get("ob")

    def _locate(self, words):
        return [
            last if word == "*" else int(word, 0) + (last if word[0] in "+-" else 0)
            for word, last in zip(words, self._position, strict=True)
        ]

    def _read_jump(self, source):
        target, (taken, executed) = self._jump
        before = self.jumps.get((*source, target), (0, 0))
        self.jumps[*source, target] = before[0] + taken, executed and (before[1] or 0) + executed
        self._jump = None

    def _read_costs(self, words):
        self._position = self._locate(words[: len(self._position)])
        costs = self._by_event(" ".join(words[len(self._position) :]))
        function = self._current["fn"]
        if self._jump:
            assert not costs
            self._read_jump((function, self._position[0]))
        elif self._call_count is None:
            self.by_position[function, self._position[0]].update(costs)
            self.totals.update(costs)
            self.own[function].update(costs)
            self.lines[function, self._current.get("fl"), self._position[-1]].update(costs)
        else:
            arc = (function, self._current["cfn"])
            self.calls[arc] += self._call_count
            self.call_sites[function, self._position[0], arc[1]] += self._call_count
            self.arcs[arc].update(costs)
            self._call_count = None
