"""Programs and scripts that were written for callgrind keep working."""

import re
from pathlib import Path

import pytest
from support import Callgrind, Profile, build, profile, valgrind, write

HARNESS = """
    #include <valgrind/callgrind.h>
    #include "probe.h"
    FRAME void t_setup(void) { WORK(9); }
    FRAME void t_one(void) { WORK(1); }
    FRAME void t_two(void) { WORK(2); }
    FRAME void t_harness(void (*measured)(void), const char *name)
    {
        t_setup();
        CALLGRIND_ZERO_STATS;
        CALLGRIND_START_INSTRUMENTATION;
        measured();
        CALLGRIND_TOGGLE_COLLECT;
        t_setup();
        CALLGRIND_TOGGLE_COLLECT;
        CALLGRIND_STOP_INSTRUMENTATION;
        t_setup();
        if (name)
            CALLGRIND_DUMP_STATS_AT(name);
        else
            CALLGRIND_DUMP_STATS;
    }
    int main(void) { t_harness(t_one, "one"); t_harness(t_two, NULL); return 0; }
"""

STAGES = """
    #include <setjmp.h>
    #include "probe.h"
    static jmp_buf way_out;
    FRAME void t_quiet(void) { WORK(8); }
    FRAME void t_leaf(void) { WORK(1); }
    FRAME void t_stage(int depth, int leaps)
    {
        t_leaf();
        if (depth)
            t_stage(depth - 1, leaps);
        else if (leaps)
            longjmp(way_out, 1);
        CALL(t_quiet());
    }
    int main(void)
    {
        WORK(2);
        t_stage(1, 0);
        WORK(4);
        if (!setjmp(way_out))
            t_stage(0, 1);
        t_leaf();
        return 0;
    }
"""


def trigger(file):
    (line,) = (line for line in Callgrind(file).header["desc"] if line.startswith("Trigger: "))
    return line.removeprefix("Trigger: ")


def test_the_six_requests():
    program = build(write("harness.c", HARNESS), "-O2")
    valgrind("--callgrind-out-file=out", "--instr-atstart=no", program)
    one, two, last = map(Profile, ["out.1", "out.2", "out"])
    assert one.work() == {"main;t_harness;t_one": 1}
    assert two.work() == {"main;t_harness;t_two": 2}
    assert last.totals["Ir"] == 0
    assert [trigger(dump.path) for dump in (one, two)] == ["Client Request: one", "Client Request"]
    one.check_sums()
    assert last.body.stated("summary") == last.body.stated("totals")


@pytest.mark.parametrize(
    "options",
    [
        "--toggle-collect=t_stage",
        "--toggle-collect=t_st* --toggle-collect=t_qu?et",
        "--toggle-collect=t_quiet --collect-atstart=yes",
        "--zero-before=t_quiet",
        "--dump-before=t_stage",
        "--dump-after=t_stage",
        "--dump-after=t_quiet --zero-before=t_quiet",
    ],
)
def test_options_select_what_callgrind_s_do(options):
    program = build(write("stages.c", STAGES), "-O1")

    def dumps(tool):
        Path(tool).mkdir()
        valgrind(f"--callgrind-out-file={tool}/out", *options.split(), program, tool=tool)
        found = {}
        for file in Path(tool).iterdir():
            units = {}
            for name, costs in Callgrind(file).own.items():
                if re.match("main|t_", name):
                    plain = name.split("'")[0]
                    units[plain] = units.get(plain, 0) + round(costs["Ir"] / 20_000)
            found[file.name] = trigger(file), {name: n for name, n in units.items() if n}
        return found

    assert dumps("vgprof") == dumps("callgrind")


def test_a_toggled_function_has_its_whole_stack_and_its_calls():
    result = profile(build(write("stages.c", STAGES), "-O1"), options=["--toggle-collect=t_stage"])
    assert result.work() == {"main;t_stage;t_leaf": 3, "main;t_stage;t_quiet": 16}
    rows = result.rows()
    assert (rows["t_stage"]["calls"], rows["t_leaf"]["calls"]) == (3, 3)
    assert rows["t_stage"]["inclusive"]["Ir"] == result.totals["Ir"]
    result.check_sums()


