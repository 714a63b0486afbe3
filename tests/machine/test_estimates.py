"""After a simulation, the commands go by the estimate of cycles, and show miss rates."""

import contextlib
import re

import pytest

from support import Profile, build, profile, valgrind, vgprof, write

SOURCE = """
    #include "probe.h"
    static _Alignas(4096) volatile char memory[1 << 24];
    FRAME void t_rows(void) { for (long i = 0; i < 400000; i++) (void)memory[i % 4096]; }
    FRAME void t_columns(long step) { for (long i = 0; i < 100000; i++) (void)memory[i * step]; }
    int main(int argc, char **argv) { t_rows(); t_columns(atol(argv[1])); }
"""
SIMULATIONS = ["--cache-sim=yes", "--branch-sim=yes"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("estimates")):
        return build(write("columns.c", SOURCE), "-O1", "-static")


def simulate(name, *command, options=()):
    valgrind(f"--vgprof-out-file={name}", *SIMULATIONS, *options, *command)
    return Profile(name)


def test_the_estimate_is_the_default_order(program):
    result = simulate("out", program, 64)
    totals = result.totals
    cheap = sum(totals[event] for event in ("Bcm", "Bim", "I1mr", "D1mr", "D1mw"))
    dear = sum(totals[event] for event in ("ILmr", "DLmr", "DLmw"))
    assert totals["CEst"] == totals["Ir"] + 10 * cheap + 100 * dear
    assert list(result.rows())[0] == "t_columns"
    assert list(result.rows("--event=Ir"))[0] == list(profile(program, 64).rows())[0] == "t_rows"

    report = vgprof("report", "out").stdout
    assert f"Estimated cycles (CEst): {totals['CEst']:,}" in report
    assert re.search(r"D1 miss +LL miss +mispred\.", report)
    assert re.search(r"99\.9% +99\.9% +<0\.1% +1 +t_columns", report)
    folded = vgprof("export", "--format=folded", "out").stdout
    assert sum(int(line.split()[-1]) for line in folded.splitlines()) == totals["CEst"]


def test_the_summary_has_the_estimate_and_the_rates(program):
    done = vgprof("run", "-o", "out", *SIMULATIONS, "--", program, 64)
    totals, said = Profile("out").totals, done.stdout + done.stderr
    misses, accesses = totals["D1mr"] + totals["D1mw"], totals["Dr"] + totals["Dw"]
    assert re.search(rf"Cycles +{totals['CEst']:,} \(an estimate\)", said)
    assert re.search(
        rf"D1 misses +{misses:,}: {100 * misses / accesses:.1f}% of {accesses:,}", said
    )
    assert re.search(r"take most cycles.*\n.*\n.* t_columns\n", said)


def test_the_gate_sees_what_instructions_do_not(program):
    simulate("old", program, "01")
    simulate("new", program, "64")
    vgprof("diff", "--fail-above=Ir=1%", "old", "new")
    said = vgprof("diff", "--fail-above=CEst=1%", "old", "new", status=1).stdout
    assert "CEst" in said and "t_columns" in said


def test_a_run_without_simulations_is_compared_by_instructions(program):
    valgrind("--vgprof-out-file=old", program, 1)
    simulate("new", program, 1)
    assert "Ir by function" in vgprof("diff", "old", "new").stdout
    assert "--cache-sim=yes" in vgprof("report", "--event=D1mr", "old", status=2).stderr


def test_misses_in_different_caches_are_not_judged(program):
    old = simulate("old", program, 64)
    simulate("new", program, 64, options=["--LL=1048576,4,64"])
    assert "LL cache: 8388608 B, 64 B, 16-way associative" in old.body.header["desc"]
    said = "simulated different caches"
    assert said in vgprof("diff", "--fail-above=CEst=1%", "old", "new", status=2).stderr
    assert said in vgprof("diff", "--fail-above=Ir=1%", "old", "new").stdout
    assert said in vgprof("merge", "-o", "sum", "old", "new").stderr
    vgprof("diff", "--fail-above=DLmr=1%", "sum", "old", status=2)


def test_a_summary_without_the_caches_says_that_instructions_are_not_time():
    hint = "(not time: try --cache-sim=yes)"
    assert hint in vgprof("run", "--", "true").stderr
    assert hint not in vgprof("run", "--cache-sim=yes", "--", "true").stderr
