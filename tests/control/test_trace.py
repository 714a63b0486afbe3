"""--trace and `vgprof trace`. A trace has the figures that its program is built to have, and its
sums are those of the profile of the same run."""

import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from support import (
    SOURCE,
    Profile,
    build,
    line_of,
    profile,
    profile_with_memory,
    valgrind,
    vgprof,
    write,
)
from support.browser import open_browser
from support.profiles import WORK_UNIT, marked
from support.random_program import WORK_UNITS, Truth, generate
from support.speedscope import speedscope_table

pytestmark = pytest.mark.translation

FROZEN = SOURCE / "tests/formats/frozen"


def traced(*command, options=(), events="calls,heap", **run_options):
    """A Profile for each dump. Their paths stand for their traces too."""
    result = profile(*command, options=[f"--trace={events}", *options], **run_options)
    files = [file for file in result.files if not file.name.startswith("trace.")]
    return [Profile(file, process=result.process) for file in files]


def events_of(path, *options):
    text = vgprof("trace", "--format=json", *options, path).stdout
    return [json.loads(line) for line in text.splitlines()]


def outline(events):
    """The marked calls and the heap events, as in "main( t_a( +8 ) -8 )"."""
    signs = {"allocate": "+", "free": "-"}
    return " ".join(
        f"{signs[event['event']]}{event['size']}"
        if "size" in event
        else f"{marked(event['name'])}(" * (event["event"] == "enter") or ")"
        for event in events
        if "size" in event or marked(event["name"])
    )


def by_bare_name(figures):
    """A report tells namesakes apart only among the functions that it shows."""
    sums = Counter()
    for name, figure in figures.items():
        sums[name.split(" [")[0]] += figure
    return +sums


def check_sums(dump):
    own, calls, inclusive = Counter(), Counter(), Counter()
    heap = {"allocate": Counter(), "free": Counter()}
    stacks = defaultdict(list)
    events = events_of(dump.path)
    assert [event["time"] for event in events] == sorted(event["time"] for event in events)
    for event in events:
        stack = stacks[event["track"]]
        if event["event"] == "enter":
            calls[event["name"]] += "entered_earlier" not in event
            stack.append(event["name"])
        elif event["event"] == "exit":
            assert stack.pop() == event["name"]
            own[event["name"]] += event["self"]
            inclusive[event["name"]] += event["duration"] * (event["name"] not in stack)
        else:
            heap[event["event"]][len(event["stack"]), marked(event["stack"][0])] += event["size"]
    assert not any(stacks.values())
    assert sum(own.values()) == dump.totals["Ir"]
    rows = dump.rows("--full-names", "--hide-inlined")
    assert by_bare_name(own) == by_bare_name({n: row["self"]["Ir"] for n, row in rows.items()})
    assert by_bare_name(calls) == by_bare_name({n: row["calls"] or 0 for n, row in rows.items()})
    assert by_bare_name(inclusive) == by_bare_name(
        {name: row["inclusive"]["Ir"] for name, row in rows.items()}
    )
    for kind, name in ("allocate", "totB"), ("free", "totFdB"):
        expected = Counter()
        for stack, size in dump.stacks(name).items():
            expected[stack.count(";") + 1, marked(stack.split(";")[-1])] += size
        assert +heap[kind] == expected


