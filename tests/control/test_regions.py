"""The requests of vgprof.h: switches, dumps and named regions."""

import os
import shutil
from pathlib import Path

import pytest
from support import (
    SOURCE,
    TOOL_DIR,
    Profile,
    build,
    line_of,
    profile,
    run,
    valgrind,
    without_recursion,
    write,
)

pytestmark = pytest.mark.translation


@pytest.fixture(scope="module")
def regions(tmp_path_factory):
    return build("regions.c", "-O2", output=tmp_path_factory.mktemp("regions") / "regions")


def units_by_line(result, text):
    line = line_of("regions.c", text)
    costs = {key[0]: cost["Ir"] for key, cost in result.body.lines.items() if key[2] == line}
    return {name: round(cost / 20_000) for name, cost in costs.items() if cost > 10_000}


@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-O2", "-g0"]], ids="".join)
def test_regions_are_frames(flags):
    result = profile(build("regions.c", *flags), "nested")
    assert result.work() == {
        "main;t_nested": 1,
        "main;t_nested;t_outer": 3,
        "main;t_nested;t_outer;t_inner;t_job": 4,
        "main;t_nested;t_job": 2,
    }
    assert result.heap() == {
        "main;t_nested;t_outer": 7,
        "main;t_nested;t_outer;t_inner;t_job": 200,
        "main;t_nested;t_job": 100,
    }
    assert result.calls() == {
        "main>t_nested": 1,
        "t_nested>t_outer": 1,
        "t_outer>t_inner": 2,
        "t_inner>t_job": 2,
        "t_nested>t_job": 1,
    }
    result.check_sums()


def test_lines_are_split_between_a_function_and_its_regions(regions):
    result = profile(regions, "nested", "shared")
    assert units_by_line(result, "before the regions") == {"t_nested": 1}
    assert units_by_line(result, "in the outer region") == {"t_outer": 3}
    assert units_by_line(result, "/* shared */") == {"t_shared": 2, "t_red": 1, "t_blue": 3}


def test_requests_may_be_wrapped_in_functions(regions):
    assert profile(regions, "wrapped").work() == {
        "main;t_wrapped": 6,
        "main;t_wrapped;t_outer": 3,
        "main;t_wrapped;t_outer;t_inner;t_job": 6,
    }


def test_longjmp_ends_the_regions_that_it_leaves(regions):
    assert profile(regions, "jumped").work() == {
        "main;t_jumped": 1,
        "main;t_jumped;t_kept;t_job": 2,
        "main;t_jumped;t_kept;t_leaps;t_left": 1,
    }


def test_a_recursive_region(regions):
    result = profile(regions, "recursive", "job")
    assert without_recursion(result.work()) == {"main;t_recursive;t_level": 5, "main;t_job": 2}
    assert result.rows()["t_level"]["calls"] == 5


def test_a_region_covers_its_threads_and_processes(regions):
    result = profile(regions, "family", options=["--trace-children=yes"])
    assert result.work() == {
        "t_with;t_worker;t_job": 4,
        "main;t_family;t_with;t_spawn;t_job": 2,
        "t_with;main;t_job": 2,
        "t_worker;t_job": 2,
    }
    assert result.rows()["t_with 2:3"]["inclusive"]["totBk"] >= 4


@pytest.mark.parametrize(
    "options, jobs", [([], 2), (["--instr-atstart=no"], 1), (["--collect-atstart=no"], 1)]
)
def test_stacks_stay_whole_while_counting_is_off(regions, options, jobs):
    result = profile(regions, "switched", options=options)
    assert result.work() == {"main;t_switched;t_job": 2 * jobs, "main;t_switched;t_starts": 1}
    assert result.rows()["t_job"]["calls"] == jobs
    assert result.heap("totB") == {"main;t_switched;t_job": 100 * jobs}
    assert result.heap("curB") == {"main;t_switched;t_job": 400}
    assert "unknown" not in result.process.stderr
    result.check_sums()


def test_live_bytes_stay_right_across_zeroing_stops_and_dumps(regions):
    last, first, second = map(Profile, profile(regions, "heap").files)
    assert first.body.header["desc"].count("Trigger: Client Request: first") == 1
    events = ("totB", "totFdB", "curB", "peakB")
    assert [[dump.totals[event] for event in events] for dump in (first, second, last)] == [
        [50_020, 0, 50_301, 50_301],
        [0, 301, 50_000, 50_301],
        [0, 50_000, 0, 50_000],
    ]
    assert second.heap("curB") == {"main;t_heap;t_allocate": 50_000}


