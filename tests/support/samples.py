"""Profiles that many tests of the commands read, each made once in a session."""

import contextlib
import json

import pytest

from .commands import vgprof
from .profiles import WORK_UNIT, marked, profile
from .programs import build


def _sample(source, *flags):
    @pytest.fixture(scope="session")
    def fixture(tmp_path_factory):
        with contextlib.chdir(tmp_path_factory.mktemp("sample")):
            return profile(build(source, "-O2", *flags))

    return fixture


queries = _sample("queries.c", "-pthread")
habits = _sample("heap_habits.cpp")


def as_json(command, *arguments, **options):
    """The parsed output of `vgprof COMMAND --format=json ARGUMENTS`."""
    return json.loads(vgprof(command, "--format=json", *arguments, **options).stdout)


def units(instructions):
    """How many WORK(1) that is."""
    return round(instructions / WORK_UNIT)


def work_by_name(rows, kind="self"):
    """{marked function: units}, from the rows of a report."""
    found = {marked(row["name"]): units(row[kind]["Ir"]) for row in rows if marked(row["name"])}
    return {name: count for name, count in found.items() if count}
