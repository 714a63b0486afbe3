"""Under `vgprof as-callgrind`, a harness finds what callgrind would have left."""

import contextlib
import os
import re
import signal
from pathlib import Path

import pytest
from support import VALGRIND, VGPROF, Callgrind, Profile, build, run, vgprof, write
from support.harnesses import BENCHMARKS, PROGRAMS, build_benchmarks, codspeed, gungraun

pytestmark = pytest.mark.unemulated

MISSES = ["I1mr", "D1mr", "D1mw", "ILmr", "DLmr", "DLmw", "Bcm", "Bim"]
SAME_FIELDS = ["version", "cmd", "part", "thread", "desc: Trigger", "positions", "events"]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("programs")):
        family = build(PROGRAMS / "family.c", "-O1", "-pthread")
        return {language: build_benchmarks(language) for language in BENCHMARKS} | {"c": family}


def check_alike(real, ours, slack=4):
    """A few events depend on the kernel, and callgrind leaves out a process's last block."""
    assert sorted(ours.parts) == sorted(real.parts)
    for name, parts in real.parts.items():
        assert len(ours.parts[name]) == len(parts), name
        for expected, found in zip(parts, ours.parts[name]):
            assert found.keys == expected.keys
            for key in SAME_FIELDS:
                assert found.fields.get(key) == expected.fields.get(key), (name, key)
            for event in set(expected.events) - {"sysTime", "sysCpuTime"}:
                share = 0.02 if event in MISSES else 0.001
                wanted = pytest.approx(expected.totals[event], rel=share, abs=slack)
                assert found.totals[event] == wanted, (name, found.fields["part"], event)
        if parts:
            assert ours.parts[name][0].fields["creator"].startswith("vgprof")


def layout(lines):
    return [re.sub(r" *[\d,.]+(?![a-z ]*:)", " N", line) for line in lines]


@pytest.mark.parametrize("language", BENCHMARKS)
@pytest.mark.parametrize("benchmark", ["sorting", "formatting"])
def test_gungraun(beside_callgrind, programs, language, benchmark):
    real, ours = beside_callgrind(lambda to: [*gungraun(to), programs[language], benchmark, 3000])
    check_alike(real, ours)
    name = "callgrind.bench.out.#P1-01"
    assert ours.texts["callgrind.bench.out.#P1"] == ""

    def own_names(outcome):
        names = outcome.parts[name][0].functions
        return {name.removesuffix("'2") for name in names if "::" in name}

    assert own_names(ours) == own_names(real)
    assert any("::__iai_callgrind_wrapper_mod::measured" in name for name in own_names(ours))

    log = "callgrind.bench.log.#P1"
    assert f"== Command: {programs[language]} {benchmark} 3000\n" in ours.texts[log]
    assert layout(ours.log(log)) == layout(real.log(log))
    assert ours.log(log)[1] == "Collected : " + ours.parts[name][0].fields["totals"]

    body = Callgrind(ours.paths[name])
    assert body.totals == body.stated("totals")
    whole = Profile(ours.paths[name]).totals
    assert whole["Ir"] == body.totals["Ir"]
    assert whole["totB"] >= 3000 * 4


@pytest.mark.parametrize("language", BENCHMARKS)
def test_codspeed(beside_callgrind, programs, language):
    real, ours = beside_callgrind(lambda to: [*codspeed(to), programs[language], "all", 3000])
    check_alike(real, ours)
    parts = ours.parts["P1.out"]
    labels = [f"Client Request: {name}" for name in BENCHMARKS[language]]
    assert [part.fields["desc: Trigger"] for part in parts] == [*labels, "Program termination"]
    report = vgprof("report", "--format=json", ours.paths["P1.out"]).stdout
    assert f'"Ir":{sum(part.totals["Ir"] for part in parts)},' in re.sub(r"\s", "", report)


@pytest.mark.parametrize("harness, benchmark", [(gungraun, "recursing"), (codspeed, "all")])
def test_tiny_benchmarks_have_the_same_instructions(beside_callgrind, programs, harness, benchmark):
    outcomes = beside_callgrind(lambda to: [*harness(to), programs["rs"], benchmark, 4])
    expected, found = (
        {name: [part.totals["Ir"] for part in parts] for name, parts in outcome.parts.items()}
        for outcome in outcomes
    )
    assert any(counts and 0 < counts[0] < 1000 for counts in expected.values())
    assert found == expected


