"""What D's collector frees is seen at that collection; what cannot be seen is shown as unknown."""

import json

import pytest
from support import Profile, build, line_of, profile, run, valgrind, vgprof, write
from support.d import DMD_BUILDS, PAIRED_BUILDS, RUNTIMES, build_d


def gc_totals(result, *options):
    return result.report("--heap=GC", *options)["totals"]


def numbers(process):
    return [[int(word) for word in line.split()] for line in process.stdout.splitlines()]


@pytest.mark.parametrize(
    "how, threads, settings",
    [
        ("ldc-shared -O2", 1, "parallel:0"),
        ("ldc-static -O0", 4, "parallel:2"),
        ("gdc-shared -O0", 4, "parallel:0"),
        ("gdc-static -O2", 4, "gc:precise"),
        *((how, 4, "parallel:2") for how in DMD_BUILDS),
    ],
)
def test_live_bytes_follow_the_runtimes_own_count(how, threads, settings):
    program = build_d("d/rounds.d", how)
    process = valgrind("--vgprof-out-file=out", program, threads, f"--DRT-gcopt={settings}")
    used, collections = zip(*numbers(process))
    parts = [Profile(f"out.{part + 1}") for part in range(len(used))]
    excess = [n - gc_totals(part)["curB"] for n, part in zip(used, parts)]
    # Only the blocks of threads and barriers, which never change, are rounded.
    assert 0 <= excess[0] < 2000
    # The runtime goes on counting what runFinalizers has freed, until its next sweep.
    assert excess.pop(3) > excess[0]
    assert excess == [excess[0]] * 4
    owners = [gc_totals(part, "--type=rounds.Owner")["curBk"] for part in parts[2:4]]
    assert owners[0] > 0 == owners[1]
    assert len(set(used)) == 5
    assert collections[-1] > 4


@pytest.mark.parametrize("how", PAIRED_BUILDS)
def test_large_arrays(how):
    result = profile(build_d("large_arrays.d", how), "--DRT-gcopt=parallel:0")
    [[extended], [capacity]] = numbers(result.process)
    appended = gc_totals(result, "--focus=*.t_append*")
    assert appended["peakB"] >= capacity >= 2_000_000
    assert capacity <= appended["totB"] <= 1.1 * capacity
    aligned = gc_totals(result, "--focus=*.t_extend_aligned*")
    assert (aligned["totBk"], aligned["totFdBk"], aligned["curB"]) == (1, 1, 0)
    assert aligned["totB"] == aligned["totFdB"] == extended
    assert gc_totals(result, "--focus=*.t_finalize*")["totFdBk"] == 2


def test_a_block_whose_call_has_not_returned_outlives_a_collection():
    program = build_d("d/in_flight.d")
    # `rep stos` would clear the whole block within one of the thread's turns.
    env = {"GLIBC_TUNABLES": f"glibc.cpu.x86_rep_stosb_threshold={1 << 30}"}
    result = profile(program, "--DRT-gcopt=parallel:0", options=["--fair-sched=yes"], env=env)
    assert result.process.stdout == "in flight\n"
    totals = gc_totals(result, "--focus=*.t_allocate*")
    assert (totals["totB"], totals["curB"]) == (64 << 20, 64 << 20)


def test_a_runtime_that_starts_again():
    source = write(
        "plugin.d",
        """
        module plugin;
        import core.runtime : rt_init, rt_term;
        class Kept {}
        __gshared Kept[10] kept;
        extern (C) export int work()
        {
            rt_init();
            foreach (ref one; kept)
                one = new Kept;
            return !rt_term();
        }
        """,
    )
    result = profile(build("d/host.c"), build_d(source, "ldc-shared -shared", output="plugin.so"))
    totals = gc_totals(result, "--type=plugin.Kept")
    assert (totals["totBk"], totals["peakBk"] <= 10, totals["curBk"]) == (20, True, 10)