@pytest.mark.unemulated
def test_wild_pointers_harm_nothing(regions):
    result = profile(regions, "wild")
    assert len(result.files) == 8
    rows = result.rows()
    assert (rows["[unnamed region]"]["calls"], rows["x" * 1024]["calls"]) == (6, 1)


@pytest.mark.unemulated
def test_one_symbolizer_serves_a_thousand_dumps(regions):
    tools = Path(shutil.copytree(TOOL_DIR, "tools", symlinks=True)).absolute()
    real = (TOOL_DIR / "vgprof").resolve()
    (tools / "vgprof").unlink()
    write(tools / "vgprof", f'#!/bin/sh\necho >>{tools}/starts\nexec {real} "$@"\n').chmod(0o755)
    result = profile(regions, "dumps", 1000, env={"VALGRIND_LIB": tools})
    assert (tools / "starts").read_text() == "\n"
    assert len(result.files) == 1001
    (dump,) = (Profile(file) for file in result.files if file.suffix == ".700")
    assert dump.work() == {"main;t_job": 2}
    assert (dump.totals["totB"], dump.totals["curB"]) == (100, 70_000)


def test_requests_do_nothing_elsewhere(regions):
    words = ["ask", "nested", "switched", "heap", "wild"]
    assert run(regions, *words).stdout == "0\n"
    assert valgrind(regions, *words, tool="none").stdout == "0\n"
    assert os.listdir() == []
    assert profile(regions, "ask").process.stdout == "1\n"
    assert profile(build("regions.c", "-DNVALGRIND"), "ask").process.stdout == "0\n"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("language", ["c:c89", "c:c17", "c++:c++98", "c++:c++20"])
def test_the_header_is_clean_in_every_standard(compiler, language):
    name, standard = language.split(":")
    text = '#include "vgprof.h"\nint main(void) { VGPROF_DUMP("a"); return VGPROF_IS_RUNNING(); }\n'
    flags = ["-pedantic", "-Wall", "-Wextra", "-Werror", f"-std={standard}", f"-I{SOURCE}/include"]
    run(compiler, *flags, "-x", name, "-", "-o", "clean", input=text)
    run("./clean")


@pytest.mark.parametrize("compiler, level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_a_cpp_region_ends_with_its_scope(compiler, level):
    source = write(
        "scope.cpp",
        """
        #include <vgprof.h>
        #include "probe.h"
        FRAME void t_throws() { VgprofRegion region("t_deep"); WORK(1); throw 1; }
        int main()
        {
            try {
                VgprofRegion region("t_try");
                t_throws();
            } catch (int) {
                WORK(8);
            }
            VgprofRegion region("t_after");
            try { t_throws(); } catch (int) { WORK(4); }
        }
        """,
    )
    assert profile(build(source, level, compiler=compiler)).work() == {
        "main;t_try;t_throws;t_deep": 1,
        "main": 8,
        "main;t_after;t_throws;t_deep": 1,
        "main;t_after": 4,
    }


@pytest.mark.parametrize("compiler", ["ldc2", "gdc"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_d_binding(compiler, level):
    source = write(
        "app.d",
        """
        import vgprof;
        __gshared ubyte[] kept;
        pragma(inline, false) extern (C) void t_job() { kept = new ubyte[1000]; }
        int main()
        {
            t_job();
            vgprofStart();
            {
                vgprofRegionBegin("t_phase and more"[0 .. 7]);
                scope (exit) vgprofRegionEnd();
                t_job();
                t_job();
            }
            t_job();
            vgprofStop();
            vgprofDump("label");
            return vgprofIsRunning();
        }
        """,
    )
    program = build(source, level, compiler=compiler)
    run(program)
    _, dump = map(Profile, profile(program, options=["--instr-atstart=no"], status=1).files)
    assert "Trigger: Client Request: label" in dump.body.header["desc"]
    rows = dump.rows()
    assert [rows[name]["inclusive"]["totBk"] for name in ("t_phase", "t_job")] == [2, 3]