@pytest.mark.parametrize("more", [[], ["--toggle-collect=t_job"]])
def test_a_toggle_covers_the_threads_and_processes_started_inside(more):
    options = ["--toggle-collect=t_spawn", "--trace-children=yes", *more]
    work = profile(build("regions.c", "-O2"), "family", options=options).work()
    if more:
        assert work == {"t_with;t_worker;t_job": 4, "t_with;main;t_job": 2, "t_worker;t_job": 2}
    else:
        assert work == {
            "t_with;t_worker;t_job": 4,
            "main;t_family;t_with;t_spawn;t_job": 2,
            "t_with;main;t_job": 2,
        }


def test_accesses_are_counted_only_inside_a_toggle():
    source = write(
        "touch.c",
        """
        #include "probe.h"
        FRAME void t_touch(volatile long *block) { block[0] = block[1] + block[2]; }
        int main(void) { volatile long *b = calloc(9, 8); b[5] = b[6]; t_touch(b); return b[7]; }
        """,
    )
    totals = profile(build(source, "-O1"), options=["--access=yes", "--toggle-collect=t_*"]).totals
    assert (totals["rdB"], totals["wrB"], totals["totB"], totals["curB"]) == (16, 8, 0, 72)


def test_patterns_match_cpp_names():
    source = write(
        "names.cpp",
        """
        #include "probe.h"
        namespace shop {
        struct Cart { FRAME void add(int) const { WORK(1); } FRAME void add(double) { WORK(2); } };
        template <class T> FRAME T total(T n) { WORK(4); return n; }
        FRAME void pay() { []() FRAME { WORK(8); }(); KEEP(0); }
        }
        int main() { shop::Cart c; c.add(1); c.add(1.0); shop::total(1L); shop::pay(); }
        """,
    )
    program = build(source, "-O1")
    for pattern, units in {
        "shop::Cart::add(int) const": 1,
        "shop::Cart::add": 3,
        "*::add(double)": 2,
        "_ZN4shop4Cart3addEd": 2,
        "long shop::total<long>(long)": 4,
        "shop::total<*>": 4,
        "pay": 8,
    }.items():
        result = profile(program, options=[f"--toggle-collect={pattern}"])
        assert round(result.body.totals["Ir"] / 20_000) == units, pattern
    result = profile(program, options=["-q", "--toggle-collect=::add"])
    assert "--toggle-collect=::add matched no function" in result.process.stderr


@pytest.mark.parametrize("compiler", ["ldc2", "gdc"])
def test_patterns_match_d_names(compiler):
    source = write(
        "app.d",
        """
        module app;
        import core.stdc.stdlib : malloc;
        __gshared void* kept;
        struct Cart { void add(int) { kept = malloc(1); } void add(string) { kept = malloc(2); } }
        void total(T)(T) { kept = malloc(4); }
        void main() { Cart cart; cart.add(1); cart.add(""); total(1L); }
        """,
    )
    program = build(source, compiler=compiler)
    for pattern, size in {"app.Cart.add(int)": 1, "app.Cart.add": 3, "app.total!*": 4}.items():
        assert profile(program, options=[f"--toggle-collect={pattern}"]).totals["totB"] == size


def test_the_options_of_the_file_s_form():
    program = build("regions.c", "-O2")
    plain = ["--compress-strings=no", "--compress-pos=no", "--separate-threads=yes"]
    valgrind("--vgprof-out-file=out", *plain, program, "family")
    assert [Profile(f"out-0{n}").work() for n in (2, 4)] == [
        {"t_with;t_worker;t_job": 2},
        {"t_worker;t_job": 2},
    ]
    assert not re.search(r"^(fn=\(\d|[+*-])", Path("out-02").read_text(), re.M)


def test_each_option_of_callgrind_is_taken_or_refused_with_a_sentence():
    listing = valgrind("--help", tool="callgrind").stdout.split("user options for Callgrind")[1]
    ours = valgrind("--help").stdout
    names = set(re.findall(r"^    (--[\w-]+)[=<]", listing.split("Extra options read")[0], re.M))
    lacking = sorted(name for name in names if f"    {name}=" not in ours)
    assert "--cacheuse" in lacking
    for option in [*(f"{name}=7" for name in lacking), "--cacheuse=yes", "--separate-recs3=f"]:
        said = valgrind(option, "true", status=1).stderr
        assert "an option of callgrind that vgprof lacks: " in said, option
    harmless = ["--cacheuse=no", "--dump-bb=no", "--skip-direct-rec=yes"]
    assert profile("true", options=harmless).totals["Ir"]
