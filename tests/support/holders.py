"""Reads what `vgprof holders` says."""

import json

from .commands import vgprof

HOLDERS = ["--holders=yes"]


def holders(*arguments):
    """All of `vgprof holders --format=json ARGUMENTS`."""
    return json.loads(vgprof("holders", "--format=json", *arguments).stdout)


def held_by_path(tree):
    """{(root, ..., name): (heldB, heldBk)}, with rows that differ only in their sites added up."""
    held, path = {}, ()
    for row in tree["rows"]:
        path = (*path[: row["depth"]], row["name"])
        before = held.get(path, (0, 0))
        held[path] = (before[0] + row["heldB"], before[1] + row["heldBk"])
    return held


def dump_numbered(result, number):
    """The file of that dump of a run of one process; with None, that of its end."""
    (file,) = (f for f in result.files if f.suffix == (f".{number}" if number else ".out"))
    return file