@pytest.mark.parametrize("how", PAIRED_BUILDS)
def test_collections_and_the_peak(how):
    result = profile(build_d("d/collecting.d", how), "--DRT-gcopt=parallel:0")
    [[counted]] = numbers(result.process)

    kept = gc_totals(result, "--type=collecting.Kept")
    assert (kept["curB"], kept["peakB"], kept["totFdB"]) == (116_000, 116_000, 0)
    churned = gc_totals(result, "--focus=*.t_churn*")
    assert churned["totB"] == 10_000_000
    assert churned["peakBk"] <= 2  # the collector is conservative
    assert gc_totals(result, "--focus=*.t_spike*")["peakB"] == 20_000_000

    assert set(result.rows("--by=type", "--heap=C", "--focus=*.t_spike*")) == {"GC bookkeeping"}

    collections = json.loads(vgprof("heap", "--format=json", result.path).stdout)["collections"]
    sites = {site["line"]: site for site in collections["sites"] if ".t_" in site["name"]}
    asked, pressed = (sites[line_of("d/collecting.d", f"// {why}")] for why in ("asked", "pressed"))
    assert (asked["count"], pressed["count"]) == (3, counted - 3)
    assert collections["count"] == counted + 1  # and one at exit
    assert any(site["name"].startswith("rt_term") for site in collections["sites"])

    asking = result.rows()["collecting.t_ask()"]["inclusive"]
    assert 0.99 * asking["Ir"] < asked["Ir"] <= asking["allocIr"] < asking["Ir"]
    assert gc_totals(result, "--focus=*.t_churn*")["allocIr"] > pressed["Ir"]


@pytest.mark.parametrize("how", ["ldc-shared -O2", "gdc-static -O2", *DMD_BUILDS])
def test_integers_keep_no_garbage_alive(how):
    program = build_d("d/integers.d", how)
    [[native_used, native_collections]] = numbers(run(program))
    [[used, collections]] = numbers(profile(program).process)
    assert abs(used - native_used) < 250_000  # a stale pointer on the stack may keep a buffer
    assert abs(collections - native_collections) <= 1


def test_the_manual_collector_is_the_c_heap():
    result = profile(build_d("d/collecting.d"), "--DRT-gcopt=gc:manual")
    totals = result.report("--focus=*.t_keep*", "--min-size=100")["totals"]
    assert (totals["totBk"], totals["curB"]) == (1000, 116_000)
    assert gc_totals(result)["totBk"] == 0


@pytest.mark.parametrize("flags", [[], ["-DPOOLS"], ["-DPOOLS", "-DBLOCKS=5"]], ids=str)
def test_an_unknown_collector_has_allocations_but_no_deaths(flags):
    count = 5 if "-DBLOCKS=5" in flags else 1
    report = profile(build("d/foreign_gc.c", *flags)).report()
    assert (report["totals"]["totBk"], report["totals"]["totB"]) == (count, count * 10)
    assert [report["totals"][event] for event in ("curB", "peakB", "totFdB")] == [None] * 3
    assert any("collector cannot be followed" in note for note in report["notes"])


def test_another_languages_gc_malloc_is_an_ordinary_function():
    totals = profile(build("d/foreign_gc.c", "-DOTHER_LANGUAGE")).totals
    assert (totals["totBk"], totals["curB"], totals["allocIr"]) == (0, 0, 0)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_stripped_program(runtime):
    program = build_d("d/collecting.d", runtime, *["-L--no-export-dynamic"] * ("ldc" in runtime))
    run("strip", program)
    result = profile(program)
    if "shared" in runtime or "dmd" in runtime:  # DMD exports all of a program's symbols
        assert gc_totals(result, "--type=collecting.Kept")["curB"] == 116_000
    else:
        assert "the GC heap is unknown. Do not strip it" in result.process.stderr
        assert result.totals["totB"] is None
        assert result.report("--heap=C")["totals"]["totB"] > 0


def test_a_wholly_static_program():
    program = build_d("d/collecting.d", "ldc-static -static")
    assert gc_totals(profile(program), "--type=collecting.Kept")["curB"] == 116_000
    run("strip", program)
    result = profile(program)
    assert "the heap is unknown" in result.process.stderr
    assert result.report("--heap=C")["totals"]["totB"] is None
