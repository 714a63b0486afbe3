"""Damaged holders, in a raw record or in a stack block, are refused or shown, and never crash."""

import base64
import random
import subprocess
from pathlib import Path

from fuzz.seeds import add_holders, sample_record, unpack_block
from support import vgprof
from support.holders import holders

ROUNDS = 60


def sound_record():
    """The record, and where its holders begin."""
    record = sample_record()
    record.add("SITES", "RecordSite", {"address": 0x1004, "object": 1, "length": 5})
    start = len(bytes(record))
    add_holders(record)
    return record, start


def damaged(data, start, seed):
    rng, data = random.Random(seed), bytearray(data)
    for _ in range(2):
        data[rng.randrange(start, len(data))] = rng.choice([0, 1, 2, 3, 7, 100, 255])
    return bytes(data)


def test_the_sound_record_has_holders():
    rows = holders(sound_record()[0].symbolize().path, "--at=dump")["rows"]
    assert [(row["name"], row["heldB"]) for row in rows if row["depth"] == 0] == [
        ("cache (global in app)", 32),
        ("(stack of main)", 16),
    ]


def test_a_damaged_record():
    record, start = sound_record()
    statuses = set()
    for seed in range(ROUNDS):
        Path("record").write_bytes(damaged(bytes(record), start, seed))
        status = vgprof("symbolize", "-o", "out", "record", status=None).returncode
        statuses.add(status)
        if status == 0:
            assert vgprof("holders", "--heap=C", "out").stdout
    assert statuses == {0, 2}


def test_a_damaged_block():
    path = sound_record()[0].symbolize().path
    head, tables = path.read_bytes().split(b"block begins")[0], unpack_block(path)
    statuses = set()
    for seed in range(ROUNDS):
        changed = damaged(tables, tables.index(b"cache") - 12, seed)
        packed = base64.b64encode(subprocess.check_output(["zstd", "-1"], input=changed))
        Path("changed").write_bytes(head + b"block begins\n# %s\n# vgprof block ends\n" % packed)
        statuses.add(vgprof("holders", "--heap=C", "changed", "changed", status=None).returncode)
    assert statuses == {0, 2}
