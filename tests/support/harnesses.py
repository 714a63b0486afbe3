"""The command lines with which two benchmark harnesses run callgrind, and benchmarks for them."""

from pathlib import Path

from .paths import SOURCE
from .programs import build

PROGRAMS = SOURCE / "tests/stand_in/programs"
CACHES = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
SHARED_NAMES = "sorting ordering hashing formatting parsing recursing copying sieving sharing"
BENCHMARKS = {
    "cpp": [*SHARED_NAMES.split(), "throwing"],
    "rs": [*SHARED_NAMES.split(), "queueing"],
}


def gungraun(folder):
    """Its options for Valgrind, which it finds through PATH and runs with no environment."""
    return [
        "--tool=callgrind",
        "--error-exitcode=0",
        "--trace-children=yes",
        "--fair-sched=try",
        *CACHES,
        "--cache-sim=yes",
        "--compress-strings=no",
        "--compress-pos=no",
        "--dump-line=yes",
        "--dump-instr=no",
        "--combine-dumps=no",
        "--separate-threads=yes",
        "--toggle-collect=*::__iai_callgrind_wrapper_mod::*",
        f"--callgrind-out-file={folder}/callgrind.bench.out.#%p",
        f"--log-file={folder}/callgrind.bench.log.#%p",
    ]


def codspeed(folder):
    """Its options for Valgrind, less those that only its own fork of Valgrind has."""
    return [
        "-q",
        "--trace-children=yes",
        "--cache-sim=yes",
        *CACHES,
        "--instr-atstart=no",
        "--collect-systime=nsec",
        "--read-inline-info=yes",
        "--tool=callgrind",
        "--compress-strings=no",
        "--combine-dumps=yes",
        "--dump-line=no",
        "--trace-children-skip=*esbuild,*.rustup-wrapped",
        f"--callgrind-out-file={folder}/%p.out",
        f"--log-file={folder}/valgrind.%p.log",
    ]


def build_benchmarks(language, folder="."):
    """The program that has BENCHMARKS[language]."""
    output = Path(folder) / f"benchmarks-{language}"
    if language == "cpp":
        return build(PROGRAMS / "benchmarks.cpp", "-O2", "-std=c++17", output=output)
    requests = build(PROGRAMS / "requests.c", "-O2", "-c", output=Path(folder) / "requests.o")
    return build(PROGRAMS / "benchmarks.rs", "-O", f"-Clink-arg={requests}", output=output)
