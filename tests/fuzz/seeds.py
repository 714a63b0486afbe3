"""Usage: seeds.py TARGET FOLDER. Fills the folder with small sound inputs for a fuzz target."""

import base64
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

from support import SOURCE
from support.records import CONSTANTS, Record

FROZEN = SOURCE / "tests/formats/frozen"

CALLGRIND = """\
version: 1
creator: {}
pid: 7
cmd: ./app
part: 1
desc: Trigger: Program termination
positions: instr line
event: Dr : Reads
events: Ir Dr
summary: 12 1
ob=(1) /app
fl=(1) app.c
fn=(1) main
0x10 3 2
cob=(1)
cfi=(2) f.c
cfn=(2) f'2
calls=2 0x20 9
+1 * 10 1
jump=1 +2 -1
fi=(2)
fn=(2)
0x20 +6 10 1
totals: 12 1
"""

D_NAMES = [
    "_D4core8internal2gc4impl12conservativeQw3Gcx5sweepMFNbZm",
    "_D3std5range__T4iotaTiTiZQkFNaNbNiNfiiZ6Result5frontMNgFNaNbNdNiNfZNgi",
    "_DThn16_4shop5Order__T3getVii3VAyaa2_6869S3app1fZ9__lambda3MFZv",
    "HAyaS4shop4Item",
    "G4xPDFKiYAC6Object",
    "std.array.Appender!(const(immutable(char)[])[]).Appender.put(int)",
    "core.internal.newaa.Bucket!(const(a.B!(int, char)), int[2]).Bucket[]",
]

# Run, open, enter, allocate, free, exit and pause, packed as in record/trace_event.h.
EVENTS = bytes([3, 1, 1, 2, 1, 8, 1, 13, 2, 1, 64, 16, 14, 2, 1, 0, 16, 9, 12])
HEAP_EVENT_INDEX = bytes([2, 0, 7, 0, 12, 0])


def sample_record():
    flags = CONSTANTS["SAW_MALLOC"] | CONSTANTS["ACCESS"]
    record = Record(flags=flags, end_time=265, peak_time=200, peak_bytes=148)
    record.add("NOTE", None, None, "A note.")
    main = record.stack("main", 100)
    sort = record.call(record.call(main, "eval", 10), "sort", 20)
    inner = record.call(sort, "eval", 30, calls=0, kind="MEMBER")
    record.node(kind="RECURSION", parent=sort, function=inner, calls=3)
    malloc, free = record.call(inner, "malloc", 40, calls=5), record.call(main, "free", 5, calls=3)
    record.blocks(malloc, 2, 24, type="Node", at_peak=(2, 48), peak_time=200, bytes_read=7)
    ends = {"freed_by": free, "temporary_blocks": 2, "bytes_written": 9}
    record.blocks(malloc, 3, 100, at_peak=(1, 100), peak_time=200, **ends)
    for sample in (100, 48), (200, 148), (265, 48):
        record.add("TIMELINE", "RecordSample", sample)
    record.segment()
    record.call(record.node(kind="ROOT", site=record.thread("worker")), "serve", 60)
    return record


def add_holders(record):
    origin = {"id": 9, "node": record.stack("main;malloc")}
    record.add("BLOCK_KINDS", "RecordBlockKind", {"origin": origin, "smallest": 8, "largest": 8})
    record.add("HOLDER_ROOT", "RecordRoot", {"kind": 1, "object": 1, "size": 8}, "cache")
    record.add("HOLDER_ROOT", "RecordRoot", {"kind": 3, "function": 1, "site": 1}, "")
    for tree in (0, 0, 265), (1, 1, 200):
        record.add("HOLDER_TREE", "RecordHolderTree", tree)
        for root in 1, 2:
            record.add("HOLDERS", "RecordHolder", {"what": root})
        for parent, words in (1, (5, 64, 70, 2)), (2, ()), (3, (1,)):
            holder = {"parent": parent, "what": 1, "own": (2, 16), "words": words}
            record.add("HOLDERS", "RecordHolder", holder)


def full_record():
    record = sample_record()
    record.add("ALLOC_FN", None, None, "so*")
    record.add("SITES", "RecordSite", {"address": 0x1004, "object": 1, "length": 5})
    record.stretch([1, 4], 2, function=1)
    record.stretch([2], 1, node=record.stack("main", 1))
    record.add("JUMPS", "RecordJump", (0x1000, 0x1004, 1, 2, 1))
    record.add("CODE_EVENT", None, None, "D1mr")
    record.add("HEAP_EVENT", None, None, "oddB")
    record.add("NODE_COSTS", "RecordCost", (record.stack("main"), 1, 0, 9))
    record.add("STRETCH_COSTS", "RecordCost", (1, 1, 1, 4))
    record.blocks(record.stack("main;malloc"), 1, 8)
    record.add("TALLY_COSTS", "RecordCost", (1, 1, 0, 8))
    record.stack("f;f.part.0", 1)
    add_holders(record)
    return record


def records():
    traced = Record(flags="TRACED")
    traced.add_bytes("TRACE", HEAP_EVENT_INDEX + EVENTS)
    traced.segment()
    traced.blocks(traced.stack("main;malloc", 9), 1, 16, freed_by=2, type="Node")
    return [bytes(full_record()), bytes(traced)]


def traces():
    names = [b"\x07./app", b"\x01main", b"\x00main", b"\x01\x00", b"Node", b"app.c"]
    frames = [(8, bytes([caller, 1, 1, 5])) for caller in (0, 1)]
    pieces = [*enumerate(names, 1), *frames, (7, EVENTS), (9, b"")]
    return [b"".join(bytes([kind, len(body)]) + body for kind, body in pieces)]


def unpack_block(path):
    encoded = path.read_bytes().split(b"block begins")[1].split(b"# vgprof")[0]
    return subprocess.check_output(["zstd", "--decompress"], input=base64.b64decode(encoded))


def blocks():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        profiles = [full_record().symbolize().path, *sorted(FROZEN.glob("*.profile"))]
        return [unpack_block(profile) for profile in profiles]


def unpack_trace(path):
    packed = path.read_bytes().split(b"\n", 1)[1][1:]
    return subprocess.check_output(["zstd", "--decompress"], input=packed)


SEEDS = {
    "profile": lambda: [(FROZEN / "stacks-1.profile").read_bytes()]
    + [CALLGRIND.format(creator).encode() for creator in ("callgrind-3", "xtree-1", "vgprof")],
    "trace_log": lambda: [(FROZEN / "trace.log").read_bytes()],
    "block": blocks,
    "record": records,
    "trace": lambda: [*traces(), *map(unpack_trace, sorted(FROZEN.glob("*.trace")))],
    "d_name": lambda: map(str.encode, D_NAMES),
}

if __name__ == "__main__":
    for number, seed in enumerate(SEEDS[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
