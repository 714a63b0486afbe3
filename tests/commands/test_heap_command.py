"""`vgprof heap`."""

import re

import pytest
from support import build, line_of, profile, vgprof, write
from support.profiles import WORK_UNIT
from support.samples import as_json, units


def section(text, title):
    """The rows of one table, each with single spaces."""
    (block,) = (block for block in text.split("\n\n") if block.startswith(title))
    return [" ".join(line.split()) for line in block.splitlines()[2:]]


@pytest.fixture(scope="module")
def screen(habits):
    return vgprof("heap", "--focus=t_*", habits.path).stdout


def site(function, text):
    return f"{function} (heap_habits.cpp:{line_of('heap_habits.cpp', text)})"


def test_the_peak_and_the_end(screen):
    tiles = "976.6 KiB 100.0% 250"
    assert section(screen, "At the peak, by site") == [f"{tiles} {site('t_peak', 'new Tile')} Tile"]
    assert section(screen, "At the peak, by type") == [f"{tiles} Tile"]
    assert section(screen, "Still live")[1] == f"192 B 0.4% 3 {site('t_leak', 'new Note')} Note"


def test_short_lived_blocks_growth_and_sizes(screen):
    assert re.match(r"400 400 20,\d\d\d t_scratch", section(screen, "Short-lived")[0])
    (growth,) = section(screen, "Growth by realloc")
    assert growth.startswith(f"99 49.3 KiB 1000 B {site('t_grow', '= realloc')}")
    assert re.match(r"400 [\d,]+ 24-32 \(75.0%\), 129-200 \(25.0%\)", section(screen, "Sizes")[0])
    assert "barely used" not in screen


def test_figures_for_programs(habits):
    heap = as_json("heap", habits.path)
    (scratch,) = (row for row in heap["rows"] if row["function"] == "t_scratch" and row["sizes"])
    assert scratch["sizes"] == [{"upTo": 32, "blocks": 300}, {"upTo": 256, "blocks": 100}]
    assert (scratch["smallest"], scratch["largest"], units(scratch["meanLifetime"])) == (24, 200, 1)
    (process,) = heap["processes"]
    assert process["peakBytes"] == max(sample["bytes"] for sample in process["timeline"])
    assert process["peakBytes"] == habits.body.totals["peakB"]
    assert 1000 * WORK_UNIT < process["peakTime"] < 1200 * WORK_UNIT


@pytest.mark.parametrize("locale, full", [("C.UTF-8", "█"), ("C", "#")])
def test_the_timeline_has_the_peak_in_its_middle_third(habits, locale, full):
    text = vgprof("heap", habits.path, env={"LC_ALL": locale, "COLUMNS": 72}).stdout
    top = re.search(r"1\.0 MiB \|(.*)", text)[1]
    assert re.fullmatch(rf" {{20,22}}{full}{{19,21}}", top)
    assert text.isascii() == (locale == "C")


def test_unused_blocks():
    result = profile(build("heap_habits.cpp", "-O2"), options=["--access=yes"])
    rows = section(vgprof("heap", "--focus=t_*", "--top=0", result.path).stdout, "Never or barely")
    (idle,) = (row for row in rows if "t_idle" in row)
    assert idle.startswith("48.8 KiB 100.0% 0 B 1 ")
    assert not [row for row in rows if "t_scratch" in row]


@pytest.mark.parametrize("compiler", ["ldc2", "gdc"])
def test_collections_and_the_two_heaps(compiler):
    source = write(
        "garbage.d",
        """
        import core.memory, core.stdc.stdio, core.stdc.stdlib;
        __gshared void* kept;
        extern (C) void t_churn() { foreach (i; 0 .. 200) kept = GC.malloc(100_000); }
        extern (C) void t_ask() { foreach (i; 0 .. 3) GC.collect(); }
        extern (C) void t_plain() { kept = malloc(777); }
        void main()
        {
            t_churn();
            t_ask();
            t_plain();
            printf("%zu", GC.profileStats.numCollections);
        }
        """,
    )
    result = profile(build(source, compiler=compiler), "--DRT-gcopt=parallel:0")
    count = int(result.process.stdout)
    collections = as_json("heap", "--focus=t_*", result.path)["collections"]
    assert collections["count"] == count > 3
    assert {row["name"]: row["count"] for row in collections["sites"]} == {
        "t_churn (garbage.d:3)": count - 3,
        "t_ask (garbage.d:4)": 3,
    }
    assert 0 < collections["Ir"] <= result.totals["allocIr"]

    assert result.report("--focus=t_*", "--heap=GC")["totals"]["totB"] == 20_000_000
    assert result.rows("--focus=t_plain", "--by=heap")["C"]["self"]["totB"] == 777
    text = vgprof("heap", "--focus=t_*", result.path).stdout
    assert re.search(
        rf"Collections +{count}, .*\nHeap .*\n  GC +19.1 MiB in 200 blocks.*\n  C ", text
    )