def check_figures(dumps, expected, grain=1):
    """`expected` is {function: (calls, units of WORK, bytes allocated)}, over all the dumps. It
    may leave out a marked function that neither works nor allocates. Work is rounded down to a
    multiple of `grain`, which leaves out the code around it."""
    calls, own, allocated = Counter(), Counter(), Counter()
    for dump in dumps:
        check_sums(dump)
        for event in events_of(dump.path):
            if event["event"] == "enter":
                calls[marked(event["name"])] += "entered_earlier" not in event
            elif event["event"] == "exit":
                own[marked(event["name"])] += event["self"]
            elif event["event"] == "allocate":
                allocated[marked(event["stack"][0])] += event["size"]
    found = {n: (calls[n], own[n] // (WORK_UNIT * grain) * grain, allocated[n]) for n in calls if n}
    assert {n: row for n, row in found.items() if n in expected or any(row[1:])} == expected


# The source and its flags, the arguments, the collector's options, and the figures.
PROGRAMS = {
    "coroutines": (
        ["fibers.c", "-DSWITCH_BY_HAND"],
        ["migrate"],
        [],
        dict(t_schedule=(2, 32, 0), t_light_step=(16, 15, 1500), t_heavy_step=(16, 45, 4500)),
    ),
    "signals": (
        ["signals.c"],
        ["below", "jump"],
        [],
        dict(
            t_raiser=(10, 30, 0),
            t_in_handler=(10, 20, 0),
            t_inner_handler=(10, 10, 1000),
            t_after=(10, 0, 3000),
        ),
    ),
    "faults": (
        ["repaired_fault.c"],
        [],
        [],
        dict(t_store=(10, 0, 0), t_call=(10, 0, 0), t_repair=(20, 0, 0), t_callee=(10, 0, 1000)),
    ),
    "exceptions": (
        ["exceptions.cpp"],
        [],
        [],
        dict(
            main=(1, 4, 0),
            t_catcher=(10, 30, 3000),
            t_rethrower=(10, 20, 0),
            t_thrower=(10, 0, 0),
            t_cleanup=(10, 10, 1000),
        ),
    ),
    "threads": (
        ["threads.c"],
        ["together"],
        [],
        dict(t_together=(50, 0, 0), t_meet=(100, 0, 0), t_job=(100, 100, 10_000)),
    ),
    "tail calls": (
        ["tail_calls.c"],
        [100],
        [],
        dict(
            main=(1, 5, 0),
            t_by_pointer=(3, 6, 0),
            t_last=(3, 3, 300),
            t_wrapper=(1, 0, 700),
            t_ping=(101, 0, 0),
            t_pong=(100, 0, 0),
        ),
    ),
    "regions": (
        ["regions.c"],
        ["nested", "wrapped", "jumped", "recursive", "family"],
        [],
        dict(
            t_job=(11, 22, 1100),
            t_nested=(1, 1, 0),
            t_outer=(4, 6, 7),
            t_inner=(5, 0, 0),
            t_wrapped=(1, 6, 0),
            t_jumped=(1, 1, 0),
            t_left=(1, 1, 0),
            t_level=(5, 5, 0),
        ),
    ),
    "zero and dumps": (
        ["regions.c"],
        ["heap"],
        [],
        dict(t_allocate=(2, 0, 50_020)),
    ),
    "stop and start": (
        ["regions.c"],
        ["switched"],
        [],
        dict(t_job=(2, 4, 200), t_starts=(0, 1, 0)),
    ),
    "triggers": (
        ["regions.c"],
        ["nested", "wrapped"],
        ["--toggle-collect=t_job", "--dump-before=t_wrapped", "--zero-before=t_nested"],
        dict(t_job=(6, 12, 600)),
    ),
    "dumps": (
        ["regions.c"],
        ["nested"],
        ["--dump-every=200000", "--dump-after=t_nested"],
        dict(t_nested=(1, 1, 0), t_outer=(1, 3, 7), t_job=(3, 6, 300)),
    ),
}


@pytest.mark.parametrize("case", PROGRAMS)
def test_the_figures_of_a_known_program(case):
    source, arguments, options, expected = PROGRAMS[case]
    check_figures(traced(build(*source, "-O2"), *arguments, options=options), expected)


@pytest.mark.parametrize("seed", range(2))
def test_the_figures_of_a_random_program(seed):
    (dump,) = traced(build(write("random.cpp", generate(seed)), "-O2"), seed)
    truth = Truth(dump.process.stdout)
    expected = {
        name: tuple(
            sum(n for key, n in figures.items() if re.split("[;>]", key)[-1] == name)
            for figures in (truth.entries, truth.work, truth.leaks)
        )
        for name in truth.entries
    }
    assert expected
    check_figures([dump], expected, grain=WORK_UNITS)


def test_the_sums_of_a_pool_in_static_memory():
    source = write(
        "pool.c",
        """
        #include <valgrind/valgrind.h>
        static char pool[64];
        int main(void)
        {
            VALGRIND_MALLOCLIKE_BLOCK(pool, 24, 0, 0);
            VALGRIND_FREELIKE_BLOCK(pool, 0);
        }
        """,
    )
    (dump,) = traced(build(source, "-O2"))
    assert outline(events_of(dump.path, "--region=main")) == "main( +24 -24 )"
    check_sums(dump)


def test_the_figures_when_the_tree_outgrows_its_memory():
    source = write(
        "wide.c",
        """
        #include "probe.h"
        #define LEVEL(a, b) FRAME void a(void) { CALL(b()); CALL(b()); CALL(b()); CALL(b()); }
        void *kept;
        FRAME void t_0(void) { free(kept); kept = malloc(8); }
        LEVEL(t_1, t_0) LEVEL(t_2, t_1) LEVEL(t_3, t_2) LEVEL(t_4, t_3) LEVEL(t_5, t_4)
        LEVEL(t_6, t_5)
        int main(void) { t_6(); return 0; }
        """,
    )
    (dump,) = traced(build(source, "-O2"), options=["--tree-memory=1"])
    expected = {f"t_{level}": (4 ** (6 - level), 0, 0) for level in range(1, 7)}
    check_figures([dump], expected | {"t_0": (4**6, 0, 8 * 4**6)}, grain=100)


@pytest.fixture(scope="module")
def ordered(tmp_path_factory):
    output = tmp_path_factory.mktemp("ordered") / "ordered"
    return build("ordered.cpp", "-O2", "-Wl,-z,now", output=output)


WHOLE = "main( t_make( +24 ) t_phase( t_long( t_short( ) +100 t_short( ) -100 ) ) t_drop( -24 ) )"


def in_main(dump, *options):
    return events_of(dump.path, "--region=main", *options)


def test_events_come_in_order_with_their_details(ordered):
    (dump,) = traced(ordered)
    events = in_main(dump)
    assert outline(events) == WHOLE
    made, _, _, dropped = (event for event in events if "size" in event)
    assert (made["type"], made["stack"][:2], made["thread"]) == ("Shape", ["t_make", "main"], 1)
    assert made["line"] == line_of("ordered.cpp", "new Shape")
    assert (dropped["type"], dropped["address"]) == ("Shape", made["address"])
    short = [event for event in events if event.get("name") == "t_short" and "self" in event]
    assert [event["duration"] for event in short] == [WORK_UNIT + 2] * 2


def test_either_kind_alone(ordered):
    (calls,) = traced(ordered, events="calls")
    assert outline(in_main(calls)) == re.sub(r"[+-]\d+ ", "", WHOLE)
    (heap,) = traced(ordered, events="heap")
    events = [event for event in events_of(heap.path) if "main" in event["stack"]]
    assert outline(events) == "+24 +100 -100 -24"
    assert events[1]["stack"][:3] == ["t_long", "t_phase", "main"]


LIMITS = {
    "region=t_phase": "t_phase( t_long( t_short( ) +100 t_short( ) -100 ) )",
    "region=t_sh*": "t_short( ) t_short( )",
    "region=main depth=2": "main( t_make( +24 ) t_phase( +100 -100 ) t_drop( -24 ) )",
    "region=main min-duration=20002": WHOLE.replace("t_make( +24 )", "+24").replace(
        "t_drop( -24 )", "-24"
    ),
    "region=main min-duration=20003": "main( +24 t_phase( t_long( +100 -100 ) ) -24 )",
}


@pytest.mark.parametrize("limits", LIMITS)
def test_limits_are_the_same_in_recording_and_in_replay(ordered, limits):
    (whole,) = traced(ordered)
    (limited,) = traced(ordered, options=[f"--trace-{limit}" for limit in limits.split()])
    replayed = events_of(whole.path, *(f"--{limit}" for limit in limits.split()))
    assert outline(replayed) == LIMITS[limits]
    assert events_of(limited.path) == replayed
    assert limited.totals == whole.totals


def test_a_long_trace_takes_little_room_and_no_more_memory():
    source = write(
        "many.c",
        """
        #include "probe.h"
        FRAME void t_even(void) { KEEP(0); }
        FRAME void t_odd(void) { KEEP(1); }
        static void *blocks[4096];
        int main(int argc, char **argv)
        {
            unsigned dice = 1;
            for (long i = atol(argv[1]); i > 0; i--) {
                dice = dice * 1664525 + 1013904223;
                free(blocks[dice >> 20]);
                blocks[dice >> 20] = malloc(1 + (dice >> 8) % 1000);
                (dice & 64 ? t_odd : t_even)();
            }
        }
        """,
    )
    program = build(source, "-O2")
    _, little = profile_with_memory(program, 200_000, options=["--trace=calls,heap"])
    result, much = profile_with_memory(program, 2_000_000, options=["--trace=calls,heap"])
    assert much < little + 8_000_000
    fewest_events = 2_000_000 * 8  # three calls, an allocation and a free
    assert result.files[-1].stat().st_size < 4 * fewest_events
    heap_only = profile(program, 200_000, options=["--trace=heap"])
    assert heap_only.files[-1].stat().st_size < 8 * 200_000 * 2


def test_a_loop_of_tail_calls_stays_shallow():
    (dump,) = traced(build("tail_calls.c", "-O2"), 1000, events="calls")
    assert max(e["depth"] for e in in_main(dump) if e["name"] in ("t_ping", "t_pong")) <= 4


def test_speedscope_imports_the_chrome_events(ordered):
    (dump,) = traced(ordered)
    vgprof("trace", "--format=chrome", "--region=t_long", "-o", "events.json", dump.path)
    events = json.loads(Path("events.json").read_text())["traceEvents"]
    assert [e["args"]["size"] for e in events if e["ph"] == "i"] == [100, 100]
    with open_browser() as browser:
        table = speedscope_table(browser, Path("events.json"), parse=lambda cell: cell.split()[0])
    assert table["t_short"] == ("40.00ms", "40.00ms")
    assert table["t_long"][1].startswith("60.0")


def test_odd_names_stay_text():
    name = r"a\"b\\c\n\033[31m\xff" + '""' + "</x>"
    text = f'#include <vgprof.h>\nint main(void) {{ VGPROF_REGION_BEGIN("{name}"); }}'
    (dump,) = traced(build(write("odd.c", text)))
    names = {event.get("name", "") for event in events_of(dump.path)}
    assert any(name.startswith('a"b\\c') and name.endswith("</x>") for name in names)
    assert json.loads(vgprof("trace", "--format=chrome", dump.path).stdout)
    assert "\033" not in vgprof("trace", dump.path).stdout


def test_a_stored_trace_reads_as_it_did():
    """It is of programs/ordered.cpp, with --trace=calls,heap --trace-region=main."""
    assert outline(events_of(FROZEN / "ordered-1.trace")) == WHOLE
    text = vgprof("trace", "--region=t_phase", "--depth=3", FROZEN / "ordered-1.trace").stdout
    lines = [re.sub(r"0x\w+", "ADDRESS", line.split("| ")[1]) for line in text.splitlines()]
    assert lines == [
        "EVENT",
        "t_phase {",
        "  t_long {",
        "    t_short;",
        "    malloc {",
        "      /* allocate 100 B at ADDRESS, in t_long (ordered.cpp:30) < t_phase < main */",
        "    } /* malloc */",
        "    t_short;",
        "    free {",
        "      /* free 100 B at ADDRESS, in t_long (ordered.cpp:33) < t_phase < main */",
        "    } /* free */",
        "  } /* t_long */",
        "} /* t_phase */",
    ]


def test_a_damaged_trace_is_refused():
    whole = (FROZEN / "ordered-1.trace").read_bytes()
    dice = random.Random(1)
    cases = {b"": "empty", b"# callgrind format\n": "not a trace"}
    cases[whole.replace(b"\n\1", b"\n\2", 1)] = "later release"
    for size in 14, 100, len(whole) - 5, len(whole) - 1:
        cases[whole[:size]] = "cut short"
    for at in dice.sample(range(20, len(whole)), 20):
        cases[whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]] = "damaged|cut short"
    for content, cause in cases.items():
        Path("bad").write_bytes(content)
        said = vgprof("trace", "-o", "text", "bad", status=2).stderr
        assert re.search(f"bad: .*({cause})", said)
        assert not Path("text").exists()


def test_bad_usage_is_refused(ordered):
    trace = FROZEN / "ordered-1.trace"
    assert "matches 'absent'" in vgprof("trace", "--region=absent", trace, status=2).stderr
    assert "name one trace" in vgprof("trace", "a", "b", status=2).stderr
    Path("copy").write_bytes(trace.read_bytes())
    assert "a file to be read" in vgprof("trace", "-o", "copy", "copy", status=2).stderr
    assert "--trace=stack" in valgrind("--trace=stack", ordered, status=1).stderr
    said = valgrind("--trace=calls", "--vgprof-out-file=/dev/null", ordered).stderr
    assert "no trace is written" in said
