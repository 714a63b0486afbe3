"""vgprof annotate --asm shows each instruction that ran, with its source and costs."""

import os
import re
import time

import pytest

from support import build, line_of, profile, vgprof

SOURCE = "known_fields.c"
ROW = re.compile(r"^ *([\d,]+) +([\d,]+)? +([0-9a-f]+) {4,}(\S.*)$", re.M)


@pytest.fixture
def result():
    return profile(build(SOURCE, "-O1"), options=["--dump-instr=yes", "--cache-sim=yes"])


def annotate(result, *options, **run_options):
    return vgprof("annotate", "--asm", "--event=Ir,D1mr", *options, result.path, **run_options)


def number(text):
    return int(text.replace(",", "") or 0)


def test_the_load_that_misses_is_under_its_line(result):
    text = annotate(result, "--function=sum_positions").stdout
    rows = ROW.findall(text)
    assert sum(number(row[0]) for row in rows) == result.rows()["sum_positions"]["self"]["Ir"]
    (load,) = (row for row in rows if number(row[1]) == 60_000)
    assert number(load[0]) == 60_000 and re.match(r"(mov|ldr) .*\[", load[3])
    lines_above = re.findall(rf"{SOURCE}:(\d+)  (.*)", text[: text.index(f" {load[2]} ")])
    assert lines_above[-1][0] == str(line_of(SOURCE, "the sweep"))
    assert "the sweep" in lines_above[-1][1]
    assert rows[-1][3] == "ret"


def test_a_call_names_its_callee_and_the_default_is_the_costliest(result):
    assert re.search(r"(call|bl) \S+  ; x_of$", annotate(result, "--function=hop").stdout, re.M)
    costliest = max(result.rows().values(), key=lambda row: row["self"]["Ir"])["name"]
    assert re.findall(r"^(\S+): .* of Ir$", annotate(result).stdout, re.M) == [costliest]


def test_a_rebuilt_program_is_not_disassembled(result):
    os.utime("known_fields", (time.time() + 60,) * 2)
    text = annotate(result, "--function=hop").stdout
    assert "newer than the profile" in " ".join(text.split())
    assert {row[3] for row in ROW.findall(text)} == {"(unknown)"}


def test_what_is_missing_is_named():
    stderr = vgprof("annotate", "--asm", profile("true").path, status=2).stderr
    assert "--dump-instr=yes" in stderr