@pytest.mark.parametrize("option", ["--cache-sim=no", "--cache-sim=yes", "--simulate-wb=no"])
def test_the_block_of_a_request_counts_where_it_does_in_callgrind(beside_callgrind, option):
    source = """
        #include <valgrind/callgrind.h>
        volatile int sink;
        __attribute__((noipa)) void step(void) { sink++; }
        int main(void)
        {
            for (volatile int round = 0; round < 3; round++) {
                sink = 1;
                CALLGRIND_ZERO_STATS;
                step();
                sink = 1, sink = 2;
                CALLGRIND_TOGGLE_COLLECT;
                step();
                sink = 1, sink = 2, sink = 3, sink = 4;
                CALLGRIND_TOGGLE_COLLECT;
                step();
                sink = 1, sink = 2, sink = 3, sink = 4, sink = 5, sink = 6, sink = 7, sink = 8;
                CALLGRIND_DUMP_STATS;
            }
        }
    """
    program = build(write("tiny.c", source), "-O1")
    outcomes = beside_callgrind(
        lambda to: ["--tool=callgrind", option, f"--callgrind-out-file={to}/out", program]
    )
    expected, found = (
        [each.parts[f"out.{n}"][0].totals[event] for event in ("Ir", "Dw") for n in (1, 2, 3)]
        for each in outcomes
    )
    assert found == pytest.approx(expected, abs=0 if option == "--cache-sim=no" else 1)


@pytest.mark.parametrize(
    "options",
    [
        "--separate-threads=yes --toggle-collect=t_family",
        "--branch-sim=yes --collect-bus=yes",
        "--D1=24576,6,64 --I1=32768,8,64 --LL=3145728,12,64 --dump-after=t_relay",
    ],
)
def test_threads_forks_and_execs(beside_callgrind, programs, options):
    def words(folder):
        files = [f"--callgrind-out-file={folder}/out.%p", f"--log-file={folder}/log.%p"]
        return ["--tool=callgrind", "--trace-children=yes", *options.split(), *files, programs["c"]]

    real, ours = beside_callgrind(words)
    check_alike(real, ours, slack=300)  # a join may or may not have to wait
    assert layout(ours.log("log.P1")) == layout(real.log("log.P1"))


def test_the_defaults_are_callgrind_s(programs):
    headers = []
    for prefix in ([], [VGPROF, "as-callgrind"]):
        run(*prefix, "valgrind", "--tool=callgrind", "--callgrind:cache-sim=yes", programs["c"], 1)
        (file,) = Path().glob("callgrind.out.*")
        headers.append(re.findall(r"^(?:events|desc: \w+ cache): .*", file.read_text(), re.M))
        file.unlink()
    assert len(headers[0]) == 4
    assert headers[1] == headers[0]


def test_the_program_has_callgrind_s_environment():
    command = ["bash", "-c", "valgrind -q --tool=callgrind env; true"]
    expected = run(*command).stdout
    assert vgprof("as-callgrind", *command).stdout == expected


def test_other_tools_go_to_valgrind_and_nothing_is_left():
    Path("tmp").mkdir()
    script = "valgrind --version; valgrind --tool=callgrind --tool=lackey true; exit 7"
    done = vgprof("as-callgrind", "sh", "-c", script, status=7, env={"TMPDIR": "tmp"})
    assert done.stdout == run(VALGRIND, "--version").stdout
    assert "Lackey" in done.stderr
    assert [str(path) for path in Path().rglob("*")] == ["tmp"]


def test_the_status_is_the_command_s():
    vgprof("as-callgrind", "valgrind", "--tool=callgrind", "sh", "-c", "exit 3", status=3)
    vgprof("as-callgrind", "sh", "-c", "kill $$", status=-signal.SIGTERM)
    assert "cannot run missing" in vgprof("as-callgrind", "missing", status=127).stderr
    assert "nothing ran under vgprof" in vgprof("as-callgrind", "true").stderr


def test_runs_at_the_same_time_keep_their_own_options(programs):
    one = f"valgrind -q --tool=callgrind --callgrind-out-file=out$n $more {programs['c']} child"
    script = f"for n in 1 2 3 4; do (umask 0$n$n; {one}) & more=--branch-sim=yes; done; wait"
    vgprof("as-callgrind", "sh", "-c", script)
    assert [len(Callgrind(f"out{n}").events) for n in (1, 2, 3, 4)] == [1, 5, 5, 5]
    assert len(os.listdir()) == 4
