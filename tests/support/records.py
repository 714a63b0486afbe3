"""Builds raw records by hand, to replay what a real run rarely gives. The layout is read from
record.h and holders.h, and fields are given by their names there; those left out are 0."""

import re
import struct
from pathlib import Path

from .commands import vgprof
from .paths import SOURCE
from .profiles import Profile

_TEXT = "".join((SOURCE / "vgprof/record" / name).read_text() for name in ("record.h", "holders.h"))
_HEADER = re.sub(r"/\*.*?\*/", "", _TEXT, flags=re.S)


def _read_constants():
    constants = {}
    for body in re.findall(r"enum \{(.*?)\}", _HEADER, re.S):
        value = -1
        for name, base, shift in re.findall(r"RECORD_(\w+)(?: = (\d+)(?: << (\d+))?)?", body):
            value = constants[name] = int(base) << int(shift or 0) if base else value + 1
    return constants


CONSTANTS = _read_constants()
_STRUCTS = {
    name: re.findall(r"(\w+) (\w+)(?:\[RECORD_(\w+)\])?;", body)
    for body, name in re.findall(r"typedef struct \{([^{}]*)\} (\w+);", _HEADER)
}


def _pack(kind, value):
    """A struct is a dict or a tuple; a number may be the name of a constant, less its RECORD_."""
    if kind not in _STRUCTS:
        size = int(re.search(r"\d+", kind)[0]) // 8
        return (CONSTANTS.get(value, value or 0) % 256**size).to_bytes(size, "little")
    names = [name for _, name, _ in _STRUCTS[kind]]
    fields = value if isinstance(value, dict) else dict(zip(names, value or ()))
    assert set(fields) <= set(names)
    return b"".join(
        bytes(fields.get(name, ())).ljust(CONSTANTS[length] * len(_pack(member, 0)), b"\0")
        if length
        else _pack(member, fields.get(name))
        for member, name, length in _STRUCTS[kind]
    )


def _pack_number(number):
    high, low = divmod(number % 2**64, 128)
    return bytes([low + 128]) + _pack_number(high) if high else bytes([low])


class Record:
    """One process, with a program, a thread and a segment whose root is `root`."""

    def __init__(self, command="./app", **process):
        self.chunks = []
        self._counts = {}
        self._functions = {}
        process = {"pid": 100, "part": 1, "flags": "SAW_MALLOC"} | process
        self.add("PROCESS", "RecordProcess", process)
        self.add("ARGUMENT", None, None, command)
        self.program = self.object("/nowhere/app", flags="OBJECT_SYMTAB")
        self.thread()
        self.segment()

    def add(self, chunk, kind=None, fields=None, *texts):
        """Adds a chunk with one entry, and returns the entry's number."""
        body = _pack(kind, fields) if kind else b""
        body += b"".join(text.encode(errors="surrogateescape") + b"\0" for text in texts)
        return self.add_bytes(chunk, body)

    def add_bytes(self, chunk, body):
        padding = bytes(-len(body) % CONSTANTS["ALIGNMENT"])
        self.chunks.append(struct.pack("<II", CONSTANTS[chunk], len(body)) + body + padding)
        self._counts[chunk] = self._counts.get(chunk, 0) + 1
        return self._counts[chunk]

    def object(self, path, **fields):
        return self.add("OBJECT", "RecordObject", fields, path, "")

    def thread(self, name=""):
        number = self._counts.get("THREAD", 0) + 1
        return self.add("THREAD", "RecordThread", {"number": number}, name)

    def function(self, symbol, **fields):
        address = 0x1000 + 0x10 * self._counts.get("FUNCTION", 0)
        kind = "ALLOCATOR" if symbol in ("malloc", "free", "_Znwm", "gc_malloc") else "CODE"
        fields = {"address": address, "object": self.program, "kind": kind} | fields
        return self.add("FUNCTION", "RecordFunction", fields, symbol)

    def segment(self):
        self.add("SEGMENT")
        self._counts["NODES"] = 0
        self.root = self.node(kind="ROOT", site=1)

    def node(self, kind="ROOT", parent=0, site=0, function=0, calls=0, instructions=0):
        """As packed_node.h says."""
        distance = (self._counts["NODES"] + 1 - parent) % 2**32
        numbers = distance << 2 | CONSTANTS.get(kind, kind), site, function, calls, instructions
        return self.add_bytes("NODES", b"".join(map(_pack_number, numbers)))

    def call(self, parent, function, instructions=0, calls=1, kind="CALL"):
        """`function` is a number, or a symbol that stands for the same function each time."""
        if isinstance(function, str):
            if function not in self._functions:
                self._functions[function] = self.function(function)
            function = self._functions[function]
        return self.node(
            kind=kind, parent=parent, function=function, calls=calls, instructions=instructions
        )

    def stack(self, text, instructions=0):
        """A new node for each frame of "a;b;c". Returns the last, which has the instructions."""
        *callers, leaf = text.split(";")
        node = self.root
        for function in callers:
            node = self.call(node, function, calls=0)
        return self.call(node, leaf, instructions)

    def stretch(self, lengths, runs, address=0, object=0, node=0, function=0):
        """A stretch that ran in `node`, or in the nodes of `function` together."""
        fields = dict(address=address, object=object, instructions=len(lengths), lengths=lengths)
        stretch = self.add("STRETCHES", "RecordStretch", fields)
        self.add("COUNTS", "RecordCount", (node, function, stretch, 0, 0, runs))
        return stretch

    def blocks(self, node, count, size, freed_by=0, type=None, heap="HEAP_C", **tally):
        """Blocks that were allocated at `node`, and are live unless `freed_by` another."""
        name = type and self.add("TYPE_NAME", "RecordTypeName", {"source": "TYPE_DECLARED"}, type)
        origin = self._counts.get("ORIGINS", 0) + 1
        fields = {"id": origin, "node": node, "heap": heap, "type_name": name}
        self.add("ORIGINS", "RecordOrigin", fields)
        amount = (count, count * size)
        fields = {"origin": origin, "freeing_node": freed_by, "allocated": amount, "ended": amount}
        self.add("TALLIES", "RecordTally", fields | {"smallest": size, "largest": size} | tally)

    def __bytes__(self):
        header = b"vgprofRW" + struct.pack("<Q", CONSTANTS["VERSION"])
        return header + b"".join(self.chunks) + struct.pack("<II", CONSTANTS["END"], 0)

    def symbolize(self, *options, to="out"):
        Path("record").write_bytes(bytes(self))
        return Profile(to, process=vgprof("symbolize", "-o", to, *options, "record"))
