"""--dump-instr=yes and --collect-jumps=yes give what callgrind gives for the same machine code."""

import contextlib
from collections import Counter

import pytest

from support import Callgrind, Profile, build, run, valgrind, vgprof, write

# On arm64 callgrind charges much of a function to its callees.
callgrind_follows_calls = pytest.mark.only_on("amd64")

OPTIONS = ["--dump-instr=yes", "--collect-jumps=yes"]
SIMULATIONS = ["--cache-sim=yes", "--branch-sim=yes"]
SOURCE = """
    #include <stdlib.h>
    #include "probe.h"
    volatile long cells[64];
    INLINED void t_note(int at) { cells[at % 64] += at; }
    FRAME void t_leaf(int n) { KEEP(n); }
    FRAME void t_work(int n)
    {
        for (int i = 0; i < n; i++) {
            switch (i % 7) {
            case 0: t_note(i); break;
            case 1: cells[1] = 5; t_leaf(i); t_leaf(n); break;
            case 2: cells[9] ^= i; break;
            case 3: free(calloc(1, i)); cells[2]--; break;
            case 4: cells[3] = cells[4]; break;
            case 5: if (i & 8) cells[5] = i; break;
            }
        }
    }
    int main(void) { t_work(700); t_work(70); }
"""


@pytest.fixture(scope="module", params=["with DWARF", "without"])
def runs(request, tmp_path_factory):
    """The same run under vgprof and callgrind."""
    folder = tmp_path_factory.mktemp("instructions")
    with contextlib.chdir(folder):
        flags = [] if request.param == "with DWARF" else ["-g0"]
        program = build(write("work.c", SOURCE), "-O2", "-fno-builtin", "-Wl,-z,now", *flags)
        for tool in ("vgprof", "callgrind"):
            valgrind(f"--callgrind-out-file={tool}", *OPTIONS, *SIMULATIONS, program, tool=tool)
    return Profile(folder / "vgprof"), Callgrind(folder / "callgrind"), program


def of_work(table):
    return {key: value for key, value in table.items() if key[0] == "t_work" and value}


def counts(body):
    """Callgrind puts a PLT entry's costs on the call that goes through it, as vgprof does."""
    return {
        address: [costs[event] for event in ("Ir", "Dr", "Dw", "Bc", "Bi")]
        for (_, address), costs in of_work(body.by_position).items()
    }


@callgrind_follows_calls
def test_each_instruction_has_its_costs(runs):
    ours, theirs, _ = runs
    assert ours.body.header["positions"] == ["instr line"]
    assert len(counts(theirs)) > 40
    assert counts(ours.body) == counts(theirs)
    ours.check_sums()


@callgrind_follows_calls
def test_each_call_is_at_its_instruction(runs):
    ours, theirs, _ = runs
    assert list(of_work(theirs.call_sites).values()) == [110] * 4
    assert of_work(ours.body.call_sites) == of_work(theirs.call_sites)


@callgrind_follows_calls
def test_each_jump_has_its_target_and_counts(runs):
    ours, theirs, _ = runs
    assert {executed is None for _, executed in of_work(theirs.jumps).values()} == {True, False}
    # Where a branch is in two of its blocks, callgrind leaves out one that never took it.
    assert of_work(ours.body.jumps) == {
        key: (taken, executed and theirs.by_position[key[:2]]["Bc"])
        for key, (taken, executed) in of_work(theirs.jumps).items()
    }


def test_merging_and_filtering_keep_instructions_and_jumps(runs):
    ours, _, _ = runs
    vgprof("merge", "-o", "twice", ours.path, ours.path)
    twice = Callgrind("twice")
    assert counts(twice) == {at: [2 * n for n in row] for at, row in counts(ours.body).items()}
    assert of_work(twice.jumps) == {
        key: (2 * taken, executed and 2 * executed)
        for key, (taken, executed) in of_work(ours.body.jumps).items()
    }
    vgprof(
        "export", "--format=callgrind", "-o", "part", "--focus=main", "--hide-inlined", ours.path
    )
    part = Callgrind("part")
    assert (counts(part), of_work(part.jumps)) == (counts(ours.body), of_work(ours.body.jumps))


@pytest.mark.parametrize("key", ["function", "line", "site", "type"])
def test_views_of_lines_are_as_without_the_options(runs, key):
    ours, _, program = runs
    valgrind("--vgprof-out-file=plain", program)

    def figures(result):
        rows = result.report(f"--by={key}", "--focus=t_work", "--event=totB")["rows"]
        return Counter(
            (row["name"], row["self"].get("Ir"), row["self"]["totB"], row.get("calls"))
            for row in rows
        )

    assert figures(ours) == figures(Profile("plain"))


def test_callgrind_annotate_reads_it(runs):
    ours, _, _ = runs
    done = run("callgrind_annotate", "--show=Ir", "--threshold=100", ours.path)
    assert f"{ours.own()['t_work']:,}" in done.stdout
    assert "WARNING" not in done.stdout + done.stderr
