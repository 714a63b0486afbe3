"""Jobs of the schedulers that people have merge into one profile, which still splits by process."""

from pathlib import Path

import pytest
from support import SOURCE, TOOL_DIR, VALGRIND, Profile, build, run, valgrind, vgprof, write
from support.manual import check_page

COLLECTOR = [VALGRIND, "--tool=vgprof", "-q"]

# Open MPI's two ranks share this machine's memory, and its launcher keeps to loopback.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "OMPI_MCA_mpi_yield_when_idle": 1,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
}


@pytest.fixture
def job():
    text = """
        #include "probe.h"
        FRAME void t_step(void) { WORK(1); LEAK(10); }
        int main(int argc, char **argv) { for (int n = atoi(argv[1]); n--;) t_step(); return 0; }
        """
    return build(write("job.c", text), "-O2")


def merge(pattern):
    vgprof("merge", "-o", "merged", *sorted(Path().glob(pattern)))
    return Profile("merged")


def steps_of(merged, process):
    step = merged.rows(f"--process={process}")["t_step"]
    assert step["self"]["curB"] == 10 * step["calls"]
    return step["calls"]


def test_two_ranks_of_mpi():
    source = write(
        "ranks.c",
        """
        #include <mpi.h>
        #include "probe.h"
        FRAME void t_step(void) { WORK(1); LEAK(10); }
        int main(void)
        {
            int rank, steps, sum;
            MPI_Init(NULL, NULL);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            for (steps = 0; steps < 3 + 4 * rank; steps++)
                t_step();
            MPI_Allreduce(&steps, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            MPI_Finalize();
            return sum != 10;
        }
        """,
    )
    program = build(source, "-O2", compiler="mpicc")
    output = "--vgprof-out-file=rank.%q{OMPI_COMM_WORLD_RANK}"
    env = MPI_SETTINGS | {"VALGRIND_LIB": TOOL_DIR}
    run("mpirun", "-np", 2, *COLLECTOR, output, program, env=env)
    merged = merge("rank.[01]")
    pids = [Profile(f"rank.{rank}").body.header["pid"][0] for rank in (0, 1)]
    assert [steps_of(merged, pid) for pid in pids] == [3, 7]
    assert merged.work() == {"main;t_step": 10}
    assert len(merged.rows("--by=process")) == 2


def test_a_batch_of_gnu_parallel(job):
    env = {"VALGRIND_LIB": TOOL_DIR, "PARALLEL_HOME": Path.cwd()}
    run(
        "parallel",
        "-j2",
        *COLLECTOR,
        "--vgprof-out-file=job.{}.out",
        job,
        "{}",
        ":::",
        1,
        2,
        4,
        8,
        env=env,
    )
    merged = merge("job.*.out")
    assert [steps_of(merged, f"*job {n}") for n in (1, 2, 4, 8)] == [1, 2, 4, 8]
    assert merged.work() == {"main;t_step": 15}


def test_a_parallel_make(job):
    write("Makefile", "all: 1.done 2.done 4.done\n%.done:\n\t./job $* && touch $@\n")
    options = ["--trace-children=yes", "--vgprof-out-file=make.%p"]
    valgrind(*options, "make", "-j2", env={"MAKEFLAGS": None})
    assert len(list(Path().glob("*.done"))) == 3
    merged = merge("make.*")
    assert [steps_of(merged, f"./job {n}") for n in (1, 2, 4)] == [1, 2, 4]
    assert merged.totals["Ir"] == sum(Profile(f).body.totals["Ir"] for f in Path().glob("make.*"))
    merged.check_sums()


def test_the_manual_s_page(monkeypatch):
    for name, value in MPI_SETTINGS.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("PARALLEL_HOME", str(Path.cwd()))
    monkeypatch.setenv("CPATH", str(SOURCE / "include"))
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    check_page("scripting.md")
